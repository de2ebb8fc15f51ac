import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { InputError } from '../errors.ts';
import { logFault } from './log.ts';

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

/** What to tell the client. `signal` is its request's. */
export function refusalFor(error: unknown, signal: AbortSignal): [{ error: string }, ContentfulStatusCode] {
  // Nobody reads this one. The metrics count it under nginx's number for a client that left.
  if (signal.aborted) return [{ error: 'The client hung up.' }, 499 as ContentfulStatusCode];
  if (error instanceof HTTPException) return [{ error: error.message }, error.status];
  if (error instanceof InputError) return [{ error: error.message }, 400];
  logFault('A request failed', error);
  return [{ error: 'The server failed on this request.' }, 500];
}
