import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { InputError } from '../src/errors.ts';
import { Scheduler } from '../src/server/scheduler.ts';
import { fakeModels, fakeResult } from './fake-model.ts';

async function schedule(fake = fakeModels()) {
  const onCrash = vi.fn();
  const scheduler = new Scheduler(await fake.load({}), fake.load, { onBatch() {}, onCrash });
  const ask = (texts, options = {}) => Array.fromAsync(scheduler.paraphraseMany(texts, options));
  /** Resolves once this many requests are open. */
  const open = (depth) => vi.waitFor(() => expect(scheduler.depth).toBe(depth), { interval: 1 });
  return { fake, scheduler, ask, open, onCrash, batches: () => fake.calls.map(({ texts }) => texts) };
}

const numbered = (count, name) => Array.from({ length: count }, (_, index) => `This is ${name} sentence ${index}.`);

describe('the scheduler', () => {
  it('gives each request what it would get alone, whatever else arrives, leaves or crashes', async () => {
    const keep = fc.subarray(['a', 'b']);
    const input = fc.record({ text: fc.oneof(fc.string(), fc.string({ minLength: 200, maxLength: 2000 })), keep });
    const request = fc.record({
      inputs: fc.array(input, { maxLength: 70, size: 'medium' }),
      options: fc.record({ n: fc.constantFrom(1, 5), seed: fc.nat(1), keep }, { requiredKeys: [] }),
      fate: fc.constantFrom('stays', 'stays', 'leaves', 'crashes'),
    });
    const property = fc.property(fc.array(request, { maxLength: 8 }), async (requests) => {
      const { ask, scheduler } = await schedule();
      const checks = requests.map(async ({ inputs, options, fate }) => {
        if (fate === 'crashes') return expect(ask([...inputs, 'poison'], options)).rejects.toThrow('Crashed');
        const controller = new AbortController();
        const alone = inputs.map(({ text, keep }) =>
          fakeResult(text, { ...options, keep: [...(options.keep ?? []), ...keep] }),
        );
        const results = [];
        try {
          for await (const result of scheduler.paraphraseMany(inputs, { ...options, signal: controller.signal })) {
            results.push(result);
            if (fate === 'leaves') queueMicrotask(() => controller.abort('left'));
          }
        } catch (error) {
          expect(error).toBe('left');
        }
        expect(results).toEqual(fate === 'leaves' ? alone.slice(0, results.length) : alone);
      });
      await Promise.all(checks);
      expect(scheduler.depth).toBe(0);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('batches requests whose options differ only in keep or in spelling out a default', async () => {
    const { fake, ask, open, batches } = await schedule();
    fake.hold();
    const asked = [ask(['first']), ask(['a']), ask(['b'], { seed: 1 }), ask(['c'], { keep: ['c'], n: 5 })];
    await open(4);
    fake.release();
    await Promise.all(asked);
    expect(batches()).toEqual([['first'], ['a', 'c'], ['b']]);
  });

  it.each([{}, { n: 2 }])('takes a short request with %o in the next batch after a long one', async (options) => {
    const { fake, ask, open, batches } = await schedule();
    fake.hold();
    const long = ask(numbered(500, 'long'));
    await open(1);
    const short = ask(['short'], options);
    await open(2);
    fake.release();
    await Promise.all([long, short]);
    expect(batches()[1]).toContain('short');
    expect(Math.max(...batches().map((texts) => texts.length))).toBeLessThan(40);
  });

  it('answers short texts while a second model works on a long one', async () => {
    const { fake, ask, open, scheduler } = await schedule();
    fake.hold();
    const long = ask([numbered(200, 'one').join(' ')]);
    await open(1);
    const short = ask(['short']);
    await vi.waitFor(() => expect(fake.calls.map(({ id }) => id)).toEqual([2, 1]));
    fake.release();
    await Promise.all([long, short]);
    expect(fake.loads).toEqual([{}, { threads: 1 }]);
    await scheduler.dispose();
    expect(fake.disposed).toBe(2);
  });

  it('sends only the long texts of a list to the second model', async () => {
    const { fake, ask } = await schedule();
    const texts = ['first', numbered(200, 'one').join(' '), 'last'];
    expect((await ask(texts)).map(({ source }) => source)).toEqual(texts);
    expect(fake.calls.find(({ id }) => id === 1).texts).toEqual(['first', 'last']);
  });

  it('counts a list as one request, though both models work on it', async () => {
    const { fake, ask, scheduler } = await schedule();
    fake.hold();
    const asked = ask(['short', numbered(200, 'one').join(' ')]);
    await vi.waitFor(() => expect(fake.calls).toHaveLength(2));
    expect(scheduler.depth).toBe(1);
    fake.release();
    await asked;
  });

  it('drops the work of those who leave, and stops a batch once all of its owners have', async () => {
    const { fake, ask, open, batches, onCrash } = await schedule();
    fake.hold();
    const clients = ['a', 'b', 'c'].map(() => new AbortController());
    const leaving = (index, texts, seed) => ask(texts, { seed, signal: clients[index].signal }).catch(() => 'left');
    const asked = [ask(['first']), leaving(0, ['a'], 0), leaving(1, numbered(200, 'b'), 0), leaving(2, ['c'], 1)];
    await open(4);
    fake.step();
    await open(3);
    clients[0].abort();
    clients[2].abort();
    await open(1);
    expect(fake.calls[1].signal.aborted).toBe(false);
    clients[1].abort();
    await open(0);
    expect(fake.calls[1].signal.aborted).toBe(true);
    expect((await Promise.all(asked)).slice(1)).toEqual(['left', 'left', 'left']);
    expect(batches()).toHaveLength(2);
    expect(onCrash).not.toHaveBeenCalled();
  });

  it("keeps the model after an InputError, and spares the culprit's batch mates", async () => {
    const fake = fakeModels((text, options) => {
      if (text === 'wrong') throw new InputError('That is wrong.');
      return fakeResult(text, options);
    });
    const { ask } = await schedule(fake);
    const outcomes = await Promise.allSettled([ask(['first']), ask(['wrong']), ask(['right'])]);
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(fake.calls[1].texts).toEqual(['wrong', 'right']);
    expect(fake.loads).toHaveLength(1);
  });
});
