const decays = {
  constant: (): number => 1,
  linear: (done: number): number => 1 - done,
  cosine: (done: number): number => (1 + Math.cos(Math.PI * done)) / 2,
};

export type Schedule = keyof typeof decays;
export const schedules = Object.keys(decays) as Schedule[];

/** The share of the peak learning rate at `step` (from 1) of `steps`. It rises over the first `warmup` share of them. */
export function rateFactor(schedule: Schedule, warmup: number, step: number, steps: number): number {
  const rising = Math.floor(warmup * steps);
  return step <= rising ? step / rising : decays[schedule]((step - 1 - rising) / (steps - rising));
}

/** Gumbel-TOPk's temperature, which Yu et al. anneal from 10 to 0.01. */
export function temperatureAt(step: number, steps: number): number {
  const [first, last] = [10, 0.01];
  return first + ((last - first) * (step - 1)) / Math.max(steps - 1, 1);
}
