import { add, maximum, minimum, sub } from '../engine/arithmetic.ts';
import { ints } from '../engine/array.ts';
import { gather, range, transpose, unsqueeze } from '../engine/layout.ts';
import { constant, type Tensor } from '../engine/tensor.ts';
import type { Sequences } from './sequences.ts';

/** Key position minus query position, for a sequence that attends to itself: [1, time, time]. */
export function offsetsWithin({ cells }: Sequences): Tensor {
  const positions = range(cells.shape[1], cells);
  return sub(positions, unsqueeze(positions, 0, 2));
}

/** T5 gives near offsets a bucket each, and shares buckets logarithmically out to `reach`. */
function bucketOf(offset: number, buckets: number, reach: number, causal: boolean): number {
  const perSide = causal ? buckets : buckets / 2;
  const distance = causal ? Math.max(-offset, 0) : Math.abs(offset);
  const exact = perSide / 2;
  const shared = exact + Math.floor((Math.log2(distance / exact) / Math.log2(reach / exact)) * (perSide - exact));
  return (!causal && offset > 0 ? perSide : 0) + (distance < exact ? distance : Math.min(shared, perSide - 1));
}

/** T5's learned bias [batch, heads, queries, keys], from `table` [buckets, heads] and `offsets` [batch, queries, keys]. */
export function relativeBias(table: Tensor, offsets: Tensor, reach: number, causal: boolean): Tensor {
  const buckets = Array.from({ length: 2 * reach + 1 }, (_, index) =>
    bucketOf(index - reach, table.shape[0] as number, reach, causal),
  );
  const clipped = add(minimum(maximum(offsets, -reach), reach), reach);
  return transpose(gather(table, gather(constant(ints(buckets)), clipped)), [0, 3, 1, 2]);
}
