// Whole sets of weights as arrays: listing, starting, converting and merging them.

import { add } from '../engine/arithmetic.ts';
import { type Arrays, mapValues, type NdArray, zeros } from '../engine/array.ts';
import { dequantise, fullRange, quantise } from '../engine/int8.ts';
import { matmul } from '../engine/matmul.ts';
import { Program } from '../engine/program.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { input } from '../engine/tensor.ts';
import { seededRandom } from '../random.ts';
import { type NetworkConfig, networkOf } from './architectures.ts';
import type { WeightSpec } from './network.ts';
import { sequenceInputs } from './sequences.ts';
import { Steered } from './steering.ts';
import { adapterSpecs, FedWeights, type Precision, scalesName, sharedAxis } from './weights.ts';

/** Found by tracing, so that the network's definition is the only list of its weights. */
export function weightSpecs(config: NetworkConfig): WeightSpec[] {
  const weights = new FedWeights('fp32');
  const network = networkOf(config, weights);
  const memory = network.encode(sequenceInputs('source'));
  network.decode(memory, sequenceInputs('target'));
  if (network instanceof Steered) network.posterior(memory, sequenceInputs('target'));
  return [...weights.trained.values()].map(({ spec }) => spec);
}

function initialWeight({ name, shape, role }: WeightSpec, seed: number): NdArray {
  const weight = zeros(shape);
  if (role === 'gain') weight.data.fill(1);
  else if (role !== 'bias' && role !== 'up') {
    const random = seededRandom(seed, name);
    const xavierBound = Math.sqrt(6 / (shape[0] + shape[1]));
    for (let index = 0; index < weight.data.length; index++) weight.data[index] = (2 * random() - 1) * xavierBound;
  }
  return weight;
}

export function initialWeights(specs: readonly WeightSpec[], seed: number): Arrays {
  return Object.fromEntries(specs.map((spec) => [spec.name, initialWeight(spec, seed)]));
}

function conversion(precision: Precision, axis: number, runtime: RuntimeOptions): Promise<Program> {
  const shape = ['rows', 'columns'];
  if (precision === 'int8') return Program.compile({ ...quantise(input('values', shape), axis, fullRange) }, runtime);
  const stored = {
    values: input('values', shape, 'int8'),
    scales: input('scales', (shape as (string | 1)[]).with(axis, 1)),
  };
  return Program.compile({ values: dequantise(stored) }, runtime);
}

/** The same weights with every large matrix in `precision`. */
export async function inPrecision(
  arrays: Arrays,
  specs: readonly WeightSpec[],
  precision: Precision,
  { threads }: RuntimeOptions = {},
): Promise<Arrays> {
  const programs = new Map<number, Program>();
  const converted: Arrays = {};
  for (const spec of specs) {
    const axis = sharedAxis(spec);
    let weight: Arrays = { values: arrays[spec.name], scales: arrays[scalesName(spec.name)] };
    if (axis !== undefined && (weight.scales ? 'int8' : 'fp32') !== precision) {
      const program = programs.get(axis) ?? (await conversion(precision, axis, { threads }));
      programs.set(axis, program);
      weight = await program.run(weight);
    }
    converted[spec.name] = weight.values;
    if (weight.scales) converted[scalesName(spec.name)] = weight.scales;
  }
  for (const program of programs.values()) await program.release();
  return converted;
}

/**
 * Weights in fp32, ready to be trained. One stored in int8 is put at a random place within its rounding step: from the
 * step's centre, any update under half a step would be rounded away when the model is next loaded. This way, such updates
 * survive in proportion, and an unchanged weight rounds back to what it was.
 */
export function unrounded(arrays: Arrays, specs: readonly WeightSpec[]): Arrays {
  const restore = (spec: WeightSpec): NdArray => {
    const [stored, scales] = [arrays[spec.name], arrays[scalesName(spec.name)]?.data as Float32Array | undefined];
    if (!scales) return stored;
    const random = seededRandom(spec.name);
    const [byColumn, columns] = [sharedAxis(spec) === 0, spec.shape[1]];
    const data = new Float32Array(stored.data as Int8Array);
    for (let at = 0; at < data.length; at++) {
      // The largest value sets the scale, so it stays where it is.
      const offset = Math.abs(data[at]) === fullRange ? 0 : 0.999 * (random() - 0.5);
      data[at] = (data[at] + offset) * scales[byColumn ? at % columns : Math.floor(at / columns)];
    }
    return { shape: spec.shape, data };
  };
  return Object.fromEntries(specs.map((spec) => [spec.name, restore(spec)]));
}

/** Folds adapters into fp32 weights, which leaves an ordinary model that decodes at full speed. */
export async function withAdaptersMerged(
  arrays: Arrays,
  specs: readonly WeightSpec[],
  adapters: Arrays,
  { threads }: RuntimeOptions,
): Promise<Arrays> {
  const update = matmul(input('down', ['rows', 'rank']), input('up', ['rank', 'columns']));
  const program = await Program.compile({ merged: add(input('base', update.shape), update) }, { threads });
  // Steering's weights are among the adapters, whole.
  const result = mapValues(arrays, (array, name) => adapters[name] ?? array);
  for (const spec of specs.filter(({ role }) => role === 'matrix')) {
    const { down, up } = adapterSpecs(spec, 0);
    const feeds = { base: arrays[spec.name], down: adapters[down.name], up: adapters[up.name] };
    result[spec.name] = (await program.run(feeds)).merged;
  }
  await program.release();
  return result;
}
