// Reads config.json, ours or that of a T5 checkpoint from `transformers`.

import * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import type { ModelConfig, StoredCritic } from './stored-model.ts';

export const formatVersion = 1;

const size = z.int().check(z.positive());
const token = z.int().check(z.nonnegative());

const steering = z.optional(z.object({ latent: size, guide: z.boolean(), history: z.boolean() }));

const transformer = z.object({
  architecture: z.literal('transformer'),
  style: z.enum(['post-norm', 't5']),
  activation: z.enum(['relu', 'gated-gelu']),
  embeddings: z.enum(['separate', 'shared', 'tied']),
  copy: z.boolean(),
  vocabulary: size,
  width: size,
  heads: size,
  headWidth: size,
  feedForward: size,
  encoderLayers: size,
  decoderLayers: size,
  positions: size,
  reach: size,
  epsilon: z.number(),
  steering,
});

const gru = z.object({
  architecture: z.literal('gru'),
  copy: z.boolean(),
  vocabulary: size,
  width: size,
  embeddingWidth: size,
  steering,
});

const ours = z.object({
  network: z.discriminatedUnion('architecture', [transformer, gru]),
  startToken: token,
  endToken: token,
  readsHistory: z.optional(z.boolean()),
  englishOnly: z.optional(z.boolean()),
});

const critic = z.object({
  otherwordsFormat: z.literal(formatVersion),
  network: z.object({
    architecture: z.literal('deberta'),
    vocabulary: size,
    width: size,
    heads: size,
    feedForward: size,
    layers: size,
    epsilon: z.number(),
  }),
  startToken: token,
  endToken: token,
  calibration: z.object({ slope: z.number(), intercept: z.number() }),
  replaceable: z.optional(z.string()),
});

const t5 = z.object({
  vocab_size: size,
  d_model: size,
  num_heads: size,
  d_kv: size,
  d_ff: size,
  num_layers: size,
  num_decoder_layers: z.nullish(size),
  relative_attention_num_buckets: z._default(size, 32),
  relative_attention_max_distance: z._default(size, 128),
  layer_norm_epsilon: z._default(z.number(), 1e-6),
  feed_forward_proj: z._default(z.enum(['relu', 'gated-gelu']), 'relu'),
  tie_word_embeddings: z._default(z.boolean(), true),
  scale_decoder_outputs: z.optional(z.boolean()),
  decoder_start_token_id: z._default(token, 0),
  eos_token_id: z._default(token, 1),
});

function parse<T>(schema: z.ZodMiniType<T>, json: unknown, path: string): T {
  const { data, error } = schema.safeParse(json);
  if (error) throw new InputError(`${path}: ${error.issues[0].path.join('.')} is missing or not supported.`);
  return data;
}

function fromT5(config: z.infer<typeof t5>): ModelConfig {
  return {
    network: {
      architecture: 'transformer',
      style: 't5',
      activation: config.feed_forward_proj,
      // From version 5, transformers records the distinction under the first name.
      embeddings: (config.scale_decoder_outputs ?? config.tie_word_embeddings) ? 'tied' : 'shared',
      copy: false,
      vocabulary: config.vocab_size,
      width: config.d_model,
      heads: config.num_heads,
      headWidth: config.d_kv,
      feedForward: config.d_ff,
      encoderLayers: config.num_layers,
      decoderLayers: config.num_decoder_layers ?? config.num_layers,
      positions: config.relative_attention_num_buckets,
      reach: config.relative_attention_max_distance,
      epsilon: config.layer_norm_epsilon,
    },
    startToken: config.decoder_start_token_id,
    endToken: config.eos_token_id,
  };
}

export function parseCriticConfig(json: unknown, path: string): StoredCritic['config'] {
  return parse(critic, json, path);
}

export function parseConfig(json: unknown, path: string): { config: ModelConfig; imported: boolean } {
  const { otherwordsFormat, model_type: type } = Object(json);
  if (type === 't5') return { config: fromT5(parse(t5, json, path)), imported: true };
  if (otherwordsFormat > formatVersion) {
    throw new InputError(
      `${path} has format ${otherwordsFormat}, and this version reads up to ${formatVersion}. Upgrade otherwords.`,
    );
  }
  if (otherwordsFormat !== formatVersion) {
    throw new InputError(`${path} describes neither an otherwords model nor a T5 or Flan-T5 checkpoint.`);
  }
  return { config: parse(ours, json, path), imported: false };
}
