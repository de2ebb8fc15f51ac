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

/** `copiedFrom` gives the text whose runs earn the bonus. */
export function copyBias(name: string, bonus = 0, copiedFrom = ({ source }: TokenPair): number[] => source): CopyBias {
  if (bonus === 0) return { apply: (logits) => logits, feeds: () => ({}) };
  return {
    apply(logits) {
      const shape = logits.shape.with(1, slots);
      return scatterAdd(logits, input(`${name}.copies`, shape, 'int32'), input(`${name}.bonuses`, shape), 1);
    },
    feeds(pairs) {
      const cells = pairs
        .flatMap((pair) => continuations({ source: copiedFrom(pair), target: pair.target }))
        .flatMap((tokens) => Array.from({ length: slots }, (_, slot) => tokens.at(slot)));
      const shape = [cells.length / slots, slots];
      return {
        [`${name}.copies`]: ints(
          cells.map((token) => token ?? 0),
          shape,
        ),
        [`${name}.bonuses`]: floats(
          cells.map((token) => (token === undefined ? 0 : bonus)),
          shape,
        ),
      };
    },
  };
}
