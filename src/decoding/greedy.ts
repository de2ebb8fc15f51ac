// Greedy decoding, several tokens a step. A paraphrase copies runs of its source, so each step also reads a draft of
// the source tokens that may come next, and keeps those that the model would have chosen anyway.

import { chainFrom, extend, type Strategy } from './hypothesis.ts';

const draftLength = 2;

export const greedy: Strategy = {
  width: 1 + draftLength,
  tokensPerStep: 2,
  choices: 1,
  begin(start, endToken, source) {
    let end = start;
    /** Where in the source the output seems to have got to. */
    let next = 0;
    const draftable = source.filter((token) => token !== endToken);
    return {
      live: chainFrom(end, draftable.slice(0, draftLength)),
      advance(choices) {
        let found = -1;
        for (const [lane, { slot, token }] of this.live.slice(0, choices.length).entries()) {
          if (token !== end.token) break;
          // The draft was right so far, and its cached token stands for the chosen one.
          end.slot = slot;
          end = extend(end, choices[lane], 0);
          found = source.includes(end.token, next) ? source.indexOf(end.token, next) : source.indexOf(end.token);
          if (found >= 0) next = found + 1;
        }
        this.live =
          end.token === endToken ? [] : chainFrom(end, found < 0 ? [] : draftable.slice(next, next + draftLength));
      },
      results: () => [end],
    };
  },
};
