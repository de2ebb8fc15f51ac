import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ticks } from './chart.ts';
import { reportPage } from './report.ts';
import { resolveSettings } from './settings.ts';

const sample = (text) => ({ source: text, reference: text, outputs: [text] });
const scores = (iBleu) => ({ iBleu, bleu: 20, selfBleu: 40 });
const report = {
  settings: resolveSettings({}, { pairs: true, raw: true }),
  corpus: { train: [], valid: [], raw: [], guided: [] },
  history: [
    { stage: 'pairs', step: 0, validLoss: 3 },
    { stage: 'pairs', step: 2, trainLoss: 2.5, validLoss: 2 },
    { stage: 'semi', step: 0, validLoss: 2, ...scores(8) },
    { stage: 'semi', step: 50_000, trainLoss: 1, validLoss: 2, ...scores(9.25) },
    { stage: 'semi', step: 100_000, trainLoss: 1, validLoss: 2, ...scores(7) },
  ],
  losses: { pairs: [3, 2], semi: Array(100_000).fill(1) },
  before: [sample('old')],
  after: [sample('new')],
};

it('draws each stage, marks the model that it kept, and stays small after a long run', async () => {
  const page = await reportPage(report);
  expect(page.match(/<svg /g)).toHaveLength(4);
  expect(page.match(/kept: \d+/g)).toEqual(['kept: 2', 'kept: 50000']);
  expect(page).toContain('validation i-BLEU rose from 8.00 (BLEU 20.0, self-BLEU 40.0) to 9.25');
  expect(page).not.toMatch(/NaN|undefined|Infinity|false<\/td>|<script|https?:/);
  expect(page.length).toBeLessThan(30_000);
});

it('draws no chart of a stage that took no steps', async () => {
  const page = await reportPage({ ...report, history: report.history.slice(0, 1), losses: {} });
  expect(page).toContain('took no steps');
  expect(page).not.toContain('<svg');
});

it("keeps users' text as text", async () => {
  const markupOf = async (text) =>
    (await reportPage({ ...report, losses: {}, before: [sample(text)], after: [sample(text)] })).match(/<[^>]*>/g);
  const expected = await markupOf('plain');
  const text = fc.array(fc.constantFrom('<b>', '</td>', '<!--', '"', "'", '&', 'a < b', '>')).map((p) => p.join(''));
  await fc.assert(
    fc.property(text, async (given) => {
      expect(await markupOf(given)).toEqual(expected);
    }),
    { seed: 1, numRuns: 30 },
  );
});

it('encloses any range in a few ticks', async () => {
  const value = fc.integer({ min: -1e7, max: 1e7 }).map((whole) => whole / 1e4);
  await fc.assert(
    fc.property(value, fc.nat(1e7), (least, extent) => {
      const most = least + extent / 1e4;
      const levels = ticks(least, most, 0.001);
      expect(levels[0]).toBeLessThanOrEqual(least + 1e-9);
      expect(levels.at(-1)).toBeGreaterThanOrEqual(most - 1e-9);
      expect(new Set(levels).size).toSatisfy((size) => size === levels.length && size >= 2 && size <= 8);
    }),
    { seed: 1 },
  );
});
