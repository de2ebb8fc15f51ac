// With raw text alone, a trained model writes its own pairs. They stand in for the user's in the second stage's dual
// term and, unless there are validation pairs, in its validation.

import { sampling } from '../decoding/sampling.ts';
import { InputError } from '../errors.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { seededRandom, shuffled } from '../random.ts';
import type { Corpus } from './corpus.ts';
import type { StageOptions } from './stages.ts';
import { withOwnOutputs } from './writing.ts';

const [fewestTexts, mostPairs, mostValid] = [10, 3000, 500];

/** Each pair leads from the model's paraphrase to the real text, so validation's references are people's writing. */
export async function withStandInPairs(model: StoredModel, corpus: Corpus, options: StageOptions): Promise<Corpus> {
  const distinct = [...new Map(corpus.raw.map((text) => [text.join(), text])).values()];
  if (distinct.length < fewestTexts)
    throw new InputError(`Training on raw text alone needs at least ${fewestTexts} different texts.`);
  const texts = shuffled(distinct, seededRandom('stand-in pairs', options.seed)).slice(0, mostPairs);

  // Sampled, since greedy outputs are mostly copies, and would narrow the model to those.
  const search = sampling({ samples: 1, seed: options.seed, temperature: 1, topK: 10, minShare: 0.05 });
  const labelled = await withOwnOutputs(model, texts, search, options);
  const pairs = labelled.map(({ source, target }) => ({ source: target, target: source }));
  if (corpus.valid.length > 0) return { ...corpus, train: pairs };

  const valid = pairs.splice(0, Math.min(Math.ceil(pairs.length / 5), mostValid));
  const heldOut = new Set(valid.map(({ target }) => target.join()));
  return { ...corpus, train: pairs, valid, raw: corpus.raw.filter((text) => !heldOut.has(text.join())) };
}
