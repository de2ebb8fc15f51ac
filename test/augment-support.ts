import { answer } from '../src/augment/chunks.ts';
import { augmentFile } from '../src/augment/index.ts';

/** A stand-in for a model. `rewrite(text, keep)` lists a text's paraphrases, best first. */
export function fakeModel(rewrite) {
  const calls = [];
  return {
    calls,
    async *paraphraseMany(inputs, { signal, ...options }) {
      for await (const { text, keep } of inputs) {
        signal?.throwIfAborted();
        calls.push({ text, options, keep });
        const paraphrases = rewrite(text, keep)
          .slice(0, options.n)
          .map((text) => ({ text, meaning: 1, novelty: 1 }));
        yield { source: text, paraphrases, ...(paraphrases.length < options.n && { shortfall: 'No more.' }) };
      }
    },
  };
}

export const fakeEngine = (model, id = 'fake') => ({
  modelId: async () => id,
  async *run(tasks) {
    for await (const { id, chunk } of tasks) yield { id, answers: await answer(model, chunk) };
  },
});

const OPENERS = ['so', 'well', 'now', 'say', 'look', 'right', 'listen', 'anyway'];
export const withOpeners = (text) => OPENERS.map((opener) => `${opener} ${text}`);

/** The augmented text of a file, with one paraphrase an example unless the options say otherwise. */
export async function augmented(name, text, options = {}, rewrite = withOpeners) {
  const n = 'target' in options ? {} : { n: 1 };
  const { content, summary } = await augmentFile(fakeModel(rewrite), name, Buffer.from(text), { ...n, ...options });
  return { text: Buffer.from(content).toString(), summary };
}
