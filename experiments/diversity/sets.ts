// A trained model's eight outputs for each test source.

import { beam } from '../../src/decoding/beam.ts';
import { diverseSets } from '../../src/decoding/sets.ts';
import type { RuntimeOptions } from '../../src/engine/runtime.ts';
import { PARK_BEAMS, PARK_OUTPUTS } from '../../src/evaluation/names.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { Writer } from '../../src/paraphrase/writer.ts';
import { loadTemplatePredictor } from '../../src/text/template-file.ts';
import { decodingOf } from './decoding.ts';

export interface Sets {
  /** As `generate` gives them. */
  outputs: string[][];
  /** As the paper makes them: each search's best beam, even if it is a repeat or disobeys its guide. */
  unranked?: string[][];
}

function bestBeams(model: StoredModel, texts: string[], runtime: RuntimeOptions): Promise<string[][]> {
  const { encode, textsFrom } = decodingOf(model, runtime);
  const options = { n: PARK_OUTPUTS, seed: 0, search: beam(PARK_BEAMS, 1) };
  return textsFrom((decoder) => diverseSets(decoder, model.config, texts.map(encode), options));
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
