// One source sentence: how a model reads it, and how a model's output becomes a paraphrase of it.

import { Mask } from '../text/spans.ts';
import { lineBreak } from '../text/split.ts';
import { inStyleOf } from '../text/style.ts';
import { plain, stemsOf, wordDistance, wordsOf } from '../text/words.ts';
import { brokenRule } from './check.ts';

const unwrapped = (text: string): string => text.replace(lineBreak, ' ');

export class Sentence {
  readonly stems: readonly string[];
  private readonly mask: Mask;
  private readonly masked: string;

  constructor(
    readonly text: string,
    private readonly keep: readonly string[],
    canSpell: (text: string) => boolean,
  ) {
    this.mask = new Mask(text, keep, canSpell);
    this.masked = this.mask.hide(text);
    this.stems = stemsOf(text);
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
    if (stemsOf(candidate).join() === this.stems.join()) return 'It has the words of the source.';
    return brokenRule(unwrapped(this.text), unwrapped(candidate), [...this.keep, ...this.mask.spans].map(unwrapped));
  }

  noveltyOf(candidate: string): number {
    return wordDistance(wordsOf(this.text), wordsOf(candidate));
  }
}
