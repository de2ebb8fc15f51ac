import { expect, it } from 'vitest';
import { startingModel } from './inputs.ts';
import { resolveSettings } from './settings.ts';

it.each([
  ['Where can I rent a bike?', 'Who hires out bicycles?', true],
  ['Wo kann ich ein Fahrrad leihen?', 'Wer vermietet hier Räder?', undefined],
])(
  'after training on "%s", a model declines other languages only if that is English',
  async (source, target, englishOnly) => {
    const { config } = await startingModel({}, resolveSettings({}), { train: [{ source, target }], raw: [] });
    expect(config.englishOnly).toBe(englishOnly);
  },
);
