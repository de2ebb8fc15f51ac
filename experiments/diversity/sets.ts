// A trained model's eight outputs for each test source.

import { beam } from '../../src/decoding/beam.ts';
import { diverseSets } from '../../src/decoding/sets.ts';
import type { RuntimeOptions } from '../../src/engine/runtime.ts';
import { PARK_BEAMS, PARK_OUTPUTS } from '../../src/evaluation/names.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { Writer } from '../../src/paraphrase/writer.ts';
import { loadTemplatePredictor } from '../../src/text/template-file.ts';
import { Tokeniser } from '../../src/text/tokeniser.ts';
import { withDecoder } from '../../src/training/writing.ts';

export interface Sets {
  /** As `generate` gives them. */
  outputs: string[][];
  /** As the paper makes them: each search's best beam, even if it is a repeat or disobeys its guide. */
  unranked?: string[][];
}

async function bestBeams(model: StoredModel, texts: string[], { threads }: RuntimeOptions): Promise<string[][]> {
  const [tokeniser, { endToken }] = [new Tokeniser(model.tokeniser), model.config];
  const sources = texts.map((text) => [...tokeniser.encode(text), endToken]);
  const sets = await withDecoder(model, { threads, isText: (token) => tokeniser.isText(token) }, (decoder) =>
    diverseSets(decoder, model.config, sources, { n: PARK_OUTPUTS, seed: 0, search: beam(PARK_BEAMS, 1) }),
  );
  return sets.map((set) => set.map(({ tokens }) => tokeniser.decode(tokens, endToken)));
}

export async function setsOf(
  model: StoredModel,
  texts: string[],
  strategy: 'beam' | 'diverse',
  { threads }: RuntimeOptions,
): Promise<Sets> {
  const writer = await Writer.create(model, { threads });
  const outputs = await writer.generate(texts, { strategy, n: PARK_OUTPUTS, beams: PARK_BEAMS }, loadTemplatePredictor);
  await writer.release();
  return { outputs, unranked: strategy === 'diverse' ? await bestBeams(model, texts, { threads }) : undefined };
}
