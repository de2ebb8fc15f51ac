// Outputs whose z is drawn from the posterior, which has read the reference. No user could ever get these. They show how
// far such a leak would raise the paper's scores.

import { beam } from '../../src/decoding/beam.ts';
import { evaluate } from '../../src/engine/program.ts';
import type { RuntimeOptions } from '../../src/engine/runtime.ts';
import type { Example } from '../../src/evaluation/index.ts';
import { PARK_BEAMS, PARK_OUTPUTS } from '../../src/evaluation/names.ts';
import { supervised } from '../../src/methods/supervised.ts';
import { pairInputs } from '../../src/methods/vae.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { networkOf } from '../../src/networks/architectures.ts';
import type { Steered } from '../../src/networks/steering.ts';
import { FrozenWeights } from '../../src/networks/weights.ts';
import { gaussians, seededRandom } from '../../src/random.ts';
import { decodingOf } from './decoding.ts';

export async function referenceFedOutputs(
  model: StoredModel,
  examples: readonly Example[],
  { threads }: RuntimeOptions,
): Promise<{ outputs: string[][]; kl: number }> {
  const { network: config, startToken } = model.config;
  const { encode, textsFrom } = decodingOf(model, { threads });
  const pairs = examples.map(({ source, references }) => ({ source: encode(source), target: encode(references[0]) }));

  const network = networkOf(config, new FrozenWeights(model.weights)) as Steered;
  const inputs = pairInputs();
  const posterior = network.posterior(network.encode(inputs.source), inputs.target);
  const { mean, logVariance } = await evaluate(posterior, supervised.feeds(pairs, startToken), { threads });

  const { latent } = network.config;
  const random = seededRandom('reference-fed');
  const zOf = (row: number): number[] =>
    gaussians(latent, random).map((noise, column) => {
      const at = row * latent + column;
      return Number(mean.data[at]) + noise * Math.exp(Number(logVariance.data[at]) / 2);
    });
  const jobs = pairs.flatMap(({ source }, row) =>
    Array.from({ length: PARK_OUTPUTS }, () => ({ source, control: { z: zOf(row) } })),
  );
  const texts = (await textsFrom((decoder) => decoder.steer(jobs, beam(PARK_BEAMS, 1)))).flat();
  const twiceKl = Array.from(logVariance.data as Float32Array).reduce(
    (total, logOfVariance, at) => total + Number(mean.data[at]) ** 2 + Math.exp(logOfVariance) - logOfVariance - 1,
    0,
  );
  return { outputs: pairs.map(() => texts.splice(0, PARK_OUTPUTS)), kl: twiceKl / 2 / pairs.length };
}
