// What a steered model writes during its adversarial stage, for the discriminators and the coverage loss to judge.

import { greedy } from '../decoding/greedy.ts';
import { sampling } from '../decoding/sampling.ts';
import { type Rollout, rolloutChoices } from '../methods/diversify.ts';
import type { StoredModel } from '../model/stored-model.ts';
import type { SteeringConfig } from '../networks/steering.ts';
import { gaussians, type Random } from '../random.ts';
import type { Guide } from '../text/guide.ts';
import type { GuidedPair } from './guided-pairs.ts';
import { type WritingOptions, withDecoder } from './writing.ts';

/** c̄ negates Syn, Lex or both. Sem is never negated. */
export function negated([sem, syn, lex]: Guide, random: Random): Guide {
  const flips = 1 + Math.floor(3 * random());
  return [sem, syn ^ (flips & 1), lex ^ (flips >> 1)];
}

export type Followed = GuidedPair & Pick<Rollout, 'history' | 'earlier'>;

const latentOf = ({ config }: StoredModel): number => (config.network.steering as SteeringConfig).latent;

/** If the model reads history, every other pair gets that of the model's own output under the pair's guide. */
export async function withHistories(
  model: StoredModel,
  pairs: readonly GuidedPair[],
  random: Random,
  options: WritingOptions,
): Promise<Followed[]> {
  const followed: Followed[] = pairs.map((pair) => ({ ...pair }));
  if (!model.config.network.steering?.history) return followed;
  const later = followed.filter((_, row) => row % 2 === 1);
  const jobs = later.map(({ source, guide }) => ({
    source,
    control: { guide, z: gaussians(latentOf(model), random) },
  }));
  const outputs = await withDecoder(model, options, (decoder) => decoder.steer(jobs, greedy));
  for (const [row, [{ tokens, state = [] }]] of outputs.entries())
    Object.assign(later[row], { earlier: tokens, history: Array.from(state) });
  return followed;
}

/** One for each pair, half of them under c̄. */
export async function rolloutsFor(
  model: StoredModel,
  pairs: readonly Followed[],
  random: Random,
  options: WritingOptions,
): Promise<Rollout[]> {
  const controls = pairs.map((pair) => ({
    ...pair,
    guide: random() < 0.5 ? pair.guide : negated(pair.guide, random),
    z: gaussians(latentOf(model), random),
  }));
  const search = sampling({ samples: 1, seed: random(), temperature: 1, topK: rolloutChoices });
  const jobs = controls.map((control) => ({ source: control.source, control }));
  const outputs = await withDecoder(model, options, (decoder) => decoder.steer(jobs, search));
  return controls.map((control, row) => ({ ...control, target: outputs[row][0].tokens }));
}
