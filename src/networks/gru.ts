// Park et al.'s Seq2Seq: a bidirectional GRU encoder, and a GRU decoder that starts from its final states and attends
// to the rest (Luong et al. 2015). Attention is not fed back, so it runs over all positions at once.

import { add, mul, tanh } from '../engine/arithmetic.ts';
import { Dropout } from '../engine/dropout.ts';
import { broadcastTo, concat, gather } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { softmax } from '../engine/normalise.ts';
import { literal, type Tensor } from '../engine/tensor.ts';
import { copyMemory, withCopyHead } from './copy-head.ts';
import { Layers } from './layers.ts';
import type { Decoded, Memory, Network, Past, WeightSpec, Weights } from './network.ts';
import { Recurrence } from './recurrence.ts';
import { embedded, HeadLayout, paddingBias, type Sequences } from './sequences.ts';

export interface GruConfig {
  architecture: 'gru';
  /** Whether it has a copy head. */
  copy: boolean;
  vocabulary: number;
  /** Of each GRU's state. */
  width: number;
  embeddingWidth: number;
}

const copyWidth = 64;

export function gruOfWidth(width: number, vocabulary: number, copy = false): GruConfig {
  return { architecture: 'gru', copy, vocabulary, width, embeddingWidth: width / 2 };
}

export class Gru implements Network {
  private readonly layers: Layers;
  private readonly embedding: WeightSpec;

  constructor(
    private readonly config: GruConfig,
    private readonly weights: Weights,
    private readonly dropout = new Dropout(0),
  ) {
    this.layers = new Layers(weights);
    this.embedding = { name: 'embedding', shape: [config.vocabulary, config.embeddingWidth], role: 'embedding' };
  }

  encode(source: Sequences): Memory {
    const { width, copy } = this.config;
    const x = this.embed(source);
    const zeros = broadcastTo(literal(0), source.cells, [source.cells.shape[0], width]);
    const readings = ['forward', 'backward'].map((way) => {
      const recurrence = new Recurrence(this.layers, `encoder.${way}`, width);
      return recurrence.over(recurrence.inputsOf(x), source, zeros, way === 'backward');
    });
    const joined = (part: 'states' | 'last'): Tensor => concat([readings[0][part], readings[1][part]], 1);
    const states = this.dropout.apply(this.layers.linear('encoder.out', joined('states'), width));
    return {
      start: tanh(this.layers.linear('decoder.start', joined('last'), width)),
      states: new HeadLayout(source, 1).spread(states), // [batch, 1, time, width]
      padding: paddingBias(source),
      ...(copy && copyMemory(this.layers, states, source, copyWidth)),
    };
  }

  decode(memory: Memory, target: Sequences, past?: Past): Decoded {
    const { width, embeddingWidth, copy } = this.config;
    const layout = new HeadLayout(target, 1);
    const recurrence = new Recurrence(this.layers, 'decoder', width);
    let x = recurrence.inputsOf(this.embed(target));
    // The same as appending z′ to each embedding, with its product taken only once.
    if (memory.steering) x = add(x, gather(memory.steering, target.rows));
    const states = past
      ? recurrence.after(x, target, memory.start, past)
      : recurrence.over(x, target, memory.start).states;

    const queries = layout.spread(mul(this.layers.linear('decoder.query', states, width), width ** -0.5));
    const attention = softmax(add(matmul(queries, memory.states, { transposeB: true }), memory.padding));
    const informed = this.dropout.apply(concat([states, layout.pack(matmul(attention, memory.states))], 1));
    // Widened, since a tanh's range and small embeddings would leave the softmax flat for a long time.
    const output = mul(tanh(this.layers.linear('decoder.out', informed, embeddingWidth)), 4);
    const logits = this.layers.withBias('output', this.weights.project(output, this.embedding));
    return {
      logits: copy ? withCopyHead(this.layers, logits, informed, memory, target) : logits,
      states,
      layers: [{ states: layout.spread(states) }],
    };
  }

  private embed(sequences: Sequences): Tensor {
    const vectors = embedded(sequences, (ids) => this.weights.embed(ids, this.embedding));
    return this.dropout.apply(mul(vectors, Math.sqrt(this.config.embeddingWidth)));
  }
}
