import { type Arrays, dtypeOf, type NdArray } from './array.ts';
import { toOnnx } from './onnx.ts';
import { openSession, type RuntimeOptions, type Session, type SessionOptions } from './runtime.ts';
import { exactProducts, productsSaturate } from './saturation.ts';
import { describe } from './shape.ts';
import type { Tensor, TensorType } from './tensor.ts';
import { webGpuStandIns } from './webgpu.ts';

/** A compiled graph. It serves every size of its named dimensions. */
export class Program {
  private constructor(
    private readonly session: Session,
    private readonly inputs: [string, TensorType][],
  ) {}

  static async compile(outputs: Record<string, Tensor>, options: SessionOptions = {}): Promise<Program> {
    const model = toOnnx(outputs, {
      ...(options.device === 'webgpu' && webGpuStandIns),
      ...((await productsSaturate()) && exactProducts()),
    });
    const inputs = model.inputs.map(({ node, shape, dtype }): [string, TensorType] => [
      node.name as string,
      { shape, dtype },
    ]);
    return new Program(await openSession(model, options), inputs);
  }

  /** Feeds that the graph does not read are ignored. Outputs are copied out, so ask for only those `wanted`. */
  run(feeds: Arrays, wanted?: readonly string[]): Promise<Arrays> {
    const sizes = new Map<string, number>();
    const fits = ({ shape, dtype }: TensorType, array: NdArray): boolean =>
      dtypeOf(array) === dtype &&
      array.shape.length === shape.length &&
      shape.every((dim, axis) => {
        if (typeof dim === 'string' && !sizes.has(dim)) sizes.set(dim, array.shape[axis]);
        return array.shape[axis] === (typeof dim === 'string' ? sizes.get(dim) : dim);
      });
    const used: Arrays = {};
    for (const [name, type] of this.inputs) {
      const array = feeds[name];
      if (!array || !fits(type, array)) {
        const given = array ? `${dtypeOf(array)} ${describe(array.shape)}` : 'nothing';
        throw new TypeError(`Input ${name} needs ${type.dtype} ${describe(type.shape)}, but was fed ${given}`);
      }
      used[name] = array;
    }
    return this.session.run(used, wanted);
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

/** Compiles, runs once and releases. */
export async function evaluate(
  outputs: Record<string, Tensor>,
  feeds: Arrays = {},
  options?: RuntimeOptions,
): Promise<Arrays> {
  const program = await Program.compile(outputs, options);
  try {
    return await program.run(feeds);
  } finally {
    await program.release();
  }
}
