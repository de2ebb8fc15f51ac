/** Does each job once, after the one that it needs, with at most `limit` at a time. A failure stops only its dependents. */
export async function inDependencyOrder<Job>(
  jobs: readonly Job[],
  needOf: (job: Job) => Job | undefined,
  work: (job: Job) => Promise<void>,
  limit: number,
): Promise<void> {
  const started = new Map<Job, Promise<void>>();
  const waiting: (() => void)[] = [];
  let running = 0;

  const perform = async (job: Job): Promise<void> => {
    const need = needOf(job);
    if (need !== undefined) await start(need);
    while (running >= limit) await new Promise<void>((wake) => waiting.push(wake));
    running++;
    await work(job).finally(() => {
      running--;
      waiting.shift()?.();
    });
  };
  const start = (job: Job): Promise<void> => {
    if (!started.has(job)) started.set(job, perform(job));
    return started.get(job) as Promise<void>;
  };

  const results = jobs.map(start);
  await Promise.allSettled(results);
  await Promise.all(results);
}
