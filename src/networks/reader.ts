import { add, mul } from '../engine/arithmetic.ts';
import { broadcastTo, concat, reshape, transpose } from '../engine/layout.ts';
import { max } from '../engine/reduce.ts';
import { literal, type Tensor } from '../engine/tensor.ts';
import { Layers } from './layers.ts';
import type { Weights } from './network.ts';
import { Recurrence } from './recurrence.ts';
import { embedded, HeadLayout, paddingBias, type Sequences } from './sequences.ts';

export const readerWidth = 64;

/** One vector for each text, [batch, 2 × readerWidth]: a small bidirectional GRU's largest values. */
export function summaryOf(
  weights: Weights,
  name: string,
  vocabulary: number,
  texts: Sequences,
  initial?: Tensor,
): Tensor {
  const [layers, [batch]] = [new Layers(weights), texts.cells.shape];
  const spec = { name: `${name}.embedding`, shape: [vocabulary, readerWidth], role: 'embedding' } as const;
  const x = mul(
    embedded(texts, (ids) => weights.embed(ids, spec)),
    Math.sqrt(readerWidth),
  );
  const start = initial ?? broadcastTo(literal(0), texts.cells, [batch, readerWidth]);
  const ways = ['forward', 'backward'].map((way) => {
    const recurrence = new Recurrence(layers, `${name}.${way}`, readerWidth);
    return recurrence.over(recurrence.inputsOf(x), texts, start, way === 'backward').states;
  });
  const states = new HeadLayout(texts, 1).spread(concat(ways, 1)); // [batch, 1, time, 2 × readerWidth]
  return reshape(max(add(states, transpose(paddingBias(texts), [0, 1, 3, 2])), [2]), [batch, 2 * readerWidth]);
}
