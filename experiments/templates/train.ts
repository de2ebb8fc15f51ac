// Usage: tsx experiments/templates/train.ts PARSES_FOLDER [CORPUS_TO_KEEP_OUT...]
import { writeFileSync } from 'node:fs';
import { sentenceKey } from '../../src/formats/clusters.ts';
import { readCorpus } from '../../src/formats/corpus.ts';
import { sentencesOf } from '../../src/formats/rows.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import type { TemplateWeights } from '../../src/text/template.ts';
import { childSequence, rootSequence, taggingSequence } from '../../src/text/template-features.ts';
import { TEMPLATE_WEIGHTS } from '../../src/text/template-file.ts';
import { type Labeller, label } from '../../src/text/template-labeller.ts';
import { trainLabeller } from './perceptron.ts';
import { type Parsed, readTreebanks } from './treebanks.ts';

// SNLI is large, plain and parsed by a machine. More of it would drown the other two.
const MAX_SNLI_ROWS = 8000;
const LOWER_CASED_SHARE = 0.1;

const [folder, ...keepOut] = process.argv.slice(2);
const excluded = new Set((await Promise.all(keepOut.map(readCorpus))).flat().flatMap(sentencesOf).map(sentenceKey));
const random = seededRandom('templates');
const usable = (await readTreebanks(folder)).filter(
  (row) => row.part === 'train' && !excluded.has(sentenceKey(row.sentence)),
);
const rows = [
  ...usable.filter(({ treebank }) => treebank !== 'snli'),
  ...shuffled(
    usable.filter(({ treebank }) => treebank === 'snli'),
    random,
  ).slice(0, MAX_SNLI_ROWS),
].map((row) => (random() < LOWER_CASED_SHARE ? { ...row, words: row.words.map((word) => word.toLowerCase()) } : row));

function trainTagger(rows: Parsed[]): Labeller {
  return trainLabeller(
    rows.map(({ words, tags }) => ({ sequence: taggingSequence(words), gold: tags })),
    6,
    10,
  );
}

// The later stages learn from the tags of a tagger that has not seen the sentence, mistakes and all.
const FOLDS = 3;
const taggers = Array.from({ length: FOLDS }, (_, fold) =>
  trainTagger(rows.filter((_, index) => index % FOLDS !== fold)),
);
const retagged = rows.map((row, index) => ({
  ...row,
  tags: label(taggers[index % FOLDS], taggingSequence(row.words)),
}));

const childLessons = retagged.map(({ words, tags, openings }) => ({
  sequence: childSequence(words, tags),
  gold: openings,
}));
const rootLessons = retagged.map(({ words, tags, openings, root }) => ({
  sequence: rootSequence(words, tags, openings),
  gold: [root],
}));

function saved({ labels, weights }: Labeller): TemplateWeights['tags'] {
  console.error(`${labels.length} labels, ${weights.size} features`);
  return { labels, weights: Object.fromEntries(weights) };
}

const weights: TemplateWeights = {
  tags: saved(trainTagger(rows)),
  children: saved(trainLabeller(childLessons, 8, 24)),
  root: saved(trainLabeller(rootLessons, 5, 6)),
};
writeFileSync(TEMPLATE_WEIGHTS, JSON.stringify(weights));
console.error(`Trained on ${rows.length} sentences.`);
