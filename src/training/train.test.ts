import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { toyPairs, toyTokeniser } from '../../test/support.ts';
import { InputError } from '../errors.ts';
import { loadModel } from '../model/folder.ts';
import { quantise } from '../model/quantise.ts';
import { loadParaphraser } from '../paraphrase/load.ts';
import { train } from './train.ts';

const at = scratchFiles();
const tokenizer = at('tokenizer.json', JSON.stringify(toyTokeniser()));

const valid = toyPairs(40, 2);
const isHeldOut = (text) => valid.some(({ source }) => source === text);
const pairs = toyPairs(600, 1).filter(({ source, target }) => !isHeldOut(source) && !isHeldOut(target));
const toy = { pairs, valid, from: 'scratch', tokenizer, width: 64, threads: 1 };
const brief = { ...toy, epochs: 2, validateEvery: 5 };
const weightsIn = (name) => readFileSync(at(`${name}/model.safetensors`));
const reportIn = (name) => readFileSync(at(`${name}/report.html`), 'utf8');

async function outputsOf(name, texts, options = {}) {
  const paraphraser = await loadParaphraser({ model: at(name), threads: 1 });
  const outputs = await paraphraser.generate(texts, options);
  await paraphraser.dispose();
  return outputs.map(([best]) => best);
}

describe('a toy task', () => {
  let result;
  beforeAll(async () => {
    result = await train({ ...toy, epochs: 30, dropout: 0, learningRate: 0.004, out: at('toy') });
  });

  it('trains from scratch to near-zero loss, and decodes unseen inputs', async () => {
    expect(result.history[0].validLoss).toBeGreaterThan(2);
    expect(result.best.validLoss).toBeLessThan(0.01);
    const [sources, targets] = [valid.map(({ source }) => source), valid.map(({ target }) => target)];
    expect(await outputsOf('toy', sources)).toEqual(targets);
    expect(await outputsOf('toy', sources, { strategy: 'beam', beams: 3 })).toEqual(targets);
  });

  it("reports validation sentences, with the kept model's outputs after them and not before", () => {
    const rows = [...reportIn('toy').matchAll(/<td><p>(.*?)<\/p>.*?<\/td><td>(.*?)<\/td><td><p>(.*?)<\/p>/g)];
    expect(rows).toHaveLength(8);
    for (const [, source, before, after] of rows) {
      expect(valid).toContainEqual({ source, target: after });
      expect(before).not.toContain(`<p>${after}</p>`);
    }
  });

  it('trims the tokeniser to the corpus', async () => {
    expect((await loadModel(at('toy'))).tokeniser.model.vocab).not.toHaveProperty('unused');
  });

  it('adapts frozen int8 weights to a new task, and saves the adapters merged', async () => {
    await quantise(at('toy'), at('toy-int8'));
    const inOrder = ({ source, target }) => ({ source, target: target.split(' ').reverse().join(' ') });
    const data = { pairs: pairs.map(inOrder), valid: valid.map(inOrder) };
    const { best } = await train({
      ...data,
      from: at('toy-int8'),
      adapters: 8,
      epochs: 20,
      dropout: 0,
      learningRate: 0.005,
      threads: 1,
      out: at('adapted'),
    });
    expect(best.validLoss).toBeLessThan(0.05);
    expect(
      await outputsOf(
        'adapted',
        valid.map(({ source }) => source),
      ),
    ).toEqual(data.valid.map(({ target }) => target));
  });

  it('keeps updates to an int8 model that are smaller than its rounding step, and invents none', async () => {
    await quantise(at('toy'), at('base'));
    const changesAt = async (learningRate) => {
      const out = at(`nudged-${learningRate}`);
      const inOrder = pairs.map(({ source }) => ({ source, target: source }));
      await train({
        pairs: inOrder,
        valid: inOrder.slice(0, 20),
        from: at('base'),
        epochs: 1,
        learningRate,
        threads: 1,
        out,
      });
      await quantise(out, `${out}-int8`);
      const [before, after] = await Promise.all(
        [at('base'), `${out}-int8`].map(async (folder) => (await loadModel(folder)).weights),
      );
      const name = 'decoder.0.feed.in';
      return (
        after[name].data.filter((value, index) => value !== before[name].data[index]).length / before[name].data.length
      );
    };
    expect(await changesAt(0)).toBe(0);
    // Each weight moves by at most 2e-4 in all, a tenth of a step.
    expect(await changesAt(2e-5)).toBeGreaterThan(0.01);
  });

  it('keeps the best model when later steps are worse', async () => {
    const wrong = pairs.map(({ source }) => ({ source, target: 'big big' }));
    const { best, history } = await train({
      pairs: wrong,
      valid,
      from: at('toy'),
      epochs: 1,
      threads: 1,
      out: at('worse'),
    });
    expect(best.step).toBe(0);
    expect(history[1].validLoss).toBeGreaterThan(best.validLoss);
    expect(weightsIn('worse').equals(weightsIn('toy'))).toBe(true);
  });
});

