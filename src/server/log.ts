/** An error's message may quote a user's text, so only its name and its place are logged. */
export function logFault(what: string, error: unknown): void {
  const { name, message, stack = '', code }: NodeJS.ErrnoException = error instanceof Error ? error : new Error();
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : '';
  console.error([`${what}: ${code ?? name}`, ...(frames.match(/^ +at .*/gm) ?? [])].join('\n'));
}
