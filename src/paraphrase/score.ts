// Judges a paraphrase from anywhere. Texts with the same layout are judged sentence by sentence, as `paraphrase` judges them.

import type { Stoppable } from '../decoding/decoder.ts';
import { InputError } from '../errors.ts';
import { mostTextCharacters, partsOf, sentencesIn, textTooLong } from '../text/split.ts';
import { overall } from './assemble.ts';
import type { Intake } from './intake.ts';
import type { Judge } from './judge.ts';
import { checkTexts, scoreOptions } from './options.ts';
import { sameWords } from './sentence.ts';
import type { Score, ScoreOptions } from './types.ts';
import { tooLong } from './writer.ts';

async function aligned(texts: readonly string[], keep: readonly string[]): Promise<string[][]> {
  const split = await Promise.all(texts.map((text) => partsOf(text, keep)));
  const [one, other] = split.map((parts) =>
    parts.map(({ text, isSentence }) => (isSentence ? '\0' : text.trim())).join(''),
  );
  return one === other && one.includes('\0') ? split.map(sentencesIn) : texts.map((text) => [text.trim()]);
}

export async function score(
  { intake, judge }: { intake: Intake; judge: Judge },
  texts: readonly [source: string, candidate: string],
  options: ScoreOptions,
  signal?: Stoppable,
): Promise<Score> {
  checkTexts(texts);
  const { keep, minMeaning } = scoreOptions(options);
  if (texts.some((text) => text.trim() === '')) throw new InputError('Neither text may be empty.');
  if (texts.some(({ length }) => length > mostTextCharacters)) throw new InputError(textTooLong);
  const [sources, candidates] = await aligned(texts, keep);

  const changed = [...sources.keys()].filter((row) => sources[row] !== candidates[row]);
  const cases = changed.map((row) => {
    const sentence = intake.sentenceOf(sources[row], keep);
    if (!sentence || !intake.sentenceOf(candidates[row], keep)) throw new InputError(`A sentence ${tooLong}.`);
    return { sentence, candidate: candidates[row] };
  });
  const verdicts = await judge.verdicts(cases, { minMeaning, explain: true }, signal);
  const scores = sources.map(() => ({ meaning: 1, novelty: 0 }));
  const reasons = cases.map(({ sentence, candidate }, index) => {
    scores[changed[index]] = { meaning: verdicts[index].meaning, novelty: sentence.noveltyOf(candidate) };
    const refusal = intake.refusalOf(sentence);
    return refusal ? `The source ${refusal}.` : (sentence.faultIn(candidate) ?? verdicts[index].reason);
  });
  const reason = cases.length === 0 ? sameWords : reasons.find(Boolean);
  return { ...overall(sources, scores), accepted: !reason, ...(reason && { reason }) };
}
