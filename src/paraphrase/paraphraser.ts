// The pipeline on one loaded model: generate → check → score → select. It runs on the thread that calls it.

import { Decoder, type Output, type Stoppable } from '../decoding/decoder.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import { samplingGroups } from '../decoding/sampling.ts';
import { diverseSets } from '../decoding/sets.ts';
import { free } from '../engine/memory.ts';
import { InputError } from '../errors.ts';
import { type ModelFiles, readModel } from '../model/read.ts';
import type { ModelConfig } from '../model/stored-model.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { seededRandom } from '../random.ts';
import { type Guide, guidesFor, noGuide } from '../text/guide.ts';
import type { TemplatePredictor } from '../text/template.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { plain, wordDistance, wordsOf } from '../text/words.ts';
import { keepsTheFacts } from './check.ts';
import { checkTexts, inputsOf, paraphraseOptions, setOptions, strategiesFor } from './options.ts';
import { requestCheck } from './request.ts';
import { select } from './select.ts';
import type { GenerateOptions, Input, LoadOptions, Paraphrase, ParaphraseOptions, Result } from './types.ts';

/** One round of sampling each. A text goes on to the next only while it has too few candidates. */
const temperatures = [1, 1.3, 1.6];
/** Tokens far less likely than the best one mostly spell words that do not exist. */
const leastShare = 0.05;
const leastMeaning = 0.25;
/** No token is this long, so a longer text is refused without tokenising it. */
const mostCharacters = 32 * maxTokens;

/** Where the weights come from. Each is read only when it is needed. */
export interface Sources {
  model: ModelFiles;
  critic: ModelFiles;
  templates(): Promise<TemplatePredictor>;
}

interface Job {
  keep: readonly string[];
  text: string;
  tokens: number[];
  /** The words of the source and of each candidate so far, so that none is offered twice. */
  seen: Set<string>;
  accepted: Paraphrase[];
  refusal?: string;
}

const rounded = (score: number): number => Math.round(score * 1000) / 1000;

/** Gives kept strings back the quotes and spaces that they were given with. */
function respelt(text: string, keep: readonly string[]): string {
  return keep.reduce((result, kept) => result.split(plain(kept)).join(kept.trim()), text);
}

export class Paraphraser {
  private templates?: Promise<TemplatePredictor>;

  private constructor(
    private readonly tokeniser: Tokeniser,
    private readonly decoder: Decoder,
    private readonly config: ModelConfig,
    private readonly sources: Sources,
  ) {}

  static async open(sources: Sources, options: Omit<LoadOptions, 'model'>): Promise<Paraphraser> {
    const model = await readModel(sources.model);
    const tokeniser = new Tokeniser(model.tokeniser);
    const decoder = await Decoder.create(model, (token) => tokeniser.isText(token), options);
    // The runtime has its own copies now.
    free(Object.values(model.weights));
    return new Paraphraser(tokeniser, decoder, model.config, sources);
  }

  async paraphrase(given: readonly Input[], options: ParaphraseOptions = {}, signal?: Stoppable): Promise<Result[]> {
    const inputs = inputsOf(given);
    const { n, seed, keep, ...request } = paraphraseOptions(options);
    const guides = this.config.network.steering?.guide ? guidesFor(request) : [noGuide];
    const isAsked = await requestCheck(request, () => {
      this.templates ??= this.sources.templates();
      return this.templates;
    });
    const isAcceptable = (job: Job, text: string): boolean =>
      keepsTheFacts(job.text, text, job.keep.map(plain)) && isAsked(job.text, text);
    const jobs = inputs.map((input) => ({ ...this.jobFor(input.text), keep: [...keep, ...input.keep] }));
    for (const [round, temperature] of temperatures.entries()) {
      const short = jobs.filter(({ refusal, accepted }) => !refusal && accepted.length < n);
      const roundSeed = seededRandom(seed, round)();
      const strategies = samplingGroups({
        samples: Math.ceil(Math.max(8, 2 * n + 2) / guides.length),
        seed: roundSeed,
        temperature,
        topK: 10,
        minShare: leastShare,
      });
      const outputs = await this.decode(
        short.map(({ tokens }) => tokens),
        strategies,
        guides,
        signal,
      );
      await this.judge(short, outputs, isAcceptable, signal);
    }
    const faults = `repeated a wording${request.syntax || request.words ? ', were not of the kind asked for' : ''}`;
    return jobs.map(({ accepted, refusal, keep }, index) => {
      const paraphrases = select(accepted, n).map((chosen) => ({ ...chosen, text: respelt(chosen.text, keep) }));
      const shortfall =
        refusal ?? `Found ${paraphrases.length} of ${n}: the other attempts ${faults} or risked the meaning.`;
      return { source: inputs[index].text, paraphrases, ...(paraphrases.length < n && { shortfall }) };
    });
  }

