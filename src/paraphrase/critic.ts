import type { DecoderOptions, Stoppable } from '../decoding/decoder.ts';
import { inBatches } from '../decoding/in-batches.ts';
import { Program } from '../engine/program.ts';
import { readingFeeds, readings } from '../methods/equivalence.ts';
import { reversed, type TokenPair } from '../methods/objective.ts';
import type { Calibration, StoredCritic } from '../model/stored-model.ts';
import { critics } from '../networks/families.ts';
import { inPrecision } from '../networks/weight-arrays.ts';
import { FrozenWeights } from '../networks/weights.ts';
import { precisionOf } from '../options.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { stemsOf } from '../text/words.ts';

export type TextPair = Readonly<Record<'source' | 'target', string>>;

export interface Assessment {
  /** The probability that the two texts mean the same. */
  meaning: number;
  /** 0..1: how likely the target is to be natural English, beside the source, whose own faults excuse some. */
  naturalness: number;
}

type Reading = Record<'entails' | 'natural', number>;

const mostExcused = 0.5;

/** The network overlooks a rare word swapped for a related one. Wrong candidates lose one 7 times as often as good ones. */
const lostTermOdds = Math.log(7);

/** Larger batches fall out of the processor's cache. */
const tokensPerBatch = 768;

export function logOdds(probability: number): number {
  return Math.log((probability + 1e-9) / (1 + 1e-9 - probability));
}

export function calibrated(probability: number, { slope, intercept }: Calibration): number {
  return 1 / (1 + Math.exp(-(slope * logOdds(probability) + intercept)));
}

function combined(forward: Reading, backward: Reading, calibration: Calibration): Assessment {
  return {
    meaning: calibrated(forward.entails * backward.entails, calibration),
    naturalness: Math.min(forward.natural / Math.max(backward.natural, mostExcused), 1),
  };
}

/** Judges whether two English texts mean the same, and read well. */
export class Critic {
  private readonly replaceable?: Set<string>;

  private constructor(
    readonly tokeniser: Tokeniser,
    private readonly program: Program,
    private readonly config: StoredCritic['config'],
  ) {
    this.replaceable = config.replaceable === undefined ? undefined : new Set(config.replaceable.split(' '));
  }

  static async create({ config, weights, tokeniser }: StoredCritic, options: DecoderOptions = {}): Promise<Critic> {
    const arrays = await inPrecision(weights, critics.specs(config.network), precisionOf(options), options);
    const outputs = readings(critics.network(config.network, new FrozenWeights(arrays)));
    return new Critic(new Tokeniser(tokeniser), await Program.compile(outputs, options), config);
  }

  encode({ source, target }: TextPair): TokenPair {
    const tokensOf = (text: string): number[] => this.tokeniser.encode(text, this.config.endToken);
    return { source: tokensOf(source), target: tokensOf(target) };
  }

  /**
   * None depends on the other pairs. A pair for which `isHopeless` holds after one reading gets no second, and its figures
   * are then the most that they could be.
   */
  async assess(
    pairs: readonly TextPair[],
    signal?: Stoppable,
    isHopeless: (best: Assessment) => boolean = () => false,
  ): Promise<Assessment[]> {
    const encoded = pairs.map((pair) => this.encode(pair));
    const calibrations = pairs.map((pair) => this.calibrationFor(pair));
    const forwards = await this.read(encoded, signal);
    const assessments = forwards.map((reading, row) =>
      combined(reading, { entails: 1, natural: 0 }, calibrations[row]),
    );
    const hopeful = [...pairs.keys()].filter((row) => !isHopeless(assessments[row]));
    const backwards = await this.read(
      hopeful.map((row) => reversed(encoded[row])),
      signal,
    );
    for (const [index, row] of hopeful.entries())
      assessments[row] = combined(forwards[row], backwards[index], calibrations[row]);
    return assessments;
  }

  /** The words that have no ready synonym: names, figures and rare ones. */
  termsOf(text: string): string[] {
    return (text.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => stemsOf(word).some((stem) => this.isTerm(stem)));
  }

  release(): Promise<void> {
    return this.program.release();
  }

  private isTerm(stem: string): boolean {
    return this.replaceable?.has(stem) === false;
  }

  private calibrationFor({ source, target }: TextPair): Calibration {
    const { slope, intercept } = this.config.calibration;
    const kept = stemsOf(target);
    const losesTerm = stemsOf(source).some((stem) => this.isTerm(stem) && !kept.includes(stem));
    return { slope, intercept: intercept - (losesTerm ? lostTermOdds : 0) };
  }

  private read(pairs: readonly TokenPair[], signal?: Stoppable): Promise<Reading[]> {
    const lengthOf = ({ source, target }: TokenPair): number => source.length + target.length;
    return inBatches(
      pairs,
      lengthOf,
      (pair) => lengthOf(pair) / tokensPerBatch,
      async (batch) => {
        signal?.throwIfAborted();
        const { entails, natural } = await this.program.run(readingFeeds(batch, this.config.startToken));
        return batch.map((_, row) => ({ entails: Number(entails.data[row]), natural: Number(natural.data[row]) }));
      },
    );
  }
}
