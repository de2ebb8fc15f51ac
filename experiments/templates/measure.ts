// Usage: tsx experiments/templates/measure.ts PARSES_FOLDER [dev]
// How often the predictor agrees with real parses on whether two held-out sentences have the same template.
import { writeResults } from '../../bench/results.ts';
import { mean } from '../../src/metrics/arithmetic.ts';
import { seededRandom } from '../../src/random.ts';
import { loadTemplatePredictor } from '../../src/text/template-file.ts';
import { readTreebanks, TREEBANKS } from './treebanks.ts';

const PAIRS_PER_SENTENCE = 5;

const [folder, part = 'test'] = process.argv.slice(2);
const templateOf = await loadTemplatePredictor();
const sentences = (await readTreebanks(folder))
  .filter((row) => row.part === part)
  .map((row) => ({ ...row, predicted: templateOf(row.sentence), isQuestion: /\?\W*$/.test(row.sentence) }));
type Sentence = (typeof sentences)[number];

const percent = (hits: boolean[]): number => Number((100 * mean(hits.map(Number))).toFixed(1));

/** Each sentence meets as many partners with its template as with another. One with a unique template is only a partner. */
function measure(kind: string, treebank: string, group: Sentence[]): object {
  const random = seededRandom(kind, treebank);
  const draw = (from: Sentence[]): Sentence[] =>
    Array.from({ length: PAIRS_PER_SENTENCE }, () => from[Math.floor(random() * from.length)]);
  const same: boolean[] = [];
  const different: boolean[] = [];
  for (const sentence of group) {
    const alike = group.filter((other) => other !== sentence && other.template === sentence.template);
    if (alike.length === 0) continue;
    const unlike = group.filter((other) => other.template !== sentence.template);
    same.push(...draw(alike).map((other) => other.predicted === sentence.predicted));
    different.push(...draw(unlike).map((other) => other.predicted !== sentence.predicted));
  }
  return {
    kind,
    treebank,
    sentences: group.length,
    pairs: same.length + different.length,
    agreement: percent([...same, ...different]),
    onSame: percent(same),
    onDifferent: percent(different),
    exactTemplate: percent(group.map(({ template, predicted }) => template === predicted)),
  };
}

const kinds = {
  all: sentences,
  questions: sentences.filter(({ isQuestion }) => isQuestion),
  statements: sentences.filter(({ isQuestion }) => !isQuestion),
};
const rows = Object.entries(kinds).map(([kind, group]) => measure(kind, 'all', group));
for (const kind of ['questions', 'statements'] as const) {
  for (const treebank of TREEBANKS) {
    const group = kinds[kind].filter((sentence) => sentence.treebank === treebank);
    if (group.length >= 50) rows.push(measure(kind, treebank, group));
  }
}
console.table(rows);
if (part === 'test') writeResults('templates', `npx tsx experiments/templates/measure.ts ${folder}`, rows);
