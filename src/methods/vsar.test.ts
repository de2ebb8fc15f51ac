import { describe, expect, it } from 'vitest';
import { floats, item } from '../engine/array.ts';
import { gradients } from '../engine/gradients.ts';
import { broadcastTo } from '../engine/layout.ts';
import { evaluate } from '../engine/program.ts';
import { constant } from '../engine/tensor.ts';
import { Transformer } from '../networks/transformer.ts';
import { transformerOfWidth } from '../networks/transformer-config.ts';
import { initialWeights, weightSpecs } from '../networks/weight-arrays.ts';
import { FedWeights, FrozenWeights } from '../networks/weights.ts';
import { seededRandom } from '../random.ts';
import { vsar } from './vsar.ts';

const [start, end] = [6, 7];
const options = { topK: 3, isText: (token) => token < start, endToken: end };
const batchOf = (labelled, more = {}) => ({ labelled, temperature: 1, random: seededRandom(1), ...more });

/** A network that always predicts `probabilities`, and notes what it is asked to encode. */
function fixed(probabilities) {
  const logits = constant(floats(probabilities.map(Math.log)));
  const encoded = [];
  return {
    encoded,
    encode: (sequences) => encoded.push(sequences) && {},
    decode: (_, { ids }) => ({ logits: broadcastTo(logits, ids, [ids.shape[0], probabilities.length]), layers: [] }),
  };
}

describe('a latent', () => {
  const posterior = [0.2, 0.12, 0.08, 0.05, 0.03, 0.02, 0.25, 0.25];
  async function sharesOf(pair, more) {
    const [network, objective] = [fixed(posterior), vsar(options)];
    objective.loss(network);
    const feeds = objective.feeds(batchOf(Array(4000).fill(pair), more), start);
    const ids = [...(await evaluate({ ids: network.encoded[1].ids }, feeds)).ids.data];
    const shares = (position) =>
      posterior.map((_, token) => ids.filter((id, at) => at % 2 === position && id === token).length / 4000);
    return [shares(0), shares(1)];
  }
  const near = (values) => values.map((value) => (value === 0 ? 0 : expect.closeTo(value, 1.3)));

  it.each([0.01, 10])(
    'is drawn from the k likeliest text tokens at temperature %d, and then ends',
    async (temperature) => {
      const [first, last] = await sharesOf({ source: [5, end], target: [1, end] }, { temperature });
      expect(first).toEqual(near([0.5, 0.3, 0.2, 0, 0, 0, 0, 0]));
      expect(last[end]).toBe(1);
    },
  );

  it("costs the source's negative log-likelihood plus β times its divergence from the prior", async () => {
    const prior = [0.1, 0.1, 0.4, 0.1, 0.1, 0.1, 0.05, 0.05];
    const objective = vsar({ ...options, prior: { network: fixed(prior), weight: 0.7 } });
    const feeds = objective.feeds(batchOf([{ source: [3, 0, end], target: [1, end] }]), start);
    const { loss } = await evaluate({ loss: objective.loss(fixed(posterior)) }, feeds);
    const divergence = [0.5, 0.3, 0.2].reduce((sum, q, token) => sum + q * Math.log(q / prior[token]), 0);
    // The end token is certain, so it adds no divergence, but it counts in the mean.
    expect(item(loss)).toBeCloseTo(-Math.log(0.05 * 0.2 * 0.25) / 3 + (0.7 * divergence) / 2, 5);
  });
});

describe('with separate networks for inference and reconstruction', () => {
  const config = transformerOfWidth(64, 8, true);
  const [inferring, reconstructing] = [1, 2].map((seed) => initialWeights(weightSpecs(config), seed));
  const labelled = [
    { source: [0, 1, 2, end], target: [3, 4, end] },
    { source: [5, end], target: [2, 2, 1, 0, end] },
  ];

  async function inferenceGradient(topK, temperature) {
    const weights = new FedWeights('fp32');
    const sides = [new Transformer(config, weights), new Transformer(config, new FrozenWeights(reconstructing))];
    let side = -1;
    const network = {
      encode: (source) => sides[++side].encode(source),
      decode: (memory, target) => sides[side].decode(memory, target),
    };
    const objective = vsar({ ...options, topK });
    const loss = objective.loss(network);
    const leaves = ['encoder.0.feed.in', 'decoder.0.feed.in'].map((name) => weights.trained.get(name).tensor);
    const [ofEncoder, ofDecoder] = gradients(loss, leaves);
    const feeds = { ...inferring, ...objective.feeds(batchOf(labelled, { temperature }), start) };
    return Object.values(await evaluate({ ofEncoder, ofDecoder }, feeds)).map(({ data }) => Math.hypot(...data));
  }

  it('the reconstruction loss reaches the inference side through the sample', async () => {
    for (const norm of await inferenceGradient(3, 1)) expect(norm).toBeGreaterThan(1e-3);
  });

  it('and only through it: a sample with one candidate passes nothing, and a hot one little', async () => {
    expect(await inferenceGradient(1, 1)).toEqual([0, 0]);
    const [[hot], [hotter]] = [await inferenceGradient(3, 100), await inferenceGradient(3, 1000)];
    expect(hot / hotter).toBeCloseTo(10, 0);
  });
});
