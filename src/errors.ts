/** A mistake in what the caller gave us. The message is one line that says what to fix; the CLI exits 2. */
export class InputError extends Error {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
