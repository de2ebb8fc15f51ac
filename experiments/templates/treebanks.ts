import { join } from 'node:path';
import { sentenceKey } from '../../src/formats/clusters.ts';
import { readLines } from '../../src/formats/lines.ts';
import { seededRandom } from '../../src/random.ts';
import { formatTemplate, treebankWords } from '../../src/text/template.ts';
import { CONTINUES } from '../../src/text/template-features.ts';

export const TREEBANKS = ['snli', 'questionbank', 'gum'];

export interface Parsed {
  treebank: string;
  part: 'train' | 'dev' | 'test';
  sentence: string;
  words: string[];
  tags: string[];
  /** For each word, the child of the root that it opens, or CONTINUES. */
  openings: string[];
  root: string;
  template: string;
}

interface Tree {
  label: string;
  children: Tree[];
  word?: string;
}

// Neighbouring rows come from one document or one image, so they are kept together.
const BLOCK_ROWS = 50;

/** Drops function tags, and QuestionBank's occasional "?" for the tag that the others write as ".". */
function plainLabel(label: string): string {
  return label === '?' ? '.' : label.replace(/^([^-=]+)[-=].*/, '$1');
}

/** QuestionBank writes its closing quotation marks and apostrophes as "<". */
function repaired(text: string, treebank: string): string {
  return treebank === 'questionbank' ? text.replaceAll('<', "'") : text;
}

function parseTree(text: string): Tree {
  const open: Tree[] = [{ label: '', children: [] }];
  for (const [token, label] of text.matchAll(/\(([^\s()]*)|\)|[^\s()]+/g)) {
    const parent = open[open.length - 1];
    if (token === ')') open.pop();
    else if (label === undefined) parent.word = token;
    else {
      const tree = { label: plainLabel(label), children: [] };
      parent.children.push(tree);
      open.push(tree);
    }
  }
  return open[0].children[0];
}

function taggedWords({ label, children, word }: Tree): { word: string; tag: string }[] {
  return word === undefined ? children.flatMap(taggedWords) : treebankWords(word).map((word) => ({ word, tag: label }));
}

function flatten(parse: string): Omit<Parsed, 'treebank' | 'part' | 'sentence'> {
  const top = parseTree(parse).children[0];
  const children = top.word === undefined ? top.children : [top];
  const tagged = children.flatMap((child) =>
    taggedWords(child).map((word, at) => ({ ...word, opening: at === 0 ? child.label : CONTINUES })),
  );
  return {
    words: tagged.map(({ word }) => word),
    tags: tagged.map(({ tag }) => tag),
    openings: tagged.map(({ opening }) => opening),
    root: top.label,
    template: formatTemplate(
      top.label,
      children.map(({ label }) => label),
    ),
  };
}

/** Reads rows of `{ sentence, parse }`, each sentence once: 70% to train on, 10% to choose with and 20% to test. */
export async function readTreebanks(folder: string): Promise<Parsed[]> {
  const rows = new Map<string, Parsed>();
  for (const treebank of TREEBANKS) {
    let index = 0;
    for await (const line of readLines(join(folder, `${treebank}.jsonl.gz`))) {
      const { sentence, parse } = JSON.parse(repaired(line, treebank));
      const draw = seededRandom(treebank, Math.floor(index++ / BLOCK_ROWS))();
      const part = draw < 0.7 ? 'train' : draw < 0.8 ? 'dev' : 'test';
      if (!rows.has(sentenceKey(sentence)))
        rows.set(sentenceKey(sentence), { treebank, part, sentence, ...flatten(parse) });
    }
  }
  return [...rows.values()];
}
