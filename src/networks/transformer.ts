// The one Transformer: Yu et al.'s, its smaller siblings, T5 and Flan-T5. Hidden states are packed: [tokens, width].

import { add, cast, gelu, maximum, mul } from '../engine/arithmetic.ts';
import { Dropout } from '../engine/dropout.ts';
import { concat, gather, split, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { layerNorm, rmsNorm, softmax } from '../engine/normalise.ts';
import type { Tensor } from '../engine/tensor.ts';
import { copyMemory, withCopyHead } from './copy-head.ts';
import { Layers } from './layers.ts';
import type { Decoded, Memory, Network, Past, WeightSpec, Weights } from './network.ts';
import { offsetsWithin, relativeBias } from './positions.ts';
import { embedded, HeadLayout, hidden, paddingBias, type Sequences } from './sequences.ts';
import type { TransformerConfig } from './transformer-config.ts';

type Stack = 'encoder' | 'decoder';
/** Each [batch, heads, time, headWidth]. */
type KeysValues = Record<'keys' | 'values', Tensor>;

export class Transformer implements Network {
  private readonly isT5: boolean;
  private readonly layers: Layers;

  constructor(
    private readonly config: TransformerConfig,
    private readonly weights: Weights,
    private readonly dropout = new Dropout(0),
  ) {
    this.isT5 = config.style === 't5';
    this.layers = new Layers(weights, !this.isT5);
  }

  encode(source: Sequences): Memory {
    if (this.config.encoderLayers === 0) return {};
    const layout = new HeadLayout(source, this.config.heads);
    const padding = paddingBias(source);
    const bias = this.withPositions('encoder', padding, offsetsWithin(source));
    let x = this.embed('encoder', source, source.columns);
    for (let layer = 0; layer < this.config.encoderLayers; layer++) {
      x = this.block(`encoder.${layer}.self`, x, (name, h) =>
        this.attend(name, h, layout, [this.keysValues(name, h, layout)], bias),
      );
      x = this.block(`encoder.${layer}.feed`, x, (name, h) => this.feedForward(name, h));
    }
    x = this.finish('encoder', x);
    const memory: Memory = { padding };
    for (let layer = 0; layer < this.config.decoderLayers; layer++) {
      const { keys, values } = this.keysValues(`decoder.${layer}.cross`, x, layout);
      Object.assign(memory, { [`keys.${layer}`]: keys, [`values.${layer}`]: values });
    }
    if (!this.config.copy) return memory;
    return { ...memory, ...copyMemory(this.layers, x, source, this.config.headWidth) };
  }

  decode(memory: Memory, target: Sequences, past?: Past): Decoded {
    const layout = new HeadLayout(target, this.config.heads);
    const offsets = past?.offsets ?? offsetsWithin(target);
    const mask = past?.bias ?? unsqueeze(mul(cast(maximum(offsets, 0), 'float32'), hidden), 1);
    const bias = this.withPositions('decoder', mask, offsets);
    const layers: KeysValues[] = [];
    let x = this.embed('decoder', target, past?.positions ?? target.columns);
    if (memory.steering) x = add(x, gather(memory.steering, target.rows));
    for (let layer = 0; layer < this.config.decoderLayers; layer++) {
      x = this.block(`decoder.${layer}.self`, x, (name, h) => {
        layers[layer] = this.keysValues(name, h, layout);
        return this.attend(
          name,
          h,
          layout,
          past ? [past.cached(layer, layers[layer]), layers[layer]] : [layers[layer]],
          bias,
        );
      });
      if (this.config.encoderLayers > 0) {
        const source = { keys: memory[`keys.${layer}`], values: memory[`values.${layer}`] };
        x = this.block(`decoder.${layer}.cross`, x, (name, h) =>
          this.attend(name, h, layout, [source], memory.padding),
        );
      }
      x = this.block(`decoder.${layer}.feed`, x, (name, h) => this.feedForward(name, h));
    }
    x = this.finish('decoder', x);
    const logits = this.output(x);
    return {
      logits: this.config.copy ? withCopyHead(this.layers, logits, x, memory, target) : logits,
      states: x,
      layers,
    };
  }

  private block(name: string, x: Tensor, branch: (name: string, x: Tensor) => Tensor): Tensor {
    if (this.isT5) return add(x, this.dropout.apply(branch(name, this.norm(name, x))));
    return this.norm(name, add(x, this.dropout.apply(branch(name, x))));
  }

  private keysValues(name: string, x: Tensor, layout: HeadLayout): KeysValues {
    const inner = this.config.heads * this.config.headWidth;
    return {
      keys: layout.spread(this.layers.linear(`${name}.key`, x, inner)),
      values: layout.spread(this.layers.linear(`${name}.value`, x, inner)),
    };
  }

  /** The keys come in parts, so that a cache is read where it lies and is never joined to the newest token. */
  private attend(name: string, x: Tensor, layout: HeadLayout, parts: KeysValues[], bias: Tensor): Tensor {
    const { heads, headWidth, width } = this.config;
    const queries = layout.spread(this.layers.linear(`${name}.query`, x, heads * headWidth)); // [batch, heads, time, headWidth]
    const partScores = parts.map(({ keys }) => matmul(queries, keys, { transposeB: true }));
    const scores = concat(partScores, -1); // [batch, heads, time, keys]
    const attention = this.dropout.apply(softmax(add(this.isT5 ? scores : mul(scores, headWidth ** -0.5), bias)));
    const mixed = split(
      attention,
      -1,
      parts.map(({ keys }) => keys.shape[2]),
      parts.map(({ keys }) => keys),
    )
      .map((share, part) => matmul(share, parts[part].values))
      .reduce((a, b) => add(a, b));
    return this.layers.linear(`${name}.out`, layout.pack(mixed), width);
  }

  private feedForward(name: string, x: Tensor): Tensor {
    const { activation, feedForward, width } = this.config;
    const widened = this.layers.linear(`${name}.in`, x, feedForward);
    if (activation === 'relu') return this.layers.linear(`${name}.out`, this.dropout.relu(widened), width, true);
    const gated = mul(gelu(this.layers.linear(`${name}.gate`, x, feedForward)), widened);
    return this.layers.linear(`${name}.out`, this.dropout.apply(gated), width);
  }

  private embed(stack: Stack, sequences: Sequences, positions: Tensor): Tensor {
    const { width } = this.config;
    const tokens = embedded(sequences, (ids) => this.weights.embed(ids, this.embedding(stack)));
    if (this.isT5) return this.dropout.apply(tokens);
    return this.dropout.apply(add(mul(tokens, Math.sqrt(width)), gather(this.positionTable(stack, width), positions)));
  }

  private withPositions(stack: Stack, mask: Tensor, offsets: Tensor): Tensor {
    if (!this.isT5) return mask;
    const { heads, reach } = this.config;
    return add(mask, relativeBias(this.positionTable(stack, heads), offsets, reach, stack === 'decoder'));
  }

  private finish(stack: Stack, x: Tensor): Tensor {
    return this.isT5 ? this.dropout.apply(this.norm(stack, x)) : x;
  }

  private output(x: Tensor): Tensor {
    const { embeddings, vocabulary, width } = this.config;
    const logits =
      embeddings === 'tied'
        ? this.weights.project(this.isT5 ? mul(x, width ** -0.5) : x, this.embedding('decoder'))
        : this.weights.project(x, { name: 'output', shape: [width, vocabulary], role: 'output' });
    return this.layers.withBias('output', logits);
  }

  private norm(block: string, x: Tensor): Tensor {
    const [name, { epsilon }] = [`${block}.norm`, this.config];
    const gain = this.layers.vector(name, 'gain', x);
    return this.isT5 ? rmsNorm(x, gain, epsilon) : layerNorm(x, gain, this.layers.vector(name, 'bias', x), epsilon);
  }

  private positionTable(stack: Stack, width: number): Tensor {
    return this.weights.read({ name: `${stack}.positions`, shape: [this.config.positions, width], role: 'table' });
  }

  private embedding(stack: Stack): WeightSpec {
    const { embeddings, vocabulary, width } = this.config;
    const name = embeddings === 'separate' ? `${stack}.embedding` : 'embedding';
    return { name, shape: [vocabulary, width], role: 'embedding' };
  }
}
