import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { baseName, importBase } from '../../experiments/critic/base.ts';
import { Critic } from '../../src/paraphrase/critic.ts';

const voyage = 'The ferry left the island at dawn and reached the harbour before noon. ';
const pairs = [
  ['Where can I rent a kayak?', 'Where are kayaks for hire?'],
  ['Shut the gate if it rains.', 'Close the gate when there is rain.'],
  ['The goats were fed.', 'Somebody gave the goats their food.'],
  ['Hi', 'Hello there'],
  // Long enough for the distances that share a row.
  [voyage.repeat(7).trim(), `${voyage.repeat(6)}It sailed at daybreak.`],
];

const reference = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
name, pairs = sys.argv[1], json.loads(sys.argv[2])
tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name)
entails = lambda a, b: model(**tokenizer(a, b, return_tensors="pt")).logits.softmax(-1)[0, 1].item()
print(json.dumps([entails(a, b) * entails(b, a) for a, b in pairs]))`;

it("the critic's network agrees with transformers on its base", async () => {
  const printed = execFileSync('.peers/bin/python', ['-c', reference, baseName, JSON.stringify(pairs)], {
    encoding: 'utf8',
  });
  const critic = await Critic.create(await importBase(), { precision: 'fp32' });
  const ours = await critic.assess(pairs.map(([source, target]) => ({ source, target })));
  await critic.release();
  // Our GELU is the tanh approximation.
  expect(ours.map(({ meaning }) => meaning)).toEqual(JSON.parse(printed).map((meaning) => expect.closeTo(meaning, 2)));
});
