// From pairs of texts to the token pairs that a run trains and validates on.

import { InputError } from '../errors.ts';
import type { Pair } from '../formats/pairs.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { Tokeniser } from '../text/tokeniser.ts';

export type Notify = (notice: string) => void;

/** Past this share, the tokeniser or the texts are the wrong ones, and a model of what is left would mislead. */
const mostSkipped = 1 / 3;

/** Pairs that the model cannot read whole are left out, with a notice: cutting them would teach it to drop words. */
export function tokenisePairs(pairs: readonly Pair[], model: StoredModel, kind: string, notify: Notify): TokenPair[] {
  const tokeniser = new Tokeniser(model.tokeniser);
  const encode = (text: string): number[] => [...tokeniser.encode(text), model.config.endToken];
  let kept = pairs.map(({ source, target }) => ({ source: encode(source), target: encode(target) }));

  const keepIf = (isFine: (ids: number[]) => boolean, fault: string, remedy: string): void => {
    const fine = kept.filter(({ source, target }) => isFine(source) && isFine(target));
    const count = `${kept.length - fine.length} of ${pairs.length} ${kind} pairs`;
    if (kept.length - fine.length > mostSkipped * pairs.length) throw new InputError(`${count} ${fault}. ${remedy}`);
    if (fine.length < kept.length) notify(`Left out ${count}, which ${fault}.`);
    kept = fine;
  };
  keepIf(
    (ids) => tokeniser.spells(ids),
    'have characters that the tokeniser lacks',
    'Train from scratch with a tokeniser for their language, such as FacebookAI/xlm-roberta-base.',
  );
  keepIf((ids) => ids.length <= maxTokens, `are longer than ${maxTokens} tokens`, 'Split them into sentences.');
  return kept;
}
