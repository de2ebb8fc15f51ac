import { bestOf, type Validation } from './history.ts';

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

function keptModel(history: readonly Validation[], best: Validation): string {
  if (best.stage === 'guide' || best.stage === 'adversarial')
    return `a model to steer by syntax and words. Unsteered, its validation loss is ${best.validLoss.toFixed(3)}`;
  const kept = best.step > 0 ? best : bestOf(history, 'pairs');
  const stage = best.stage === 'semi' ? ` of the ${kept.stage === 'semi' ? 'second' : 'first'} stage` : '';
  return kept.step === 0 ? 'the starting model' : `the model from step ${kept.step}${stage}`;
}

/** What each stage achieved, and which model was kept. */
export function trainingSummary(history: readonly Validation[], out: string): string {
  const best = bestOf(history, history[history.length - 1].stage);
  const second = history.find(({ stage }) => stage === 'semi');
  const trainedOnPairs = history.some(({ stage, step }) => stage === 'pairs' && step > 0);
  return [
    ...(trainedOnPairs ? [ofPairs(history[0], bestOf(history, 'pairs'))] : []),
    ...(second ? [ofRawText(second, bestOf(history, 'semi'))] : []),
    `${out} holds ${keptModel(history, best)}.`,
  ].join('\n');
}
