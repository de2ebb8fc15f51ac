// Shapes are checked while tracing. A dimension is a number, or a name such as 'tokens' whose size arrives with the
// data. Products of dimensions are written in one canonical way ('8*batch*time'), so equal sizes compare equal.

export type Dim = number | string;
export type Shape = readonly Dim[];

export function describe(shape: Shape): string {
  return `[${shape.join(', ')}]`;
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((dim, axis) => dim === b[axis]);
}

/** The fixed factor of a shape's size, and the names that multiply it. */
export function factors(shape: Shape): { fixed: number; names: string[] } {
  const parts = shape.flatMap((dim) => String(dim).split('*'));
  const isFixed = (part: string): boolean => /^\d+$/.test(part);
  return {
    fixed: parts.filter(isFixed).reduce((total, part) => total * Number(part), 1),
    names: parts.filter((part) => !isFixed(part)).sort(),
  };
}

export function product(shape: Shape): Dim {
  const { fixed, names } = factors(shape);
  return names.length === 0 ? fixed : [...(fixed === 1 ? [] : [fixed]), ...names].join('*');
}

export function total(dims: Shape): Dim {
  if (dims.every((dim) => typeof dim === 'number')) return dims.reduce((a, b) => a + b, 0);
  return dims.length === 1 ? dims[0] : dims.join('+').replaceAll('*', '×');
}

export function broadcastShape(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1];
    if (left !== right && left !== 1 && right !== 1) {
      throw new TypeError(`Cannot broadcast ${describe(a)} with ${describe(b)}`);
    }
    return left === 1 ? right : left;
  });
}

/** Counts a negative axis from the end. */
export function axisOf(shape: Shape, axis: number): number {
  if (axis < -shape.length || axis >= shape.length) throw new TypeError(`${describe(shape)} has no axis ${axis}`);
  return axis < 0 ? axis + shape.length : axis;
}
