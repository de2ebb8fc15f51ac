// The critic's encoder, DeBERTa-v3 (He et al. 2021). It reads a premise and a hypothesis as one sequence, and says whether
// the first entails the second. Tokens have no absolute position: attention also scores each against their distance.

import { add, gelu, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, ints } from '../engine/array.ts';
import { broadcastTo, gather, pick, reshape, transpose, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { layerNorm, softmax } from '../engine/normalise.ts';
import { product } from '../engine/shape.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import { Layers } from './layers.ts';
import type { Weights } from './network.ts';
import { offsetsWithin } from './positions.ts';
import { HeadLayout, paddingBias, sequenceFeeds, sequenceInputs } from './sequences.ts';

export interface CriticConfig {
  architecture: 'deberta';
  vocabulary: number;
  width: number;
  heads: number;
  feedForward: number;
  layers: number;
  epsilon: number;
}

/** Distances up to a quarter of these have a row each, and longer ones share rows logarithmically. */
const distanceRows = 512;
/** Contradiction, entailment and neutral, then ours: that the hypothesis reads naturally. */
const classes = 4;

function distanceRow(distance: number): number {
  const [exact, size] = [distanceRows / 4, Math.abs(distance)];
  const shared = exact + Math.ceil((Math.log(size / exact) / Math.log((distanceRows - 1) / exact)) * (exact - 1));
  return distanceRows / 2 + Math.sign(distance) * Math.min(size <= exact ? size : shared, distanceRows / 2 - 1);
}

/** `time` is at least the longest sequence's length. */
export function criticFeeds(sequences: readonly (readonly number[])[], time: number): Arrays {
  let tokens = 0;
  const firsts = sequences.map(({ length }) => {
    tokens += length;
    return tokens - length;
  });
  return {
    ...sequenceFeeds('joined', sequences, time),
    firsts: ints(firsts),
    distanceRows: ints(Array.from({ length: 2 * time }, (_, index) => distanceRow(index - time))),
    noDistance: ints([time]),
  };
}

/** What attention needs of the positions. */
interface Distances {
  vectors: Tensor; // [distances, width]
  /** Which vector each query and key use. The second is the first transposed. */
  byQuery: Tensor; // [1, time, time]
  byKey: Tensor; // [1, time, time]
}

export class CriticNetwork {
  private readonly layers: Layers;

  constructor(
    private readonly config: CriticConfig,
    private readonly weights: Weights,
  ) {
    this.layers = new Layers(weights);
  }

  /** [batch, classes] */
  logits(): Tensor {
    const { vocabulary, width, heads, feedForward } = this.config;
    const joined = sequenceInputs('joined');
    const [layout, padding] = [new HeadLayout(joined, heads), paddingBias(joined)];
    const table = this.weights.read({ name: 'distances', shape: [distanceRows, width], role: 'table' });
    const [offsets, centre] = [offsetsWithin(joined), input('noDistance', [1], 'int32')];
    const distances = {
      vectors: this.norm('distances', gather(table, input('distanceRows', ['distances'], 'int32'))),
      byQuery: sub(centre, offsets),
      byKey: add(centre, offsets),
    };
    const embedded = this.weights.embed(joined.ids, {
      name: 'embedding',
      shape: [vocabulary, width],
      role: 'embedding',
    });
    let x = this.norm('embedding', embedded);
    for (let layer = 0; layer < this.config.layers; layer++) {
      x = add(x, this.attend(`${layer}.self`, x, layout, distances, padding));
      // Only the first token is read at the end.
      if (layer === this.config.layers - 1) x = gather(x, input('firsts', ['batch'], 'int32'));
      x = this.norm(`${layer}.self`, x);
      const widened = gelu(this.layers.linear(`${layer}.feed.in`, x, feedForward));
      x = this.norm(`${layer}.feed`, add(x, this.layers.linear(`${layer}.feed.out`, widened, width)));
    }
    return this.layers.linear('classes', gelu(this.layers.linear('pool', x, width)), classes);
  }

  private attend(name: string, x: Tensor, layout: HeadLayout, distances: Distances, padding: Tensor): Tensor {
    const { width, heads } = this.config;
    const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
      layout.spread(this.layers.linear(`${name}.${part}`, x, width)),
    ); // [batch, heads, time, headWidth]
    const content = matmul(queries, keys, { transposeB: true }); // [batch, heads, time, time]

    const againstDistance = (tokens: Tensor, part: string, which: Tensor): Tensor => {
      const projected = this.layers.linear(`${name}.${part}`, distances.vectors, width);
      const byHead = transpose(reshape(projected, ['distances', heads, width / heads]), [1, 2, 0]);
      const scores = matmul(tokens, unsqueeze(byHead, 0)); // [batch, heads, time, distances]
      const rows = product(scores.shape.slice(0, 3));
      const indices = reshape(broadcastTo(which, content), [rows, 'joined.time']);
      return reshape(pick(reshape(scores, [rows, 'distances']), indices), content.shape, content);
    };
    const ofQueries = againstDistance(queries, 'key', distances.byQuery);
    const ofKeys = transpose(againstDistance(keys, 'query', distances.byKey), [0, 1, 3, 2]);
    const scores = mul(add(add(content, ofQueries), ofKeys), ((3 * width) / heads) ** -0.5);
    return this.layers.linear(`${name}.out`, layout.pack(matmul(softmax(add(scores, padding)), values)), width);
  }

  private norm(block: string, x: Tensor): Tensor {
    const name = `${block}.norm`;
    return layerNorm(x, this.layers.vector(name, 'gain', x), this.layers.vector(name, 'bias', x), this.config.epsilon);
  }
}
