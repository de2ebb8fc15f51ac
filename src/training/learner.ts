// A model being trained: its compiled step and the state that the step changes. It knows nothing of files.

import { type Arrays, item } from '../engine/array.ts';
import { Dropout } from '../engine/dropout.ts';
import { gradients } from '../engine/gradients.ts';
import { download } from '../engine/in-place.ts';
import { concat, reshape } from '../engine/layout.ts';
import { free } from '../engine/memory.ts';
import { Program } from '../engine/program.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Objective } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import type { NetworkConfig } from '../networks/architectures.ts';
import { type Family, generators } from '../networks/families.ts';
import type { WeightSpec } from '../networks/network.ts';
import { initialWeights, inPrecision, withAdaptersMerged } from '../networks/weight-arrays.ts';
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

function slopesOf(loss: Tensor, { trained }: TrainedWeights): Record<string, Tensor> {
  const slopes = gradients(
    loss,
    [...trained.values()].map(({ tensor }) => tensor),
  );
  return Object.fromEntries([...trained.keys()].map((name, index) => [name, slopes[index]]));
}

function only(arrays: Arrays, names: readonly string[]): Arrays {
  return Object.fromEntries(names.map((name) => [name, arrays[name]]));
}

export class Learner<Batch, Config = NetworkConfig> {
  private constructor(
    private readonly base: StoredModel<Config>,
    private readonly specs: readonly WeightSpec[],
    private readonly objective: Pick<Objective<Batch>, 'feeds'>,
    private readonly options: LearnerOptions,
    private readonly dropout: Dropout,
    private readonly programs: { gradients: Program; optimiser: Optimiser },
    /** The names of the network's trained weights and of any rival's. Each group is clipped by itself. */
    private readonly groups: string[][],
    /** The trained weights and the optimiser's moments: all that a checkpoint needs. */
    private state: Arrays,
  ) {}

  static create<Batch>(
    base: StoredModel,
    objective: Objective<Batch>,
    options: LearnerOptions,
    rivalStart?: Arrays,
  ): Promise<Learner<Batch>> {
    return Learner.of(generators, base, objective, options, rivalStart);
  }

  static async of<Batch, Config, Net>(
    family: Family<Config, Net>,
    base: StoredModel<Config>,
    objective: Objective<Batch, Net>,
    options: LearnerOptions,
    rivalStart: Arrays = {},
  ): Promise<Learner<Batch, Config>> {
    const { adapters, precision, seed } = options;
    const { network } = base.config;
    const specs = family.specs(network);
    const arrays = await inPrecision(base.weights, specs, adapters > 0 ? precision : 'fp32', options);
    const weights: TrainedWeights = adapters > 0 ? new AdaptedWeights(arrays, adapters) : new FedWeights(precision);
    const dropout = new Dropout(options.dropout);
    const rival = new FedWeights('fp32');

    const loss = objective.loss(family.network(network, weights, dropout), rival);
    const rivalLoss = objective.rivalLoss?.(rival);
    const groups = [slopesOf(loss, weights), ...(rivalLoss ? [slopesOf(rivalLoss, rival)] : [])];
    const slopes: Record<string, Tensor> = Object.assign({}, ...groups);
    const norms = concat(
      groups.map((group) => reshape(globalNorm(Object.values(group)), [1])),
      0,
    );
    const programs = {
      gradients: await Program.compile({ loss, norms, ...slopes }, { ...options, resident: Object.keys(slopes) }),
      optimiser: await Optimiser.create(options),
    };

    const startOf = ({ trained }: TrainedWeights, given: Arrays): Arrays =>
      Object.fromEntries(
        [...trained].map(([name, { spec }]) => [name, given[name] ?? initialWeights([spec], seed)[name]]),
      );
    const start = { ...(adapters > 0 ? startOf(weights, arrays) : arrays), ...startOf(rival, rivalStart) };
    // With all weights trained, the state replaces the base's.
    const kept = adapters > 0 ? base : { ...base, weights: {} };
    return new Learner(
      kept,
      specs,
      objective,
      options,
      dropout,
      programs,
      groups.map(Object.keys),
      initialState(start),
    );
  }

  /** Takes step number `step` (from 1) and returns its loss, or NaN if the loss or a gradient is not finite. */
  async step(batch: Batch, step: number, rate: number): Promise<number> {
    const { loss, norms, ...slopes } = await this.programs.gradients.run({
      ...this.state,
      ...this.objective.feeds(batch, this.base.config.startToken),
      ...this.dropout.feeds(seededRandom(this.options.seed, 'dropout', step)),
    });
    if (![item(loss), ...norms.data].every(Number.isFinite)) return Number.NaN;
    for (const [group, names] of this.groups.entries())
      await this.programs.optimiser.step(this.state, only(slopes, names), Number(norms.data[group]), step, rate);
    free(Object.values(slopes));
    return item(loss);
  }

  rivalWeights(): Promise<Arrays> {
    return download(only(this.state, this.groups[1]));
  }

  snapshot(): Promise<Arrays> {
    return download(this.state);
  }

  restore(state: Arrays): void {
    free(Object.values(this.state));
    this.state = state;
  }

  /** The model as it now stands, in fp32 and with any adapters merged. */
  async model(): Promise<StoredModel<Config>> {
    const { base, specs, options } = this;
    const state = await download(weightsIn(this.state));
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
