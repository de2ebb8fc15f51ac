// One source sentence: how a model reads it, and how a model's output becomes a paraphrase of it.

import { Mask } from '../text/spans.ts';
import { unwrapped } from '../text/split.ts';
import { inStyleOf } from '../text/style.ts';
import { plain, stemsOf, wordDistance, wordsOf } from '../text/words.ts';
import { brokenRule, doesNotKeep } from './check.ts';

export const sameWords = 'It has the words of the source.';

export class Sentence {
  readonly stems: readonly string[];
  private readonly mask: Mask;
  private readonly masked: string;
  /** A first word's capital says nothing, so it is taken for a name if it is rare. */
  private readonly firstName?: string;

  constructor(
    readonly text: string,
    private readonly keep: readonly string[],
    canSpell: (text: string) => boolean,
    isCommon: (word: string) => boolean = () => true,
  ) {
    this.mask = new Mask(text, keep, canSpell);
    this.masked = this.mask.hide(text);
    this.stems = stemsOf(text);
    const [first] = this.masked.match(/^\p{Lu}\p{Ll}+(?![\p{L}'’])|^\p{Lu}\p{Ll}+(?=['’]s\b)/u) ?? [];
    this.firstName = first && !isCommon(first) ? first.toLowerCase() : undefined;
  }

  /** What is left to reword. */
  get freeText(): string {
    return this.mask.without(this.text);
  }

  /** The sentence, or a paraphrase of it, on one line and with stand-ins for its spans. */
  readable(text: string = this.text): string {
    return unwrapped(text === this.text ? this.masked : this.mask.hide(text));
  }

  restored(output: string): string {
    return this.mask.reveal(inStyleOf(this.masked, plain(output)));
  }

  faultIn(candidate: string): string | undefined {
    if (stemsOf(candidate).join() === this.stems.join()) return sameWords;
    if (
      this.firstName &&
      !candidate
        .toLowerCase()
        .split(/\P{L}+/u)
        .includes(this.firstName)
    )
      return 'It changes or adds a name.';
    const broken = this.keep.find((kept) => this.text.includes(kept) && !candidate.includes(kept));
    if (broken) return doesNotKeep(broken);
    return brokenRule(unwrapped(this.text), unwrapped(candidate), [...this.keep, ...this.mask.spans].map(unwrapped));
  }

  noveltyOf(candidate: string): number {
    return wordDistance(wordsOf(this.text), wordsOf(candidate));
  }
}
