// The two graphs that every kind of decoding runs: the encoder, and one decoder step over cached keys and values.

import { type Arrays, mapValues } from '../engine/array.ts';
import { pick, unsqueeze } from '../engine/layout.ts';
import { logSoftmax } from '../engine/normalise.ts';
import { Program } from '../engine/program.ts';
import { topK } from '../engine/reduce.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { total } from '../engine/shape.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import type { Kept, Network } from '../networks/network.ts';
import { onlyAllowed, sequenceInputs } from '../networks/sequences.ts';
import { type Control, Steered } from '../networks/steering.ts';

export interface Programs {
  encoder: Program;
  step: Program;
  /** For a steered network: the memory's `steering` for some controls. */
  steering?: { program: Program; feeds(controls: readonly Control[]): Arrays };
  /** The step's inputs from the cache, and its outputs for the new tokens, go by these names. */
  cached: Record<string, { heads: number; width: number }>;
}

const pastName = (part: string, layer: number): string => `past.${part}.${layer}`;

function cachedInputs<Parts extends Kept>(layer: number, own: Parts): Parts {
  return mapValues(own, ({ shape }, part) => input(pastName(part, layer), shape.with(2, 'past.time'))) as Parts;
}

export async function compilePrograms(
  network: Network,
  isAllowed: (token: number) => boolean,
  runtime: RuntimeOptions,
): Promise<Programs> {
  const memory = network.encode(sequenceInputs('source'));
  const target = sequenceInputs('target');
  const keys = total(['past.time', 'target.time']);
  const { logits, states, layers } = network.decode(
    mapValues(memory, ({ shape, dtype }, name) => input(name, shape, dtype)),
    target,
    {
      cached: cachedInputs,
      positions: input('positions', target.ids.shape, 'int32'),
      offsets: input('offsets', ['batch', 'target.time', keys], 'int32'),
      bias: input('past.bias', ['batch', 1, 'target.time', keys]),
      longestChain: input('past.longestChain', ['past.chain']),
    },
  );
  const logProbabilities = logSoftmax(logits); // [tokens, vocabulary]
  const best = topK(onlyAllowed(logProbabilities, isAllowed), input('choices', [1], 'int32'));
  const ofLabels = pick(logProbabilities, unsqueeze(input('labels', target.ids.shape, 'int32'), 1));
  const fresh: Record<string, Tensor> = {};
  for (const [layer, kept] of layers.entries())
    for (const [part, tensor] of Object.entries(kept)) fresh[pastName(part, layer)] = tensor;
  const steered = network instanceof Steered ? network : undefined;
  const choices = { tokens: best.indices, logProbabilities: best.values, ...(steered?.config.history && { states }) };
  return {
    steering: steered && {
      program: await Program.compile(
        { steering: steered.steering(steered.controlInputs('control', 'batch')) },
        runtime,
      ),
      feeds: (controls) => steered.controlFeeds('control', controls),
    },
    encoder: await Program.compile(memory, runtime),
    step: await Program.compile({ ...fresh, ...choices, ofLabels }, runtime),
    cached: mapValues(fresh, ({ shape }) => ({ heads: shape[1] as number, width: shape[3] as number })),
  };
}
