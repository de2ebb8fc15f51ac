// All of the pipeline runs but the two networks, which would take hours. `npm run bench` has their memory.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { loadParaphraser } from '../../src/paraphrase/load.ts';
import { mapInBatches } from '../../src/paraphrase/stream.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function* questions() {
  for (let crate = 1; crate <= 100_000; crate++) yield `Where is crate ${crate}?`;
}

it('holds no more memory after 100,000 different inputs than after 10,000', async () => {
  const paraphraser = await loadParaphraser();
  const { writer, judge } = paraphraser;
  const opening = writer.encode('In what place').slice(0, -1);
  writer.decoder.steer = async (jobs) =>
    jobs.map(({ source }) => [{ tokens: [...opening, ...source.slice(1)], meanLogProbability: 0 }]);
  judge.critic.read = async (pairs) => pairs.map(() => ({ entails: 1, natural: 1 }));

  const megabytes = [];
  let answered = 0;
  for await (const { paraphrases } of mapInBatches(questions(), (batch) => paraphraser.paraphrase(batch, { n: 1 }))) {
    answered += paraphrases.length;
    if (answered !== 10_000 && answered !== 100_000) continue;
    collectGarbage();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    megabytes.push((heapUsed + arrayBuffers) / 1e6);
  }
  await paraphraser.dispose();
  expect(answered).toBe(100_000);
  expect(megabytes[1] - megabytes[0]).toBeLessThan(3);
});
