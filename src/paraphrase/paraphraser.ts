// The pipeline: split → protect → generate → check → select → restore. It runs on the thread that calls it.

import type { DecoderOptions, Stoppable } from '../decoding/decoder.ts';
import { free } from '../engine/memory.ts';
import { InputError } from '../errors.ts';
import { type ModelFiles, readCritic, readModel } from '../model/read.ts';
import { guidesFor, noGuide } from '../text/guide.ts';
import { type Part, splitText } from '../text/split.ts';
import { tidy } from '../text/style.ts';
import type { TemplatePredictor } from '../text/template.ts';
import { realDifference } from '../text/words.ts';
import { assemble, type Outcome, overall } from './assemble.ts';
import { Critic } from './critic.ts';
import { Judge } from './judge.ts';
import { checkTexts, inputsOf, paraphraseOptions, scoreOptions } from './options.ts';
import { Pool } from './pool.ts';
import { requestCheck } from './request.ts';
import { roundsFor } from './rounds.ts';
import { Sentence } from './sentence.ts';
import type { GenerateOptions, Input, ParaphraseOptions, Result, Score, ScoreOptions } from './types.ts';
import { mostCharacters, tooLong, Writer } from './writer.ts';

/** Where the weights come from. */
export interface Sources {
  model: ModelFiles;
  critic: ModelFiles;
  /** Called only if `syntax` is asked for. */
  templates(): Promise<TemplatePredictor>;
}

type Options = ReturnType<typeof paraphraseOptions>;

/** About forty pages. */
export const mostTextCharacters = 100_000;
const textTooLong = `The text is longer than the limit of ${mostTextCharacters.toLocaleString('en')} characters.`;

/** Spaces around a single line are no layout. */
const partsOf = (text: string, keep: readonly string[]): Promise<Part[]> =>
  splitText(text.trim().includes('\n') ? text : text.trim(), keep);
const sentencesIn = (parts: readonly Part[]): string[] =>
  parts.flatMap(({ text, isSentence }) => (isSentence ? [text] : []));

export class Paraphraser {
  private templates?: Promise<TemplatePredictor>;

  private constructor(
    private readonly writer: Writer,
    private readonly judge: Judge,
    private readonly sources: Sources,
  ) {}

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
    const faultOfKind = await requestCheck(options, () => {
      this.templates ??= this.sources.templates();
      return this.templates;
    });
    const attemptAt = (text: string, keep: readonly string[]): Pool | string => {
      const sentence = this.sentenceOf(text, keep);
      if (typeof sentence === 'string') return sentence;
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

  /** Texts with as many sentences as each other are judged sentence by sentence, as `paraphrase` judges them. */
  async score(source: string, candidate: string, wanted: ScoreOptions = {}, signal?: Stoppable): Promise<Score> {
    checkTexts([source, candidate]);
    const { keep, minMeaning } = scoreOptions(wanted);
    if (source.trim() === '' || candidate.trim() === '') throw new InputError('Neither text may be empty.');
    if (Math.max(source.length, candidate.length) > mostTextCharacters) throw new InputError(textTooLong);
    const split = await Promise.all([source, candidate].map((text) => partsOf(text, keep)));
    const layouts = split.map((parts) =>
      parts.map(({ text, isSentence }) => (isSentence ? '\0' : text.trim())).join(''),
    );
    const isAligned = layouts[0] === layouts[1] && layouts[0].includes('\0');
    const [sources, candidates] = isAligned ? split.map(sentencesIn) : [[source.trim()], [candidate.trim()]];

    const changed = [...sources.keys()].filter((row) => sources[row] !== candidates[row]);
    const cases = changed.map((row) => {
      if (!this.writer.fits(sources[row]) || !this.writer.fits(candidates[row]))
        throw new InputError(`A sentence ${tooLong}.`);
      return {
        sentence: new Sentence(sources[row], keep, (text) => this.writer.canSpell(text)),
        candidate: candidates[row],
      };
    });
    const verdicts = await this.judge.verdicts(cases, minMeaning, signal);
    const scores = sources.map(() => ({ meaning: 1, novelty: 0 }));
    const reasons = cases.map(({ sentence, candidate: text }, index) => {
      scores[changed[index]] = { meaning: verdicts[index].meaning, novelty: sentence.noveltyOf(text) };
      const refusal = this.refusalOf(sentence);
      return refusal ? `The source ${refusal}.` : (sentence.faultIn(text) ?? verdicts[index].reason);
    });
    const reason = cases.length === 0 ? 'It has the words of the source.' : reasons.find(Boolean);
    return { ...overall(sources, scores), accepted: !reason, ...(reason && { reason }) };
  }

  generate(texts: readonly string[], options: GenerateOptions = {}, signal?: Stoppable): Promise<string[][]> {
    return this.writer.generate(texts, options, signal);
  }

  async dispose(): Promise<void> {
    await Promise.all([this.writer.release(), this.judge.release()]);
  }

  /** Or why it cannot be paraphrased. */
  private sentenceOf(text: string, keep: readonly string[]): Sentence | string {
    if (text.length > mostCharacters) return tooLong;
    const sentence = new Sentence(text, keep, (part) => this.writer.canSpell(part));
    return this.refusalOf(sentence) ?? sentence;
  }

  private refusalOf(sentence: Sentence): string | undefined {
    if (!this.writer.fits(this.promptFor(sentence))) return tooLong;
    if (!/\p{L}/u.test(sentence.freeText)) return 'has no words that this model can reword';
    if (!this.writer.canSpell(sentence.readable())) return 'has characters that this model cannot write';
    if (this.writer.config.englishOnly && !this.judge.isEnglish(sentence)) return 'does not look like English';
    return undefined;
  }

  /** Any other model may have learnt from text that is not tidy. */
  private promptFor(sentence: Sentence): string {
    return this.writer.config.englishOnly ? tidy(sentence.readable()) : sentence.readable();
  }

  private async fill(pools: readonly Pool[], options: Options, signal?: Stoppable): Promise<void> {
    const guides = this.writer.config.network.steering?.guide ? guidesFor(options) : [noGuide];
    for (const strategies of roundsFor(options.n, options.seed, guides.length)) {
      const short = pools.filter(({ missing }) => missing > 0);
      const prompts = short.map(({ sentence }) => this.promptFor(sentence));
      for (const [row, outputs] of (await this.writer.write(prompts, strategies, guides, signal)).entries())
        for (const { text, fluency } of outputs) short[row].offer(text, fluency);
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
      for (const [row, verdict] of (await this.judge.verdicts(cases, options.minMeaning, signal)).entries())
        due[row].pool.settle(due[row].candidate, verdict);
    }
  }
}

function outcomeOf(attempt: Pool | string): Outcome {
  return typeof attempt === 'string'
    ? { paraphrases: [], rejected: [], refusal: attempt }
    : { paraphrases: attempt.paraphrases(), rejected: attempt.rejected };
}
