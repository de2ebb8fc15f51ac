// Writes a traced graph as an ONNX model. Equal nodes are written once, and what no output needs is left out.
// The field numbers are those of onnx.proto.

import protobuf from 'protobufjs/minimal.js';
import { bytesOf, type DType, dtypeOf, type NdArray } from './array.ts';
import { sameShape } from './shape.ts';
import { type Attribute, type Attributes, type Node, type Subgraph, sortedNodes, type Tensor } from './tensor.ts';

export const onnxTypes: Record<DType, number> = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 };

export interface OnnxModel {
  bytes: Uint8Array;
  /** Large constants travel beside the model, which saves a copy and avoids protobuf's 2 GB limit. */
  externalData: { path: string; data: Uint8Array }[];
  inputs: Tensor[];
  /** The model's own name for each output. */
  outputs: Record<string, string>;
}

/** By operator, what to write in its place. Undefined keeps that node. */
export type StandIns = Record<string, (inputs: readonly Tensor[], attributes: Attributes) => Tensor | undefined>;

type Value = number | string | Uint8Array | Message | { float: number };
type Message = [field: number, value: Value][];

function encode(message: Message, writer = protobuf.Writer.create()): protobuf.Writer {
  for (const [field, value] of message) {
    if (typeof value === 'number') writer.uint32(field << 3).int64(value);
    else if (typeof value === 'string') writer.uint32((field << 3) | 2).string(value);
    else if (value instanceof Uint8Array) writer.uint32((field << 3) | 2).bytes(value);
    else if (Array.isArray(value)) encode(value, writer.uint32((field << 3) | 2).fork()).ldelim();
    else writer.uint32((field << 3) | 5).float(value.float);
  }
  return writer;
}

const each = (field: number, values: readonly Value[]): Message => values.map((value) => [field, value]);

function valueInfo(name: string, { dtype, shape }: Tensor): Message {
  const dims = each(
    1,
    shape.map((dim): Message => [[typeof dim === 'number' ? 1 : 2, dim]]),
  );
  return [
    [1, name],
    [
      2,
      [
        [
          1,
          [
            [1, onnxTypes[dtype]],
            [2, dims],
          ],
        ],
      ],
    ],
  ];
}

const largestInlineBytes = 256;

class ModelWriter {
  readonly externalData: OnnxModel['externalData'] = [];
  readonly inputs = new Map<string, Tensor>();
  readonly initialisers: Message[] = [];
  private readonly constants = new Map<unknown, string>();
  private count = 0;

  constructor(private readonly standIns: StandIns) {}

  /** Writes the nodes behind `outputs`. `names` holds the tensors that this graph is given. */
  graph(outputs: readonly Tensor[], names: Map<Tensor, string>): { graph: Message; outputNames: string[] } {
    const nodes: Message[] = [];
    const written = new Map<string, string[]>();
    const nameOf = (tensor: Tensor): string => names.get(tensor) as string;

    const write = (node: Node): string[] => {
      if (node.op === 'alias') return [nameOf(node.inputs[0])];
      if (node.op === 'input') return [this.input(node.outputs[0])];
      if (node.value) return [this.constant(node.value)];
      const standIn = this.standIns[node.op]?.(node.inputs, node.attributes);
      if (standIn) return writeAll([standIn]);
      const body = node.attributes.body as Subgraph | undefined;
      const inputs = node.inputs.slice(0, node.inputs.length - (body?.captured.length ?? 0)).map(nameOf);
      const key = body ? this.freshName() : JSON.stringify([node.op, inputs, node.attributes]);
      if (!written.has(key)) {
        const results = node.outputs.map(() => this.freshName());
        const attributes = Object.entries(node.attributes).map(
          ([name, value]): Message => [[1, name], ...this.attribute(value, nameOf)],
        );
        const dot = node.op.lastIndexOf('.');
        const [domain, op] = [node.op.slice(0, Math.max(dot, 0)), node.op.slice(dot + 1)];
        nodes.push([...each(1, inputs), ...each(2, results), [4, op], ...each(5, attributes), [7, domain]]);
        written.set(key, results);
      }
      return written.get(key) as string[];
    };

    const writeAll = (roots: readonly Tensor[]): string[] => {
      for (const node of sortedNodes(roots, (tensor) => names.has(tensor))) {
        for (const [index, name] of write(node).entries()) names.set(node.outputs[index], name);
      }
      return roots.map(nameOf);
    };

    writeAll(outputs);
    // An output must be made by this graph and listed once. Only the others are copied.
    const unlisted = new Set([...written.values()].flat());
    const outputNames = outputs.map(nameOf).map((name) => {
      if (unlisted.delete(name)) return name;
      const copy = this.freshName();
      nodes.push([
        [1, name],
        [2, copy],
        [4, 'Identity'],
      ]);
      return copy;
    });
    const listed = outputs.map((tensor, index) => valueInfo(outputNames[index], tensor));
    return { graph: [...each(1, nodes), [2, this.freshName()], ...each(12, listed)], outputNames };
  }

