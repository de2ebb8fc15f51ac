// Clients that each send a sentence, wait for its answer and send the next, and a probe that watches the server.

import { setTimeout as sleep } from 'node:timers/promises';
import { median, rounded } from '../figures.ts';

export interface Load {
  sentencesPerSecond: number;
  answered: number;
  /** With 503. */
  shed: number;
  failed: number;
  medianMs: number;
  slowestMs: number;
  medianHealthMs: number;
  slowestHealthMs: number;
  /** The server's resident memory: the peak of each quarter of the run. */
  memoryMb: number[];
}

async function timedFetch(url: string, body?: object): Promise<{ response?: Response; text?: string; ms: number }> {
  const start = performance.now();
  const answer = await fetch(url, body && { method: 'POST', body: JSON.stringify(body) })
    .then(async (response) => ({ response, text: await response.text() }))
    .catch(() => ({}));
  return { ...answer, ms: performance.now() - start };
}

/** The time includes that of finishing the requests that are open at the end. */
export async function underLoad(url: string, next: () => string, clients: number, seconds: number): Promise<Load> {
  const start = performance.now();
  const progress = (): number => (performance.now() - start) / (1000 * seconds);
  const [answers, probes, memoryMb]: number[][] = [[], [], [0, 0, 0, 0]];
  let [shed, failed] = [0, 0];

  async function client(): Promise<void> {
    while (progress() < 1) {
      const source = next();
      const { response, text = '', ms } = await timedFetch(`${url}/paraphrase`, { text: source });
      if (response?.ok && JSON.parse(text).source === source) answers.push(ms);
      else if (response?.status === 503) {
        shed++;
        await sleep(1000 * Number(response.headers.get('Retry-After')));
      } else failed++;
    }
  }

  async function probe(): Promise<void> {
    for (let quarter = 0; quarter < 4; quarter = Math.floor(4 * progress())) {
      const { response, ms } = await timedFetch(`${url}/health`);
      if (response?.ok) probes.push(ms);
      else failed++;
      const { text = '' } = await timedFetch(`${url}/metrics`);
      const bytes = Number(/^process_resident_memory_bytes (\d+)/m.exec(text)?.[1]);
      memoryMb[quarter] = Math.max(memoryMb[quarter], Math.round(bytes / 2 ** 20));
      await sleep(200);
    }
  }

  await Promise.all([probe(), ...Array.from({ length: clients }, client)]);
  return {
    sentencesPerSecond: rounded((1000 * answers.length) / (performance.now() - start), 3),
    answered: answers.length,
    shed,
    failed,
    medianMs: rounded(median(answers), 3),
    slowestMs: rounded(Math.max(...answers), 3),
    medianHealthMs: rounded(median(probes), 2),
    slowestHealthMs: rounded(Math.max(...probes), 2),
    memoryMb,
  };
}
