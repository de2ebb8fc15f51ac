import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { load } from '../../dist/index.js';
import { augmentOnDisk } from '../../src/augment/on-disk.ts';
import { sentenceKey } from '../../src/formats/clusters.ts';
import { fakeEngine, fakeModel } from '../augment-support.ts';
import { scratchFiles } from '../scratch-files.ts';

const at = scratchFiles();
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1e8 });
const inPython = (path) => JSON.parse(output(here('../../.peers/bin/python'), here('user_files_reference.py'), path));

/** Moves every word, and so every annotation, and adds punctuation. */
const rotating = fakeModel((text) => {
  const [first, ...rest] = text.split(' ');
  return [`Well, "${text}"`, `${rest.join(' ')}, ${first}!`.trim()];
});

const real = await load({ threads: 1 });
afterAll(() => real.dispose());
/** To be quick, it answers about a dozen of a file's examples, spread through it. */
const sampling = (stride) => {
  let seen = 0;
  return {
    async *paraphraseMany(inputs, options) {
      for (const input of inputs)
        yield* seen++ % stride ? [{ paraphrases: [] }] : real.paraphraseMany([input], options);
    },
  };
};

describe.each([
  'user-files/faq-covid/faq_covidbert.csv',
  'user-files/rasa-financial-demo/nlu.yml',
  'user-files/alexa-asknavidrome/alexa.json',
  'user-files/dialogflow-bike-shop',
  'intents/massive/dev.jsonl.gz',
])('%s', (name) => {
  const input = here(`../../../shared/data/${name}`);
  const before = inPython(input);

  test('comes back unchanged with n = 0', async () => {
    const out = at(`same-${basename(name)}`);
    await augmentOnDisk(fakeEngine(rotating), input, { out, n: 0 });
    expect(name.endsWith('.gz') ? output('zdiff', input, out) : output('diff', '-r', input, out)).toBe('');
  });

  test.each([
    ['fake', rotating],
    ['real', sampling(Math.ceil(before.examples.length / 12))],
  ])('keeps all that it had, and gains annotated examples from a %s model', async (kind, model) => {
    const out = at(`${kind}-${basename(name)}`);
    const { added } = await augmentOnDisk(fakeEngine(model), input, { out, n: 2 });
    const after = inPython(out);
    expect(after.rest).toEqual(before.rest);
    expect(added).toBeGreaterThan(0);
    expect(after.examples).toHaveLength(before.examples.length + added);

    const seen = new Set(before.examples.map(({ text }) => sentenceKey(text)));
    let originals = 0;
    for (const example of after.examples) {
      if (example.text === before.examples[originals]?.text) expect(example).toEqual(before.examples[originals++]);
      else {
        expect(example).toEqual({ ...before.examples[originals - 1], text: example.text });
        expect(seen.has(sentenceKey(example.text)), example.text).toBe(false);
        seen.add(sentenceKey(example.text));
      }
    }
    expect(originals).toBe(before.examples.length);
  });
});
