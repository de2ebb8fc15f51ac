export interface TransformerConfig {
  architecture: 'transformer';
  /**
   * `post-norm` is the original Transformer, as Yu et al. use it: layer norm after each block, biases and learned
   * positions. `t5` has RMS norm before each block, no biases and relative positions.
   */
  style: 'post-norm' | 't5';
  activation: 'relu' | 'gated-gelu';
  /** Encoder, decoder and output each have their own; or the first two share; or all three do. */
  embeddings: 'separate' | 'shared' | 'tied';
  /** Whether it has a copy head. */
  copy: boolean;
  vocabulary: number;
  width: number;
  heads: number;
  headWidth: number;
  feedForward: number;
  /** With none, the network is a language model. */
  encoderLayers: number;
  decoderLayers: number;
  /** Learned positions; or, for `t5`, buckets of relative position. */
  positions: number;
  /** For `t5`, the distance beyond which positions look alike. */
  reach: number;
  epsilon: number;
}

/** The most tokens in one text, its end token included. */
export const maxTokens = 256;

/** The size dial: depth, heads and feed-forward width follow the width. Without `copy`, 512 is Yu et al.'s network. */
export function transformerOfWidth(width: number, vocabulary: number, copy = false): TransformerConfig {
  const layers = Math.max(1, Math.round((6 * width) / 512));
  return {
    architecture: 'transformer',
    style: 'post-norm',
    activation: 'relu',
    embeddings: copy ? 'tied' : 'separate',
    copy,
    vocabulary,
    width,
    heads: width / 64,
    headWidth: 64,
    feedForward: 4 * width,
    encoderLayers: layers,
    decoderLayers: layers,
    positions: maxTokens,
    reach: maxTokens,
    epsilon: 1e-5,
  };
}
