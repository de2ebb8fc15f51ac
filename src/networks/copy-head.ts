// Lets the decoder copy a word of the source, however rare, as in CopyNet (Gu et al. 2016). Each source position gets
// a score of its own, which competes with the vocabulary in one softmax:
//
//   p(w) ∝ exp(logit of w) + Σ exp(score of j), over the positions j that hold w
//
// The scores are folded into the logits, so losses and searches need not know that there is a copy head.

import { add, cast, div, maximum, minimum, mul, sub } from '../engine/arithmetic.ts';
import { concat, gather, pick, reshape, scatterAdd, split, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { logSoftmax } from '../engine/normalise.ts';
import { sum } from '../engine/reduce.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Layers } from './layers.ts';
import type { Memory } from './network.ts';
import { HeadLayout, hidden, type Sequences } from './sequences.ts';

/** The source's ids in their rectangle, with −1 for padding: [batch, time]. */
function copyableIds({ ids, cells, present }: Sequences): Tensor {
  return sub(mul(add(cast(gather(ids, cells), 'float32'), 1), present), 1);
}

/** `scores` and `ids` are [tokens, time]: for each predicted token, those of its source's positions. */
export function withCopies(logits: Tensor, scores: Tensor, ids: Tensor): Tensor {
  const words = cast(maximum(ids, 0), 'int32');
  const gaps = sub(unsqueeze(ids, 2), unsqueeze(ids, 1));
  const differs = minimum(mul(gaps, gaps), 1); // [tokens, time, time]
  // For each position, all the ways to write its word: from the vocabulary, or by any copy.
  const ways = concat([unsqueeze(pick(logits, words), 2), add(unsqueeze(scores, 1), mul(differs, hidden))], 2);
  const [logShareWritten] = split(logSoftmax(ways), 2, [1, ids.shape[1]], [ids]);
  // The positions that hold one word each add their part of its rise, and padding adds nothing.
  const rise = reshape(div(logShareWritten, sum(sub(differs, 1), [2])), ids.shape);
  return scatterAdd(logits, words, mul(rise, minimum(add(ids, 1), 1)), 1);
}

/** What the head needs of a source whose encoder states are x. */
export function copyMemory(layers: Layers, x: Tensor, source: Sequences, width: number): Memory {
  const copyKeys = new HeadLayout(source, 1).spread(layers.linear('copy.key', x, width));
  return { copyKeys, copyIds: copyableIds(source) };
}

/** `logits` with the copies that the decoder's states x ask for. */
export function withCopyHead(layers: Layers, logits: Tensor, x: Tensor, memory: Memory, target: Sequences): Tensor {
  const width = memory.copyKeys.shape[3] as number;
  const layout = new HeadLayout(target, 1);
  const queries = layout.spread(mul(layers.linear('copy.query', x, width), width ** -0.5));
  const scores = layout.pack(matmul(queries, memory.copyKeys, { transposeB: true })); // [tokens, source time]
  return withCopies(logits, scores, gather(memory.copyIds, target.rows));
}
