// From texts to the tokens that a run trains and validates on.

import { InputError } from '../errors.ts';
import { sentenceKey } from '../formats/clusters.ts';
import type { Pair } from '../formats/pairs.ts';
import { isParaphrase } from '../formats/rows.ts';
import { holdOut } from '../formats/split.ts';
import { memoised } from '../memoised.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { type GuidedPair, guidedPairs } from './guided-pairs.ts';
import type { Settings } from './settings.ts';

export type Notify = (notice: string) => void;

/** Past this share, the tokeniser or the texts are the wrong ones, and a model of what is left would mislead. */
const mostSkipped = 1 / 3;
/** The syntax of more pairs than this takes long enough to find that silence would look like a hang. */
const quicklyLabelled = 5000;

export type LabelledPair = Pair & { label?: 0 | 1 };

export interface Texts {
  /** Holds negatives, labelled 0, only for a method that learns from them. */
  train: readonly LabelledPair[];
  valid?: readonly Pair[];
  raw: readonly string[];
}

export interface Corpus {
  train: TokenPair[];
  valid: TokenPair[];
  raw: number[][];
  /** For `diversify`. */
  guided: GuidedPair[];
}

export type Tokenised = LabelledPair & { tokens: TokenPair };

/** Pairs that the model cannot read whole are left out, with a notice: cutting them would teach it to drop words. */
export function tokenisePairs(
  pairs: readonly LabelledPair[],
  model: StoredModel,
  kind: string,
  notify: Notify,
): Tokenised[] {
  const tokeniser = new Tokeniser(model.tokeniser);
  const encode = memoised((text) => tokeniser.encode(text, model.config.endToken));
  let kept = pairs.map(
    ({ source, target, label }): Tokenised => ({
      source,
      target,
      label,
      tokens: { source: encode(source), target: encode(target) },
    }),
  );

  const keepIf = (isFine: (ids: number[]) => boolean, fault: string, remedy: string): void => {
    const isWhole = ({ tokens }: Tokenised): boolean => isFine(tokens.source) && isFine(tokens.target);
    const faulty = kept.filter((pair) => !isWhole(pair));
    if (faulty.length === 0) return;
    const example = JSON.stringify(faulty[0][isFine(faulty[0].tokens.source) ? 'target' : 'source'].slice(0, 80));
    const count = `${faulty.length} of ${pairs.length} ${kind} ${fault}, such as ${example}.`;
    if (faulty.length > mostSkipped * pairs.length) throw new InputError(`${count} ${remedy}`);
    notify(`${count} They are left out.`);
    kept = kept.filter(isWhole);
  };
  keepIf(
    (ids) => tokeniser.spells(ids),
    'have characters that the tokeniser lacks',
    'Remove those characters. For another language, train from scratch with a tokeniser such as FacebookAI/xlm-roberta-base.',
  );
  keepIf((ids) => ids.length <= maxTokens, `are longer than ${maxTokens} tokens`, 'Split them into sentences.');
  return kept;
}

/** Raw text that held validation's sentences would make the second stage seem to help. */
function withoutValidation(raw: readonly string[], { train, valid }: Record<'train' | 'valid', Pair[]>): string[] {
  const keysOf = (pairs: Pair[]): string[] => pairs.flatMap(({ source, target }) => [source, target].map(sentenceKey));
  const heldOut = new Set(raw.length > 0 ? keysOf(valid) : []);
  if (heldOut.size > 0) for (const key of keysOf(train)) heldOut.delete(key);
  return raw.filter((text) => !heldOut.has(sentenceKey(text)));
}

/** Without `valid`, it holds out a tenth of the usable pairs, at most 1,000. */
export async function tokeniseCorpus(
  { train, valid, raw }: Texts,
  model: StoredModel,
  { seed, diversify }: Pick<Settings, 'seed' | 'diversify'>,
  notify: Notify,
): Promise<Corpus> {
  const usable = tokenisePairs(train, model, 'training pairs', notify);
  const parts = valid
    ? { train: usable, valid: tokenisePairs(valid, model, 'validation pairs', notify) }
    : holdOut(usable, Math.min(Math.ceil(usable.filter(isParaphrase).length / 10), 1000), seed);
  if (train.length > 0 && parts.valid.length === 0) {
    throw new InputError(
      'The pairs all share sentences, so none can be held out for validation. Add more, or give validation pairs.',
    );
  }
  const unseen = withoutValidation(raw, parts).map((text) => ({ source: text, target: text }));
  if (raw.length > 0 && unseen.length === 0)
    throw new InputError('All the unlabelled texts are among the validation pairs. Add others.');
  if (diversify && parts.train.length > quicklyLabelled)
    notify('Labelling the pairs with their guides, which takes a minute for every 30,000 or so.');
  return {
    train: parts.train.filter(isParaphrase).map(({ tokens }) => tokens),
    valid: parts.valid.filter(isParaphrase).map(({ tokens }) => tokens),
    guided: diversify ? await guidedPairs(parts.train, diversify, seed) : [],
    raw: tokenisePairs(unseen, model, 'unlabelled texts', notify).map(({ tokens }) => tokens.source),
  };
}
