// The two graphs that every kind of decoding runs: the encoder, and one decoder step over cached keys and values.

import { add } from '../engine/arithmetic.ts';
import { floats } from '../engine/array.ts';
import { pick, unsqueeze } from '../engine/layout.ts';
import { logSoftmax } from '../engine/normalise.ts';
import { Program } from '../engine/program.ts';
import { topK } from '../engine/reduce.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { total } from '../engine/shape.ts';
import { constant, input, type Tensor } from '../engine/tensor.ts';
import type { KeysValues, Network } from '../networks/network.ts';
import { hidden, sequenceInputs } from '../networks/sequences.ts';

export interface Programs {
  encoder: Program;
  step: Program;
  /** The step's inputs for the cache, and its outputs for the new tokens, under the same names. */
  pastNames: string[];
}

function named(name: string, layers: readonly KeysValues[]): Record<string, Tensor> {
  return Object.fromEntries(
    layers.flatMap(({ keys, values }, layer) => [
      [`${name}.${layer}.keys`, keys],
      [`${name}.${layer}.values`, values],
    ]),
  );
}

function inputsLike(name: string, layers: readonly KeysValues[], time: string): KeysValues[] {
  return layers.map(({ keys: { shape } }, layer) => ({
    keys: input(`${name}.${layer}.keys`, shape.with(2, time)),
    values: input(`${name}.${layer}.values`, shape.with(2, time)),
  }));
}

export async function compilePrograms(
  network: Network,
  isAllowed: (token: number) => boolean,
  runtime: RuntimeOptions,
): Promise<Programs> {
  const memory = network.encode(sequenceInputs('source'));
  const target = sequenceInputs('target');
  const keys = total(['past.time', 'target.time']);
  const { logits, layers } = network.decode(
    { layers: inputsLike('memory', memory.layers, 'source.time'), bias: input('memory.bias', memory.bias.shape) },
    target,
    {
      layers: inputsLike('past', memory.layers, 'past.time'),
      positions: input('positions', target.ids.shape, 'int32'),
      offsets: input('offsets', ['target.time', keys], 'int32'),
      bias: input('past.bias', ['batch', 1, 'target.time', keys]),
    },
  );
  const logProbabilities = logSoftmax(logits); // [tokens, vocabulary]
  const bans = floats(Array.from({ length: logits.shape[1] as number }, (_, token) => (isAllowed(token) ? 0 : hidden)));
  const best = topK(add(logProbabilities, constant(bans)), input('choices', [1], 'int32'));
  const ofLabels = pick(logProbabilities, unsqueeze(input('labels', target.ids.shape, 'int32'), 1));
  const fresh = named('past', layers);
  return {
    encoder: await Program.compile({ ...named('memory', memory.layers), bias: memory.bias }, runtime),
    step: await Program.compile({ ...fresh, tokens: best.indices, logProbabilities: best.values, ofLabels }, runtime),
    pastNames: Object.keys(fresh),
  };
}
