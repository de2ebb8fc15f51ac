// The generator, from text to text.

import { Decoder, type DecoderOptions, type Output, type Stoppable } from '../decoding/decoder.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import { diverseSets, type SetOptions } from '../decoding/sets.ts';
import { InputError } from '../errors.ts';
import type { ModelConfig, StoredModel } from '../model/stored-model.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { type Guide, guideLabeller } from '../text/guide.ts';
import type { TemplatePredictor } from '../text/template.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { plain } from '../text/words.ts';
import type { Assessment, TextPair } from './critic.ts';
import { checkTexts, setOptions, strategiesFor } from './options.ts';
import type { Round } from './rounds.ts';
import type { GenerateOptions } from './types.ts';

/** No token is this long, so a longer text is refused without tokenising it. */
export const mostCharacters = 32 * maxTokens;
export const tooLong = `is longer than the limit of ${maxTokens} tokens`;

/** Some tokenisers drop case or respace punctuation, and both are restored. */
const squashed = (text: string): string => plain(text).toLowerCase().replaceAll(' ', '');

export interface Draft extends Output {
  text: string;
  /** The mean probability of its tokens. */
  fluency: number;
}

export interface Prompt {
  text: string;
  /** Its words that a paraphrase should keep. */
  terms: readonly string[];
  earlier: readonly Draft[];
}

export class Writer {
  private constructor(
    readonly config: ModelConfig,
    private readonly tokeniser: Tokeniser,
    private readonly decoder: Decoder,
  ) {}

  static async create(model: StoredModel, options: DecoderOptions): Promise<Writer> {
    const tokeniser = new Tokeniser(model.tokeniser);
    return new Writer(
      model.config,
      tokeniser,
      await Decoder.create(model, (token) => tokeniser.isText(token), options),
    );
  }

  canSpell(text: string): boolean {
    const tokens = this.tokeniser.encode(text);
    return this.tokeniser.spells(tokens) && squashed(this.tokeniser.decode(tokens)) === squashed(text);
  }

  fits(text: string): boolean {
    return text.length <= mostCharacters && this.encode(text).length <= maxTokens;
  }

  /** The outputs that came to an end. */
  async write(prompts: readonly Prompt[], { strategy, guide }: Round, signal?: Stoppable): Promise<Draft[][]> {
    const jobs = prompts.map(({ text, terms, earlier }) => ({
      source: this.encode(text),
      control: { guide },
      terms: terms.flatMap((term) => this.tokeniser.encode(term)),
      earlier: earlier.map(({ tokens }) => tokens),
    }));
    return (await this.decoder.steer(jobs, strategy, signal)).map((outputs) =>
      outputs
        .filter(({ tokens }) => tokens.length > 1 && tokens.at(-1) === this.config.endToken)
        .map((output) => ({ ...output, text: this.textOf(output), fluency: Math.exp(output.meanLogProbability) })),
    );
  }

  /** The decoder's own outputs, with no check of their meaning. `templates` is called only for guided sets. */
  async generate(
    texts: readonly string[],
    options: GenerateOptions,
    templates: () => Promise<TemplatePredictor>,
    signal?: Stoppable,
  ): Promise<string[][]> {
    checkTexts(texts);
    const asSets = setOptions(options, this.config);
    const outputs = asSets
      ? await this.sets(texts, asSets, templates, signal)
      : await this.decode(texts, strategiesFor(options), signal);
    return outputs.map((ranked) => ranked.map((output) => this.textOf(output)));
  }

  /** How well it predicts each text from the other. One way falls with what is added, and the other with what is dropped. */
  async assess(pairs: readonly TextPair[], signal?: Stoppable): Promise<Assessment[]> {
    const bothWays = pairs.flatMap((pair) => {
      const [source, target] = [pair.source, pair.target].map((text) => this.encode(text).slice(0, maxTokens));
      return [
        { source, target },
        { source: target, target: source },
      ];
    });
    const scores = await this.decoder.score(bothWays, signal);
    return pairs.map((_, pair) => ({
      meaning: Math.exp((scores[2 * pair] + scores[2 * pair + 1]) / 2),
      naturalness: 1,
    }));
  }

  release(): Promise<void> {
    return this.decoder.release();
  }

  private async sets(
    texts: readonly string[],
    options: SetOptions,
    templates: () => Promise<TemplatePredictor>,
    signal?: Stoppable,
  ): Promise<Output[][]> {
    const label = this.config.network.steering?.guide ? guideLabeller(await templates()) : undefined;
    const sources = this.encodeAll(texts);
    // As the model would write them, since a tokeniser that drops capitals can change a text's template.
    const spelt = sources.map((tokens) => this.textOf({ tokens }));
    const guideOf = label && ((row: number, output: Output): Guide => label(spelt[row], this.textOf(output)));
    return diverseSets(this.decoder, this.config, sources, { ...options, guideOf }, signal);
  }

  private async decode(
    texts: readonly string[],
    strategies: readonly Strategy[],
    signal?: Stoppable,
  ): Promise<Output[][]> {
    const sources = this.encodeAll(texts);
    const outputs: Output[][] = texts.map(() => []);
    for (const strategy of strategies)
      for (const [row, more] of (await this.decoder.generate(sources, strategy, signal)).entries())
        outputs[row].push(...more);
    return outputs;
  }

  private encode(text: string): number[] {
    return this.tokeniser.encode(text, this.config.endToken);
  }

  private encodeAll(texts: readonly string[]): number[][] {
    return texts.map((text) => {
      const tokens = text.length <= mostCharacters && this.encode(text);
      if (tokens && tokens.length <= maxTokens) return tokens;
      throw new InputError(`${JSON.stringify(`${text.slice(0, 60)}…`)} ${tooLong}.`);
    });
  }

  private textOf({ tokens }: Pick<Output, 'tokens'>): string {
    return this.tokeniser.decode(tokens, this.config.endToken);
  }
}
