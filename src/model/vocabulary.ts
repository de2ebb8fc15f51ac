// Models whose vocabulary fits a corpus: a new one, or a pretrained one cut down.

import { ints } from '../engine/array.ts';
import { gather, transpose } from '../engine/layout.ts';
import { evaluate } from '../engine/program.ts';
import { constant, type Tensor } from '../engine/tensor.ts';
import { memoised } from '../memoised.ts';
import { type Architecture, configOfWidth } from '../networks/architectures.ts';
import { initialWeights, inPrecision, weightSpecs } from '../networks/weight-arrays.ts';
import { Tokeniser, type TokeniserJson } from '../text/tokeniser.ts';
import { trimTokeniser, withSpecialTokens } from '../text/trim.ts';
import type { StoredModel } from './stored-model.ts';

interface Design {
  architecture?: Architecture;
  width: number;
  vocabulary?: number;
  plain?: boolean;
  seed: number;
}

/** Commonest first. */
export function usedIds(json: TokeniserJson, texts: Iterable<string>): number[] {
  const tokeniser = new Tokeniser(json);
  const encode = memoised((text) => tokeniser.encode(text));
  const counts = new Map<number, number>();
  for (const text of texts) for (const id of encode(text)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([id]) => id);
}

export function newModel(
  json: TokeniserJson,
  texts: Iterable<string>,
  { architecture = 'transformer', width, vocabulary, plain, seed }: Design,
): StoredModel {
  const { tokeniser, kept } = trimTokeniser(json, usedIds(json, texts), vocabulary);
  const network = configOfWidth[architecture](width, kept.length + 2, !plain);
  return {
    config: { network, startToken: kept.length, endToken: kept.length + 1 },
    weights: initialWeights(weightSpecs(network), seed),
    tokeniser: withSpecialTokens(tokeniser, ['<start>', '<end>']),
  };
}

/** It keeps the pieces of `texts`, or the `most` commonest of them. */
export async function trimModel(model: StoredModel, texts: Iterable<string>, most?: number): Promise<StoredModel> {
  const { network, startToken, endToken } = model.config;
  const used = [startToken, endToken, ...usedIds(model.tokeniser, texts)];
  const { tokeniser, kept } = trimTokeniser(model.tokeniser, used, most);
  const specs = weightSpecs(network);
  const weights = await inPrecision(model.weights, specs, 'fp32');
  const keptRows = (table: Tensor): Tensor => gather(table, constant(ints(kept)));
  const trimmed: Record<string, Tensor> = {};
  for (const { name, role } of specs) {
    if (role === 'embedding' || name.endsWith('.embedding') || name === 'output.bias')
      trimmed[name] = keptRows(constant(weights[name]));
    if (role === 'output') trimmed[name] = transpose(keptRows(transpose(constant(weights[name]))));
  }
  return {
    config: {
      ...model.config,
      network: { ...network, vocabulary: kept.length },
      startToken: kept.indexOf(startToken),
      endToken: kept.indexOf(endToken),
    },
    weights: { ...weights, ...(await evaluate(trimmed)) },
    tokeniser,
  };
}
