import type { OutputScores } from './validation.ts';

/**
 * `pairs` learns from the pairs alone, `prior` is the language model's, and `semi` adds the raw text. `guide` teaches
 * steering from real pairs, and `adversarial` from the model's own outputs.
 */
export type StageName = 'pairs' | 'prior' | 'semi' | 'guide' | 'adversarial';

/** It has output scores in the stages that choose by i-BLEU. */
export interface Validation extends Partial<OutputScores> {
  stage: StageName;
  /** Within the stage. */
  step: number;
  /** Mean training loss since the validation before. The one at step 0, of the stage's starting model, has none. */
  trainLoss?: number;
  validLoss: number;
}

/** Nonsense copies nothing, so its i-BLEU of 0 can beat a sound model's. Its loss gives it away by more than this. */
const decisiveRatio = 1.25;

function isBetter(one: Validation, other: Validation): boolean {
  // The loss without a guide says nothing of how well a model steers.
  if (one.stage === 'guide' || one.stage === 'adversarial') return true;
  const ratio = one.validLoss / other.validLoss;
  if (one.iBleu === undefined || other.iBleu === undefined || Math.max(ratio, 1 / ratio) > decisiveRatio)
    return ratio < 1;
  return one.iBleu > other.iBleu;
}

/** The earliest of a stage's best or, where steering is learnt, the latest. */
export function bestOf(history: readonly Validation[], stage: StageName): Validation {
  return history
    .filter((validation) => validation.stage === stage)
    .reduce((best, next) => (isBetter(next, best) ? next : best));
}
