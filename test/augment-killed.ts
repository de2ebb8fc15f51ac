// Usage: tsx augment-killed.ts INPUT OUT COUNT. Augments with a fake model that kills the process at text COUNT.
import { augmentOnDisk } from '../src/augment/on-disk.ts';
import { fakeEngine, fakeModel, withOpeners } from './augment-support.ts';

const [input, out, count] = process.argv.slice(2);
const model = fakeModel((text) => {
  if (model.calls.length === Number(count)) process.kill(process.pid, 'SIGKILL');
  return withOpeners(text);
});
await augmentOnDisk(fakeEngine(model), input, { out });
