// Takes a T5 checkpoint's weights from the names and layout of `transformers` to ours.

import { type Arrays, dtypeOf } from '../engine/array.ts';
import { transpose } from '../engine/layout.ts';
import { Program } from '../engine/program.ts';
import { input } from '../engine/tensor.ts';
import type { NetworkConfig } from '../networks/architectures.ts';
import type { WeightSpec } from '../networks/network.ts';

export function transformersName(name: string, config: NetworkConfig): string {
  const isGated = 'activation' in config && config.activation === 'gated-gelu';
  const [stack, layer, block, part] = name.split('.');
  if (name === 'embedding') return 'shared.weight';
  if (name === 'output') return 'lm_head.weight';
  if (layer === 'norm') return `${stack}.final_layer_norm.weight`;
  if (layer === 'positions') return `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`;

  const blocks = stack === 'encoder' ? ['self', 'feed'] : ['self', 'cross', 'feed'];
  const prefix = `${stack}.block.${layer}.layer.${blocks.indexOf(block)}`;
  if (part === 'norm') return `${prefix}.layer_norm.weight`;
  if (block !== 'feed') return `${prefix}.${block === 'self' ? 'SelfAttention' : 'EncDecAttention'}.${part[0]}.weight`;
  return `${prefix}.DenseReluDense.${{ in: isGated ? 'wi_1' : 'wi', gate: 'wi_0', out: 'wo' }[part]}.weight`;
}

export function importT5Weights(theirs: Arrays, specs: readonly WeightSpec[], config: NetworkConfig): Promise<Arrays> {
  return importWeights(theirs, specs, (name) => transformersName(name, config));
}

/** Weights that the checkpoint lacks are left out, for the caller's check to name. */
export async function importWeights(
  theirs: Arrays,
  specs: readonly WeightSpec[],
  theirName: (name: string) => string,
): Promise<Arrays> {
  const flip = await Program.compile({ flipped: transpose(input('matrix', ['rows', 'columns'])) }, { threads: 1 });
  const weights: Arrays = {};
  for (const { name, role, shape } of specs) {
    const matrix = theirs[theirName(name)];
    if (matrix?.shape.length !== shape.length || dtypeOf(matrix) !== 'float32') continue;
    weights[name] = role === 'matrix' || role === 'output' ? (await flip.run({ matrix })).flipped : matrix;
  }
  await flip.release();
  return weights;
}
