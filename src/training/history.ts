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

/** The earliest of a stage's best. */
export function bestOf(history: readonly Validation[], stage: StageName): Validation {
  const merit = ({ iBleu, validLoss }: Validation): number => iBleu ?? -validLoss;
  return history
    .filter((validation) => validation.stage === stage)
    .reduce((best, next) => (merit(next) > merit(best) ? next : best));
}
