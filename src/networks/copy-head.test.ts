import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { floats, ints } from '../engine/array.ts';
import { gradients } from '../engine/gradients.ts';
import { crossEntropy, softmax } from '../engine/normalise.ts';
import { Program } from '../engine/program.ts';
import { sum } from '../engine/reduce.ts';
import { input } from '../engine/tensor.ts';
import { withCopies } from './copy-head.ts';

const total = (values) => values.reduce((a, b) => a + b, 0);

it('gives the probabilities and gradients of one softmax over words and source positions', async () => {
  const [logits, scores] = [input('logits', [1, 4]), input('scores', [1, 'time'])];
  const combined = withCopies(logits, scores, input('ids', [1, 'time']));
  const [ofLogits, ofScores] = gradients(sum(crossEntropy(combined, input('label', [1], 'int32'))), [logits, scores]);
  const program = await Program.compile({ probabilities: softmax(combined), ofLogits, ofScores });

  const value = fc.integer({ min: -80, max: 80 }).map((tenths) => tenths / 10);
  const position = fc.record({ id: fc.integer({ min: -1, max: 3 }), score: value });
  const property = fc.property(
    fc.array(value, { minLength: 4, maxLength: 4 }),
    fc.array(position, { minLength: 1, maxLength: 9 }),
    fc.nat(3),
    async (written, source, label) => {
      const row = (values) => floats(values, [1, values.length]);
      const result = await program.run({
        logits: row(written),
        scores: row(source.map(({ score }) => score)),
        ids: row(source.map(({ id }) => id)),
        label: ints([label]),
      });
      const ways = [...written.map((score, id) => ({ id, score })), ...source].map(({ id, score }) => ({
        id,
        mass: id < 0 ? 0 : Math.exp(score),
      }));
      const massOf = (word) => total(ways.filter(({ id }) => id === word).map(({ mass }) => mass));
      const all = total(ways.map(({ mass }) => mass));
      expect([...result.probabilities.data]).toEqual(written.map((_, word) => expect.closeTo(massOf(word) / all, 4)));
      expect([...result.ofLogits.data, ...result.ofScores.data]).toEqual(
        ways.map(({ id, mass }) => expect.closeTo(mass / all - (id === label ? mass / massOf(label) : 0), 4)),
      );
    },
  );
  await fc.assert(property, { seed: 1 });
});
