// A generator's commonest fault is a word that fits the sentence but means something else.

import { loadSynonyms } from '../../src/evaluation/wordnet.ts';
import type { Pair } from '../../src/formats/pairs.ts';
import type { Synonyms } from '../../src/metrics/meteor.ts';
import { type Random, shuffled } from '../../src/random.ts';
import { wordsOf } from '../../src/text/words.ts';

/** The commonest words are grammar rather than content. */
const functionWords = 70;

/** Each word with the two around it. */
function slotsOf(text: string): { word: string; slot: string }[] {
  const words = wordsOf(text);
  return words.map((word, at) => ({ word, slot: `${words[at - 1]} ${words[at + 1]}` }));
}

function contentTest(texts: readonly string[]): (word: string) => boolean {
  const counts = new Map<string, number>();
  for (const word of texts.flatMap(wordsOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const commonest = new Set(
    [...counts]
      .sort(([, a], [, b]) => b - a)
      .slice(0, functionWords)
      .map(([word]) => word),
  );
  return (word) => /^[a-z]{3,}$/.test(word) && !commonest.has(word);
}

/**
 * Paraphrases in which a word that both sides have is swapped for one seen in the same slot elsewhere. That word is no
 * synonym in WordNet, and never stands for it in `paraphrases`.
 */
export async function wrongWords(paraphrases: readonly Pair[], count: number, random: Random): Promise<Pair[]> {
  const synonymsOf = (await loadSynonyms()) as Synonyms;
  const texts = paraphrases.flatMap(({ source, target }) => [source, target]);
  const isContent = contentTest(texts);
  const fillers = new Map<string, Set<string>>();
  for (const { word, slot } of texts.flatMap(slotsOf))
    if (isContent(word)) fillers.getOrInsert(slot, new Set()).add(word);
  const standsFor = new Set<string>();
  for (const { source, target } of paraphrases) {
    const [ours, theirs] = [wordsOf(source), wordsOf(target)];
    for (const lost of ours.filter((word) => !theirs.includes(word)))
      for (const gained of theirs.filter((word) => !ours.includes(word))) standsFor.add([lost, gained].sort().join());
  }
  const differ = (a: string, b: string): boolean =>
    a.slice(0, 4) !== b.slice(0, 4) && !standsFor.has([a, b].sort().join()) && !synonymsOf(a).has(b);

  const negatives: Pair[] = [];
  for (const { source, target } of shuffled(paraphrases, random)) {
    if (negatives.length === count) break;
    const shared = slotsOf(target).filter(({ word }) => isContent(word) && wordsOf(source).includes(word));
    const [chosen] = shuffled(shared, random);
    const other =
      chosen && shuffled([...(fillers.get(chosen.slot) ?? [])], random).find((word) => differ(chosen.word, word));
    if (!other) continue;
    const inCase = (found: string): string => (found === chosen.word ? other : other[0].toUpperCase() + other.slice(1));
    const edited = target.replace(new RegExp(`\\b${chosen.word}\\b`, 'i'), inCase);
    if (edited !== target) negatives.push({ source, target: edited });
  }
  return negatives;
}
