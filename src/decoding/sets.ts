// A set of outputs for each source, as Park et al. make it (section 4.1): every guide without history, then every guide
// again with the history of its own last output, and so on. Each output has a fresh z, and is the best of its search that
// is neither the source nor in the set, and obeys the guide.

import type { ModelConfig } from '../model/stored-model.ts';
import type { Control } from '../networks/steering.ts';
import { maxTokens } from '../networks/transformer-config.ts';
import { gaussians, seededRandom } from '../random.ts';
import { type Guide, type GuideRequest, guidesFor } from '../text/guide.ts';
import type { Tokens } from './batch.ts';
import type { Decoder, Output, Stoppable } from './decoder.ts';
import type { Strategy } from './hypothesis.ts';

export interface SetOptions extends GuideRequest {
  n: number;
  seed: number;
  search: Strategy;
  /** The guide that an output turns out to have. */
  guideOf?(row: number, output: Output): Guide;
}

/** The baselines' kind of history: the source's end token separates it from the earlier output. */
export function withHistory(source: Tokens, earlier: Tokens): number[] {
  return [...source, ...earlier].slice(0, maxTokens);
}

/** The first of those with the fewest faults. Finding faults is slow, so it stops at one that has none. */
function leastFaulty(ranked: readonly Output[], faultsOf: (output: Output) => number): Output | undefined {
  let [best, fewest]: [Output | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const output of ranked) {
    const faults = faultsOf(output);
    if (faults === 0) return output;
    if (faults < fewest) [best, fewest] = [output, faults];
  }
  return best;
}

export async function diverseSets(
  decoder: Decoder,
  { network: { steering }, readsHistory, endToken }: ModelConfig,
  sources: readonly Tokens[],
  options: SetOptions,
  signal?: Stoppable,
): Promise<Output[][]> {
  const { n, seed, search, guideOf } = options;
  const guides = steering?.guide ? guidesFor(options) : [undefined];
  const perRound = steering?.history || readsHistory ? guides.length : n;
  const sets: Output[][] = sources.map(() => []);
  for (let first = 0; first < n; first += perRound) {
    const slots = Array.from({ length: Math.min(perRound, n - first) }, (_, index) => first + index);
    const jobs = sources.flatMap((source, row) =>
      slots.map((slot) => {
        const earlier: Output | undefined = sets[row][slot - perRound];
        const z = steering && gaussians(steering.latent, seededRandom(seed, slot, ...source));
        const control: Control = { z, guide: guides[slot % guides.length], history: earlier?.state };
        return { row, control, source: readsHistory && earlier ? withHistory(source, earlier.tokens) : source };
      }),
    );
    const outputs = await decoder.steer(jobs, search, signal);
    for (const [index, ranked] of outputs.entries()) {
      const { row, control } = jobs[index];
      const faultsOf = (output: Output): number => {
        const found = guideOf?.(row, output);
        return control.guide?.filter((asked, part) => found && found[part] !== asked).length ?? 0;
      };
      const held = new Set([sources[row], ...sets[row].map(({ tokens }) => tokens)].map(String));
      const fresh = ranked.filter(({ tokens }) => tokens.at(-1) === endToken && !held.has(String(tokens)));
      sets[row].push(leastFaulty(fresh, faultsOf) ?? ranked[0]);
    }
  }
  return sets;
}
