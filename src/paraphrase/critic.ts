import type { DecoderOptions, Stoppable } from '../decoding/decoder.ts';
import { inBatches } from '../decoding/in-batches.ts';
import { Program } from '../engine/program.ts';
import { bothWaysFeeds, sameMeaning } from '../methods/equivalence.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { Calibration, StoredCritic } from '../model/stored-model.ts';
import { critics } from '../networks/families.ts';
import { inPrecision } from '../networks/weight-arrays.ts';
import { FrozenWeights } from '../networks/weights.ts';
import { precisionOf } from '../options.ts';
import { Tokeniser } from '../text/tokeniser.ts';

export type TextPair = Readonly<Record<'source' | 'target', string>>;

/** Of one direction. Larger batches fall out of the processor's cache. */
const tokensPerBatch = 384;

export function logOdds(probability: number): number {
  return Math.log((probability + 1e-9) / (1 + 1e-9 - probability));
}

export function calibrated(probability: number, { slope, intercept }: Calibration): number {
  return 1 / (1 + Math.exp(-(slope * logOdds(probability) + intercept)));
}

/** Judges whether two English texts mean the same. */
export class Critic {
  private constructor(
    readonly tokeniser: Tokeniser,
    private readonly program: Program,
    private readonly config: StoredCritic['config'],
  ) {}

  static async create({ config, weights, tokeniser }: StoredCritic, options: DecoderOptions = {}): Promise<Critic> {
    const arrays = await inPrecision(weights, critics.specs(config.network), precisionOf(options), options);
    const same = sameMeaning(critics.network(config.network, new FrozenWeights(arrays)));
    return new Critic(new Tokeniser(tokeniser), await Program.compile({ same }, options), config);
  }

  encode({ source, target }: TextPair): TokenPair {
    const tokensOf = (text: string): number[] => [...this.tokeniser.encode(text), this.config.endToken];
    return { source: tokensOf(source), target: tokensOf(target) };
  }

  /** The probability that they do, for each pair. It does not depend on the other pairs. */
  meanings(pairs: readonly TextPair[], signal?: Stoppable): Promise<number[]> {
    const { startToken, calibration } = this.config;
    const lengthOf = ({ source, target }: TokenPair): number => source.length + target.length;
    const encoded = pairs.map((pair) => this.encode(pair));
    return inBatches(
      encoded,
      lengthOf,
      (pair) => lengthOf(pair) / tokensPerBatch,
      async (batch) => {
        signal?.throwIfAborted();
        const { same } = await this.program.run(bothWaysFeeds(batch, startToken));
        return Array.from(same.data as Float32Array, (probability) => calibrated(probability, calibration));
      },
    );
  }

  release(): Promise<void> {
    return this.program.release();
  }
}
