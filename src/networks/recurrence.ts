// A gated recurrent unit (Cho et al. 2014, with the reset gate where PyTorch puts it), and the two ways to run one.

import { add, cast, minimum, mul, sigmoid, sub, tanh } from '../engine/arithmetic.ts';
import { gather, reshape, split, transpose, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { sum } from '../engine/reduce.ts';
import { scan } from '../engine/scan.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Layers } from './layers.ts';
import type { Past } from './network.ts';
import { HeadLayout, type Sequences } from './sequences.ts';

export class Recurrence {
  constructor(
    private readonly layers: Layers,
    private readonly name: string,
    private readonly width: number,
  ) {}

  /** Reads the tokens' `inputsOf` from `initial` [batch, width]. Gives each token's state, and each sequence's last. */
  over(inputs: Tensor, sequences: Sequences, initial: Tensor, reverse = false): { states: Tensor; last: Tensor } {
    const layout = new HeadLayout(sequences, 1);
    const [batch, time] = sequences.cells.shape;
    const byTime = (rectangle: Tensor): Tensor => transpose(rectangle, [1, 0, 2]);
    const slices = byTime(reshape(layout.spread(inputs), [batch, time, 3 * this.width]));
    const { state, outputs } = scan(
      ([before], [input, present]) => {
        // Padding leaves the state as it was.
        const after = add(before, mul(present, sub(this.next(input, before), before)));
        return { state: [after], outputs: [after] };
      },
      [initial],
      [slices, byTime(unsqueeze(sequences.present, 2))],
      reverse,
    );
    return { states: layout.pack(unsqueeze(byTime(outputs[0]), 1)), last: state[0] };
  }

  /** In decoding, each token goes on from its own parent: a cached token, another in this step, or none. */
  after(inputs: Tensor, sequences: Sequences, initial: Tensor, past: Past): Tensor {
    const layout = new HeadLayout(sequences, 1);
    const starts = gather(initial, sequences.rows);
    const { states: cached } = past.cached(0, { states: layout.spread(starts) });
    const distance = add(cast(unsqueeze(past.offsets, 1), 'float32'), 1);
    const isParent = sub(1, minimum(mul(distance, distance), 1)); // [batch, 1, time, keys]
    const [inCache, inStep] = split(
      isParent,
      3,
      [cached.shape[2], sequences.cells.shape[1]],
      [cached, sequences.cells],
    );
    const known = add(layout.pack(matmul(inCache, cached)), mul(starts, sub(1, layout.pack(sum(isParent, [3])))));

    // All tokens move at once, and each round makes one more link of every chain right. Beams need only one.
    const round = (states: Tensor): Tensor =>
      this.next(inputs, add(known, layout.pack(matmul(inStep, layout.spread(states)))));
    return scan(([states]) => ({ state: [round(states)], outputs: [] }), [starts], [past.longestChain]).state[0];
  }

  /** The input's share of all three gates, for every token in one product. */
  inputsOf(x: Tensor): Tensor {
    return this.layers.linear(`${this.name}.input`, x, 3 * this.width);
  }

  private next(inputs: Tensor, state: Tensor): Tensor {
    const [ofInput, ofState] = [inputs, this.layers.linear(`${this.name}.state`, state, 3 * this.width)].map((gates) =>
      split(gates, 1, [2 * this.width, this.width]),
    );
    const [reset, update] = split(sigmoid(add(ofInput[0], ofState[0])), 1, [this.width, this.width]);
    const candidate = tanh(add(ofInput[1], mul(reset, ofState[1])));
    return add(candidate, mul(update, sub(state, candidate)));
  }
}
