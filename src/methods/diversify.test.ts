// One rollout loss at a time, on a model that has never been steered and is shown no guide or history with real pairs.

import { beforeAll, expect, it } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { synonyms, toyTokeniser } from '../../test/support.ts';
import { mean } from '../metrics/arithmetic.ts';
import { loadModel } from '../model/folder.ts';
import { steerable } from '../model/steerable.ts';
import { steeredShapeOf } from '../networks/architectures.ts';
import { Discriminators } from '../networks/discriminators.ts';
import { seededRandom } from '../random.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { Learner } from '../training/learner.ts';
import { negated, rolloutsFor, withHistories } from '../training/rollouts.ts';
import { train } from '../training/train.ts';
import { diversify, rolloutLoss } from './diversify.ts';

const at = scratchFiles();
const random = seededRandom(1);
// Sources use words' first forms. A target repeats its source, or has the second forms.
const pairs = Array.from({ length: 64 }, (_, row) => {
  const words = [0, 1].map(() => synonyms[Math.floor(random() * 3)]);
  const spelt = (form) => words.map((forms) => forms[form]).join(' ');
  return { source: spelt(0), target: spelt(row % 2) };
});
let model, guided, options, classifier;
const batchOf = (real, rollouts) => ({
  pairs: real.map(({ source, target }) => ({ source, target })),
  guides: real.map(({ guide }) => guide),
  rollouts,
  beta: 0,
  wordDropout: 0,
  random,
});

beforeAll(async () => {
  const tokenizer = at('tokenizer.json', JSON.stringify(toyTokeniser()));
  const scratch = { from: 'scratch', tokenizer, width: 64, method: 'supervised', dropout: 0, threads: 1 };
  await train({ ...scratch, pairs, valid: pairs, steps: 60, out: at('base') });
  model = steerable(await loadModel(at('base')), { latent: 32, guide: true, history: true }, 0);
  const tokeniser = new Tokeniser(model.tokeniser);
  const encode = (text) => tokeniser.encode(text, model.config.endToken);
  guided = pairs.map(({ source, target }) => ({
    source: encode(source),
    target: encode(target),
    guide: [1, 1, Number(source === target)],
  }));
  // Syn says nothing here: every pair comes with both values.
  guided = guided.flatMap((pair) => [pair, { ...pair, guide: pair.guide.with(1, 0) }]);
  options = { adapters: 0, precision: 'fp32', dropout: 0, seed: 0, clip: 1, weightDecay: 0, threads: 1 };
  options.isText = (token) => tokeniser.isText(token);

  const { network } = model.config;
  const learner = await Learner.create(model, diversify(steeredShapeOf(network), network.vocabulary), options);
  for (let step = 1; step <= 30; step++) await learner.step(batchOf(guided, []), step, 0.005);
  classifier = structuredClone(await learner.rivalWeights());
  await learner.release();
});

/** `measure` of the model's rollouts, before and after it learns from one loss. */
async function effectOf(weight, real, measure) {
  const { network } = model.config;
  const weights = { adversarialWeight: 0, relationalWeight: 0, coverageWeight: 0, [weight]: 1 };
  const whole = diversify(steeredShapeOf(network), network.vocabulary, 0, weights);
  const alone = (steered, rival) => rolloutLoss(steered, new Discriminators(rival, network.vocabulary), weights);
  // The likelihood would itself make outputs like the real ones. Elsewhere it only keeps them from collapsing.
  // Without it, the adversarial game has nothing to hold it once it is won, so it is stopped early.
  const [objective, rounds] = weight === 'adversarialWeight' ? [{ ...whole, loss: alone }, 2] : [whole, 22];
  const learner = await Learner.create(model, objective, options, classifier);
  const measures = [];
  for (let round = 0, step = 0; round <= rounds; round++) {
    const [current, draws] = [await learner.model(), seededRandom(round)];
    const rollouts = await rolloutsFor(current, await withHistories(current, guided, draws, options), draws, options);
    measures.push(mean(measure(rollouts)));
    for (let part = 0; part < 4; part++)
      await learner.step(batchOf(real, rollouts.slice(32 * part, 32 * part + 32)), ++step, 0.002);
  }
  await learner.release();
  return [measures[0], mean(measures.slice(-2))];
}

const shareIn = (tokens, others) => mean(tokens.slice(0, -1).map((token) => Number(others.includes(token)))) || 0;

it('the adversarial loss makes outputs like the real ones', async () => {
  const real = guided.filter(({ guide }) => guide[2] === 0);
  const realWords = real.flatMap(({ target }) => target);
  const [before, after] = await effectOf('adversarialWeight', real, (rollouts) =>
    rollouts.map(({ target }) => shareIn(target, realWords)),
  );
  expect(after - before).toBeGreaterThan(0.15);
  expect(after).toBeGreaterThan(0.85);
});

it('the relational loss makes outputs obey their guide, negated or not', async () => {
  const [before, after] = await effectOf('relationalWeight', guided, (rollouts) =>
    rollouts.map(({ source, target, guide }) => Number(Number(shareIn(target, source) > 0.5) === guide[2])),
  );
  expect(before).toBeLessThan(0.65);
  expect(after).toBeGreaterThan(0.85);
});

it('the coverage loss makes outputs avoid the words of earlier ones', async () => {
  const [before, after] = await effectOf('coverageWeight', guided, (rollouts) =>
    rollouts.flatMap(({ target, earlier }) => (earlier ? [target.length > 1 ? shareIn(target, earlier) : 1] : [])),
  );
  expect(before).toBeGreaterThan(0.3);
  expect(after).toBeLessThan(0.2);
});

it('negates Syn, Lex or both, and never Sem', () => {
  const seen = new Set(Array.from({ length: 50 }, () => negated([1, 0, 1], random).join()));
  expect([...seen].sort()).toEqual(['1,0,0', '1,1,0', '1,1,1']);
});