  /** The decoder's own outputs, unchecked. */
  async generate(texts: readonly string[], options: GenerateOptions = {}, signal?: Stoppable): Promise<string[][]> {
    checkTexts(texts);
    const asSets = setOptions(options, this.config);
    const strategies = asSets ? [] : strategiesFor(options);
    const sources = texts.map((text) => {
      const tokens = this.encode(text);
      if (!tokens)
        throw new InputError(
          `${JSON.stringify(`${text.slice(0, 60)}…`)} is longer than the limit of ${maxTokens} tokens.`,
        );
      return tokens;
    });
    const outputs = asSets
      ? await diverseSets(this.decoder, this.config, sources, asSets, signal)
      : await this.decode(sources, strategies, [noGuide], signal);
    return outputs.map((ranked) => ranked.map((output) => this.textOf(output)));
  }

  dispose(): Promise<void> {
    return this.decoder.release();
  }

  private async decode(
    sources: number[][],
    strategies: Strategy[],
    guides: readonly Guide[],
    signal?: Stoppable,
  ): Promise<Output[][]> {
    const jobs = sources.flatMap((source) => guides.map((guide) => ({ source, control: { guide } })));
    const outputs: Output[][] = sources.map(() => []);
    for (const strategy of strategies) {
      for (const [job, more] of (await this.decoder.steer(jobs, strategy, signal)).entries())
        outputs[Math.floor(job / guides.length)].push(...more);
    }
    return outputs;
  }

  /** Undefined if the text is too long. */
  private encode(text: string): number[] | undefined {
    const tokens = text.length <= mostCharacters ? [...this.tokeniser.encode(text), this.config.endToken] : undefined;
    return tokens && tokens.length <= maxTokens ? tokens : undefined;
  }

  private textOf({ tokens }: Output): string {
    return this.tokeniser.decode(tokens.filter((token) => token !== this.config.endToken));
  }

  private jobFor(given: string): Omit<Job, 'keep'> {
    const text = plain(given);
    const tokens = this.encode(given);
    const refused = (refusal: string): Omit<Job, 'keep'> => ({
      text,
      tokens: [],
      seen: new Set(),
      accepted: [],
      refusal,
    });
    if (!tokens)
      return refused(`The text is longer than the limit of ${maxTokens} tokens. Give one sentence at a time.`);
    if (!/\p{L}/u.test(text)) return refused('The text has no words to paraphrase.');
    if (!this.tokeniser.spells(tokens)) return refused('The text has characters that this model cannot write.');
    return { text, tokens, seen: new Set([wordsOf(text).join(' ')]), accepted: [] };
  }

  /** Adds to each job those of its outputs that are new, pass the rules and lead back to the source. */
  private async judge(
    jobs: Job[],
    outputs: Output[][],
    isAcceptable: (job: Job, text: string) => boolean,
    signal?: Stoppable,
  ): Promise<void> {
    const candidates = jobs.flatMap((job, index) =>
      outputs[index].flatMap((output) => {
        const text = this.textOf(output);
        const words = wordsOf(text);
        const ended = output.tokens.at(-1) === this.config.endToken;
        if (!ended || words.length === 0 || job.seen.has(words.join(' ')) || !isAcceptable(job, plain(text))) return [];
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
