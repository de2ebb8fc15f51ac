import type { OutputScores } from './validation.ts';

/** `pairs` learns from the pairs alone, `prior` is the language model's, and `semi` adds the raw text. */
export type StageName = 'pairs' | 'prior' | 'semi';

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
  const ratio = one.validLoss / other.validLoss;
  if (one.iBleu === undefined || other.iBleu === undefined || Math.max(ratio, 1 / ratio) > decisiveRatio)
    return ratio < 1;
  return one.iBleu > other.iBleu;
}

/** The earliest of a stage's best. */
export function bestOf(history: readonly Validation[], stage: StageName): Validation {
  return history
    .filter((validation) => validation.stage === stage)
    .reduce((best, next) => (isBetter(next, best) ? next : best));
}
