// From the paraphrases of a text's sentences to those of the text.

import { sum } from '../metrics/arithmetic.ts';
import { type Part, sentencesIn } from '../text/split.ts';
import type { Paraphrase, Rejection, Result } from './types.ts';

export interface Outcome {
  paraphrases: Paraphrase[];
  rejected: Rejection[];
  /** Why it was not attempted. It completes "The sentence …". */
  refusal?: string;
}

export const rounded = (score: number): number => Math.round(score * 1000) / 1000;

/** A text is as faithful as its worst sentence, and its novelty is theirs by length. */
export function overall(
  sentences: readonly string[],
  scores: readonly Omit<Paraphrase, 'text'>[],
): Omit<Paraphrase, 'text'> {
  const lengths = sentences.map(({ length }) => length);
  return {
    meaning: rounded(scores.reduce((least, { meaning }) => Math.min(least, meaning), 1)),
    novelty: rounded(sum(scores.map(({ novelty }, index) => novelty * lengths[index])) / sum(lengths)),
  };
}

const mostRefusalsNamed = 3;

function shortfallOf(outcomes: readonly Outcome[], found: number, n: number): string {
  if (outcomes.length === 0) return 'The text has no words to paraphrase.';
  if (outcomes.length === 1 && outcomes[0].refusal) return `The text ${outcomes[0].refusal}.`;
  const kept = outcomes.flatMap(({ refusal, paraphrases }, index) => {
    const why = refusal ?? (found > 0 && paraphrases.length === 0 && 'has no paraphrase that passed the checks');
    return why ? [`Sentence ${index + 1} ${why}, so it is kept as it is.`] : [];
  });
  const more = kept.splice(mostRefusalsNamed).length;
  if (more > 0) kept.push(`So are ${more} more.`);
  const isShort = found < n && outcomes.some(({ refusal }) => !refusal);
  const tooFew = `Found ${found} of ${n}: the other attempts repeated a wording or failed a check.`;
  return [...(isShort ? [tooFew] : []), ...kept].join(' ');
}

/** A sentence with fewer paraphrases than another uses its own again, and one with none stays as it is. */
export function assemble(
  parts: readonly Part[],
  outcomeOf: (sentence: string) => Outcome,
  { n, explain }: { n: number; explain: boolean },
): Omit<Result, 'source'> {
  const sentences = sentencesIn(parts);
  const outcomes = sentences.map(outcomeOf);
  const found = outcomes.reduce((most, { paraphrases }) => Math.max(most, paraphrases.length), 0);
  const paraphrases = Array.from({ length: found }, (_, rank) => {
    const chosen = outcomes.map(
      ({ paraphrases: own }, index) => own[rank % own.length] ?? { text: sentences[index], meaning: 1, novelty: 0 },
    );
    let next = 0;
    const text = parts.map((part) => (part.isSentence ? chosen[next++] : part).text).join('');
    return { text, ...overall(sentences, chosen) };
  });
  const shortfall = shortfallOf(outcomes, found, n);
  return {
    paraphrases,
    ...(shortfall && { shortfall }),
    ...(explain && { rejected: [...new Set(outcomes)].flatMap(({ rejected }) => rejected) }),
  };
}
