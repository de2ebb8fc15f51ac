// What requests may hold and what answers do. These check the requests, and the OpenAPI document is made from them.

import * as z from 'zod/mini';
import type { Summary } from '../augment/types.ts';
import { paraphraseSchema, scoreSchema } from '../paraphrase/options.ts';
import type { Result, Score } from '../paraphrase/types.ts';

export const limits = {
  bodyBytes: 2 * 2 ** 20,
  textLength: 20_000,
  texts: 1000,
  keptStrings: 200,
  openRequests: 128,
};

const atMost = (most: number, things: string) => z.maxLength(most, `at most ${most} ${things}`);

const text = z.string().check(atMost(limits.textLength, 'characters'));
const filledText = text.check(z.regex(/\S/, 'more than spaces'));
const keep = z.optional(z.array(filledText).check(atMost(limits.keptStrings, 'strings')));
const options = { ...paraphraseSchema.shape, keep };
const input = z.union([text, z.strictObject({ text, keep })], 'a string or { text, keep }');

export const oneText = z.strictObject({ text: filledText, ...options });
export const manyTexts = z.strictObject({ texts: z.array(input).check(atMost(limits.texts, 'texts')), ...options });
export const pair = z.strictObject({ source: filledText, candidate: filledText, ...scoreSchema.shape, keep });
export const upload = z.strictObject({
  name: filledText,
  content: z.base64('base64'),
  column: z.optional(filledText),
  intentColumn: z.optional(filledText),
  target: z.optional(z.int()),
  ...z.omit(z.object(options), { explain: true }).shape,
});

const share = z.number().check(z.gte(0), z.lte(1));
const scores = { meaning: share, novelty: share };

export const result = z.object({
  source: z.string(),
  paraphrases: z.array(z.object({ text: z.string(), ...scores })),
  shortfall: z.optional(z.string()),
  rejected: z.optional(z.array(z.object({ text: z.string(), reason: z.string() }))),
}) satisfies z.ZodMiniType<Result>;
export const results = z.object({ results: z.array(result) });
export const score = z.object({
  ...scores,
  accepted: z.boolean(),
  reason: z.optional(z.string()),
}) satisfies z.ZodMiniType<Score>;
export const health = z.object({ status: z.literal('ok') });
export const refusal = z.object({ error: z.string() });

const summary = z.object({
  examples: z.int(),
  added: z.int(),
  short: z.int(),
  shortfalls: z.array(z.object({ name: z.string(), reason: z.string() })),
  dropped: z.object({ repeat: z.int(), otherIntent: z.int(), annotation: z.int(), format: z.int() }),
}) satisfies z.ZodMiniType<Summary>;
export const uploadLine = z.union([
  z.object({ done: z.int(), total: z.int() }),
  z.object({ content: z.base64(), summary }),
  refusal,
]);
