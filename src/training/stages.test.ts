import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { synonyms, toyTokeniser } from '../../test/support.ts';
import { loadModel } from '../model/folder.ts';
import { seededRandom } from '../random.ts';
import { tokeniseCorpus } from './corpus.ts';
import { bestOf } from './history.ts';
import { train } from './train.ts';

const at = scratchFiles();
const scratch = { from: 'scratch', tokenizer: at('tokenizer.json', JSON.stringify(toyTokeniser())), width: 64 };
const weightsIn = (name) => readFileSync(at(`${name}/model.safetensors`));

// A paraphrase swaps any word for its synonym, three times in ten, so the likeliest one is a copy. The raw text and the
// validation targets are in a style that uses only each word's second form, which the pairs know nothing of.
const random = seededRandom(1);
const sentence = () => Array.from({ length: 5 }, () => synonyms[Math.floor(random() * 6)]);
const spelt = (words, formOf) => words.map((forms, index) => forms[formOf(index)]).join(' ');
const pairs = Array.from({ length: 256 }, sentence).map((words) => {
  const forms = words.map(() => Number(random() < 0.5));
  return { source: spelt(words, (at) => forms[at]), target: spelt(words, (at) => forms[at] ^ (random() < 0.3)) };
});
const valid = Array.from({ length: 40 }, sentence).map((words) => ({
  source: spelt(words, () => Number(random() < 0.5)),
  target: spelt(words, () => 1),
}));
const unlabelled = Array.from({ length: 320 }, () => spelt(sentence(), () => 1));
const data = { pairs, valid, threads: 1 };

beforeAll(() =>
  train({
    ...data,
    ...scratch,
    valid: pairs.slice(0, 40),
    epochs: 60,
    dropout: 0,
    learningRate: 0.004,
    out: at('first'),
  }),
);

describe.each([
  ['all weights', () => scratch],
  ['adapters', () => ({ from: at('first'), adapters: 4 })],
])('training %s in stages', (name, start) => {
  it('ends the same wherever it is interrupted, and tidies up', async () => {
    const options = {
      ...data,
      ...start(),
      pairs: pairs.slice(0, 64),
      unlabelled: unlabelled.slice(0, 64),
      batchSize: 8,
      prior: true,
      epochs: 1,
      semiEpochs: 1,
      relabelEvery: 3,
      validateEvery: 4,
    };
    const unbroken = await train({ ...options, out: at(`${name} unbroken`) });
    expect([...new Set(unbroken.history.map(({ stage }) => stage))]).toEqual(['pairs', 'prior', 'semi']);

    const out = at(`${name} broken`);
    for (const stop of ['pairs 3', 'pairs 8', 'prior 1', 'semi 5', 'semi 6']) {
      const controller = new AbortController();
      const onProgress = ({ stage, step }) => `${stage} ${step}` === stop && controller.abort();
      await expect(train({ ...options, out, signal: controller.signal, onProgress })).rejects.toThrow('aborted');
    }
    expect(await train({ ...options, out })).toEqual(unbroken);
    expect(weightsIn(`${name} broken`).equals(weightsIn(`${name} unbroken`))).toBe(true);
    expect(readdirSync(out).sort()).toEqual([
      'config.json',
      'model.safetensors',
      'report.html',
      'tokenizer.json',
      'training.json',
    ]);
  });
});

it("learns the raw text's style, as further steps on the pairs cannot", async () => {
  const further = { ...data, from: at('first'), learningRate: 0.002 };
  const control = await train({ ...further, steps: 30, chooseBy: 'ibleu', out: at('control') });
  const { best, history } = await train({
    ...further,
    unlabelled,
    epochs: 0,
    semiSteps: 30,
    prior: true,
    out: at('semi'),
  });
  expect(best.stage).toBe('semi');
  expect(best.iBleu).toBeGreaterThan(control.best.iBleu + 10);
  expect(bestOf(history, 'prior').validLoss).toBeLessThan(history.find(({ stage }) => stage === 'prior').validLoss);
});

