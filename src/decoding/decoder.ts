import type { RuntimeOptions } from '../engine/runtime.ts';
import { longerSide, type TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { networkOf } from '../networks/architectures.ts';
import { padded } from '../networks/sequences.ts';
import type { Control } from '../networks/steering.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { inPrecision, weightSpecs } from '../networks/weight-arrays.ts';
import { FrozenWeights, type Precision } from '../networks/weights.ts';
import { precisionOf } from '../options.ts';
import { Batch, type Tokens } from './batch.ts';
import { type Hints, type Hypothesis, meanLogProbability, type Strategy, tokensOf } from './hypothesis.ts';
import { inBatches } from './in-batches.ts';
import { compilePrograms, type Programs } from './programs.ts';

export interface DecoderOptions extends RuntimeOptions {
  precision?: Precision;
}

export interface Output {
  /** Closed by the end token, unless the output was stopped for its length. */
  tokens: number[];
  meanLogProbability: number;
  /** h_g, if the model reads history. */
  state?: Float32Array;
}

export interface Job extends Hints {
  source: Tokens;
  control?: Control;
}

/** Asked between steps. */
export type Stoppable = Pick<AbortSignal, 'throwIfAborted'>;

/** One item's share of a batch's memory: of the cached keys and values or of the rows of logits, whichever is more. */
function load(cachedTokens: number, predictedTokens: number): number {
  // Beyond 128 rows, products get no more efficient.
  return Math.max(cachedTokens / 4096, predictedTokens / 128);
}

/** Far longer than any paraphrase, so it only stops a model that loops. */
export function outputLimit(source: Tokens): number {
  return Math.min(2 * source.length + 16, maxTokens);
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
    const network = networkOf(config.network, new FrozenWeights(arrays));
    return new Decoder(
      await compilePrograms(network, (token) => token === config.endToken || isText(token), options),
      config,
    );
  }

  generate(sources: readonly Tokens[], strategy: Strategy, signal?: Stoppable): Promise<Output[][]> {
    return this.steer(
      sources.map((source) => ({ source })),
      strategy,
      signal,
    );
  }

  /** A model that cannot be steered ignores the controls. */
  steer(jobs: readonly Job[], strategy: Strategy, signal?: Stoppable): Promise<Output[][]> {
    const width = strategy.width / (strategy.tokensPerStep ?? 1);
    const loadOf = ({ source: { length } }: Job): number => load(padded(length) + width * (length + 4), width);
    return inBatches(
      jobs,
      ({ source }) => source.length,
      loadOf,
      (batch) => this.search(batch, strategy, signal),
    );
  }

  /** The mean log-probability per token of each target, given its source. */
  score(pairs: readonly TokenPair[], signal?: Stoppable): Promise<number[]> {
    const loadOf = (pair: TokenPair): number => load(2 * padded(longerSide(pair)), longerSide(pair));
    return inBatches(pairs, longerSide, loadOf, async (group) => {
      signal?.throwIfAborted();
      const batch = await Batch.encode(
        this.programs,
        group.map(({ source }) => source),
      );
      const totals = await batch.score(
        group.map(({ target }) => target),
        this.start(),
      );
      batch.release();
      return totals.map((total, row) => total / group[row].target.length);
    });
  }

  async release(): Promise<void> {
    await Promise.all([
      this.programs.encoder.release(),
      this.programs.step.release(),
      this.programs.steering?.program.release(),
    ]);
  }

  private start(): Hypothesis {
    return { token: this.config.startToken, length: 0, logProbability: 0 };
  }

  private async search(jobs: Job[], strategy: Strategy, signal?: Stoppable): Promise<Output[][]> {
    const { endToken, network } = this.config;
    const sources = jobs.map(({ source }) => source);
    const controls = network.steering && jobs.map(({ control = {} }) => control);
    const batch = await Batch.encode(this.programs, sources, controls);
    const searches = jobs.map((job) => strategy.begin(this.start(), endToken, job.source, job));
    const rows = searches.map((search, row) => ({ search, limit: outputLimit(sources[row]) }));

    while (rows.length > 0) {
      signal?.throwIfAborted();
      const live = rows.map(({ search, limit }) => search.live.filter(({ length }) => length < limit));
      const choices = await batch.step(live, strategy.width, Math.min(strategy.choices, network.vocabulary));
      for (let row = rows.length - 1; row >= 0; row--) {
        const { search, limit } = rows[row];
        search.advance(choices[row]);
        if (search.live.some(({ length }) => length < limit)) continue;
        batch.remove(row);
        rows[row] = rows[rows.length - 1];
        rows.pop();
      }
    }
    batch.release();
    return searches.map((search) =>
      search
        .results()
        .map((end) => ({ tokens: tokensOf(end), meanLogProbability: meanLogProbability(end), state: end.state })),
    );
  }
}
