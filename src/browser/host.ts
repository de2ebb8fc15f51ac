// Takes the place of src/engine/host.ts in the browser's bundle.

import type { Host } from '../engine/host.ts';

export const host: Host = {
  // A message to oneself, since a browser holds a timer back for 4 ms.
  nextTask() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(undefined);
    return new Promise((resolve) => Object.assign(port1, { onmessage: resolve })).finally(() => port1.close());
  },
};
