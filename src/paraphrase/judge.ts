// Decides whether candidates keep their sources' meaning. The critic knows only English, so in another language the
// model judges its own work.

import type { Stoppable } from '../decoding/decoder.ts';
import { isCommon, isEnglish } from '../text/english.ts';
import { quietened, tidy } from '../text/style.ts';
import { rounded } from './assemble.ts';
import type { Assessment, Critic } from './critic.ts';
import type { Verdict } from './pool.ts';
import type { Sentence } from './sentence.ts';
import type { Writer } from './writer.ts';

const defaultThresholds = { critic: 0.65, writer: 0.25 };

const leastNaturalness = 0.8;

function verdictOn({ meaning: exact, naturalness }: Assessment, threshold: number): Verdict {
  const meaning = rounded(exact);
  if (meaning < threshold)
    return { meaning, naturalness, reason: `Its meaning scores ${meaning}, under ${threshold}.` };
  return { meaning, naturalness, ...(naturalness < leastNaturalness && { reason: 'It does not read naturally.' }) };
}

export class Judge {
  constructor(
    private readonly critic: Critic,
    private readonly writer: Writer,
  ) {}

  isEnglish(sentence: Sentence): boolean {
    return isEnglish(quietened(sentence.freeText), this.critic.tokeniser);
  }

  termsOf(text: string): string[] {
    return this.writer.config.englishOnly ? this.critic.termsOf(text) : [];
  }

  isCommon(word: string): boolean {
    return isCommon(word, this.critic.tokeniser);
  }

  /** Without `explain`, a rejected candidate's figures may be too high. */
  async verdicts(
    cases: readonly { sentence: Sentence; candidate: string }[],
    { minMeaning, explain }: { minMeaning?: number; explain: boolean },
    signal?: Stoppable,
  ): Promise<Verdict[]> {
    const sentences = [...new Set(cases.map(({ sentence }) => sentence))];
    const foreign = new Set(this.writer.config.englishOnly ? [] : sentences.filter((one) => !this.isEnglish(one)));
    const verdicts: Verdict[] = [];
    for (const judge of ['critic', 'writer'] as const) {
      const rows = [...cases.keys()].filter((row) => foreign.has(cases[row].sentence) === (judge === 'writer'));
      const pairs = rows.map((row) => {
        const { sentence, candidate } = cases[row];
        const [source, target] = [sentence.readable(), sentence.readable(candidate)];
        return judge === 'critic' ? { source: tidy(source), target: tidy(target) } : { source, target };
      });
      const threshold = minMeaning ?? defaultThresholds[judge];
      const isHopeless = (best: Assessment): boolean => !explain && 'reason' in verdictOn(best, threshold);
      for (const [index, assessment] of (await this[judge].assess(pairs, signal, isHopeless)).entries())
        verdicts[rows[index]] = verdictOn(assessment, threshold);
    }
    return verdicts;
  }

  release(): Promise<void> {
    return this.critic.release();
  }
}
