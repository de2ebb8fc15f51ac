// A copy is the easiest latent to reconstruct from, and reconstructing from copies teaches a model to copy more. So in
// training, a token that continues a run of the source gets a fixed bonus. The bonus explains that much of the copying,
// the network learns only the rest, and decoding, which has no bonus, copies less.

import { type Arrays, floats, ints } from '../engine/array.ts';
import { scatterAdd } from '../engine/layout.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import type { TokenPair } from './objective.ts';

/** A token seldom has more different followers in one sentence. */
const slots = 2;

/** For each token of the target, those that follow its predecessor in the source. To end is not to copy. */
export function continuations({ source, target }: TokenPair): number[][] {
  const words = source.slice(0, -1);
  return target.map((_, at) =>
    [...new Set(words.filter((_, place) => words[place - 1] === target[at - 1]))].slice(0, slots),
  );
}

export interface CopyBias {
  /** Of logits [tokens, vocabulary]. */
  apply(logits: Tensor): Tensor;
  feeds(pairs: readonly TokenPair[]): Arrays;
}

interface Copying {
  /** The text whose runs earn the bonus. Default: the source. */
  from?(pair: TokenPair): number[];
  /** Added for a token that the target has nowhere, so that the words which people keep are the last to go. */
  ifDropped?: number;
}

export function copyBias(
  name: string,
  bonus = 0,
  { from = ({ source }) => source, ifDropped = 0 }: Copying = {},
): CopyBias {
  if (bonus === 0) return { apply: (logits) => logits, feeds: () => ({}) };
  return {
    apply(logits) {
      const shape = logits.shape.with(1, slots);
      return scatterAdd(logits, input(`${name}.copies`, shape, 'int32'), input(`${name}.bonuses`, shape), 1);
    },
    feeds(pairs) {
      const [copies, bonuses]: number[][] = [[], []];
      for (const pair of pairs)
        for (const tokens of continuations({ source: from(pair), target: pair.target }))
          for (let slot = 0; slot < slots; slot++) {
            const token = tokens.at(slot);
            copies.push(token ?? 0);
            bonuses.push(token === undefined ? 0 : bonus + (pair.target.includes(token) ? 0 : ifDropped));
          }
      const shape = [copies.length / slots, slots];
      return { [`${name}.copies`]: ints(copies, shape), [`${name}.bonuses`]: floats(bonuses, shape) };
    },
  };
}
