import { continuations } from '../text/copying.ts';
import { extend, type Strategy } from './hypothesis.ts';

/** Greedy decoding that takes `penalty` from the log-probability of each token that would copy the source. */
export function rewording(penalty: number): Strategy {
  return {
    width: 1,
    choices: 4,
    begin(start, endToken, source) {
      let end = { ...start };
      return {
        live: [end],
        advance([choices]) {
          const copies = continuations(source, end.parent && end.token);
          const scores = choices.logProbabilities.map((value, at) =>
            copies.includes(choices.tokens[at]) ? value - penalty : value,
          );
          end = extend(end, choices, scores.indexOf(Math.max(...scores)));
          this.live = end.token === endToken ? [] : [end];
        },
        results: () => [end],
      };
    },
  };
}
