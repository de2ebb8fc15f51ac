// Pairs as the pipeline meets them: with letters standing in for protected spans, or typed without capitals.

import type { Pair } from '../../src/formats/pairs.ts';
import { type Random, shuffled } from '../../src/random.ts';
import { standInAt } from '../../src/text/spans.ts';
import { tidy } from '../../src/text/style.ts';

const [standInShare, lowerCaseShare] = [0.15, 0.08];

/** A name, a number, or the word that ends a short noun phrase. */
const thing =
  /(?<=[a-z,] )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*|\$?\d(?:[\d.,:]*\d)?|(?<=\b(?:the|my|your|a|to|for|about|from) )[a-z]{4,}(?=[.?,]| (?:to|for|in|on|at|from|by|is|was)\b)/gu;

const asWholeWords = (span: string): RegExp => new RegExp(`(?<![\\w$-])${RegExp.escape(span)}(?![\\w-])`, 'g');

/** Up to three things that each side has once. */
function withStandIns(pair: Pair, random: Random): Pair {
  const sides = [pair.source, pair.target];
  const shared = [...new Set(pair.source.match(thing))].filter((span) =>
    sides.every((text) => text.match(asWholeWords(span))?.length === 1),
  );
  const chosen = shuffled(shared, random).slice(0, 1 + Math.floor(3 * random()));
  const spans = shared.filter((span) => chosen.includes(span));
  const [source, target] = sides.map((text) =>
    spans.reduce((masked, span, index) => masked.replace(asWholeWords(span), standInAt(index)), text),
  );
  return { source, target };
}

export function disguised(pair: Pair, random: Random): Pair {
  const draw = random();
  if (draw < standInShare) return withStandIns(pair, random);
  if (draw < 1 - lowerCaseShare) return pair;
  return { source: tidy(pair.source.toLowerCase()), target: tidy(pair.target.toLowerCase()) };
}
