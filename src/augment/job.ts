// One augmentation, as passes over its input: survey it, ask the model, then choose among the answers and write.
// All choosing is done here, in file order, so the output is the same wherever and whenever the answers were made.

import * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import { nameOf, type Source } from '../formats/lines.ts';
import { checked, wholeBetween } from '../options.ts';
import { paraphraseOptions } from '../paraphrase/options.ts';
import type { ParaphraseOptions } from '../paraphrase/types.ts';
import { type Answer, CHUNK_SIZE, type Chunk } from './chunks.ts';
import { type Example, groupOf } from './documents/piece.ts';
import { type Filed, Input } from './input.ts';
import { Quotas } from './quotas.ts';
import { relocate, valuesOf } from './spans.ts';
import { isSource, type Survey, survey } from './survey.ts';
import type { AugmentOptions, Summary } from './types.ts';
import { Wordings } from './wordings.ts';

const SHORTFALLS_SHOWN = 5;

const ownSchema = z.partial(
  z.object({
    n: wholeBetween(0, 50),
    target: wholeBetween(1, 1_000_000),
    column: z.string(),
    intentColumn: z.string(),
  }),
);

/** Each chunk's answers, from the first. It is called once for each pass. */
export type Answers = () => AsyncIterable<Answer[]> | Iterable<Answer[]>;

type Dropped = Summary['dropped'];

const noneDropped = (): Dropped => ({ repeat: 0, otherIntent: 0, annotation: 0, format: 0 });

export class Job {
  readonly summary: Summary;
  /** How many examples go to the model. */
  readonly total: number;

  private constructor(
    private readonly input: Input,
    private readonly found: Survey,
    private readonly quotas: Quotas,
    private readonly forModel: ParaphraseOptions,
  ) {
    this.total = quotas.countAsked();
    this.summary = { examples: found.examples, added: 0, short: 0, shortfalls: [], dropped: noneDropped() };
  }

  static async open(files: readonly Source[], options: AugmentOptions, signal?: AbortSignal): Promise<Job> {
    checked(ownSchema, options);
    const { n, target, column, intentColumn, ...others } = options;
    const forModel = paraphraseOptions(others);
    const input = new Input(files, options, signal);
    const found = await survey(input.examples());
    const name = nameOf(files[0]);
    if (found.examples === 0) throw new InputError(`${name} holds no examples.`);
    if (target !== undefined && found.intents.size === 0)
      throw new InputError(`--target needs intents, and ${name} has none. Name their column with --intent-column.`);
    return new Job(input, found, new Quotas(found, n, target), forModel);
  }

  async *chunks(): AsyncGenerator<Chunk> {
    const requests: Chunk['requests'] = [];
    for await (const example of this.input.examples()) {
      const n = this.wanted(example);
      if (n > 0) requests.push({ text: example.text.trim(), keep: valuesOf(example), n });
      if (requests.length === CHUNK_SIZE) yield { options: this.forModel, requests: requests.splice(0) };
    }
    if (requests.length > 0) yield { options: this.forModel, requests };
  }

  /** The text of each file in turn, with the additions. It fills in `summary`. */
  async *output(answers: Answers): AsyncGenerator<{ file: number; text: string }> {
    const { quotas, summary } = this;
    if (quotas.isShared) {
      for await (const { example, additions } of this.judged(answers, noneDropped()))
        if (example) quotas.offer(groupOf(example), additions.length);
    }
    for await (const { file, raw, ending = '', example, additions, why } of this.judged(answers, summary.dropped)) {
      const taken = example ? additions.slice(0, quotas.take(groupOf(example), additions.length)) : [];
      summary.added += taken.length;
      if (example && !example.isFixed && taken.length < quotas.owedToEach)
        this.fellShort(
          example.text,
          `Added ${taken.length} of ${quotas.owedToEach}. ${why ?? 'The others were left out.'}`,
        );
      yield { file, text: raw + taken.join('') + ending };
    }
    for (const [intent, reason] of quotas.unmet()) this.fellShort(intent, reason);
  }

  private wanted(example: Example): number {
    return isSource(example) ? this.quotas.toAsk(groupOf(example)) : 0;
  }

  private fellShort(name: string, reason: string): void {
    if (this.summary.short++ < SHORTFALLS_SHOWN) this.summary.shortfalls.push({ name, reason });
  }

  private async *judged(
    answers: Answers,
    dropped: Dropped,
  ): AsyncGenerator<Filed & { additions: string[]; why?: string }> {
    const seen = this.found.wordings.copy();
    const waiting = (async function* () {
      for await (const chunk of answers()) yield* chunk;
    })();
    try {
      for await (const piece of this.input.pieces()) {
        const { example } = piece;
        if (!example || this.wanted(example) === 0) {
          const why =
            example && isSource(example) ? 'Its intent is full.' : 'An annotated value also stands elsewhere in it.';
          yield { ...piece, additions: [], why };
          continue;
        }
        const { value } = await waiting.next();
        if (!value) throw this.input.changed();
        const additions = value.texts.flatMap((text) => {
          const verdict = this.judge(example, text, seen);
          if ('written' in verdict) return [verdict.written];
          dropped[verdict.fault]++;
          return [];
        });
        yield { ...piece, additions, why: value.shortfall };
      }
    } finally {
      await waiting.return();
    }
  }

  private judge(example: Example, text: string, seen: Wordings): { written: string } | { fault: keyof Dropped } {
    const hash = Wordings.hash(text, example.region);
    if (seen.has(hash)) return { fault: 'repeat' };
    const spans = relocate(example, text);
    if (!spans) return { fault: 'annotation' };
    const written = example.write({ text, spans });
    if (!written) return { fault: 'format' };
    const { intent } = example;
    if (intent !== undefined && this.found.neighbours?.strays(text, { text: example.text, intent }))
      return { fault: 'otherIntent' };
    seen.add(hash);
    return { written };
  }
}
