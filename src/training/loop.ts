// The training loop, for one stage. Batches, noise and the learning rate depend only on the seed and the step, so a run
// that resumes from a checkpoint is the same run.

import type { StoredModel } from '../model/stored-model.ts';
import type { Notify } from './corpus.ts';
import { bestOf, type StageName, type Validation } from './history.ts';
import type { Learner } from './learner.ts';
import type { Carried, Checkpoint, RunFolder } from './run-folder.ts';
import { rateFactor } from './schedule.ts';
import type { Settings } from './settings.ts';

export interface Stage<Batch> {
  name: StageName;
  learner: Learner<Batch>;
  steps: number;
  stepsPerEpoch: number;
  learningRate: number;
  /** Steps count from 1. Whatever must outlast a step goes in `carried`, which checkpoints keep. */
  batchAt(step: number, carried: Carried): Promise<{ batch: Batch; examples: number }>;
  validate(model: StoredModel): Promise<Omit<Validation, 'stage' | 'step'>>;
  /** Stores the stage's best model so far. */
  keep(model: StoredModel, folder: RunFolder, step: number): Promise<void>;
}

export interface Progress {
  stage: StageName;
  /** Within the stage. */
  step: number;
  steps: number;
  epoch: number;
  /** In this step: pairs or, in the prior and semi stages, raw texts. */
  examples: number;
  loss: number;
  /** The latest. */
  validLoss: number;
}

export interface Watchers {
  /** Aborting saves a checkpoint after the current step, then rejects. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onNotice?: Notify;
}

/** Many short epochs would otherwise spend most of their time validating and saving. */
const mostEpochValidations = 30;

function diverged(step: number, folder: RunFolder, history: readonly Validation[]): Error {
  const kept = history.length > 0 ? ` ${folder.path} still holds the best model so far.` : '';
  return new Error(`The loss stopped being finite at step ${step}.${kept} Try a lower learning rate.`);
}

/** Runs a stage from where `checkpoint` left it, and adds its validations to the checkpoint's history. */
export async function runStage<Batch>(
  stage: Stage<Batch>,
  checkpoint: Checkpoint,
  settings: Settings,
  folder: RunFolder,
  { signal, onProgress, onNotice }: Watchers,
): Promise<void> {
  const { name, learner, steps, stepsPerEpoch } = stage;
  const { history, carried, stagesDone } = checkpoint;
  let { step, lossSum } = checkpoint;
  if (step > 0) {
    learner.restore(checkpoint.state);
    onNotice?.(`Resuming from step ${step} of ${steps}${name === 'pairs' ? '' : ` in the ${name} stage`}.`);
  }

  const saveCheckpoint = async (): Promise<void> =>
    folder.saveCheckpoint({ stagesDone, step, history, lossSum, carried, state: await learner.snapshot() });
  // The model is written before the checkpoint, so a kill between the two only repeats steps.
  const validate = async (): Promise<void> => {
    const model = await learner.model();
    const scores = await stage.validate(model);
    if (!Number.isFinite(scores.validLoss)) throw diverged(step, folder, history);
    const trainLoss = step > 0 ? lossSum / (step - history[history.length - 1].step) : undefined;
    history.push({ stage: name, step, trainLoss, ...scores });
    lossSum = 0;
    if (bestOf(history, name).step === step) await stage.keep(model, folder, step);
    if (step > 0 && step < steps) await saveCheckpoint();
  };

  if (history.at(-1)?.stage !== name) await validate();
  while (step < steps) {
    if (signal?.aborted) await saveCheckpoint();
    signal?.throwIfAborted();
    step++;
    const { batch, examples } = await stage.batchAt(step, carried);
    const rate = stage.learningRate * rateFactor(settings.schedule, settings.warmup, step, steps);
    const loss = await learner.step(batch, step, rate);
    if (Number.isNaN(loss)) throw diverged(step, folder, history);
    lossSum += loss;
    folder.noteLoss(name, loss);
    const isSpacedOut = step - history[history.length - 1].step >= steps / mostEpochValidations;
    if (step % settings.validateEvery === 0 || (step % stepsPerEpoch === 0 && isSpacedOut) || step === steps)
      await validate();
    const { validLoss } = history[history.length - 1];
    onProgress?.({ stage: name, step, steps, epoch: Math.ceil(step / stepsPerEpoch), examples, loss, validLoss });
  }
}
