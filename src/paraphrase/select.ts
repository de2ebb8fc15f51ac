import { wordDistance, wordsOf } from '../text/words.ts';
import type { Paraphrase } from './types.ts';

/** Distance beyond this earns nothing, so that drifting from the source is never rewarded for its own sake. */
const enoughDistance = 0.5;
const distanceWeight = 0.3;

/** Takes candidates one by one, for their meaning and their distance from the source and from those already taken. */
export function select(candidates: readonly Paraphrase[], n: number): Paraphrase[] {
  const waiting = candidates.map((paraphrase) => ({
    paraphrase,
    words: wordsOf(paraphrase.text),
    distance: paraphrase.novelty,
  }));
  const worth = ({ paraphrase, distance }: (typeof waiting)[number]): number =>
    paraphrase.meaning + distanceWeight * Math.min(distance, enoughDistance);
  const chosen: Paraphrase[] = [];
  while (chosen.length < n && waiting.length > 0) {
    const [best] = waiting.sort((a, b) => worth(b) - worth(a)).splice(0, 1);
    chosen.push(best.paraphrase);
    for (const other of waiting) other.distance = Math.min(other.distance, wordDistance(best.words, other.words));
  }
  return chosen;
}
