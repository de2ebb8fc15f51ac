import { execFileSync } from 'node:child_process';
import { load } from 'otherwords';
import { train } from 'otherwords/training';
import { expect, it } from 'vitest';
import { loadModel } from '../../src/model/folder.ts';
import { Tokeniser } from '../../src/text/tokeniser.ts';
import { scratchFiles } from '../scratch-files.ts';

const at = scratchFiles();
const pairs = [
  ['Wo kann ich ein Fahrrad leihen?', 'Wo lässt sich ein Rad mieten?'],
  ['Кошка спит на окне.', 'На окне дремлет кошка.'],
  ['我想租一辆自行车。', '我要租单车。'],
].map(([source, target]) => ({ source, target }));
const texts = pairs.flatMap(({ source, target }) => [source, target]);

const pythonIds = `
import json, sys
from tokenizers import Tokenizer
print(json.dumps([Tokenizer.from_file(sys.argv[1]).encode(text).ids for text in sys.argv[2:]]))`;

it.each([
  ['Unigram', 'FacebookAI/xlm-roberta-base'],
  ['WordPiece', 'google-bert/bert-base-multilingual-cased'],
  ['BPE', 'openai-community/gpt2'],
])('learns three scripts from scratch with a trimmed %s tokeniser from the hub', async (kind, tokenizer) => {
  const out = at(kind);
  await train({
    pairs: Array(32).fill(pairs).flat(),
    valid: pairs,
    from: 'scratch',
    tokenizer,
    width: 64,
    epochs: 40,
    out,
  });
  const model = await load({ model: out });
  expect((await model.generate(texts)).flat()).toEqual(pairs.flatMap(({ source, target }) => [target, source]));
  await model.dispose();

  const tokeniser = new Tokeniser((await loadModel(out)).tokeniser);
  expect(tokeniser.size).toBeLessThan(1000);
  const theirs = execFileSync('.peers/bin/python', ['-c', pythonIds, `${out}/tokenizer.json`, ...texts], {
    encoding: 'utf8',
  });
  expect(texts.map((text) => tokeniser.encode(text))).toEqual(JSON.parse(theirs));
});
