import { afterEach } from 'vitest';
import { startServer } from '../src/server/index.ts';

/** The result depends on the text, every option and nothing else, as the real model's does. */
export function fakeResult(text, { n = 5, seed = 0, keep = [], syntax = 'any', words = 'any' } = {}) {
  const paraphrases = Array.from({ length: text.includes('rare') ? 1 : n }, (_, index) => ({
    text: `${text} ${[`take${seed + index}`, syntax, words, ...keep].join(' ')}`,
    meaning: 0.9,
    novelty: 0.25,
  }));
  return { source: text, paraphrases, ...(paraphrases.length < n && { shortfall: `Found 1 of ${n}.` }) };
}

/** Fake models that record their calls. Between `hold()` and `release()` calls wait; `step()` lets the oldest go. */
export function fakeModels(answer = fakeResult) {
  let isHeld = false;
  const waiting = [];
  const fake = {
    loads: [],
    calls: [],
    disposed: 0,
    canLoad: true,
    hold() {
      isHeld = true;
    },
    step: () => waiting.shift()(),
    release() {
      isHeld = false;
      for (const resume of waiting.splice(0)) resume();
    },
    async load(overrides) {
      if (!fake.canLoad) throw new Error('The folder is gone.');
      const id = fake.loads.push(overrides);
      let hasCrashed = false;
      async function call(texts, signal) {
        fake.calls.push({ id, texts, signal });
        if (isHeld)
          await new Promise((resolve, reject) => {
            waiting.push(resolve);
            signal.addEventListener('abort', () => reject(signal.reason));
          });
        hasCrashed ||= texts.some((text) => text.includes('poison'));
        if (hasCrashed) throw new Error(`Crashed on:\n    at ${texts}`);
      }
      return {
        async *paraphraseMany(inputs, { signal, ...options }) {
          await call(
            inputs.map(({ text }) => text),
            signal,
          );
          for (const { text, keep } of inputs) yield answer(text, { ...options, keep });
        },
        async score(source, candidate, { signal, minMeaning = 0.5 }) {
          await call([source, candidate], signal);
          return { meaning: 0.75, novelty: 1 / candidate.length, accepted: minMeaning <= 0.75 };
        },
        dispose: async () => fake.disposed++,
      };
    },
  };
  return fake;
}

/** Gives a function that starts a server on a free port of loopback, for the length of one test. */
export function fakeServers() {
  const started = [];
  afterEach(async () => {
    for (const { fake, close } of started.splice(0)) {
      fake.release();
      await close();
    }
  });
  return async ({ token = undefined, fake = fakeModels() } = {}) => {
    const { url, close } = await startServer(fake.load, { host: '127.0.0.1', port: 0, token });
    let closing = undefined as Promise<void>;
    started.push({ url, fake, close: () => (closing ??= close()) });
    return started.at(-1);
  };
}
