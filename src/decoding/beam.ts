import { extend, type Hypothesis, meanLogProbability, type Strategy } from './hypothesis.ts';

/** Ranks outputs by log-probability per token, and stops once `wanted` have ended that no live one is ahead of. */
export function beam(beams: number, wanted: number = beams): Strategy {
  return {
    width: beams,
    // One spare, since one choice may be the end token.
    choices: beams + 1,
    begin(start, endToken) {
      const finished: Hypothesis[] = [];
      return {
        live: [start],
        advance(choices) {
          const ranked = this.live
            .flatMap((parent, lane) =>
              Array.from(choices[lane].tokens, (_, choice) => extend(parent, choices[lane], choice)),
            )
            .sort((a, b) => b.logProbability - a.logProbability);
          finished.push(...ranked.slice(0, beams).filter(({ token }) => token === endToken));
          finished.sort((a, b) => meanLogProbability(b) - meanLogProbability(a));
          const live = ranked.filter(({ token }) => token !== endToken).slice(0, beams);
          const last = finished.at(wanted - 1);
          this.live = last && live.every((other) => meanLogProbability(other) <= meanLogProbability(last)) ? [] : live;
        },
        results() {
          return [...finished, ...this.live].slice(0, wanted);
        },
      };
    },
  };
}
