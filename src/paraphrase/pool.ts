// One sentence's candidates. Judging costs more than writing, so only those that would be chosen are judged.

import { seededRandom } from '../random.ts';
import { realDifference, stemsOf } from '../text/words.ts';
import type { Assessment } from './critic.ts';
import { type Candidate, select } from './select.ts';
import type { Sentence } from './sentence.ts';
import type { Paraphrase, Rejection } from './types.ts';
import type { Draft } from './writer.ts';

export interface Verdict extends Assessment {
  /** Why it is rejected, if it is. */
  reason?: string;
}

/** How much naturalness and fluency each count beside meaning in the final order. */
const fluencyWeight = 0.5;

/** Outputs below this are seldom worth judging. */
const leastFluency = 0.35;

/** Enough for another seed to choose otherwise between candidates that are nearly as good. */
const mostLuck = 0.1;

export class Pool {
  readonly drafts: Draft[] = [];
  readonly rejected: Rejection[] = [];
  private waiting: (Candidate & { luck: number })[] = [];
  private readonly accepted: (Candidate & Verdict)[] = [];
  private readonly seen = new Set<string>();

  constructor(
    readonly sentence: Sentence,
    private readonly options: { n: number; seed: number },
    private readonly faultIn: (candidate: string) => string | undefined,
  ) {}

  get found(): number {
    return this.accepted.length;
  }

  offer(draft: Draft): void {
    this.drafts.push(draft);
    const [text, { fluency }] = [this.sentence.restored(draft.text), draft];
    if (this.seen.has(text)) return;
    this.seen.add(text);
    const reason = this.faultIn(text) ?? (fluency < leastFluency ? 'The model finds it unlikely.' : undefined);
    if (reason) this.rejected.push({ text, reason });
    else
      this.waiting.push({
        text,
        stems: stemsOf(text),
        fluency,
        luck: mostLuck * seededRandom(this.options.seed, text)(),
      });
  }

  /** The candidates that would fill the set if all passed. They leave the pool until they are settled. */
  toJudge(leastDistance: number): Candidate[] {
    const others = [this.sentence, ...this.accepted].map(({ stems }) => stems);
    const next = select(this.waiting, others, {
      count: this.options.n - this.found,
      leastDistance,
      meritOf: ({ fluency, luck }) => fluency + luck,
    });
    this.waiting = this.waiting.filter((candidate) => !next.includes(candidate));
    return next;
  }

  settle(candidate: Candidate, { reason, ...assessment }: Verdict): void {
    if (reason) this.rejected.push({ text: candidate.text, reason });
    else this.accepted.push({ ...candidate, ...assessment });
  }

  /** Best first, with any that only filled the set at the end. */
  paraphrases(): Paraphrase[] {
    const meritOf = ({ meaning, naturalness, fluency }: Candidate & Verdict): number =>
      meaning + fluencyWeight * (naturalness + fluency);
    const ranked = select(this.accepted, [this.sentence.stems], {
      count: this.options.n,
      leastDistance: realDifference,
      meritOf,
    });
    return [...new Set([...ranked, ...this.accepted])].map(({ text, meaning }) => ({
      text,
      meaning,
      novelty: this.sentence.noveltyOf(text),
    }));
  }
}
