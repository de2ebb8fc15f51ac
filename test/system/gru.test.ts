import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { mapValues } from '../../src/engine/array.ts';
import { readSafetensors, writeSafetensors } from '../../src/model/safetensors.ts';
import { gruOfWidth } from '../../src/networks/gru.ts';
import { initialWeights, weightSpecs } from '../../src/networks/weight-arrays.ts';
import { seededRandom } from '../../src/random.ts';
import { scratchFiles } from '../scratch-files.ts';
import { errorsAgainst, logitsAndGradients } from './gradients.ts';

const at = scratchFiles();

it('agrees with torch.nn.GRU on logits and on the gradient of every weight', async () => {
  const [network, random] = [gruOfWidth(64, 20), seededRandom(1)];
  // Biases start at zero, which would hide a misplaced one.
  const weights = mapValues(initialWeights(weightSpecs(network), 1), ({ shape, data }) => ({
    shape,
    data: data.map((value) => value + 0.2 * (random() - 0.5)),
  }));
  const text = (length) => Array.from({ length }, () => 1 + Math.floor(random() * 19));
  const pairs = [1, 9, 4, 17].map((length) => ({ source: text(length), target: text(18 - length) }));

  await writeSafetensors(at('weights'), { arrays: weights, metadata: {} });
  const files = [at('weights'), at('pairs.json', JSON.stringify(pairs)), at('reference')];
  await promisify(execFile)('.peers/bin/python', ['test/system/gru_reference.py', ...files]);
  const ours = await logitsAndGradients({ config: { network, startToken: 0 }, weights }, pairs);
  const errors = errorsAgainst(ours, (await readSafetensors(at('reference'))).arrays);
  expect(errors.filter(([, error]) => !(error < 1e-4))).toEqual([]);
});