it('trains a GRU on the toy task, and loads it again', async () => {
  await train({ ...toy, architecture: 'gru', epochs: 20, dropout: 0, learningRate: 0.004, out: at('gru') });
  const [sources, targets] = [valid.map(({ source }) => source), valid.map(({ target }) => target)];
  expect(await outputsOf('gru', sources, { strategy: 'beam', beams: 3 })).toEqual(targets);
});

it('learns the reverse direction under dual training only', async () => {
  const oneWay = {
    pairs: Array(64).fill({ source: 'big', target: 'quick start' }),
    valid: [{ source: 'quick start', target: 'big' }],
  };
  const lossOf = async (method) =>
    (await train({ ...toy, ...oneWay, method, epochs: 30, out: at(method) })).history.at(-1).validLoss;
  expect(await lossOf('dual')).toBeLessThan(0.1);
  expect(await lossOf('supervised')).toBeGreaterThan(1);
});

it('ends with the same weights and history however often it is interrupted', async () => {
  const unbroken = await train({ ...brief, out: at('unbroken') });
  for (const stop of [3, 5, 18, 19]) {
    const controller = new AbortController();
    const onProgress = ({ step }) => step === stop && controller.abort();
    await expect(train({ ...brief, out: at('broken'), signal: controller.signal, onProgress })).rejects.toThrow(
      'aborted',
    );
  }
  expect(await train({ ...brief, out: at('broken') })).toEqual(unbroken);
  expect(weightsIn('broken').equals(weightsIn('unbroken'))).toBe(true);
  expect(reportIn('broken')).toBe(reportIn('unbroken'));
  expect(readdirSync(at('broken')).sort()).toEqual([
    'config.json',
    'model.safetensors',
    'report.html',
    'tokenizer.json',
    'training.json',
  ]);

  const notices = [];
  expect(await train({ ...brief, out: at('broken'), onNotice: (notice) => notices.push(notice) })).toEqual(unbroken);
  expect(notices).toEqual([expect.stringContaining('already holds this run')]);
  await expect(train({ ...brief, seed: 1, out: at('broken') })).rejects.toThrow('its seed was 0');
  await expect(train({ ...brief, pairs: pairs.slice(1), out: at('broken') })).rejects.toThrow(
    'its data or starting model differed',
  );
});

it('stops when the loss is no longer finite, and leaves a model that loads', async () => {
  await expect(train({ ...brief, learningRate: 1e30, out: at('diverged') })).rejects.toThrow(
    /stopped being finite at step \d+\./,
  );
  const { weights } = await loadModel(at('diverged'));
  expect(Object.values(weights).every(({ data }) => data.every(Number.isFinite))).toBe(true);
});

it('leaves out a stray pair that it cannot spell, wherever the split would have put it', async () => {
  const few = [...toyPairs(9, 5), { source: 'big 👍', target: 'large' }];
  for (const seed of [0, 1, 2, 3]) {
    const notices = [];
    await train({
      ...brief,
      pairs: few,
      valid: undefined,
      epochs: 1,
      seed,
      out: at(`stray-${seed}`),
      onNotice: (notice) => notices.push(notice),
    });
    expect(notices).toEqual([
      expect.stringContaining('1 of 10 training pairs have characters that the tokeniser lacks, such as "big 👍"'),
    ]);
  }
});

it('leaves a folder that holds something else alone', async () => {
  mkdirSync(at('mine'));
  writeFileSync(at('mine/config.json'), 'mine');
  await expect(train({ ...brief, out: at('mine') })).rejects.toThrow('already holds other files');
  await expect(train({ ...brief, out: at('mine/config.json') })).rejects.toThrow(InputError);
  await expect(quantise(at('toy'), at('mine'))).rejects.toThrow('already exists');
  expect(readdirSync(at('mine'))).toEqual(['config.json']);
  expect(readFileSync(at('mine/config.json'), 'utf8')).toBe('mine');
});

it.each([
  [{ width: 100 }, 'width must be a multiple of 64'],
  [{ method: 'magic' }, 'method must be one of supervised, dual, semi, vae, diversify'],
  [{ epoch: 3 }, 'Unknown option: epoch'],
  [{ adapters: 4 }, 'cannot start from scratch'],
  [{ pairs: [{ source: 'big' }] }, 'pairs[0] needs a source and a target'],
  [{ pairs: [{ source: 'groß', target: 'klein' }] }, 'characters that the tokeniser lacks'],
  [{ pairs: [{ source: 'big '.repeat(300), target: 'large' }] }, 'longer than 256 tokens'],
  [{ pairs: [{ source: 'big', target: 'large' }], valid: undefined }, 'none can be held out'],
])('refuses bad options before it writes anything: $1', async (options, message) => {
  await expect(train({ ...brief, ...options, out: at('refused') })).rejects.toThrow(message);
  expect(existsSync(at('refused'))).toBe(false);
});
