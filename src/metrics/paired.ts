import { InputError } from '../errors.ts';

export function checkPaired(first: readonly unknown[], second: readonly unknown[]): void {
  if (first.length === second.length && first.length > 0) return;
  throw new InputError(
    `A paired test needs both systems' scores for the same rows, but has ${first.length} and ${second.length}.`,
  );
}
