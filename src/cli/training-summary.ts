import { bestOf, type Validation } from '../training/history.ts';
import type { TrainResult } from '../training/train.ts';

function ofPairs(start: Validation, best: Validation): string {
  const [name, better, key, digits] =
    start.iBleu === undefined ? (['loss', 'fell', 'validLoss', 3] as const) : (['i-BLEU', 'rose', 'iBleu', 2] as const);
  const [before, after] = [start, best].map((validation) => validation[key]?.toFixed(digits));
  return best.step === 0
    ? `Training did not improve on the validation ${name} of ${before}.`
    : `Validation ${name} ${better} from ${before} to ${after}.`;
}

function ofRawText(start: Validation, best: Validation): string {
  const scores = ({ iBleu, bleu, selfBleu }: Validation): string =>
    `${iBleu?.toFixed(2)} (BLEU ${bleu?.toFixed(1)}, self-BLEU ${selfBleu?.toFixed(1)})`;
  return best.step === 0
    ? `The second stage did not help: validation i-BLEU never rose above ${scores(start)}.`
    : `The second stage helped: validation i-BLEU rose from ${scores(start)} to ${scores(best)}.`;
}

/** What each stage achieved, and which model was kept. */
export function trainingSummary({ best, history }: TrainResult, out: string): string {
  const first = bestOf(history, 'pairs');
  const second = history.find(({ stage }) => stage === 'semi');
  const trainedOnPairs = history.some(({ stage, step }) => stage === 'pairs' && step > 0);
  const kept = best.step > 0 ? best : first;
  const stage = second ? ` of the ${kept.stage === 'semi' ? 'second' : 'first'} stage` : '';
  return [
    ...(trainedOnPairs ? [ofPairs(history[0], first)] : []),
    ...(second ? [ofRawText(second, best)] : []),
    `${out} holds ${kept.step === 0 ? 'the starting model' : `the model from step ${kept.step}${stage}`}.`,
  ].join('\n');
}
