import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { beam } from '../../src/decoding/beam.ts';
import { Decoder } from '../../src/decoding/decoder.ts';
import { greedy } from '../../src/decoding/greedy.ts';
import { loadModel } from '../../src/model/folder.ts';
import { readSafetensors } from '../../src/model/safetensors.ts';
import { importT5Weights } from '../../src/model/t5.ts';
import { weightSpecs } from '../../src/networks/weight-arrays.ts';
import { Tokeniser } from '../../src/text/tokeniser.ts';
import { scratchFiles } from '../scratch-files.ts';
import { errorsAgainst, logitsAndGradients } from './gradients.ts';

const voyage =
  'The ferry left the island at dawn, crossed the sound in thick fog and reached the harbour before noon. ';
const pairs = [
  ['translate English to German: The kettle is on the stove.', 'Der Kessel steht auf dem Herd.'],
  ['translate English to French: Where can I rent a kayak?', 'Où puis-je louer un kayak?'],
  ['translate English to German: We left early because it rained.', 'Wir gingen früh.'],
  ['translate English to Romanian: Nobody fed the goats today.', 'Nimeni.'],
  ['Answer the question: what colour is grass?', 'Grass is green.'],
  ['Hi', 'Hello there, and welcome aboard.'],
  // Long enough to reach the last bucket of relative positions.
  [`summarize: ${voyage.repeat(6)}`, voyage.repeat(6).trim()],
].map(([source, target]) => ({ source: source.trim(), target }));

describe.each(['google-t5/t5-small', 'google/flan-t5-small'])('%s agrees with transformers', (name) => {
  const at = scratchFiles();
  let model, tokeniser, tokenPairs, reference, decoded;

  beforeAll(async () => {
    const [input, output] = [at('pairs.json', JSON.stringify(pairs)), at('reference.safetensors')];
    await promisify(execFile)('.peers/bin/python', ['test/system/transformers_reference.py', name, input, output]);
    const { arrays, metadata } = await readSafetensors(output);
    [reference, decoded] = [arrays, JSON.parse(metadata.decoded)];
    model = await loadModel(name);
    tokeniser = new Tokeniser(model.tokeniser);
    const encode = (text) => tokeniser.encode(text, model.config.endToken);
    tokenPairs = pairs.map(({ source, target }) => ({ source: encode(source), target: encode(target) }));
  });

  it('on tokens', () => {
    expect(tokenPairs.map(({ source }) => source)).toEqual(decoded.ids);
  });

  it('on logits and on the gradient of every weight', async () => {
    const ours = await logitsAndGradients(model, tokenPairs);
    const theirs = await importT5Weights(reference, weightSpecs(model.config.network), model.config.network);
    const errors = errorsAgainst(ours, { ...theirs, logits: reference.logits });
    expect(errors.filter(([, error]) => !(error < 1e-3))).toEqual([]);
    console.log(name, 'largest relative error:', Math.max(...errors.map(([, error]) => error)));
  });

  it('on greedy and beam outputs', async () => {
    const decoder = await Decoder.create(model, (token) => tokeniser.isText(token), { precision: 'fp32' });
    const generate = async (sources, strategy) =>
      (await decoder.generate(sources, strategy)).map((outputs) => outputs.map(({ tokens }) => tokens));
    expect(await generate(decoded.ids, greedy)).toEqual(decoded.greedy);
    // Where a beam loops until the length limit, transformers may rank it first, and we rank it after those that ended.
    const hasEnded = (_, row) => decoded.beam[row].every((tokens) => tokens.at(-1) === model.config.endToken);
    const expected = decoded.beam.filter(hasEnded);
    expect(expected.length).toBeGreaterThanOrEqual(3);
    expect(await generate(decoded.ids.slice(0, 6).filter(hasEnded), beam(4))).toEqual(expected);
    await decoder.release();
  });
});
