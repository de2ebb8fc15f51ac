// Rules that a candidate must pass whatever a model thinks of it.

import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from 'obscenity';
import { occurrences, opaqueSpansOf } from '../text/spans.ts';
import { isAsked, quietened, tidy } from '../text/style.ts';
import { plain, stemsOf, wordsOf } from '../text/words.ts';

const unit = /%|\p{Sc}|(?:[ap]\.m|[ap]m|[mk]?g|[mck]?m|m?l|lbs?|oz|mph|[kmgt]b|march|may)\b|°[cf]?/u.source;
/** With its sign, currency and unit: $1,204.50, 14%, 05:40, 5 mg, 020 7946 0958, v2. */
const numeral = new RegExp(
  `(?:(?<!\\S)[-+−#])?(?:\\p{Sc} ?|\\b(?:march|may) |(?<!\\p{LC})\\p{LC}+)?\\p{Nd}+(?:(?:[.,:/–-]| (?=\\d\\d))\\p{Nd}+)*(?: ?(?:${unit})|\\p{LC}+)?`,
  'giu',
);
/** Numbers and dates in words. "One", "second", "May" and "March" mean too much else. */
const counted = new Set(
  `zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
  nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion third fourth fifth sixth
  seventh eighth ninth tenth monday tuesday wednesday thursday friday saturday sunday january february april june july
  august september october november december today tonight tomorrow yesterday noon midnight pm`.split(/\s+/),
);
/** Capitals that do not merely start a sentence: Tartu, Baker Street, NASA, iPad. */
const name =
  /(?<=\S ["'(]?)(?<!(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St))[.?!:…]["')]? ["'(]?)(?!I\b)\p{Lu}[\p{L}\p{M}\p{N}]*(?: (?!I\b)\p{Lu}[\p{L}\p{M}\p{N}]*)*|(?<![\p{L}\p{N}])\p{L}+\p{Lu}[\p{L}\p{M}\p{N}]*/gu;
const negation =
  /^(?:no|not|never|none|nor|neither|nothing|nobody|nowhere|without|cannot|unable|(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need|ai|sha)nt)$/;
const politeRequest = /(?:^|, )(?:please )?(?:can|could|would|will|may|shall) (?:you|i|we)\b/i;
const requestToTell = /^(?:please,? )?(?:tell|show|give|list|find|check|explain|let me know)\b|\b(?:to know|wonder)/i;

const sameItems = (a: readonly string[], b: readonly string[]): boolean =>
  a.toSorted().join('\0') === b.toSorted().join('\0');

function numbersOf(text: string): string[] {
  return [...(text.match(numeral) ?? []), ...wordsOf(text.replaceAll("'s", '')).filter((word) => counted.has(word))];
}

const namesOf = (text: string): string[] => quietened(text).match(name) ?? [];

/** How often `part` occurs, and how often as whole words. */
function countsOf(text: string, part: string): string {
  const found = occurrences(text, part);
  const isLetter = (at: number): boolean => /[\p{LC}\p{N}]/u.test(text[at] ?? '');
  const isWhole = (start: number, end: number): boolean =>
    !(isLetter(start - 1) && isLetter(start)) && !(isLetter(end - 1) && isLetter(end));
  return `${found.length} ${found.filter((range) => isWhole(...range)).length}`;
}

/** The source's names are spelt as they were, and the candidate brings none of its own. */
function keepsNames(source: string, candidate: string): boolean {
  const known = new Set(wordsOf(source.replace(/'/g, ' ')));
  return (
    namesOf(source).every((found) => !countsOf(candidate, found).endsWith(' 0')) &&
    wordsOf(namesOf(candidate).join(' ')).every((found) => known.has(found))
  );
}

/** Whether a word of `text` lost its negative prefix in `other`, as in unlocked and locked. */
function losesPrefix(text: string, other: string): boolean {
  const [words, otherWords] = [wordsOf(text), wordsOf(other)];
  return words.some((word) => {
    const root = word.replace(/^(?:un|dis|non|in|im|il|ir|de)(?=.{4})/, '');
    return !words.includes(root) && otherWords.includes(root) && !otherWords.includes(word);
  });
}

/** A second negation may stand for a word such as "disapprove", but one of two may not be lost. */
function keepsNegations(source: string, candidate: string): boolean {
  const [ours, theirs] = [source, candidate].map(
    (text) => wordsOf(text.replace(/^no[,.] /i, '')).filter((word) => negation.test(word)).length,
  );
  return ours === 0 ? theirs === 0 : theirs >= Math.min(ours, 2);
}

const obscene = new RegExpMatcher({ ...englishDataset.build(), ...englishRecommendedTransformers });
const obscenitiesIn = (text: string): number[] => obscene.getAllMatches(text).map(({ termId }) => termId);

/** How often the most repeated pair of neighbouring words occurs. */
function repetition(text: string): number {
  const counts = new Map<string, number>();
  const words = wordsOf(text);
  for (const [index, word] of words.entries()) {
    const pair = `${words[index - 1]} ${word}`;
    counts.set(pair, (counts.get(pair) ?? 0) + (words[index - 1] === word ? 2 : 1));
  }
  return Math.max(1, ...counts.values());
}

/** A command may become a question, as "Tell me the time." does "What time is it?". */
function keepsMood(source: string, candidate: string): boolean {
  const asks = (text: string): boolean => isAsked(text) || isAsked(tidy(text));
  if (asks(source)) return asks(candidate) || (!isAsked(source) && requestToTell.test(candidate));
  const becomesRequest = politeRequest.test(candidate) && !/^(?:you|i|we) (?:can|could|will|may|shall)\b/i.test(source);
  return !asks(candidate) || becomesRequest || requestToTell.test(source);
}

/** Whether it speaks only of "I" or only of "you". */
function personOf(text: string): 'first' | 'second' | undefined {
  const [first, second] = [/\b(?:i|me|my|mine)\b/i, /\b(?:you|your|yours)\b/i].map((pronoun) =>
    pronoun.test(text.replace(/thank you/gi, '')),
  );
  return first === second ? undefined : first ? 'first' : 'second';
}

function keepsPerson(source: string, candidate: string): boolean {
  const [ours, theirs] = [source, candidate].map(personOf);
  return !ours || !theirs || ours === theirs || (politeRequest.test(candidate) && !politeRequest.test(source));
}

/** The critic is slow to see a word gone from a near-copy. Short words, such as those of "can you tell me", may go. */
function onlyDrops(source: string, candidate: string): boolean {
  const [ours, theirs] = [source, candidate].map(stemsOf);
  return theirs.every((stem) => ours.includes(stem)) && ours.some((stem) => stem.length > 5 && !theirs.includes(stem));
}

/** On texts with plain quotes and spaces. Each reason completes "It …". */
const rules: Record<string, (source: string, candidate: string) => boolean> = {
  'changes a number or a date': (source, candidate) => sameItems(numbersOf(source), numbersOf(candidate)),
  'changes or adds a name': keepsNames,
  'adds or loses a negation': (source, candidate) =>
    keepsNegations(source, candidate) && !losesPrefix(source, candidate) && !losesPrefix(candidate, source),
  'turns a question into a statement, or the reverse': keepsMood,
  'swaps "I" and "you"': keepsPerson,
  'adds an obscenity': (source, candidate) =>
    obscenitiesIn(candidate).every((term) => obscenitiesIn(source).includes(term)),
  'drops a word, and has none in its place': (source, candidate) => !onlyDrops(source, candidate),
  'repeats itself': (source, candidate) => repetition(candidate) <= repetition(source),
};

export const doesNotKeep = (kept: string): string => `It does not keep ${JSON.stringify(kept)}.`;

/** Tags that open or close something, and so cannot change places. */
const tagsIn = (spans: string[]): string => spans.filter((span) => /^(?:\{%|\{\{[#/^]|<%|<[^<]*$)/.test(span)).join();

/** Why the candidate cannot be a paraphrase, if a rule says so. */
export function brokenRule(source: string, candidate: string, keep: readonly string[] = []): string | undefined {
  const lost = keep.find((kept) => source.includes(kept) && countsOf(candidate, kept) !== countsOf(source, kept));
  if (lost !== undefined) return doesNotKeep(lost);
  const [ours, theirs] = [source, candidate].map(opaqueSpansOf);
  if (!sameItems(ours, theirs) || tagsIn(ours) !== tagsIn(theirs))
    return 'It changes an address, a code, a quotation or markup.';
  const texts = [plain(source), plain(candidate)] as const;
  const broken = Object.keys(rules).find((reason) => !rules[reason](...texts));
  return broken && `It ${broken}.`;
}
