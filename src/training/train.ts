import { InputError } from '../errors.ts';
import { loadModel } from '../model/folder.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { type Corpus, tokeniseCorpus } from './corpus.ts';
import { bestOf, type Validation } from './history.ts';
import { type DataOptions, fingerprintOf, startingModel, textsOf } from './inputs.ts';
import { runStage, type Stage, type Watchers } from './loop.ts';
import { reportPage } from './report.ts';
import { RunFolder, stageStart } from './run-folder.ts';
import { type Sample, samplesOf } from './samples.ts';
import { type RunOptions, resolveSettings, type Settings } from './settings.ts';
import { pairsStage, priorStage, type StageOptions, semiStage } from './stages.ts';
import { withStandInPairs } from './stand-in-pairs.ts';
import { adversarialStage, guideStage, vaeStage } from './steering-stages.ts';

export interface TrainOptions extends DataOptions, RunOptions, Watchers {
  /** The model folder to write. The same options resume an unfinished run in it. */
  out: string;
}

export interface TrainResult {
  /** The last stage's best validation, whose model `out` holds. Step 0 means that nothing beat the stage's start. */
  best: Validation;
  history: Validation[];
}

interface Run {
  fingerprint: string;
  corpus: Corpus;
  options: StageOptions;
  caveat?: string;
  /** What the starting model writes. */
  before: Sample[];
  /** Made before anything is written, so that a missing device leaves no trace. */
  first: Stage<unknown>;
}

/** A language model of fewer would pull latents towards noise. */
const fewestTextsForPrior = 2000;
const fewestTrustedPairs = 100;

/** What limits the verdict on the second stage. */
function caveatOf({ pairs, valid, unlabelled }: TrainOptions, corpus: Corpus): string | undefined {
  if (unlabelled === undefined) return undefined;
  if (pairs === undefined && valid === undefined)
    return 'With no pairs, validation shows only how well the model recovers your texts from its own paraphrases of them. Give validation pairs for a real check.';
  if (corpus.valid.length >= fewestTrustedPairs) return undefined;
  return `With only ${corpus.valid.length} validation pairs, a small change in i-BLEU may be chance.`;
}

/** In a function of its own, so that the starting weights are not kept alive beside the trained ones. */
async function prepare(given: TrainOptions, settings: Settings): Promise<Run> {
  const texts = await textsOf(given, settings);
  const model = await startingModel(given, settings, texts);
  given.signal?.throwIfAborted();
  const tokenised = await tokeniseCorpus(texts, model, settings, given.onNotice ?? (() => {}));
  const tokeniser = new Tokeniser(model.tokeniser);
  const options = {
    ...settings,
    threads: given.threads,
    device: given.device,
    isText: tokeniser.isText.bind(tokeniser),
  };
  const caveat = caveatOf(given, tokenised);
  if (caveat) given.onNotice?.(caveat);
  const corpus = given.pairs === undefined ? await withStandInPairs(model, tokenised, options) : tokenised;
  const fingerprint = fingerprintOf(settings, model, tokenised);
  const before = await samplesOf(model, corpus.valid, options);
  return { fingerprint, corpus, options, caveat, before, first: await firstStage(model, corpus, options) };
}

function firstStage(model: StoredModel, corpus: Corpus, options: StageOptions): Promise<Stage<unknown>> {
  if (options.diversify && !options.semi) return guideStage(model, corpus, { ...options, ...options.diversify });
  return (options.method === 'vae' ? vaeStage : pairsStage)(model, corpus, options);
}

/** Each stage is made only when its turn comes, from what the earlier ones left in the folder. */
function stagesOf({ first, corpus, options }: Run, folder: RunFolder): (() => Promise<Stage<unknown>>)[] {
  const stages = [async () => first];
  if (options.semi) {
    const all = { ...options, ...options.semi };
    const hasPrior = all.prior ?? corpus.raw.length >= fewestTextsForPrior;
    if (hasPrior) stages.push(async () => priorStage(await loadModel(folder.path), corpus, all));
    stages.push(async () =>
      semiStage(await folder.startOf('semi'), hasPrior ? await folder.loadWeights('prior') : undefined, corpus, all),
    );
  }
  if (options.diversify) {
    const all = { ...options, ...options.diversify };
    if (options.semi) stages.push(async () => guideStage(await folder.startOf('guide'), corpus, all));
    if (all.adversarialSteps !== 0)
      stages.push(async () =>
        adversarialStage(await folder.startOf('adversarial'), await folder.loadWeights('discriminators'), corpus, all),
      );
  }
  return stages;
}

async function runStages(run: Run, folder: RunFolder, watchers: Watchers): Promise<Validation[]> {
  let checkpoint = (await folder.loadCheckpoint()) ?? stageStart(0, []);
  if (checkpoint.stagesDone > 0) await run.first.learner.release();
  for (const makeStage of stagesOf(run, folder).slice(checkpoint.stagesDone)) {
    // The runtime compiles a large network's graph slowly, and in silence.
    if (checkpoint.stagesDone > 0 && !run.options.width)
      watchers.onNotice?.('Preparing the next stage, which can take a few minutes.');
    const stage = await makeStage();
    await runStage(stage, checkpoint, run.options, folder, watchers).finally(() => stage.learner.release());
    checkpoint = stageStart(checkpoint.stagesDone + 1, checkpoint.history);
    await folder.saveCheckpoint(checkpoint);
  }
  return checkpoint.history;
}

export async function train(options: TrainOptions): Promise<TrainResult> {
  const { pairs, unlabelled, valid, out, signal, onProgress, onNotice, ...runOptions } = options;
  const settings = resolveSettings(runOptions, { pairs: pairs !== undefined, raw: unlabelled !== undefined });
  if (typeof out !== 'string' || out === '') throw new InputError('out must name a folder.');
  await RunFolder.inspect(out);

  const run = await prepare(options, settings);
  try {
    const folder = await RunFolder.claim(out, run.fingerprint, settings);
    if (folder.finished) {
      // Fails if the model has since been removed or damaged.
      await loadModel(out);
      onNotice?.(`${out} already holds this run, finished.`);
    }
    const history = folder.finished ?? (await runStages(run, folder, options));
    if (!folder.finished) {
      const after = await samplesOf(await loadModel(out), run.corpus.valid, run.options);
      await folder.saveReport(await reportPage({ ...run, settings, history, losses: folder.losses, after }));
    }
    await folder.finish(history);
    return { best: bestOf(history, history[history.length - 1].stage), history };
  } finally {
    await run.first.learner.release();
  }
}
