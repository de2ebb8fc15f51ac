// The training loop. Batches, dropout and the learning rate depend only on the seed and the step, so a run that resumes
// from a checkpoint is the same run.

import { saveModel } from '../model/folder.ts';
import { batchesByLength, epochBatches } from './batches.ts';
import type { Corpus, Notify } from './corpus.ts';
import type { Learner } from './learner.ts';
import type { Checkpoint, RunFolder, Validation } from './run-folder.ts';
import { rateFactor } from './schedule.ts';
import type { Settings } from './settings.ts';

export interface Progress {
  step: number;
  steps: number;
  epoch: number;
  /** Of this step. */
  pairs: number;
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

/** The earliest of the lowest. */
export function bestOf(history: readonly Validation[]): Validation {
  return history.reduce((best, next) => (next.validLoss < best.validLoss ? next : best));
}

function diverged(step: number, folder: RunFolder, history: readonly Validation[]): Error {
  const kept =
    history.length > 0 ? ` ${folder.path} still holds the best model, from step ${bestOf(history).step}.` : '';
  return new Error(`The loss stopped being finite at step ${step}.${kept} Try a lower learning rate.`);
}

export async function runLoop(
  learner: Learner,
  data: Corpus,
  settings: Settings,
  folder: RunFolder,
  { signal, onProgress, onNotice }: Watchers,
): Promise<Validation[]> {
  const { batchSize, epochs, seed } = settings;
  const stepsPerEpoch = batchesByLength(data.train, batchSize).length;
  const steps = stepsPerEpoch * epochs;

  let { step, history, lossSum } = await resume(learner, folder);
  if (step > 0) onNotice?.(`Resuming from step ${step} of ${steps}.`);

  const saveCheckpoint = async (): Promise<void> =>
    folder.saveCheckpoint({ step, history, lossSum, state: await learner.snapshot() });
  // The model is written before the checkpoint, so a kill between the two only repeats steps.
  const validate = async (): Promise<void> => {
    const model = await learner.model();
    const validLoss = await learner.measure(model, data.valid);
    if (!Number.isFinite(validLoss)) throw diverged(step, folder, history);
    const previous = history.at(-1);
    history.push({ step, trainLoss: previous && lossSum / (step - previous.step), validLoss });
    lossSum = 0;
    if (bestOf(history).step === step) await saveModel(folder.path, model);
    if (step > 0 && step < steps) await saveCheckpoint();
  };

  if (history.length === 0) await validate();
  for (let epoch = Math.floor(step / stepsPerEpoch); epoch < epochs; epoch++) {
    for (const batch of epochBatches(data.train, batchSize, seed, epoch).slice(step % stepsPerEpoch)) {
      if (signal?.aborted) await saveCheckpoint();
      signal?.throwIfAborted();
      step++;
      const loss = await learner.step(
        batch,
        step,
        settings.learningRate * rateFactor(settings.schedule, settings.warmup, step, steps),
      );
      if (Number.isNaN(loss)) throw diverged(step, folder, history);
      lossSum += loss;
      if (step % settings.validateEvery === 0 || step % stepsPerEpoch === 0) await validate();
      onProgress?.({
        step,
        steps,
        epoch: epoch + 1,
        pairs: batch.length,
        loss,
        validLoss: history[history.length - 1].validLoss,
      });
    }
  }
  return history;
}

async function resume(learner: Learner, folder: RunFolder): Promise<Omit<Checkpoint, 'state'>> {
  const checkpoint = await folder.loadCheckpoint();
  if (!checkpoint) return { step: 0, history: [], lossSum: 0 };
  learner.restore(checkpoint.state);
  return checkpoint;
}
