// A differentiable loop over the first axis. Its gradient is a second loop that runs the other way and recomputes each
// step from the state that entered it.

import { add } from './arithmetic.ts';
import { backpropagate } from './gradients.ts';
import { zerosLike } from './layout.ts';
import { describe, sameShape } from './shape.ts';
import { createNode, dependents, sortedNodes, type Tensor, type TensorType } from './tensor.ts';

export interface Scanned {
  state: Tensor[];
  outputs: Tensor[];
}

function placeholder(type: TensorType): Tensor {
  return createNode({ op: 'placeholder', inputs: [], attributes: {} }, [type])[0];
}

function sliceOf({ shape, dtype }: Tensor): Tensor {
  return placeholder({ shape: shape.slice(1), dtype });
}

/** Calls `step` for each slice of `sequences` [time, …]. Returns the last state and the outputs, stacked by time. */
export function scan(
  step: (state: Tensor[], slices: Tensor[]) => Scanned,
  initial: readonly Tensor[],
  sequences: readonly Tensor[],
  reverse = false,
): Scanned {
  if (sequences.length === 0 || sequences.some(({ shape }) => shape[0] !== sequences[0].shape[0])) {
    throw new TypeError('A scan needs sequences of one length');
  }
  const [state, slices] = [initial.map(placeholder), sequences.map(sliceOf)];
  const result = step(state, slices);
  const [before, after] = [state, result.state].map((tensors) => tensors.map(({ shape }) => describe(shape)));
  if (!sameShape(before, after)) throw new TypeError(`A scan's state changed from ${before} to ${after}`);
  return loop({ state, slices, result, initial, sequences, reverse });
}

interface Loop {
  /** The placeholders of one step, and what the step makes of them. */
  state: Tensor[];
  slices: Tensor[];
  result: Scanned;
  initial: readonly Tensor[];
  sequences: readonly Tensor[];
  reverse: boolean;
}

function loop(traced: Loop): Scanned {
  const { state, slices, result, initial, sequences, reverse } = traced;
  const inputs = [...state, ...slices];
  const outputs = [...result.state, ...result.outputs];
  // Whatever does not depend on the step is computed once, outside the loop.
  const inside = dependents(sortedNodes(outputs), inputs);
  const read = [...outputs, ...[...inside].flatMap(({ node }) => node.inputs)];
  const captured = [...new Set(read.filter((tensor) => !inside.has(tensor)))];
  const direction = (): number => Number(reverse);

  const made: Tensor[] = createNode(
    {
      op: 'Scan',
      inputs: [...initial, ...sequences, ...captured],
      attributes: {
        body: { inputs, outputs, captured },
        num_scan_inputs: sequences.length,
        scan_input_directions: sequences.map(direction),
        ...(result.outputs.length > 0 && { scan_output_directions: result.outputs.map(direction) }),
      },
      backward: (gradients) =>
        loopBackward(
          traced,
          captured,
          made.map((tensor, i) => gradients[i] ?? zerosLike(tensor)),
        ),
    },
    [...initial, ...result.outputs.map(({ shape, dtype }) => ({ shape: [sequences[0].shape[0], ...shape], dtype }))],
  );
  return { state: made.slice(0, state.length), outputs: made.slice(state.length) };
}

function loopBackward(forward: Loop, captured: Tensor[], gradients: Tensor[]): (Tensor | undefined)[] {
  const { state, slices, result, sequences, reverse } = forward;
  const entering = loop({ ...forward, result: { state: result.state, outputs: state } }).outputs;
  const shared = captured.filter(({ dtype }) => dtype === 'float32');
  const [ofFinal, ofStacked] = [gradients.slice(0, state.length), gradients.slice(state.length)];

  const [ofState, ofOutputs, totals] = [ofFinal.map(placeholder), ofStacked.map(sliceOf), shared.map(placeholder)];
  const pulled = backpropagate(
    [...result.state, ...result.outputs],
    [...ofState, ...ofOutputs],
    [...state, ...slices, ...shared],
  );
  const [toState, toSlices, toShared] = [state, slices, shared].map(({ length }) => pulled.splice(0, length));

  const backward = loop({
    state: [...ofState, ...totals],
    slices: [...state, ...slices, ...ofOutputs],
    result: { state: [...toState, ...totals.map((total, index) => add(total, toShared[index]))], outputs: toSlices },
    initial: [...ofFinal, ...shared.map(zerosLike)],
    sequences: [...entering, ...sequences, ...ofStacked],
    reverse: !reverse,
  });
  const ofShared = new Map(shared.map((tensor, index) => [tensor, backward.state[state.length + index]]));
  return [
    ...backward.state.slice(0, state.length),
    ...backward.outputs,
    ...captured.map((tensor) => ofShared.get(tensor)),
  ];
}
