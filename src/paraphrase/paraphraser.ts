// The pipeline: split → protect → generate → check → select → restore. It runs on the thread that calls it.

import type { DecoderOptions, Stoppable } from '../decoding/decoder.ts';
import { free } from '../engine/memory.ts';
import { type ModelFiles, readCritic, readModel } from '../model/read.ts';
import { mostTextCharacters, partsOf, sentencesIn, textTooLong } from '../text/split.ts';
import type { TemplatePredictor } from '../text/template.ts';
import { realDifference } from '../text/words.ts';
import { assemble, type Outcome } from './assemble.ts';
import { Critic } from './critic.ts';
import { Intake } from './intake.ts';
import { Judge } from './judge.ts';
import { inputsOf, paraphraseOptions } from './options.ts';
import { Pool } from './pool.ts';
import { requestCheck } from './request.ts';
import { roundsFor } from './rounds.ts';
import { score } from './score.ts';
import type { GenerateOptions, Input, ParaphraseOptions, Result, Score, ScoreOptions } from './types.ts';
import { Writer } from './writer.ts';

/** Where the weights come from. */
export interface Sources {
  model: ModelFiles;
  critic: ModelFiles;
  /** Called only if an output's syntax must be checked. */
  templates(): Promise<TemplatePredictor>;
}

type Options = ReturnType<typeof paraphraseOptions>;

export class Paraphraser {
  private readonly intake: Intake;
  private predictor?: Promise<TemplatePredictor>;

  private constructor(
    private readonly writer: Writer,
    private readonly judge: Judge,
    private readonly sources: Sources,
  ) {
    this.intake = new Intake(writer, judge);
  }

  static async open(sources: Sources, options: DecoderOptions): Promise<Paraphraser> {
    // One at a time, and freed once the runtime has its own copies, which keeps the peak of memory low.
    const model = await readModel(sources.model);
    const writer = await Writer.create(model, options);
    free(Object.values(model.weights));
    const stored = await readCritic(sources.critic);
    const critic = await Critic.create(stored, options);
    free(Object.values(stored.weights));
    return new Paraphraser(writer, new Judge(critic, writer), sources);
  }

  async paraphrase(given: readonly Input[], wanted: ParaphraseOptions = {}, signal?: Stoppable): Promise<Result[]> {
    const [inputs, options] = [inputsOf(given), paraphraseOptions(wanted)];
    const faultOfKind = await requestCheck(options, () => this.templates());
    const attemptAt = (text: string, keep: readonly string[]): Pool | string => {
      const sentence = this.intake.sentenceOf(text, keep);
      const refusal = this.intake.refusalOf(sentence);
      if (refusal || !sentence) return refusal as string;
      return new Pool(sentence, options, (candidate) => sentence.faultIn(candidate) ?? faultOfKind(text, candidate));
    };
    const jobs = await Promise.all(
      inputs.map(async ({ text, keep: own }) => {
        const keep = [...options.keep, ...own];
        const parts = text.length <= mostTextCharacters ? await partsOf(text, keep) : undefined;
        const sentences = new Set(sentencesIn(parts ?? []));
        return { text, parts, attempts: new Map([...sentences].map((one) => [one, attemptAt(one, keep)])) };
      }),
    );
    const pools = jobs.flatMap(({ attempts }) => [...attempts.values()].filter((attempt) => attempt instanceof Pool));
    await this.fill(pools, options, signal);

    return jobs.map(({ text, parts, attempts }) => {
      if (!parts) return { source: text, paraphrases: [], shortfall: textTooLong };
      const outcomes = new Map(Array.from(attempts, ([sentence, attempt]) => [sentence, outcomeOf(attempt)]));
      return { source: text, ...assemble(parts, (sentence) => outcomes.get(sentence) as Outcome, options) };
    });
  }

  score(source: string, candidate: string, options: ScoreOptions = {}, signal?: Stoppable): Promise<Score> {
    return score({ intake: this.intake, judge: this.judge }, [source, candidate], options, signal);
  }

  generate(texts: readonly string[], options: GenerateOptions = {}, signal?: Stoppable): Promise<string[][]> {
    return this.writer.generate(texts, options, () => this.templates(), signal);
  }

  async dispose(): Promise<void> {
    await Promise.all([this.writer.release(), this.judge.release()]);
  }

  private templates(): Promise<TemplatePredictor> {
    this.predictor ??= this.sources.templates();
    return this.predictor;
  }

  private async fill(pools: readonly Pool[], options: Options, signal?: Stoppable): Promise<void> {
    for (const round of roundsFor(options)) {
      const short = pools.filter(({ found }) => found < round.below);
      const prompts = short.map(({ sentence, drafts }) => {
        const text = this.intake.promptFor(sentence);
        return { text, terms: this.judge.termsOf(text), earlier: drafts };
      });
      for (const [row, drafts] of (await this.writer.write(prompts, round, signal)).entries())
        for (const draft of drafts) short[row].offer(draft);
      await this.judgeAll(short, realDifference, options, signal);
    }
    // A small change is better than none.
    await this.judgeAll(pools, Number.MIN_VALUE, options, signal);
  }

  private async judgeAll(
    pools: readonly Pool[],
    leastDistance: number,
    options: Options,
    signal?: Stoppable,
  ): Promise<void> {
    for (;;) {
      const due = pools.flatMap((pool) => pool.toJudge(leastDistance).map((candidate) => ({ pool, candidate })));
      if (due.length === 0) return;
      const cases = due.map(({ pool, candidate }) => ({ sentence: pool.sentence, candidate: candidate.text }));
      for (const [row, verdict] of (await this.judge.verdicts(cases, options, signal)).entries())
        due[row].pool.settle(due[row].candidate, verdict);
    }
  }
}

function outcomeOf(attempt: Pool | string): Outcome {
  return typeof attempt === 'string'
    ? { paraphrases: [], rejected: [], refusal: attempt }
    : { paraphrases: attempt.paraphrases(), rejected: attempt.rejected };
}