  private freshName(): string {
    return `#${this.count++}`;
  }

  private input(tensor: Tensor): string {
    const name = tensor.node.name as string;
    const earlier = this.inputs.get(name) ?? tensor;
    if (!sameShape(earlier.shape, tensor.shape)) throw new TypeError(`Two different inputs are named ${name}`);
    this.inputs.set(name, tensor);
    return name;
  }

  private constant(value: NdArray): string {
    const data = bytesOf(value);
    const inline = data.length <= largestInlineBytes;
    const key = inline ? `${dtypeOf(value)} ${value.shape} ${value.data}` : value;
    if (!this.constants.has(key)) {
      const name = this.freshName();
      const path = name.slice(1);
      if (!inline) this.externalData.push({ path, data });
      const content: Message = inline
        ? [[9, data]]
        : [
            [
              13,
              [
                [1, 'location'],
                [2, path],
              ],
            ],
            [14, 1],
          ];
      this.initialisers.push([...each(1, value.shape), [2, onnxTypes[dtypeOf(value)]], [8, name], ...content]);
      this.constants.set(key, name);
    }
    return this.constants.get(key) as string;
  }

  private attribute(value: Attribute, nameOf: (tensor: Tensor) => string): Message {
    if (typeof value === 'number')
      return [
        [3, value],
        [20, 2],
      ];
    if (typeof value === 'string')
      return [
        [4, value],
        [20, 3],
      ];
    if ('float' in value)
      return [
        [2, value],
        [20, 1],
      ];
    if ('length' in value) return [...each(8, value), [20, 7]];
    const names = new Map(value.captured.map((tensor) => [tensor, nameOf(tensor)]));
    for (const tensor of value.inputs) names.set(tensor, this.freshName());
    const inputs = each(
      11,
      value.inputs.map((tensor) => valueInfo(names.get(tensor) as string, tensor)),
    );
    return [
      [6, [...this.graph(value.outputs, names).graph, ...inputs]],
      [20, 5],
    ];
  }
}

export function toOnnx(outputs: Record<string, Tensor>, standIns: StandIns = {}): OnnxModel {
  const writer = new ModelWriter(standIns);
  const { graph, outputNames } = writer.graph(Object.values(outputs), new Map());
  graph.push(
    ...each(5, writer.initialisers),
    ...each(
      11,
      [...writer.inputs].map((input) => valueInfo(...input)),
    ),
  );
  const operatorSets: Message[] = [
    [
      [1, ''],
      [2, 23],
    ],
    [
      [1, 'com.microsoft'],
      [2, 1],
    ],
  ];
  const bytes = encode([[1, 10], [7, graph], ...each(8, operatorSets)]).finish();
  return {
    bytes,
    externalData: writer.externalData,
    inputs: [...writer.inputs.values()],
    outputs: Object.fromEntries(Object.keys(outputs).map((name, index) => [name, outputNames[index]])),
  };
}
