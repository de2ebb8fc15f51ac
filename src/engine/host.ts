// What the runtime needs from Node. The browser's bundle has src/browser/host.ts in its place.

import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import { InputError } from '../errors.ts';

export interface Host {
  /** Absent where only a bundler can load a package. */
  node?: { require(name: string): unknown; checkTelemetryIsOff(): void };
  /** Without it, the runtime chooses. */
  defaultThreads?(): number;
  /** Lets timers and messages through. */
  nextTask(): Promise<unknown>;
}

// The runtime reports to Microsoft unless it finds this when it starts. A worker's environment is only a copy.
if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';

function checkTelemetryIsOff(): void {
  if (process.env.ORT_DISABLE_TELEMETRY === '1') return;
  throw new InputError(
    "A worker thread cannot turn ONNX Runtime's telemetry off: import otherwords on the main thread first, or start Node with ORT_DISABLE_TELEMETRY=1.",
  );
}

export const host: Host = {
  node: { require: createRequire(import.meta.url), checkTelemetryIsOff },
  defaultThreads: availableParallelism,
  nextTask: setImmediate,
};
