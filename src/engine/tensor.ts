// A tensor is a symbol: one output of a node in a graph. Building one computes nothing; `compile` runs them.

import { arrayTypes, type DType, dtypeOf, type NdArray } from './array.ts';
import type { Shape } from './shape.ts';

export interface TensorType {
  readonly shape: Shape;
  readonly dtype: DType;
}

export interface Tensor extends TensorType {
  readonly node: Node;
}

/** The body of a loop, traced once on placeholders. */
export interface Subgraph {
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
  /** Tensors of the enclosing graph that it reads. They come last among its node's inputs. */
  readonly captured: readonly Tensor[];
}

export type Attribute = number | string | readonly number[] | { float: number } | Subgraph;
export type Attributes = Readonly<Record<string, Attribute>>;

/** Gradients of a node's inputs, from those of its outputs. Undefined means zero. */
export type Backward = (gradients: (Tensor | undefined)[]) => (Tensor | undefined)[];

export interface Node {
  /** An ONNX operator, after its domain if it has one; or 'input', 'constant' or 'placeholder'. */
  readonly op: string;
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
  readonly attributes: Attributes;
  readonly name?: string;
  readonly value?: NdArray;
  readonly backward?: Backward;
}

export function createNode(node: Omit<Node, 'outputs'>, types: readonly TensorType[]): Tensor[] {
  const outputs: Tensor[] = [];
  const created: Node = { ...node, outputs };
  outputs.push(...types.map(({ shape, dtype }) => ({ shape, dtype, node: created })));
  return outputs;
}

export interface Operation {
  /** Both default to the first input's. */
  shape?: Shape;
  dtype?: DType;
  attributes?: Attributes;
  backward?: (gradient: Tensor, result: Tensor) => (Tensor | undefined)[];
}

/** Applies an operator with one output. Without `backward`, no gradient passes through it. */
export function apply(op: string, inputs: readonly Tensor[], operation: Operation = {}): Tensor {
  const { shape = inputs[0].shape, dtype = inputs[0].dtype, attributes = {}, backward } = operation;
  const [result]: Tensor[] = createNode(
    { op, inputs, attributes, backward: backward && (([gradient]) => backward(gradient as Tensor, result)) },
    [{ shape, dtype }],
  );
  return result;
}

export function input(name: string, shape: Shape, dtype: DType = 'float32'): Tensor {
  return createNode({ op: 'input', inputs: [], attributes: {}, name }, [{ shape, dtype }])[0];
}

export function constant(value: NdArray): Tensor {
  const type = { shape: value.shape, dtype: dtypeOf(value) };
  return createNode({ op: 'constant', inputs: [], attributes: {}, value }, [type])[0];
}

/** A constant scalar or vector. */
export function literal(values: number | readonly number[], dtype: DType = 'float32'): Tensor {
  const flat = [values].flat();
  const data = dtype === 'int64' ? BigInt64Array.from(flat, BigInt) : new arrayTypes[dtype](flat);
  return constant({ shape: typeof values === 'number' ? [] : [flat.length], data });
}

export function stopGradient(x: Tensor): Tensor {
  return apply('Identity', [x]);
}

/** The value of `result`, differentiated by `backward` with respect to `inputs` instead of by its own steps. */
export function withGradient(
  result: Tensor,
  inputs: readonly Tensor[],
  backward: (gradient: Tensor) => (Tensor | undefined)[],
): Tensor {
  return apply('alias', [result, ...inputs], { backward: (gradient) => [undefined, ...backward(gradient)] });
}

/** The nodes that `roots` need, each after its inputs. The walk does not go past tensors for which `isEdge` holds. */
export function sortedNodes(roots: readonly Tensor[], isEdge: (tensor: Tensor) => boolean = () => false): Node[] {
  const sorted = new Set<Node>();
  // An explicit stack, since a deep network's graph overflows the call stack.
  const pending = roots
    .filter((root) => !isEdge(root))
    .map((root) => root.node)
    .reverse();
  while (pending.length > 0) {
    const node = pending[pending.length - 1];
    const waiting = node.inputs.filter((tensor) => !sorted.has(tensor.node) && !isEdge(tensor));
    if (waiting.length > 0) pending.push(...waiting.map((tensor) => tensor.node).reverse());
    else sorted.add(pending.pop() as Node);
  }
  return [...sorted];
}

/** Every tensor made by `nodes` (sorted) that depends on one of `sources`, and the sources themselves. */
export function dependents(nodes: readonly Node[], sources: readonly Tensor[]): Set<Tensor> {
  const reached = new Set(sources);
  for (const node of nodes) {
    if (node.inputs.some((tensor) => reached.has(tensor))) for (const output of node.outputs) reached.add(output);
  }
  return reached;
}
