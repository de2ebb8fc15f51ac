// A model being trained: its compiled step and the state that the step changes. It knows nothing of files.

import { type Arrays, item } from '../engine/array.ts';
import { Dropout } from '../engine/dropout.ts';
import { gradients } from '../engine/gradients.ts';
import { download } from '../engine/in-place.ts';
import { free } from '../engine/memory.ts';
import { Program } from '../engine/program.ts';
import type { Objective } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { networkOf } from '../networks/architectures.ts';
import { initialWeights, inPrecision, weightSpecs, withAdaptersMerged } from '../networks/weight-arrays.ts';
import { AdaptedWeights, FedWeights, type Precision, type TrainedWeights } from '../networks/weights.ts';
import { seededRandom } from '../random.ts';
import { globalNorm, initialState, Optimiser, type OptimiserOptions, weightsIn } from './optimiser.ts';

export interface LearnerOptions extends OptimiserOptions {
  /** The adapters' rank, or 0 to train all weights. */
  adapters: number;
  precision: Precision;
  dropout: number;
  seed: number;
}

export class Learner<Batch> {
  private constructor(
    private readonly base: StoredModel,
    private readonly objective: Objective<Batch>,
    private readonly options: LearnerOptions,
    private readonly dropout: Dropout,
    private readonly programs: { gradients: Program; optimiser: Optimiser },
    /** The trained weights and the optimiser's moments: all that a checkpoint needs. */
    private state: Arrays,
  ) {}

  static async create<Batch>(
    base: StoredModel,
    objective: Objective<Batch>,
    options: LearnerOptions,
  ): Promise<Learner<Batch>> {
    const { adapters, precision, seed } = options;
    const { network } = base.config;
    const arrays = await inPrecision(base.weights, weightSpecs(network), adapters > 0 ? precision : 'fp32', options);
    const weights: TrainedWeights = adapters > 0 ? new AdaptedWeights(arrays, adapters) : new FedWeights(precision);
    const dropout = new Dropout(options.dropout);

    const loss = objective.loss(networkOf(network, weights, dropout));
    const trained = [...weights.trained.values()];
    const specs = trained.map(({ spec }) => spec);
    const slopes = gradients(
      loss,
      trained.map(({ tensor }) => tensor),
    );
    const named = Object.fromEntries(specs.map(({ name }, index) => [name, slopes[index]]));
    const programs = {
      gradients: await Program.compile(
        { loss, norm: globalNorm(slopes), ...named },
        { ...options, resident: Object.keys(named) },
      ),
      optimiser: await Optimiser.create(options),
    };
    const start = adapters > 0 ? initialWeights(specs, seed) : arrays;
    // With all weights trained, the state replaces the base's.
    const kept = adapters > 0 ? base : { ...base, weights: {} };
    return new Learner(kept, objective, options, dropout, programs, initialState(start));
  }

  /** Takes step number `step` (from 1) and returns its loss, or NaN if the loss or the gradient is not finite. */
  async step(batch: Batch, step: number, rate: number): Promise<number> {
    const { loss, norm, ...slopes } = await this.programs.gradients.run({
      ...this.state,
      ...this.objective.feeds(batch, this.base.config.startToken),
      ...this.dropout.feeds(seededRandom(this.options.seed, 'dropout', step)),
    });
    if (!Number.isFinite(item(loss) + item(norm))) return Number.NaN;
    await this.programs.optimiser.step(this.state, slopes, item(norm), step, rate);
    free(Object.values(slopes));
    return item(loss);
  }

  snapshot(): Promise<Arrays> {
    return download(this.state);
  }

  restore(state: Arrays): void {
    free(Object.values(this.state));
    this.state = state;
  }

  /** The model as it now stands, in fp32 and with any adapters merged. */
  async model(): Promise<StoredModel> {
    const { base, options } = this;
    const state = await download(weightsIn(this.state));
    const specs = weightSpecs(base.config.network);
    const weights = await inPrecision(options.adapters > 0 ? base.weights : state, specs, 'fp32', options);
    return {
      ...base,
      weights: options.adapters > 0 ? await withAdaptersMerged(weights, specs, state, options) : weights,
    };
  }

  /** Only the first call does anything. */
  async release(): Promise<void> {
    if (Object.keys(this.state).length === 0) return;
    this.restore({});
    await Promise.all(Object.values(this.programs).map((program) => program.release()));
  }
}
