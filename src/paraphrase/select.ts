import { wordDistance } from '../text/words.ts';

export interface Candidate {
  text: string;
  stems: readonly string[];
  /** 0..1: the model's mean probability for its tokens. */
  fluency: number;
}

/** Distance beyond this earns nothing, so that drifting from the source is never rewarded for its own sake. */
const enoughDistance = 0.5;
const distanceWeight = 0.3;

/**
 * Takes up to `count` candidates one by one, for their merit and their distance from `others` and from those already
 * taken. That distance is at least `leastDistance`.
 */
export function select<Kind extends Candidate>(
  candidates: readonly Kind[],
  others: readonly (readonly string[])[],
  { count, leastDistance, meritOf }: { count: number; leastDistance: number; meritOf: (candidate: Kind) => number },
): Kind[] {
  let waiting = candidates.map((candidate) => ({
    candidate,
    distance: Math.min(...others.map((stems) => wordDistance(stems, candidate.stems))),
  }));
  const worth = ({ candidate, distance }: (typeof waiting)[number]): number =>
    meritOf(candidate) + distanceWeight * Math.min(distance, enoughDistance);
  const chosen: Kind[] = [];
  while (chosen.length < count) {
    waiting = waiting.filter(({ distance }) => distance >= leastDistance).sort((a, b) => worth(b) - worth(a));
    const best = waiting.shift()?.candidate;
    if (!best) break;
    chosen.push(best);
    for (const other of waiting)
      other.distance = Math.min(other.distance, wordDistance(best.stems, other.candidate.stems));
  }
  return chosen;
}
