import type { RuntimeOptions } from '../engine/runtime.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { Transformer } from '../networks/transformer.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { inPrecision, weightSpecs } from '../networks/weight-arrays.ts';
import { FrozenWeights, type Precision } from '../networks/weights.ts';
import { precisionOf } from '../options.ts';
import { Batch, padded } from './batch.ts';
import { type Hypothesis, meanLogProbability, type Strategy, tokensOf } from './hypothesis.ts';
import { compilePrograms, type Programs } from './programs.ts';

export interface DecoderOptions extends RuntimeOptions {
  precision?: Precision;
}

export interface Output {
  /** Closed by the end token, unless the output was stopped for its length. */
  tokens: number[];
  meanLogProbability: number;
}

type Tokens = readonly number[];

/** About how many tokens' keys and values a batch holds, which bounds its memory. */
const cachedTokens = 4096;

/** Far longer than any paraphrase, so it only stops a model that loops. */
export function outputLimit(source: Tokens): number {
  return Math.min(2 * source.length + 16, maxTokens);
}

/** Runs `work` on groups of like size that each cost at most `cachedTokens`, and restores the order. */
async function inBatches<T, R>(
  items: readonly T[],
  costOf: (item: T) => number,
  work: (batch: T[]) => Promise<R[]>,
): Promise<R[]> {
  const waiting = [...items.keys()].sort((a, b) => costOf(items[b]) - costOf(items[a]));
  const results: R[] = Array(items.length);
  for (let start = 0; start < waiting.length; ) {
    const group = waiting.slice(start, start + Math.max(1, Math.floor(cachedTokens / costOf(items[waiting[start]]))));
    for (const [row, result] of (await work(group.map((index) => items[index]))).entries())
      results[group[row]] = result;
    start += group.length;
  }
  return results;
}

/** Generates and scores token sequences, each closed by the end token. */
export class Decoder {
  private constructor(
    private readonly programs: Programs,
    private readonly config: StoredModel['config'],
  ) {}

  /** Only the end token and those for which `isText` holds are ever generated. */
  static async create(
    { config, weights }: StoredModel,
    isText: (token: number) => boolean,
    options: DecoderOptions,
  ): Promise<Decoder> {
    const arrays = await inPrecision(weights, weightSpecs(config.network), precisionOf(options), options);
    const network = new Transformer(config.network, new FrozenWeights(arrays));
    return new Decoder(
      await compilePrograms(network, (token) => token === config.endToken || isText(token), options),
      config,
    );
  }

  generate(sources: readonly Tokens[], strategy: Strategy, signal?: AbortSignal): Promise<Output[][]> {
    const costOf = ({ length }: Tokens): number => padded(length) + strategy.width * (length + 4);
    return inBatches(sources, costOf, (batch) => this.search(batch, strategy, signal));
  }

  /** The mean log-probability per token of each target, given its source. */
  score(pairs: readonly { source: Tokens; target: Tokens }[], signal?: AbortSignal): Promise<number[]> {
    // A target token costs far more than its cache: a row of logits.
    const costOf = ({ source, target }: (typeof pairs)[number]): number => padded(source.length) + 6 * target.length;
    return inBatches(pairs, costOf, async (group) => {
      signal?.throwIfAborted();
      const batch = await Batch.encode(
        this.programs,
        group.map(({ source }) => source),
      );
      const totals = await batch.score(
        group.map(({ target }) => target),
        this.config.startToken,
      );
      batch.release();
      return totals.map((total, row) => total / group[row].target.length);
    });
  }

  async release(): Promise<void> {
    await Promise.all([this.programs.encoder.release(), this.programs.step.release()]);
  }

  private async search(sources: Tokens[], strategy: Strategy, signal?: AbortSignal): Promise<Output[][]> {
    const { startToken, endToken, network } = this.config;
    const batch = await Batch.encode(this.programs, sources);
    const start = (): Hypothesis => ({ token: startToken, length: 0, logProbability: 0 });
    const searches = sources.map((source) => strategy.begin(start(), endToken, source));
    const rows = searches.map((search, row) => ({ search, limit: outputLimit(sources[row]) }));

    for (let length = 1; rows.length > 0; length++) {
      signal?.throwIfAborted();
      const live = rows.map(({ search }) => search.live);
      const choices = await batch.step(live, strategy.width, Math.min(strategy.choices, network.vocabulary));
      for (let row = rows.length - 1; row >= 0; row--) {
        const { search, limit } = rows[row];
        search.advance(choices[row]);
        if (search.live.length > 0 && length < limit) continue;
        batch.remove(row);
        rows[row] = rows[rows.length - 1];
        rows.pop();
      }
    }
    batch.release();
    return searches.map(({ finished, live }) =>
      [...finished, ...live]
        .slice(0, strategy.width)
        .map((end) => ({ tokens: tokensOf(end), meanLogProbability: meanLogProbability(end) })),
    );
  }
}
