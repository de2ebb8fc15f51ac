// Which sentences a model can take on, and what it is given of each.

import { tidy } from '../text/style.ts';
import type { Judge } from './judge.ts';
import { Sentence } from './sentence.ts';
import { mostCharacters, tooLong, type Writer } from './writer.ts';

export class Intake {
  constructor(
    private readonly writer: Writer,
    private readonly judge: Judge,
  ) {}

  /** Undefined if it is too long. */
  sentenceOf(text: string, keep: readonly string[]): Sentence | undefined {
    if (text.length > mostCharacters) return undefined;
    const isCommon = (word: string): boolean => !this.writer.config.englishOnly || this.judge.isCommon(word);
    const sentence = new Sentence(text, keep, (part) => this.writer.canSpell(part), isCommon);
    return this.writer.fits(this.promptFor(sentence)) ? sentence : undefined;
  }

  /** It completes "The sentence …". */
  refusalOf(sentence: Sentence | undefined): string | undefined {
    if (!sentence) return tooLong;
    if (!/\p{L}/u.test(sentence.freeText)) return 'has no words that this model can reword';
    if (!this.writer.canSpell(sentence.readable())) return 'has characters that this model cannot write';
    if (this.writer.config.englishOnly && !this.judge.isEnglish(sentence)) return 'does not look like English';
    return undefined;
  }

  /** Any other model may have learnt from text that is not tidy. */
  promptFor(sentence: Sentence): string {
    return this.writer.config.englishOnly ? tidy(sentence.readable()) : sentence.readable();
  }
}
