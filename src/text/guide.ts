// Park et al.'s guide c = [Sem, Syn, Lex]: how a text stands to its source. 1 means alike, and 0 different.

import { memoised } from '../memoised.ts';
import type { TemplatePredictor } from './template.ts';
import { wordsOf } from './words.ts';

/** Ours, besides the paper's 0 and 1: leave it to the model. */
export const unset = 2;
export type Guide = readonly [sem: number, syn: number, lex: number];
export const noGuide: Guide = [1, unset, unset];

export type Likeness = 'same' | 'different';

export interface GuideRequest {
  /** Whether the top two levels of the parse are the source's. */
  syntax?: Likeness;
  /** `same` means that over half of the two texts' distinct words are in both. */
  words?: Likeness;
}

/** The share of two texts' distinct words that are in both. */
export function sharedWords(source: string, target: string): number {
  const [ours, theirs] = [source, target].map((text) => new Set(wordsOf(text)));
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / Math.max(ours.size + theirs.size - shared, 1);
}

export const lexOf = (source: string, target: string): number => Number(sharedWords(source, target) > 0.5);

/** With one closing mark. Otherwise a full stop that is missing or doubled passes for another syntax, and models learn that. */
const closed = (text: string): string =>
  text.replace(/(?<![\s.!?…])[\s.!?…]*$/, (marks) => (marks.includes('?') ? '?' : '.'));

/** The result remembers every text's template, so give it a short life. */
export function guideLabeller(predict: TemplatePredictor): (source: string, target: string, sem?: number) => Guide {
  const templateOf = memoised((text) => predict(closed(text)));
  return (source, target, sem = 1) => [sem, Number(templateOf(source) === templateOf(target)), lexOf(source, target)];
}

const codes: Record<Likeness, number> = { same: 1, different: 0 };

/** What the request leaves open is unset. */
export function guideFor({ syntax, words }: GuideRequest): Guide {
  return [1, syntax ? codes[syntax] : unset, words ? codes[words] : unset];
}

/** The guides that meet a request, in the paper's order. */
export function guidesFor(request: GuideRequest): Guide[] {
  const choices = (asked?: Likeness): Likeness[] => (asked ? [asked] : ['same', 'different']);
  return choices(request.syntax).flatMap((syntax) =>
    choices(request.words).map((words) => guideFor({ syntax, words })),
  );
}
