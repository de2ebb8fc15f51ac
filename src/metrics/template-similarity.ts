import { mean } from './arithmetic.ts';

/** The share of pairs, among the parse templates of two or more outputs, that are the same. Lower is more varied. */
export function templateSimilarity(templates: readonly string[]): number {
  return mean(templates.flatMap((one, index) => templates.slice(index + 1).map((other) => (one === other ? 1 : 0))));
}
