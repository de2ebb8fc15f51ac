import { InputError } from '../errors.ts';
import { seededRandom, shuffled } from '../random.ts';
import { withNegatives } from './negatives.ts';
import { isParaphrase, type Row } from './rows.ts';
import { holdOut } from './split.ts';

export interface Parts {
  train: Row[];
  valid: Row[];
  test: Row[];
}

/** Sizes count paraphrase rows, so a group is one. */
export interface SplitOptions {
  procedure?: 'leak-free' | 'yu';
  /** By default a fifth of the rows, and 20,000 at most. */
  test?: number;
  /** By default a tenth of the rows, and 4,000 at most. */
  valid?: number;
  /** Adds as many non-paraphrases as there are paraphrases, as Park et al. do. */
  negatives?: boolean;
  seed?: number;
}

const CAPTIONS_PER_IMAGE = 5;

function sizesFor(total: number, options: SplitOptions): { test: number; valid: number } {
  const { test = Math.min(20_000, Math.ceil(total / 5)), valid = Math.min(4000, Math.ceil(total / 10)) } = options;
  if (test + valid < total) return { test, valid };
  throw new InputError(
    `${total} usable paraphrase rows are too few for ${test} to test, ${valid} to validate and some to train on.`,
  );
}

/** The last rows in file order are the test set, whatever they share with the rest. */
function splitAsYu(corpora: readonly Row[][], options: SplitOptions, seed: number): Parts {
  if (options.negatives) throw new InputError("Yu et al.'s procedure has no negatives. Use the leak-free one.");
  const rows = corpora
    .flat()
    .filter((row) => ('sentences' in row ? row.sentences.length === CAPTIONS_PER_IMAGE : isParaphrase(row)));
  const { test, valid } = sizesFor(rows.length, options);
  const pool = shuffled(rows.slice(0, rows.length - test), seededRandom('yu', seed)).map((row) =>
    'sentences' in row ? { source: row.sentences[4], target: row.sentences[0] } : row,
  );
  return {
    train: pool.slice(0, pool.length - valid),
    valid: pool.slice(pool.length - valid),
    test: rows
      .slice(pool.length)
      .map((row) => ('sentences' in row ? { source: row.sentences[4], references: row.sentences.slice(0, 4) } : row)),
  };
}

function splitWithoutLeaks(corpora: readonly Row[][], options: SplitOptions, seed: number): Parts {
  const rows = corpora.flat().filter((row) => options.negatives || isParaphrase(row));
  const sizes = sizesFor(rows.filter(isParaphrase).length, options);
  const { train: rest, valid: test } = holdOut(rows, sizes.test, seed);
  const { train, valid } = holdOut(rest, sizes.valid, seed);
  const random = seededRandom('split', seed);
  const finished = (part: Row[]): Row[] => {
    if (!options.negatives) return shuffled(part, random);
    // Drawn within one corpus and one part, a negative neither leaks nor gives itself away by its style.
    const members = new Set(part);
    const drawn = corpora.flatMap((corpus) =>
      withNegatives(
        corpus.filter((row) => members.has(row)),
        random,
      ),
    );
    return shuffled(drawn, random);
  };
  return { train: finished(train), valid: finished(valid), test: finished(test) };
}

/** Pools corpora and splits them three ways. */
export function splitCorpora(corpora: readonly Row[][], options: SplitOptions = {}): Parts {
  return (options.procedure === 'yu' ? splitAsYu : splitWithoutLeaks)(corpora, options, options.seed ?? 0);
}
