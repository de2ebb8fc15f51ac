// Reverse-mode differentiation. A gradient is an ordinary tensor, so it runs in the same graph as its loss.

import { addGradients, zerosLike } from './layout.ts';
import { describe, sameShape } from './shape.ts';
import { dependents, literal, sortedNodes, type Tensor, withGradient } from './tensor.ts';

/** Pulls `seeds`, the gradients of `outputs`, back to `leaves`. Nothing flows past a leaf. */
export function backpropagate(
  outputs: readonly Tensor[],
  seeds: readonly Tensor[],
  leaves: readonly Tensor[],
): Tensor[] {
  const isLeaf = new Set(leaves);
  const nodes = sortedNodes(outputs, (tensor) => isLeaf.has(tensor));
  const needed = dependents(nodes, leaves);
  const found = new Map<Tensor, Tensor>();

  const accumulate = (tensor: Tensor, gradient: Tensor | undefined): void => {
    if (!gradient || !needed.has(tensor) || tensor.dtype !== 'float32') return;
    if (!sameShape(gradient.shape, tensor.shape)) {
      throw new TypeError(`A gradient of ${describe(gradient.shape)} for a tensor of ${describe(tensor.shape)}`);
    }
    const earlier = found.get(tensor);
    found.set(tensor, earlier ? addGradients(earlier, gradient) : gradient);
  };

  for (const [index, output] of outputs.entries()) accumulate(output, seeds[index]);
  for (const node of nodes.reverse()) {
    const incoming = node.outputs.map((output) => (isLeaf.has(output) ? undefined : found.get(output)));
    if (!node.backward || incoming.every((gradient) => !gradient)) continue;
    for (const [index, gradient] of node.backward(incoming).entries()) accumulate(node.inputs[index], gradient);
  }
  return leaves.map((leaf) => found.get(leaf) ?? zerosLike(leaf));
}

/** `value`, with the gradient that `surrogate` has with respect to `leaves`. The surrogate itself is never computed. */
export function straightThrough(value: Tensor, surrogate: Tensor, leaves: readonly Tensor[]): Tensor {
  return withGradient(value, leaves, (gradient) => backpropagate([surrogate], [gradient], leaves));
}

export function gradients(loss: Tensor, leaves: readonly Tensor[]): Tensor[] {
  if (loss.shape.length > 0) throw new TypeError(`A loss must be a scalar, not ${describe(loss.shape)}`);
  return backpropagate([loss], [literal(1)], leaves);
}
