// How many paraphrases each example is asked for, and how many of them are added.

import type { Intent, Survey } from './survey.ts';

const MOST_PER_EXAMPLE = 50;

/**
 * An intent with a target or a limit shares its room among its examples in rounds: each one's best paraphrase, then
 * each one's second, and so on. So all examples `offer` what they have before any can `take`.
 */
export class Quotas {
  /** For each intent, how many paraphrases each round has left to give. */
  private readonly rounds = new Map<string, number[]>();
  private readonly added = new Map<string, number>();
  private readonly n: number;
  readonly isShared: boolean;

  constructor(
    private readonly found: Survey,
    n: number | undefined,
    private readonly target?: number,
  ) {
    this.n = n ?? (target === undefined ? 5 : MOST_PER_EXAMPLE);
    this.isShared = [...found.intents.values()].some((counts) => Number.isFinite(this.room(counts)));
  }

  /** A shortfall is an example's without a target, and an intent's with one. */
  get owedToEach(): number {
    return this.target === undefined ? this.n : 0;
  }

  countAsked(): number {
    if (!this.isShared) return this.n > 0 ? this.found.sources : 0;
    return [...this.found.intents].reduce((sum, [intent, { sources }]) => sum + (this.toAsk(intent) && sources), 0);
  }

  toAsk(intent?: string): number {
    if (!this.isShared) return this.n;
    const counts = intent === undefined ? undefined : this.found.intents.get(intent);
    if (!counts || this.room(counts) === 0) return 0;
    // Twice the even share and one more, since some will be dropped and some examples will fall short.
    return Math.min(this.n, Math.ceil((2 * this.room(counts)) / counts.sources) + 1);
  }

  offer(intent: string | undefined, count: number): void {
    if (intent === undefined || count === 0) return;
    const rounds = this.rounds.getOrInsert(intent, []);
    for (let round = 0; round < count; round++) rounds[round] = (rounds[round] ?? 0) + 1;
    let room = this.room(this.found.intents.get(intent) as Intent);
    for (const [round, offered] of rounds.entries()) {
      rounds[round] = Math.min(offered, room);
      room -= rounds[round];
    }
  }

  /** How many of an example's `count` paraphrases to add. */
  take(intent: string | undefined, count: number): number {
    if (!this.isShared || intent === undefined) return count;
    const rounds = this.rounds.get(intent) ?? [];
    let taken = 0;
    while (taken < count && rounds[taken] > 0) rounds[taken++]--;
    this.added.set(intent, (this.added.get(intent) ?? 0) + taken);
    return taken;
  }

  *unmet(): Generator<[intent: string, reason: string]> {
    for (const [intent, { examples }] of this.found.intents) {
      const reached = examples + (this.added.get(intent) ?? 0);
      if (reached < (this.target ?? 0)) yield [intent, `${reached} of ${this.target} examples.`];
    }
  }

  private room({ examples, limit = Infinity }: Intent): number {
    return Math.max(0, Math.min(this.target ?? Infinity, limit) - examples);
  }
}
