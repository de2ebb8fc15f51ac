// VSAR's weak supervision (Yu et al., equation 2): the model's own greedy paraphrase of each raw text.
//
// A copy is the easiest latent to reconstruct from, and reconstructing from copies teaches the model to copy more. So
// copying is penalised, and the penalty is steered until pseudo-labels copy no more than a stated share.

import { rewording } from '../decoding/rewording.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { copiedShare } from '../text/copying.ts';
import { type WritingOptions, written } from './writing.ts';

/** In nats. Much more than the largest would break up names and the pieces of words. */
const [firstPenalty, largestPenalty] = [1, 5];
/** A nat takes roughly 0.15 off the copied share, so this corrects over half of an error without overshooting. */
const gain = 4;

export interface Labelling {
  penalty: number;
  /** What the penalty led to. */
  copied: number;
  labelled: TokenPair[];
}

export interface LabellingOptions extends WritingOptions {
  /** The copied share to stay within. */
  copyLimit: number;
}

function nextPenalty(earlier: Labelling | undefined, copyLimit: number): number {
  if (!earlier) return copyLimit < 1 ? firstPenalty : 0;
  return Math.min(Math.max(earlier.penalty + gain * (earlier.copied - copyLimit), 0), largestPenalty);
}

export async function pseudoLabel(
  model: StoredModel,
  sources: readonly number[][],
  earlier: Labelling | undefined,
  options: LabellingOptions,
): Promise<Labelling> {
  const { endToken } = model.config;
  const penalty = nextPenalty(earlier, options.copyLimit);
  const outputs = await written(model, sources, rewording(penalty), options);
  // An output that loops is cut off without an end token, and its last token makes way for one.
  const labelled = sources.map((source, row) => ({ source, target: outputs[row].with(-1, endToken) }));
  return { penalty, copied: copiedShare(labelled), labelled };
}
