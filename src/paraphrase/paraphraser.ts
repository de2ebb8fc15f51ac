// The pipeline on one loaded model: generate → check → score → select. It runs on the thread that calls it.

import { Decoder, type Output } from '../decoding/decoder.ts';
import { sampling } from '../decoding/sampling.ts';
import { free } from '../engine/memory.ts';
import { InputError } from '../errors.ts';
import { loadModel } from '../model/folder.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { seededRandom } from '../random.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { wordDistance, wordsOf } from '../text/words.ts';
import { keepsTheFacts } from './check.ts';
import { checkTexts, loadOptions, paraphraseOptions, strategyFor } from './options.ts';
import { select } from './select.ts';
import type { GenerateOptions, LoadOptions, Paraphrase, ParaphraseOptions, Result } from './types.ts';

/** One round of sampling each. A text goes on to the next only while it has too few candidates. */
const temperatures = [0.9, 1, 1.1];
const leastMeaning = 0.25;
/** No token is this long, so a longer text is refused without tokenising it. */
const mostCharacters = 32 * maxTokens;

interface Job {
  text: string;
  tokens: number[];
  /** The words of the source and of each candidate so far, so that none is offered twice. */
  seen: Set<string>;
  accepted: Paraphrase[];
  refusal?: string;
}

const rounded = (score: number): number => Math.round(score * 1000) / 1000;

export class Paraphraser {
  private constructor(
    private readonly tokeniser: Tokeniser,
    private readonly decoder: Decoder,
    private readonly endToken: number,
  ) {}

  static async load(options: LoadOptions = {}): Promise<Paraphraser> {
    const model = await loadModel(loadOptions(options).model);
    const tokeniser = new Tokeniser(model.tokeniser);
    const decoder = await Decoder.create(model, (token) => tokeniser.isText(token), options);
    // The runtime has its own copies now.
    free(Object.values(model.weights));
    return new Paraphraser(tokeniser, decoder, model.config.endToken);
  }

  async paraphrase(texts: readonly string[], options: ParaphraseOptions = {}, signal?: AbortSignal): Promise<Result[]> {
    checkTexts(texts);
    const { n, seed, keep } = paraphraseOptions(options);
    const jobs = texts.map((text) => this.jobFor(text));
    for (const [round, temperature] of temperatures.entries()) {
      const short = jobs.filter(({ refusal, accepted }) => !refusal && accepted.length < n);
      const roundSeed = seededRandom(seed, round)();
      const strategy = sampling({ samples: Math.max(8, 2 * n + 2), seed: roundSeed, temperature, topK: 10 });
      const outputs = await this.decoder.generate(
        short.map(({ tokens }) => tokens),
        strategy,
        signal,
      );
      await this.judge(short, outputs, keep, signal);
    }
    return jobs.map(({ accepted, refusal }, index) => {
      const paraphrases = select(accepted, n);
      const shortfall =
        refusal ?? `Found ${paraphrases.length} of ${n}: the other attempts repeated a wording or risked the meaning.`;
      return { source: texts[index], paraphrases, ...(paraphrases.length < n && { shortfall }) };
    });
  }

  /** The decoder's own outputs, unchecked. */
  async generate(texts: readonly string[], options: GenerateOptions = {}, signal?: AbortSignal): Promise<string[][]> {
    checkTexts(texts);
    const strategy = strategyFor(options);
    const sources = texts.map((text) => {
      const tokens = this.encode(text);
      if (!tokens) throw new InputError(`"${text.slice(0, 40)}…" is longer than the limit of ${maxTokens} tokens.`);
      return tokens;
    });
    const outputs = await this.decoder.generate(sources, strategy, signal);
    return outputs.map((ranked) => ranked.slice(0, options.n ?? 1).map((output) => this.textOf(output)));
  }

  dispose(): Promise<void> {
    return this.decoder.release();
  }

  /** Undefined if the text is too long. */
  private encode(text: string): number[] | undefined {
    const tokens = text.length <= mostCharacters ? [...this.tokeniser.encode(text), this.endToken] : undefined;
    return tokens && tokens.length <= maxTokens ? tokens : undefined;
  }

  private textOf({ tokens }: Output): string {
    return this.tokeniser.decode(tokens.filter((token) => token !== this.endToken));
  }

  private jobFor(given: string): Job {
    const text = given.trim().replace(/\s+/g, ' ').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
    const tokens = this.encode(text);
    const refused = (refusal: string): Job => ({ text, tokens: [], seen: new Set(), accepted: [], refusal });
    if (!tokens)
      return refused(`The text is longer than the limit of ${maxTokens} tokens. Give one sentence at a time.`);
    if (!/\p{L}/u.test(text)) return refused('The text has no words to paraphrase.');
    if (!this.tokeniser.spells(tokens)) return refused('The text has characters that this model cannot write.');
    return { text, tokens, seen: new Set([wordsOf(text).join(' ')]), accepted: [] };
  }

  /** Adds to each job those of its outputs that are new, pass the rules and lead back to the source. */
  private async judge(jobs: Job[], outputs: Output[][], keep: readonly string[], signal?: AbortSignal): Promise<void> {
    const candidates = jobs.flatMap((job, index) =>
      outputs[index].flatMap((output) => {
        const text = this.textOf(output);
        const words = wordsOf(text);
        const ended = output.tokens.at(-1) === this.endToken;
        if (!ended || words.length === 0 || job.seen.has(words.join(' ')) || !keepsTheFacts(job.text, text, keep))
          return [];
        job.seen.add(words.join(' '));
        return [{ job, output, text, words }];
      }),
    );
    const backwards = await this.decoder.score(
      candidates.map(({ job, output }) => ({ source: output.tokens, target: job.tokens })),
      signal,
    );
    for (const [index, { job, output, text, words }] of candidates.entries()) {
      // The forward probability falls with what a candidate adds, and the backward one with what it drops.
      const meaning = rounded(Math.exp((output.meanLogProbability + backwards[index]) / 2));
      if (meaning >= leastMeaning)
        job.accepted.push({ text, meaning, novelty: rounded(wordDistance(wordsOf(job.text), words)) });
    }
  }
}
