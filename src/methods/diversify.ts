// Counterfactual debiasing (Park et al.). Besides the VAE's loss on real pairs, the generator G writes freely under
// guides that the data may never show, and is judged on what it wrote:
//
//   λ_adv · −ln D_adv(G)                          (3)
//   λ_rel · −ln D_rel(c | o, G(o, c)), for c or c̄  (4)
//   λ_cov · the share of its words that an earlier output had (section 3.3)

import { add, cast, div, exp, isPositive, log, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { broadcastTo, gather, pick, reshape, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { crossEntropy, softmax } from '../engine/normalise.ts';
import { mean, sum, topK } from '../engine/reduce.ts';
import { input, literal, type Tensor } from '../engine/tensor.ts';
import { Discriminators } from '../networks/discriminators.ts';
import {
  hidden,
  longest,
  type Sequences,
  sequenceFeeds,
  sequenceInputs,
  sumPerSequence,
} from '../networks/sequences.ts';
import type { Control, Steered } from '../networks/steering.ts';
import type { Guide } from '../text/guide.ts';
import { type Objective, prefixOf } from './objective.ts';
import { pairInputs, type SteeredPair, type VaeBatch, vae } from './vae.ts';

/** Generated tokens are drawn from this many likeliest ones, and their gradient goes to those. */
export const rolloutChoices = 10;

/** What G wrote for a source, and under what control. */
export interface Rollout extends SteeredPair, Control {
  guide: Guide;
}

export interface DiversifyBatch extends VaeBatch {
  /** The real pairs' true guides, of which the generator may have been shown only part. */
  guides: readonly Guide[];
  rollouts: readonly Rollout[];
}

export interface DiversifyWeights {
  adversarialWeight: number;
  relationalWeight: number;
  coverageWeight: number;
}

function rolloutInputs(): Record<'source' | 'prefix' | 'written', Sequences> {
  const [source, prefix] = ['source', 'prefix'].map((name) => sequenceInputs(`rollout.${name}`, 'rollouts'));
  return { source, prefix, written: { ...prefix, ids: input('rollout.written', prefix.ids.shape, 'int32') } };
}

function answerLoss(logits: Tensor, answer: number): Tensor {
  return mean(crossEntropy(logits, broadcastTo(literal(answer, 'int32'), logits, [logits.shape[0]])));
}

/** Summed over the guide's three parts. */
function guideLoss(logits: Tensor, guides: Tensor): Tensor {
  return mul(mean(crossEntropy(logits, reshape(guides, [logits.shape[0]]))), 3);
}

/** The expected share of repeated words. Word v is present with probability 1 − Π_t (1 − π_tv). */
function coverageLoss(written: Sequences, candidates: Tensor, scores: Tensor): Tensor {
  // To end is the easiest way to repeat nothing, so π is taken over words alone, where a word was written.
  const isWord = (ids: Tensor): Tensor => {
    const gap = sub(cast(ids, 'float32'), input('rollout.end', []));
    return isPositive(mul(gap, gap));
  };
  const shares = mul(softmax(add(scores, mul(sub(1, isWord(candidates)), hidden))), unsqueeze(isWord(written.ids), 1));
  const earlier = gather(input('rollout.earlier', ['rollouts', 1, 'earlier']), written.rows); // [tokens, 1, words]
  const gaps = sub(unsqueeze(cast(candidates, 'float32'), 2), earlier);
  const chances = matmul(unsqueeze(shares, 1), sub(1, isPositive(mul(gaps, gaps))));
  const logAbsent = sumPerSequence(log(sub(1.001, reshape(chances, [shares.shape[0], 'earlier']))), written);
  const repeated = sum(mul(sub(1, exp(logAbsent)), input('rollout.isEarlier', logAbsent.shape)), [1]);
  return mean(div(repeated, sum(written.present, [1])));
}

export function rolloutLoss(network: Steered, judges: Discriminators, weights: DiversifyWeights): Tensor {
  const { source, prefix, written } = rolloutInputs();
  const control = network.controlInputs('rollout', 'rollouts');
  // The text was sampled without gradients. Reading it again gives the distributions that it was drawn from.
  const { logits } = network.decode({ ...network.encode(source), steering: network.steering(control) }, prefix);
  const candidates = topK(logits, Math.min(rolloutChoices, logits.shape[1] as number)).indices;
  const shares = softmax(pick(logits, candidates));
  const sampled = { ...written, relaxed: { candidates, shares } };
  const terms: [number, () => Tensor][] = [
    [weights.adversarialWeight, () => answerLoss(judges.isReal(sampled), 1)],
    [weights.relationalWeight, () => guideLoss(judges.guideOf(source, sampled), control.guide)],
    [weights.coverageWeight, () => coverageLoss(written, candidates, pick(logits, candidates))],
  ];
  return terms.reduce((total, [weight, term]) => (weight > 0 ? add(total, mul(term(), weight)) : total), literal(0));
}

/** D_rel learns from real pairs only, so it cannot collude with G. */
function discriminatorLoss(judges: Discriminators, adversarial: boolean): Tensor {
  const { source, target } = pairInputs();
  const relational = guideLoss(judges.guideOf(source, target), input('guides', ['batch', 3], 'int32')); // (4), first term
  if (!adversarial) return relational;
  return add(
    relational,
    add(answerLoss(judges.isReal(target), 1), answerLoss(judges.isReal(rolloutInputs().written), 0)),
  ); // (3)
}

function rolloutFeeds(shape: Steered, rollouts: readonly Rollout[], startToken: number): Arrays {
  // The last token is the end token, which is no word.
  const earlier = rollouts.map((rollout) => [...new Set(rollout.earlier?.slice(0, -1))]);
  const words = Math.max(longest(earlier), 1);
  const padded = earlier.flatMap((ids) => [...ids, ...Array(words - ids.length).fill(-1)]);
  return {
    ...sequenceFeeds(
      'rollout.source',
      rollouts.map(({ source }) => source),
    ),
    ...sequenceFeeds(
      'rollout.prefix',
      rollouts.map(({ target }) => prefixOf(target, startToken)),
    ),
    ...shape.controlFeeds('rollout', rollouts),
    'rollout.end': floats([rollouts[0]?.source.at(-1) ?? 0], []),
    'rollout.written': ints(rollouts.flatMap(({ target }) => target)),
    'rollout.earlier': floats(padded, [rollouts.length, 1, words]),
    'rollout.isEarlier': floats(
      padded.map((id) => Number(id >= 0)),
      [rollouts.length, words],
    ),
  };
}

/** Without `weights` there are no rollouts: the VAE and the guide classifier learn side by side, from real pairs. */
export function diversify(
  shape: Steered,
  vocabulary: number,
  copyPenalty = 0,
  weights?: DiversifyWeights,
): Objective<DiversifyBatch> {
  const ofPairs = vae(shape, copyPenalty);
  return {
    loss: (network, rival) =>
      weights
        ? add(
            ofPairs.loss(network, rival),
            rolloutLoss(network as Steered, new Discriminators(rival, vocabulary), weights),
          )
        : ofPairs.loss(network, rival),
    rivalLoss: (rival) => discriminatorLoss(new Discriminators(rival, vocabulary), Boolean(weights?.adversarialWeight)),
    feeds: (batch, startToken) => ({
      ...ofPairs.feeds(batch, startToken),
      ...rolloutFeeds(shape, batch.rollouts, startToken),
      guides: ints(batch.guides.flat(), [batch.guides.length, 3]),
    }),
  };
}
