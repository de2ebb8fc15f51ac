import { outputLimit } from '../../src/decoding/decoder.ts';
import { maxTokens } from '../../src/networks/transformer-config.ts';
import { median } from '../figures.ts';
import { decodingQuality, shareIdentical } from './decoding-quality.ts';
import { nodeSide, paraphraser, pythonSide, pytorchSettings, quantised, stored } from './programs.ts';
import { type Figure, type Row, speedRow } from './rows.ts';
import { atItsBest, type Measured, runSide, type Side, threads, type Work } from './runner.ts';
import type { DecodingJob, DecodingTiming } from './sides/job.ts';
import { type Context, distinctPairs } from './task.ts';

const strategies = { greedy: 1, 'beam 8': 8 };
type Strategy = keyof typeof strategies;
type Decoded = Measured<DecodingTiming>;

export const limits = Array.from({ length: maxTokens + 1 }, (_, length) => outputLimit(Array(length)));

const ourSide: Side = {
  name: 'otherwords',
  command: nodeSide('decode-otherwords'),
  model: quantised,
  settings: [{ precision: 'int8' }],
};
const fp32Side: Side = { ...ourSide, model: paraphraser, settings: [{ precision: 'fp32' }] };

const peers: (Side & { beamSearch?: string })[] = [
  {
    name: 'PyTorch generate',
    command: pythonSide('decode_pytorch'),
    model: paraphraser,
    settings: pytorchSettings,
    beamSearch:
      'Both stop once no live beam is ahead of the 8 best finished ones. We also drop beams that cannot catch the best.',
  },
  {
    name: 'transformers.js',
    command: nodeSide('decode-transformers-js'),
    model: stored('t5-onnx'),
    settings: [{ precision: 'int8' }],
  },
  {
    name: 'CTranslate2',
    command: pythonSide('decode_ctranslate2'),
    model: stored('t5-ctranslate2'),
    settings: [...new Set([1, threads])].map((workers) => ({ precision: 'int8', workers })),
    beamSearch: 'Each has its default rule. Theirs stops as soon as 8 beams have finished.',
  },
];

export const decode = (side: Side, work: Work<DecodingJob>): Decoded => runSide<DecodingTiming>(side, work)[0];
export const latency = (decoded: Decoded): Figure => ({ ...decoded, value: 1000 * median(decoded.seconds) });
export const throughput = (decoded: Decoded): Figure => ({
  ...decoded,
  value: decoded.outputs.length / decoded.seconds[0],
});

function inBatchesOf(batchSizes: readonly number[], side: Side): Side {
  const settings = side.settings.flatMap((setting) => batchSizes.map((batchSize) => ({ ...setting, batchSize })));
  return { ...side, settings };
}

export function decodeOneByOne(peer: Side, work: Work<DecodingJob>): Decoded {
  return decode(atItsBest(inBatchesOf([1], peer), { ...work, requests: work.requests.slice(0, 5) }), work);
}

export function decodeAtOnce(peer: Side, work: Work<DecodingJob>, batchSizes: readonly number[]): Decoded {
  // Sentences around the median length, since a random few would need more padding than the real batches do.
  const sorted = work.requests[0].toSorted((a, b) => a.length - b.length);
  const count = batchSizes[0] * Math.max(...peer.settings.map(({ workers = 1 }) => workers));
  const sample = sorted.slice(Math.max(0, sorted.length - count) >> 1).slice(0, count);
  const pilot = { ...work, warmUp: sample.slice(0, 2), requests: [sample] };
  // The largest batch is tried twice, as the first try pays for touching fresh memory.
  const { settings } = inBatchesOf(batchSizes, peer);
  return decode(atItsBest({ ...peer, settings: [settings[0], ...settings] }, pilot), work);
}

export function decodingRows(strategy: Strategy, { pairs, sizes, cache }: Context): Row[] {
  const chosen = distinctPairs(pairs, sizes.warmUpSentences + sizes.sentences);
  const warmUp = chosen.splice(0, sizes.warmUpSentences).map(({ source }) => source);
  const [texts, references] = [chosen.map(({ source }) => source), chosen.map(({ target }) => target)];
  const isGreedy = strategy === 'greedy';
  const batchSizes = isGreedy ? sizes.greedyBatches : sizes.beamBatches;
  const all: Work<DecodingJob> = { beams: strategies[strategy], limits, warmUp, requests: [texts] };
  const singles = { ...all, warmUp: warmUp.slice(0, 3), requests: texts.slice(0, sizes.singles).map((text) => [text]) };

  const exact = { ...all, warmUp: warmUp.slice(0, 1) };
  const fp32 = cache.get([fp32Side, exact], () => decode(fp32Side, exact)).outputs;

  const [oursOne, oursAll] = [decode(ourSide, singles), decode(ourSide, all)];
  return peers
    .filter(({ beamSearch }) => isGreedy || beamSearch)
    .flatMap((peer) => {
      const theirsOne = cache.get([peer, singles], () => decodeOneByOne(peer, singles));
      const theirsAll = cache.get([peer, all, batchSizes], () => decodeAtOnce(peer, all, batchSizes));
      const outputs = { ours: oursAll.outputs, theirs: theirsAll.outputs, fp32 };
      const quality = decodingQuality(outputs, references);
      // A few sentences are too few for BLEU, so they are held to the outputs that were scored.
      const sameAlone = shareIdentical(oursOne.outputs, oursAll.outputs);
      const check = `${quality.check}, and a sentence alone gets the same output`;
      const [task, note] = [`Decode T5-small, ${strategy}`, isGreedy ? undefined : peer.beamSearch];
      return [
        {
          ...speedRow(`${task}, one sentence`, peer.name, 'ms', latency(oursOne), latency(theirsOne)),
          quality: { ...quality, check, passed: quality.passed && sameAlone === 1, sameAlone },
          note,
        },
        {
          ...speedRow(
            `${task}, ${texts.length} sentences`,
            peer.name,
            'sentences/s',
            throughput(oursAll),
            throughput(theirsAll),
          ),
          quality,
          note,
        },
      ];
    });
}
