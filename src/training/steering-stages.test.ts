import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { synonyms, toyTokeniser } from '../../test/support.ts';
import { mean } from '../metrics/arithmetic.ts';
import { loadModel } from '../model/folder.ts';
import { loadParaphraser } from '../paraphrase/load.ts';
import { seededRandom, shuffled } from '../random.ts';
import { lexOf } from '../text/guide.ts';
import { balanced } from './guided-pairs.ts';
import { train } from './train.ts';

const at = scratchFiles();
const random = seededRandom(1);
// A paraphrase swaps two words round, and may replace both with their synonyms.
const pairs = Array.from({ length: 256 }, (_, row) => {
  const [one, other] = shuffled(synonyms, random);
  const [from, to] = [row % 2, (row >> 1) % 2];
  return { source: `${one[from]} ${other[from]}`, target: `${other[to]} ${one[to]}` };
});
const sources = pairs.slice(0, 12).map(({ source }) => source);
const data = { pairs, valid: pairs.slice(0, 8), dropout: 0, learningRate: 0.003, threads: 1 };
const scratch = { from: 'scratch', tokenizer: at('tokenizer.json', JSON.stringify(toyTokeniser())), width: 64 };
const oneWay = { method: 'diversify', bothWays: false, negatives: false };

async function using(name, use) {
  const paraphraser = await loadParaphraser({ model: at(name), threads: 1 });
  return use(paraphraser).finally(() => paraphraser.dispose());
}
const setsOf = (name, options, texts = sources) =>
  using(name, (model) => model.generate(texts, { strategy: 'diverse', beams: 1, ...options }));

beforeAll(() => train({ ...data, ...scratch, method: 'supervised', steps: 200, out: at('unsteered') }));

describe.each([
  ['a Transformer', () => scratch],
  ['a GRU', () => ({ ...scratch, architecture: 'gru' })],
  ['adapters', () => ({ from: at('unsteered'), adapters: 4 })],
])('diversify with %s', (name, start) => {
  beforeAll(() => train({ ...data, ...start(), ...oneWay, steps: 250, adversarialSteps: 5, out: at(name) }));

  it("writes sets that follow the guides in the paper's order, for any n", async () => {
    const sets = await setsOf(name, { n: 9 });
    const obeyed = sets.flatMap((set, row) => set.map((text, slot) => Number(lexOf(sources[row], text) !== slot % 2)));
    expect(obeyed).toHaveLength(9 * sources.length);
    expect(mean(obeyed)).toBeGreaterThan(0.85);
  });

  it('repeats no output while its beams have another', async () => {
    const distinctWith = async (beams) => (await setsOf(name, { n: 6, beams })).map((set) => new Set(set).size);
    expect(mean(await distinctWith(1))).toBeLessThan(5);
    expect(await distinctWith(10)).toEqual(sources.map(() => 6));
  });

  it('gives a source the same set whatever its batch mates', async () => {
    const options = { n: 6, words: 'different', beams: 2 };
    expect(await setsOf(name, options, sources.slice(3, 4))).toEqual((await setsOf(name, options)).slice(3, 4));
  });
});

it.each(['unsteered', 'a Transformer'])('paraphrases only as asked, with %s', async (name) => {
  for (const [words, lex] of [
    ['same', 1],
    ['different', 0],
  ]) {
    const results = await using(name, (model) => model.paraphrase(sources, { n: 2, words, minMeaning: 0 }));
    const found = results.flatMap(({ source, paraphrases }) => paraphrases.map(({ text }) => lexOf(source, text)));
    expect(found.length).toBeGreaterThanOrEqual(sources.length / 2);
    expect(new Set(found)).toEqual(new Set([lex]));
  }
});

it.each([
  [
    'diversify, with raw text and negatives',
    { method: 'diversify', unlabelled: sources, semiSteps: 2, adversarialSteps: 4 },
    ['semi 1', 'guide 2', 'adversarial 1'],
  ],
  ['the VAE with history', { method: 'vae', history: true }, ['pairs 1']],
])('%s ends the same wherever it is interrupted', async (name, method, stops) => {
  const options = { ...data, from: at('unsteered'), ...method, steps: 4, batchSize: 8 };
  const unbroken = await train({ ...options, out: at(`${name} unbroken`) });
  for (const stop of stops) {
    const controller = new AbortController();
    const onProgress = ({ stage, step }) => `${stage} ${step}` === stop && controller.abort();
    await expect(train({ ...options, out: at(name), signal: controller.signal, onProgress })).rejects.toThrow(
      'aborted',
    );
  }
  expect(await train({ ...options, out: at(name) })).toEqual(unbroken);
  const [ours, theirs] = [name, `${name} unbroken`].map((folder) => readFileSync(at(`${folder}/model.safetensors`)));
  expect(ours.equals(theirs)).toBe(true);
  expect(readdirSync(at(name))).toHaveLength(5);
  expect((await setsOf(name, { n: 3 })).map(({ length }) => length)).toEqual(sources.map(() => 3));
});

it('learns from the copy penalty to write something else after an earlier output', async () => {
  const alone = { guide: false, adversarialWeight: 0, coverageWeight: 0, steps: 1, adversarialSteps: 130 };
  const repeatsAt = async (copyPenalty) => {
    const name = `penalty ${copyPenalty}`;
    await train({ ...data, ...oneWay, ...alone, from: at('unsteered'), copyPenalty, out: at(name) });
    return mean((await setsOf(name, { n: 2 })).map(([first, second]) => Number(first === second)));
  };
  expect(await repeatsAt(0)).toBeGreaterThan(0.6);
  expect(await repeatsAt(2)).toBeLessThan(0.3);
});

it('repeats the paraphrases of a rare guide, within a limit, and no negatives', () => {
  const some = (count, guide) => Array.from({ length: count }, () => ({ guide }));
  const result = balanced(
    [...some(750, [1, 0, 0]), ...some(48, [1, 0, 1]), ...some(2, [1, 1, 1]), ...some(5, [0, 1, 0])],
    0,
  );
  const counts = ['1,0,0', '1,0,1', '1,1,1', '0,1,0'].map(
    (kind) => result.filter(({ guide }) => guide.join() === kind).length,
  );
  expect(counts).toEqual([750, 100, 12, 5]);
});

it('leaves the source out of its set, though the model has learnt only to copy', async () => {
  const copies = pairs.map(({ source }) => ({ source, target: source }));
  await train({ ...data, ...scratch, pairs: copies, valid: copies, method: 'vae', steps: 80, out: at('copier') });
  const holdsSource = async (beams) =>
    mean((await setsOf('copier', { n: 12, beams })).map((set, row) => Number(set.includes(sources[row]))));
  expect(await holdsSource(1)).toBeGreaterThan(0.8);
  expect(await holdsSource(16)).toBe(0);
});

it('refuses to steer a model that was not trained for it', async () => {
  await expect(setsOf('unsteered', {})).rejects.toThrow('needs a model trained with');
  await expect(setsOf('a GRU', { strategy: 'beam', words: 'same' })).rejects.toThrow('need the diverse strategy');
});

it('trains a steered model to be steered in another way', async () => {
  await train({ ...data, from: at('a GRU'), method: 'vae', steps: 2, out: at('resteered') });
  expect((await loadModel(at('resteered'))).config.network.steering).toMatchObject({ guide: false, history: false });
  expect((await setsOf('resteered', { n: 2 }))[0]).toHaveLength(2);
});
