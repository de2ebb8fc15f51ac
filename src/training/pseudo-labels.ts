// VSAR's weak supervision (Yu et al., equation 2): the model's own greedy paraphrase of each raw text.
//
// A copy is the easiest latent to reconstruct from, and reconstructing from copies teaches the model to copy more. So
// copying is penalised, and the penalty is steered until pseudo-labels copy no more than a stated share.

import { rewording } from '../decoding/rewording.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { copiedShare } from '../text/copying.ts';
import { type WritingOptions, written } from './writing.ts';

/** In nats. Much more would break up names and the pieces of words. */
const largestPenalty = 5;
/** A nat takes roughly 0.15 off the copied share, so this corrects over half of an error without overshooting. */
const gain = 4;
const [trials, trialTexts] = [3, 64];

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

function nextPenalty({ penalty, copied }: Omit<Labelling, 'labelled'>, copyLimit: number): number {
  return Math.min(Math.max(penalty + gain * (copied - copyLimit), 0), largestPenalty);
}

async function labelWith(
  penalty: number,
  model: StoredModel,
  sources: readonly number[][],
  options: WritingOptions,
): Promise<Labelling> {
  const outputs = await written(model, sources, rewording(penalty), options);
  // An output that loops is cut off without an end token, and its last token makes way for one.
  const labelled = sources.map((source, row) => ({ source, target: outputs[row].with(-1, model.config.endToken) }));
  return { penalty, copied: copiedShare(labelled), labelled };
}

/** The penalty goes on from an `earlier` labelling's, or is found by trials on a sample. */
export async function pseudoLabel(
  model: StoredModel,
  sources: readonly number[][],
  earlier: Omit<Labelling, 'labelled'> | undefined,
  options: LabellingOptions,
): Promise<Labelling> {
  const { copyLimit } = options;
  if (earlier) return labelWith(nextPenalty(earlier, copyLimit), model, sources, options);
  const sample = sources.filter((_, index) => index % Math.ceil(sources.length / trialTexts) === 0);
  let penalty = 0;
  for (let trial = 0; trial < trials && copyLimit < 1; trial++)
    penalty = nextPenalty(await labelWith(penalty, model, sample, options), copyLimit);
  return labelWith(penalty, model, sources, options);
}
