import { setImmediate } from 'node:timers/promises';

const TURN_MS = 5;

/** A file in memory never waits for anything. Awaiting the result often keeps it from holding up its host's event loop. */
export function turnTaker(): () => Promise<void> | undefined {
  let due = performance.now() + TURN_MS;
  const takeTurn = async (): Promise<void> => {
    await setImmediate();
    due = performance.now() + TURN_MS;
  };
  return () => (performance.now() < due ? undefined : takeTurn());
}
