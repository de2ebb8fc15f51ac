// Checks the options that callers pass, whichever interface they came through. Each rule's message ends "must be …".

import * as z from 'zod/mini';
import type { RuntimeOptions } from './engine/runtime.ts';
import { InputError } from './errors.ts';
import type { Precision } from './networks/weights.ts';

export function wholeBetween(least: number, most: number): z.ZodMiniNumber<number> {
  const error = `a whole number from ${least} to ${most}`;
  return z.int({ error }).check(z.gte(least, { error }), z.lte(most, { error }));
}

export function decimalBetween(least: number, most: number): z.ZodMiniNumber<number> {
  const error = `a number from ${least} to ${most}`;
  return z.number({ error }).check(z.gte(least, { error }), z.lte(most, { error }));
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): z.ZodMiniType<Choice> {
  return z.enum(choices, { error: `one of ${choices.join(', ')}` }) as z.ZodMiniType<Choice>;
}

export const seedOption = wholeBetween(0, Number.MAX_SAFE_INTEGER);
export const precisionOption = oneOf(['int8', 'fp32']);
export const runtimeOptions = { threads: wholeBetween(1, 1024), device: oneOf(['cpu', 'webgpu', 'cuda']) };

/** The runtime has 8-bit products on the CPU only. */
export function precisionOf({ precision, device = 'cpu' }: RuntimeOptions & { precision?: Precision }): Precision {
  if (precision === 'int8' && device !== 'cpu')
    throw new InputError(`int8 runs on the CPU only. Use fp32 on ${device}.`);
  return precision ?? (device === 'cpu' ? 'int8' : 'fp32');
}

export function checked<T>(schema: z.ZodMiniType<T>, options: unknown): T {
  const { data, error } = schema.safeParse(options, { error: (issue) => `of type ${issue.expected}` });
  if (!error) return data;
  const [issue] = error.issues;
  if (issue.code === 'unrecognized_keys') throw new InputError(`Unknown option: ${issue.keys.join(', ')}.`);
  throw new InputError(`${issue.path.join('.') || 'The options'} must be ${issue.message}.`);
}
