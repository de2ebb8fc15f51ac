// Variational sequence auto-encoding reconstruction (VSAR; Yu et al., section 2). A raw text s has a latent paraphrase t̄.
// One network both infers t̄ and reconstructs s from it, and the loss is the negative of the ELBO (equation 7):
//
//   −ln p(s | t̄) + β · KL[q(t̄ | s) ‖ p(t̄)]

import { add, cast, exp, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { pick, reshape } from '../engine/layout.ts';
import { crossEntropy, logSoftmax, softmax } from '../engine/normalise.ts';
import { mean, sum, topK } from '../engine/reduce.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import type { Network } from '../networks/network.ts';
import { onlyAllowed, type Sequences, sequenceFeeds, sequenceInputs } from '../networks/sequences.ts';
import type { Random } from '../random.ts';
import { type CopyBias, copyBias } from './copy-bias.ts';
import { type Objective, prefixOf, reversed, type TokenPair } from './objective.ts';

export interface VsarOptions {
  /** Each latent token is drawn from this many likeliest ones. */
  topK: number;
  /** Which tokens a latent may hold before its end. */
  isText: (token: number) => boolean;
  endToken: number;
  /** The bonus of copy-bias.ts, in the reconstruction. */
  copyPenalty?: number;
  /** A frozen language model, and β. Without it, this is the paper's starred model. */
  prior?: { network: Network; weight: number };
}

export interface VsarBatch {
  /** Each raw text as a source, with its pseudo-label t* (equation 2) as the target. */
  labelled: readonly TokenPair[];
  temperature: number;
  random: Random;
}

/** The posterior q at each position, over its k candidates. Both are [tokens, k]. */
function posterior(logits: Tensor, { topK: k, isText }: VsarOptions): { candidates: Tensor; logQ: Tensor } {
  const candidates = topK(onlyAllowed(logits, isText), k).indices;
  return { candidates, logQ: logSoftmax(pick(logits, candidates)) };
}

/** Equation 3, Gumbel-TOPk. The encoder reads the winner, and the gradient treats it as the relaxed mixture. */
function sample(layout: Sequences, candidates: Tensor, logQ: Tensor): Sequences {
  const perturbed = add(logQ, input('vsar.gumbel', logQ.shape));
  const shares = softmax(mul(perturbed, input('vsar.inverseTemperature', [])));
  const ids = reshape(pick(candidates, topK(perturbed, 1).indices), layout.ids.shape);
  return { ...layout, ids, relaxed: { candidates, shares } };
}

function loss(network: Network, bias: CopyBias, options: VsarOptions): Tensor {
  const [source, pseudoLabel] = ['raw', 'pseudo'].map((name) => sequenceInputs(name, 'raw.batch'));
  const { candidates, logQ } = posterior(network.decode(network.encode(source), pseudoLabel).logits, options); // (1), (3)

  // A latent ends where its pseudo-label does, so nothing is ever visible after an end token.
  const isInner = input('vsar.isInner', [logQ.shape[0], 1], 'int32');
  const latent = sample(pseudoLabel, add(mul(sub(candidates, options.endToken), isInner), options.endToken), logQ);

  const prefix = { ...source, ids: input('raw.prefix', source.ids.shape, 'int32') };
  const { logits } = network.decode(network.encode(latent), prefix);
  const reconstruction = mean(crossEntropy(bias.apply(logits), source.ids)); // (4), (5)
  if (!options.prior) return reconstruction;

  const logPrior = pick(logSoftmax(options.prior.network.decode({}, pseudoLabel).logits), candidates);
  const divergence = mul(sum(mul(exp(logQ), sub(logQ, logPrior)), [1]), cast(isInner, 'float32'));
  return add(reconstruction, mul(mean(divergence), options.prior.weight)); // (7)
}

function feeds({ labelled, temperature, random }: VsarBatch, startToken: number, k: number): Arrays {
  const sources = labelled.map(({ source }) => source);
  const isInner = labelled.flatMap(({ target }) => target.map((_, at) => Number(at < target.length - 1)));
  const gumbel = (): number => -Math.log(-Math.log(random() || Number.EPSILON));
  return {
    ...sequenceFeeds('raw', sources),
    ...sequenceFeeds(
      'pseudo',
      labelled.map(({ target }) => prefixOf(target, startToken)),
    ),
    'raw.prefix': ints(sources.flatMap((source) => prefixOf(source, startToken))),
    'vsar.isInner': ints(isInner, [isInner.length, 1]),
    'vsar.gumbel': floats(Array.from({ length: isInner.length * k }, gumbel), [isInner.length, k]),
    'vsar.inverseTemperature': floats([1 / temperature], []),
  };
}

export function vsar(options: VsarOptions): Objective<VsarBatch> {
  const bias = copyBias('raw', options.copyPenalty);
  return {
    loss: (network) => loss(network, bias, options),
    feeds: (batch, startToken) => ({
      ...feeds(batch, startToken, options.topK),
      // The latent is drawn within the graph, so its pseudo-label stands for it.
      ...bias.feeds(batch.labelled.map(reversed)),
    }),
  };
}