it("keeps the first stage's model when the second is worse", async () => {
  const wrong = pairs.map(({ source }) => ({ source, target: 'big' }));
  const options = {
    ...data,
    pairs: wrong,
    valid: pairs.slice(0, 40).map(({ source }) => ({ source, target: source })),
  };
  const second = { unlabelled: ['big'], from: at('first'), epochs: 0, prior: false, learningRate: 0.01 };
  const { best, history } = await train({ ...options, ...second, out: at('worse') });
  expect(best).toMatchObject({ stage: 'semi', step: 0 });
  expect(history.map(({ stage }) => stage)).not.toContain('prior');
  expect(weightsIn('worse').equals(weightsIn('first'))).toBe(true);
});

it('prefers a sound model that copies to nonsense that does not', () => {
  const [sound, nonsense] = [
    { validLoss: 1.5, iBleu: -4 },
    { validLoss: 10, iBleu: 0 },
  ].map((scores) => ({ stage: 'semi', ...scores }));
  expect([bestOf([sound, nonsense], 'semi'), bestOf([nonsense, sound], 'semi')]).toEqual([sound, sound]);
  const reworded = { ...sound, validLoss: 1.6, iBleu: -3 };
  expect(bestOf([sound, reworded], 'semi')).toBe(reworded);
});

it('adapts a trained model with raw text alone', async () => {
  const { best, history } = await train({ unlabelled, from: at('first'), threads: 1, out: at('alone') });
  expect(history.filter(({ stage }) => stage === 'pairs')).toHaveLength(1);
  expect(best.step).toBeGreaterThan(0);
  expect(weightsIn('alone').equals(weightsIn('first'))).toBe(false);
});

it('learns not to copy under a penalty, though copies are the commonest pairs', async () => {
  const swapped = (text) =>
    text.replace(/\w+/g, (word) => synonyms.find((forms) => forms.includes(word)).find((form) => form !== word));
  const mostlyCopies = pairs.map(({ source }, row) => ({ source, target: row % 3 ? source : swapped(source) }));
  const selfBleuAt = async (copyPenalty) => {
    const options = {
      ...data,
      pairs: mostlyCopies,
      from: at('first'),
      steps: 60,
      learningRate: 0.003,
      chooseBy: 'ibleu',
    };
    return (await train({ ...options, copyPenalty, out: at(`penalty ${copyPenalty}`) })).history.at(-1).selfBleu;
  };
  expect(await selfBleuAt(0)).toBeGreaterThan(70);
  expect(await selfBleuAt(3)).toBeLessThan(30);
});

it('keeps the pairs that it holds out from the raw text', async () => {
  const model = await loadModel(at('first'));
  const corpus = await tokeniseCorpus(
    { train: pairs, raw: pairs.map(({ target }) => target.replace(' ', '  ')) },
    model,
    0,
    () => {},
  );
  expect(corpus.valid.length).toBeGreaterThan(0);
  expect(corpus.raw).toEqual(corpus.train.map(({ target }) => target));
});

it.each([
  [{ pairs: undefined, unlabelled: undefined }, 'needs pairs, unlabelled text or both'],
  [{ ...scratch, pairs: undefined }, 'from scratch needs pairs'],
  [{ pairs: undefined, epochs: 2 }, 'For raw text, set semiEpochs'],
  [{ pairs: undefined, unlabelled: ['big', 'big'] }, 'at least 10 different texts'],
  [{ unlabelled: undefined, method: 'semi' }, 'needs unlabelled text'],
  [{ unlabelled: undefined, prior: false }, 'prior applies only to training with unlabelled text'],
  [{ unlabelled: undefined, epochs: 0 }, 'nothing to train'],
  [{ method: 'dual' }, 'cannot use unlabelled text'],
  [{ semiEpochs: 1, semiSteps: 5 }, 'epochs or steps, not both'],
  [{ unlabelled: ['big', ' '] }, 'unlabelled[1] must be text'],
  [{ unlabelled: ['groß'] }, '1 of 1 unlabelled texts have characters that the tokeniser lacks'],
])('refuses before it writes anything: $1', async (options, message) => {
  await expect(train({ ...data, unlabelled, from: at('first'), ...options, out: at('refused') })).rejects.toThrow(
    message,
  );
  expect(existsSync(at('refused'))).toBe(false);
});
