import { seededRandom, shuffled } from '../random.ts';
import { type Baseline, type Decoding, PARK_BEAMS } from './names.ts';
import { checkOutputCount, type Example } from './segments.ts';

/** Sources between reports of progress: enough to batch them well by length. */
const CHUNK = 2000;

interface Sampling {
  n?: number;
  seed?: number;
}

interface ModelOptions extends Sampling {
  decoding?: Decoding;
  onProgress?: (sourcesDone: number) => void;
}

/** What evaluation needs of a loaded model. */
export interface Writer {
  generate(
    texts: string[],
    options: Sampling & { strategy: 'greedy' | 'beam' | 'sample' | 'diverse'; beams?: number },
  ): Promise<string[][]>;
  paraphraseMany(texts: Iterable<string>, options: Sampling): AsyncIterable<{ paraphrases: { text: string }[] }>;
}

function sourcesOf(examples: readonly Example[], n: number): string[] {
  checkOutputCount(n, n * examples.length);
  return examples.map(({ source }) => source);
}

/** Yu et al.'s two bounds: each source as its own output, or the sources dealt out at random. */
export function baselineOutputs(
  examples: readonly Example[],
  baseline: Baseline,
  { n = 1, seed = 0 }: Sampling = {},
): string[][] {
  const sources = sourcesOf(examples, n);
  const slots = Array.from({ length: n }, (_, slot) =>
    baseline === 'copy' ? sources : shuffled(sources, seededRandom('random baseline', seed, slot)),
  );
  return sources.map((_, row) => slots.map((slot) => slot[row]));
}

/** A model's raw decodings, as the papers score them, or with `paraphrase` the checked and ranked ones that users get. */
export async function modelOutputs(
  examples: readonly Example[],
  model: Writer,
  { n = 1, seed = 0, decoding = n === 1 ? 'greedy' : 'beam', onProgress }: ModelOptions = {},
): Promise<string[][]> {
  const sources = sourcesOf(examples, n);
  const beams = decoding === 'beam' && { beams: Math.max(n, PARK_BEAMS) };
  const outputs: string[][] = [];
  for (let start = 0; start < sources.length; start += CHUNK) {
    const chunk = sources.slice(start, start + CHUNK);
    if (decoding !== 'paraphrase')
      outputs.push(...(await model.generate(chunk, { strategy: decoding, n, seed, ...beams })));
    else
      for await (const { paraphrases } of model.paraphraseMany(chunk, { n, seed }))
        outputs.push(paraphrases.map(({ text }) => text));
    onProgress?.(outputs.length);
  }
  return outputs;
}
