// Park et al.'s controlled vector z′, for any network. It enters on the decoder's side only, as one more part of the
// memory, so a source's encoding serves all its outputs.

import { add, mul, tanh } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { broadcastTo, concat, gather, reshape, split } from '../engine/layout.ts';
import type { Dim } from '../engine/shape.ts';
import { constant, input, type Tensor } from '../engine/tensor.ts';
import { type Guide, noGuide } from '../text/guide.ts';
import { Layers } from './layers.ts';
import {
  type Decoded,
  type Memory,
  type Network,
  type Past,
  steeringPrefix,
  type WeightSpec,
  type Weights,
} from './network.ts';
import { readerWidth, summaryOf } from './reader.ts';
import type { Sequences } from './sequences.ts';

export interface SteeringConfig {
  /** The width of z and of z′. */
  latent: number;
  /** What z′ is made of, besides z. With neither, z is used as it is: Gupta et al.'s VAE. */
  guide: boolean;
  history: boolean;
}

/** What the steered network is like. */
export interface SteeredSizes {
  vocabulary: number;
  /** Of its decoder's states. */
  width: number;
  /** Of what its decoder adds z′ to, and roughly how large the values there are. */
  entry: { width: number; scale: number };
}

/** What one output is steered by. What is left out is zero, or unset. */
export interface Control {
  z?: ArrayLike<number>;
  guide?: Guide;
  /** h_g: the decoder's last state for an earlier output. */
  history?: ArrayLike<number>;
}

export type ControlTensors = Record<keyof Control, Tensor>;

const guideWidth = 32;

/** Steering's weights are few, and are never rounded to int8 or given adapters. */
function ownWeights(weights: Weights): Weights {
  const own = ({ name, shape, role }: WeightSpec): WeightSpec => ({
    name: steeringPrefix + name,
    shape,
    role: role === 'matrix' || role === 'embedding' ? 'table' : role,
  });
  return {
    read: (spec) => weights.read(own(spec)),
    project: (x, spec) => weights.project(x, own(spec)),
    embed: (ids, spec) => weights.embed(ids, own(spec)),
  };
}

export class Steered implements Network {
  private readonly weights: Weights;
  private readonly layers: Layers;

  constructor(
    private readonly network: Network,
    readonly config: SteeringConfig,
    private readonly sizes: SteeredSizes,
    weights: Weights,
  ) {
    this.weights = ownWeights(weights);
    this.layers = new Layers(this.weights);
  }

  /** Until its `steering` is replaced, the memory asks for nothing in particular. */
  encode(source: Sequences): Memory {
    const { 'none.z': z, 'none.guide': guide, 'none.history': history } = this.controlFeeds('none', [{}]);
    const neutral = this.steering({ z: constant(z), guide: constant(guide), history: constant(history) });
    const steering = broadcastTo(neutral, source.cells, [source.cells.shape[0], this.sizes.entry.width]);
    return { ...this.network.encode(source), steering };
  }

  decode(memory: Memory, target: Sequences, past?: Past): Decoded {
    return this.network.decode(memory, target, past);
  }

  /** Equation 2, projected to where it enters the decoder. That projection starts at zero, and so changes nothing. */
  steering(control: ControlTensors): Tensor {
    const { latent, guide, history } = this.config;
    const parts = [
      control.z,
      ...(guide ? [this.embeddedGuide(control.guide)] : []),
      ...(history ? [control.history] : []),
    ];
    // σ, centred: tanh(x) = 2σ(2x) − 1. The same functions can be learnt, without a constant that swamps the guide.
    const controlled = parts.length > 1 ? tanh(this.layers.linear('mix', concat(parts, 1), latent)) : control.z;
    const { width, scale } = this.sizes.entry;
    return mul(this.weights.project(controlled, { name: 'out', shape: [latent, width], role: 'up' }), scale);
  }

  /** q(z | o, p), from a second encoder over p. A GRU's reading of o starts it off. */
  posterior({ start }: Memory, target: Sequences): { mean: Tensor; logVariance: Tensor } {
    const { latent } = this.config;
    const initial = start && tanh(this.layers.linear('posterior.start', start, readerWidth));
    const summary = summaryOf(this.weights, 'posterior', this.sizes.vocabulary, target, initial);
    const [mean, logVariance] = split(this.layers.linear('posterior.out', summary, 2 * latent), 1, [latent, latent]);
    return { mean, logVariance };
  }

  controlInputs(name: string, batch: Dim): ControlTensors {
    return {
      z: input(`${name}.z`, [batch, this.config.latent]),
      guide: input(`${name}.guide`, [batch, 3], 'int32'),
      history: input(`${name}.history`, [batch, this.sizes.width]),
    };
  }

  controlFeeds(name: string, controls: readonly Control[]): Arrays {
    const rows = (part: 'z' | 'history', width: number): Arrays[string] => {
      const array = floats(new Float32Array(controls.length * width), [controls.length, width]);
      for (const [row, control] of controls.entries()) array.data.set(control[part] ?? [], row * width);
      return array;
    };
    return {
      [`${name}.z`]: rows('z', this.config.latent),
      [`${name}.guide`]: ints(
        controls.flatMap(({ guide = noGuide }) => guide),
        [controls.length, 3],
      ),
      [`${name}.history`]: rows('history', this.sizes.width),
    };
  }

  /** [e_Sem; e_Syn; e_Lex], from one table with three rows for each. */
  private embeddedGuide(guide: Tensor): Tensor {
    const table = this.weights.read({ name: 'guide', shape: [9, guideWidth], role: 'table' });
    // Enlarged, so that the guide is not lost beside z, whose values are about 1.
    const vectors = mul(gather(table, add(guide, constant(ints([0, 3, 6])))), Math.sqrt(guideWidth));
    return reshape(vectors, [guide.shape[0], 3 * guideWidth]);
  }
}
