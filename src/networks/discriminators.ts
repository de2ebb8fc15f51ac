// Park et al.'s two discriminators. Each answers its questions with two logits apiece: for no, and for yes.

import { maximum, mul, relu, sub } from '../engine/arithmetic.ts';
import { concat, reshape } from '../engine/layout.ts';
import { product } from '../engine/shape.ts';
import type { Tensor } from '../engine/tensor.ts';
import { Layers } from './layers.ts';
import type { Weights } from './network.ts';
import { readerWidth, summaryOf } from './reader.ts';
import type { Sequences } from './sequences.ts';

export class Discriminators {
  constructor(
    private readonly weights: Weights,
    private readonly vocabulary: number,
  ) {}

  /** D_adv: did a person write this? [batch, 2] */
  isReal(texts: Sequences): Tensor {
    return this.answers('real', summaryOf(this.weights, 'real', this.vocabulary, texts), 1);
  }

  /** D_rel, the guide classifier: are these alike in meaning, in syntax and in words? [3 × batch, 2] */
  guideOf(sources: Sequences, targets: Sequences): Tensor {
    const [u, v] = [sources, targets].map((texts) => summaryOf(this.weights, 'guide', this.vocabulary, texts));
    return this.answers('guide', concat([u, v, maximum(sub(u, v), sub(v, u)), mul(u, v)], 1), 3);
  }

  private answers(name: string, features: Tensor, questions: number): Tensor {
    const layers = new Layers(this.weights);
    const hidden = relu(layers.linear(`${name}.hidden`, features, 2 * readerWidth));
    return reshape(layers.linear(`${name}.out`, hidden, 2 * questions), [product([features.shape[0], questions]), 2]);
  }
}
