import { mean } from '../../src/metrics/arithmetic.ts';
import type { Calibration } from '../../src/model/stored-model.ts';
import { calibrated, logOdds } from '../../src/paraphrase/critic.ts';

/** The line that makes `labels` likeliest, by gradient descent on a convex loss. */
export function fitCalibration(probabilities: readonly number[], labels: readonly number[]): Calibration {
  const line = { slope: 1, intercept: 0 };
  for (let step = 0; step < 2000; step++) {
    const errors = probabilities.map((probability, row) => calibrated(probability, line) - labels[row]);
    line.slope -= 0.2 * mean(errors.map((error, row) => error * logOdds(probabilities[row])));
    line.intercept -= 0.2 * mean(errors);
  }
  return line;
}
