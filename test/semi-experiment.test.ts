import { mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { inDependencyOrder } from '../experiments/queue.ts';
import { carryOut, dualOf, nameOf } from '../experiments/semi-supervised/one-run.ts';
import { continuesDual, sizes } from '../experiments/semi-supervised/settings.ts';
import { tableOf } from '../experiments/semi-supervised/table.ts';
import { resolveSettings } from '../src/training/settings.ts';
import { jsonLines, scratchFiles } from './scratch-files.ts';
import { toyPairs, toyTokeniser } from './support.ts';

const at = scratchFiles();

it("trains the paper's recipe at a toy size, averages its seeds, and tests it against its control", async () => {
  for (const folder of ['toy', 'work']) mkdirSync(at(folder));
  for (const [seed, part] of ['train', 'valid', 'test'].entries())
    at(`toy/${part}.jsonl`, jsonLines(toyPairs(40, seed)));
  const tokenizer = at('tokenizer.json', JSON.stringify(toyTokeniser()));
  const setting = { corpus: 'toy', start: 'scratch-plain', labelled: 20, unlabelled: 0 };
  const size = {
    ...sizes.paper,
    seeds: [1, 2],
    settings: [
      { ...setting, method: 'dual' },
      { ...setting, method: 'dual-continued' },
      { ...setting, method: 'semi', unlabelled: 40 },
    ],
    firstStage: (run) => ({ ...sizes.paper.firstStage(run), tokenizer, width: 64, epochs: 2 }),
    furtherSteps: () => 1,
    semi: { ...sizes.paper.semi, priorEpochs: 1 },
  };
  const place = { data: at(''), work: at('work'), threads: 1 };
  for (const seed of size.seeds) for (const one of size.settings) await carryOut({ ...one, seed }, size, place);

  const rows = await tableOf(size, place, [], { protocol: 'default' });
  expect(rows.map(({ method, unlabelled, testedAgainst }) => [method, unlabelled, testedAgainst])).toEqual([
    ['copy', 0, undefined],
    ['dual', 0, undefined],
    ['dual-continued', 0, 'dual'],
    ['semi', 40, 'dual-continued'],
  ]);
  expect(rows[3].iBleuGain).toBeCloseTo(rows[3].iBleu - rows[2].iBleu, 1);
  // Rows that were measured elsewhere stay in the table.
  expect(await tableOf(size, { ...place, work: at('toy') }, rows, { protocol: 'default' })).toEqual(rows);
});

it.each(Object.entries(sizes))(
  'every %s setting is distinct, has valid options and a model to start from',
  (_, size) => {
    const names = size.settings.map((setting) => nameOf({ ...setting, seed: 0 }));
    expect(new Set(names).size).toBe(names.length);
    for (const setting of size.settings) {
      const from = setting.start === 'pretrained' ? 'folder' : 'scratch';
      expect(resolveSettings({ ...size.common(setting), ...size.firstStage(setting), from }).epochs).toBeGreaterThan(0);
      if (continuesDual(setting)) expect(names).toContain(nameOf(dualOf({ ...setting, seed: 0 })));
    }
  },
);

it('runs jobs after those that they need, within the limit, and past an unrelated failure', async () => {
  const [needs, done] = [{ b: 'a', c: 'a', y: 'x' }, []];
  let [running, most] = [0, 0];
  const work = async (job) => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    if (job === 'x') throw new Error('x failed');
    done.push(job);
  };
  await expect(inDependencyOrder(['y', 'b', 'c', 'd'], (job) => needs[job], work, 2)).rejects.toThrow('x failed');
  expect(done.toSorted()).toEqual(['a', 'b', 'c', 'd']);
  expect([done[0], most]).toEqual(['a', 2]);
});
