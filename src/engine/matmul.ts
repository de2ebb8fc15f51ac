import { sumToShape } from './reduce.ts';
import { broadcastShape, describe } from './shape.ts';
import { apply, type Tensor } from './tensor.ts';

interface Transposes {
  transposeA?: boolean;
  transposeB?: boolean;
}

/** The product over the last two axes, either side read transposed without a copy. Leading axes broadcast. */
export function matmul(a: Tensor, b: Tensor, { transposeA = false, transposeB = false }: Transposes = {}): Tensor {
  const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [otherInner, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (a.shape.length < 2 || b.shape.length < 2 || inner !== otherInner) {
    throw new TypeError(`Cannot multiply ${describe(a.shape)} by ${describe(b.shape)}`);
  }
  const plain = !transposeA && !transposeB;
  return apply(plain ? 'MatMul' : 'com.microsoft.FusedMatMul', [a, b], {
    shape: [...broadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2)), rows, columns],
    attributes: plain ? {} : { transA: Number(transposeA), transB: Number(transposeB) },
    backward: (g) => {
      const ofA = transposeA
        ? matmul(b, g, { transposeA: transposeB, transposeB: true })
        : matmul(g, b, { transposeB: !transposeB });
      const ofB = transposeB
        ? matmul(g, a, { transposeA: true, transposeB: transposeA })
        : matmul(a, g, { transposeA: !transposeA });
      return [sumToShape(ofA, a.shape), sumToShape(ofB, b.shape)];
    },
  });
}
