// Five checked paraphrases from the embedded model, beside what people run today: a beam search on a T5-base.

import { mean } from '../../src/metrics/arithmetic.ts';
import { wordsOf } from '../../src/text/words.ts';
import { rounded } from '../figures.ts';
import { decode, decodeAtOnce, decodeOneByOne, latency, limits, throughput } from './decoding.ts';
import { nodeSide, otherwords, pythonSide, pytorchSettings, stored } from './programs.ts';
import { type Row, speedRow } from './rows.ts';
import type { Side, Work } from './runner.ts';
import type { DecodingJob } from './sides/job.ts';
import { timeStarts } from './start.ts';
import { type Context, sentencesOf } from './task.ts';

const ourSide: Side = {
  name: 'otherwords',
  command: nodeSide('paraphrase-otherwords'),
  model: '',
  settings: [{ precision: 'int8' }],
};
const peer: Side = {
  name: 'PyTorch, Flan-T5-base, beam 5',
  command: pythonSide('decode_pytorch'),
  model: stored('flan-t5-base'),
  settings: pytorchSettings,
};
const prompted = (text: string): string => `Paraphrase: ${text}`;

export function pipelineRows({ pairs, sizes, cache }: Context): Row[] {
  const twelveWords = pairs.filter(({ source }) => wordsOf(source).length === 12);
  const [warmUp, ...singles] = sentencesOf(twelveWords, 1 + sizes.singles);
  const file = sentencesOf(pairs, sizes.fileLines);
  const ours = (requests: string[][]): Work<DecodingJob> => ({ beams: 5, limits, warmUp: [warmUp], requests });
  const theirs = (requests: string[][]): Work<DecodingJob> => ours(requests.map((texts) => texts.map(prompted)));
  const oneByOne = singles.map((text) => [text]);

  const [oursOne, oursAll] = [decode(ourSide, ours(oneByOne)), decode(ourSide, ours([file]))];
  const theirsOne = cache.get([peer, oneByOne], () => decodeOneByOne(peer, theirs(oneByOne)));
  const theirsAll = cache.get([peer, file], () => decodeAtOnce(peer, theirs([file]), sizes.beamBatches.slice(-2)));
  const starts = singles.slice(0, 1 + sizes.starts);
  const script = [...pythonSide('start_transformers'), peer.model];
  const theirStart = cache.get([script, starts], () => timeStarts(script, starts.map(prompted)));

  const returned = rounded(mean(oursAll.outputs.map((set) => set.split('\n').filter(Boolean).length)), 3);
  return [
    speedRow('Five paraphrases of 12 words', peer.name, 'ms', latency(oursOne), latency(theirsOne)),
    speedRow(
      'Five paraphrases, from the shell',
      'a Python script, Flan-T5-base',
      'ms',
      timeStarts(otherwords, starts),
      theirStart,
    ),
    {
      ...speedRow(
        `Five paraphrases, ${file.length} sentences`,
        peer.name,
        'sentences/s',
        throughput(oursAll),
        throughput(theirsAll),
      ),
      note: `Ours are checked, and ${returned} of five are returned on average. Theirs are not.`,
    },
  ];
}
