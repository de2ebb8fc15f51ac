import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { mapInBatches } from './stream.ts';

const doubled = async (batch) => batch.map((value) => 2 * value);

it('keeps the order, and reads only a bounded way ahead', async () => {
  const property = fc.property(fc.nat(300), async (count) => {
    let read = 0;
    function* numbers() {
      while (read < count) yield read++;
    }
    const results = [];
    for await (const result of mapInBatches(numbers(), doubled)) {
      results.push(result);
      expect(read - results.length).toBeLessThanOrEqual(64);
    }
    expect(results).toEqual(Array.from({ length: count }, (_, index) => 2 * index));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

it('answers an input without waiting for the next, and can be aborted while it waits', async () => {
  async function* stalled() {
    yield 1;
    await new Promise(() => {});
  }
  const controller = new AbortController();
  const results = mapInBatches(stalled(), doubled, controller.signal);
  expect((await results.next()).value).toBe(2);
  const waiting = results.next();
  controller.abort(new Error('enough'));
  await expect(waiting).rejects.toThrow('enough');
});

it('answers the inputs that came before a failed read', async () => {
  function* failing() {
    yield 1;
    throw new Error('bad line');
  }
  const results = mapInBatches(failing(), doubled);
  expect((await results.next()).value).toBe(2);
  await expect(results.next()).rejects.toThrow('bad line');
});
