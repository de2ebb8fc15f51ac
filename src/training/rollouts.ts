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

/** One for each pair: half under c̄ and, if the model reads history, half after an earlier output of its own. */
export function rolloutsFor(
  model: StoredModel,
  pairs: readonly GuidedPair[],
  random: Random,
  options: WritingOptions,
): Promise<Rollout[]> {
  const { latent, history } = model.config.network.steering as SteeringConfig;
  return withDecoder(model, options, async (decoder) => {
    const rollouts: Omit<Rollout, 'target'>[] = pairs.map(({ source, guide }) => ({
      source,
      guide: random() < 0.5 ? guide : negated(guide, random),
      z: gaussians(latent, random),
    }));
    const later = rollouts.filter(() => history && random() < 0.5);
    const first = later.map(({ source, guide }) => ({ source, control: { guide, z: gaussians(latent, random) } }));
    for (const [row, [{ tokens, state = [] }]] of (await decoder.steer(first, greedy)).entries())
      Object.assign(later[row], { earlier: tokens, history: Array.from(state) });

    const search = sampling({ samples: 1, seed: random(), temperature: 1, topK: rolloutChoices });
    const outputs = await decoder.steer(
      rollouts.map((control) => ({ source: control.source, control })),
      search,
    );
    return rollouts.map((rollout, row) => ({ ...rollout, target: outputs[row][0].tokens }));
  });
}
