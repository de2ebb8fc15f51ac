// Normalisations over the last axis. Each is one fused operator, with its gradient in closed form.

import { add, div, exp, log, mul, sqrt, sub } from './arithmetic.ts';
import { broadcastTo, pick, scatterAdd, unsqueeze } from './layout.ts';
import { mean, reduce, sum, sumToShape } from './reduce.ts';
import { describe, sameShape } from './shape.ts';
import { apply, literal, type Tensor, withGradient } from './tensor.ts';

export function softmax(x: Tensor): Tensor {
  return apply('Softmax', [x], { backward: (g, y) => [mul(y, sub(g, sum(mul(g, y), [-1])))] });
}

export function logSoftmax(x: Tensor): Tensor {
  return apply('LogSoftmax', [x], { backward: (g, y) => [sub(g, mul(exp(y), sum(g, [-1])))] });
}

/** Keeps the logarithm finite where a probability underflows. The gradient does not use it. */
const leastProbability = 1e-37;

/** The negative log-likelihood [rows, 1] of `labels` [rows] under `logits` [rows, classes]. */
export function crossEntropy(logits: Tensor, labels: Tensor): Tensor {
  const columns = unsqueeze(labels, 1);
  const probabilities = softmax(logits);
  const losses = mul(log(add(pick(probabilities, columns), leastProbability)), -1);
  return withGradient(losses, [logits], (g) => [
    mul(scatterAdd(probabilities, columns, broadcastTo(literal(-1), losses), 1), g),
  ]);
}

/** The gradients of x and `gain` in gain·x/√(mean(x²) + ε). */
function rmsGradients(g: Tensor, x: Tensor, gain: Tensor, epsilon: number): [Tensor, Tensor] {
  const width = x.shape.at(-1) as number;
  const inverse = div(1, sqrt(add(div(reduce('ReduceSumSquare', x, [-1]), width), epsilon)));
  const scaled = mul(g, inverse);
  const ofUnit = mul(scaled, gain);
  const along = mul(mean(mul(ofUnit, x), [-1]), mul(inverse, inverse));
  return [sub(ofUnit, mul(x, along)), sumToShape(mul(scaled, x), gain.shape)];
}

function checkGain(x: Tensor, gain: Tensor): void {
  if (!sameShape(gain.shape, x.shape.slice(-1))) {
    throw new TypeError(`Cannot normalise ${describe(x.shape)} with a gain of ${describe(gain.shape)}`);
  }
}

export function rmsNorm(x: Tensor, gain: Tensor, epsilon: number): Tensor {
  checkGain(x, gain);
  return apply('RMSNormalization', [x, gain], {
    attributes: { epsilon: { float: epsilon } },
    backward: (g) => rmsGradients(g, x, gain, epsilon),
  });
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  checkGain(x, gain);
  const centre = (values: Tensor): Tensor => sub(values, mean(values, [-1]));
  return apply('LayerNormalization', [x, gain, bias], {
    attributes: { epsilon: { float: epsilon } },
    backward: (g) => {
      const [ofCentred, ofGain] = rmsGradients(g, centre(x), gain, epsilon);
      return [centre(ofCentred), ofGain, sumToShape(g, bias.shape)];
    },
  });
}
