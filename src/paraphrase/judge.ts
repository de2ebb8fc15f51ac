// Decides whether candidates keep their sources' meaning. The critic knows only English, so in another language the
// model judges its own work.

import type { Stoppable } from '../decoding/decoder.ts';
import { isCommon, isEnglish } from '../text/english.ts';
import { quietened, tidy } from '../text/style.ts';
import { rounded } from './assemble.ts';
import type { Critic } from './critic.ts';
import type { Verdict } from './pool.ts';
import type { Sentence } from './sentence.ts';
import type { Writer } from './writer.ts';

const defaultThresholds = { critic: 0.9, writer: 0.25 };

export class Judge {
  constructor(
    private readonly critic: Critic,
    private readonly writer: Writer,
  ) {}

  isEnglish(sentence: Sentence): boolean {
    return isEnglish(quietened(sentence.freeText), this.critic.tokeniser);
  }

  isCommon(word: string): boolean {
    return isCommon(word, this.critic.tokeniser);
  }

  async verdicts(
    cases: readonly { sentence: Sentence; candidate: string }[],
    minMeaning: number | undefined,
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
      for (const [index, meaning] of (await this[judge].meanings(pairs, signal)).map(rounded).entries()) {
        const reason = `Its meaning scores ${meaning}, under ${threshold}.`;
        verdicts[rows[index]] = { meaning, ...(meaning < threshold && { reason }) };
      }
    }
    return verdicts;
  }

  release(): Promise<void> {
    return this.critic.release();
  }
}
