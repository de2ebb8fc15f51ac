import { built, secondsOf, serve, type TrainingJob, type TrainingTiming } from './job.ts';

const { supervised } = await built<typeof import('../../../src/methods/supervised.ts')>('methods/supervised.js');
const { loadModel } = await built<typeof import('../../../src/model/folder.ts')>('model/folder.js');
const { Learner } = await built<typeof import('../../../src/training/learner.ts')>('training/learner.js');
const { validationLoss } = await built<typeof import('../../../src/training/validation.ts')>('training/validation.js');

await serve<TrainingJob>(async ({ model, options, threads, steps, valid }): Promise<TrainingTiming> => {
  const learner = await Learner.create(await loadModel(model), supervised, { ...options, threads });
  const measure = async (): Promise<number> =>
    validationLoss(await learner.model(), supervised, valid.flat(), { threads });
  const before = await measure();
  const seconds: number[] = [];
  for (const [index, { batch, rate }] of steps.entries())
    seconds.push(await secondsOf(() => learner.step(batch, index + 1, rate)));
  return { seconds, losses: [before, await measure()] };
});
