import { loadModel } from '../../src/model/folder.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { trimModel } from '../../src/model/vocabulary.ts';

/** As many as keep all the embedded weights within 100 MB. */
const pieces = 16_600;

/** Flan-T5-small, with only the pieces that are commonest in `texts`. */
export async function baseModel(texts: readonly string[]): Promise<StoredModel> {
  const model = await trimModel(await loadModel('google/flan-t5-small'), texts, pieces);
  return { ...model, config: { ...model.config, englishOnly: true } };
}
