// Porter's stemmer (1980) with NLTK's amendments. The npm stemmers lack these, and ROUGE and METEOR depend on them.

function table(entries: string): Map<string, string> {
  return new Map(entries.split(/\s+/).map((entry) => [entry.split('>')[0], entry.split('>')[1] ?? '']));
}

const IRREGULAR = table(`sky>sky skies>sky dying>die lying>lie tying>tie news>news innings>inning inning>inning
  outings>outing outing>outing cannings>canning canning>canning howe>howe proceed>proceed exceed>exceed
  succeed>succeed`);

// Of each table only the first suffix that fits is tried.
const PLURALS = table('sses>ss ies>i ss>ss s');
const DOUBLE_SUFFIXES = table(`ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous
  ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful`);
const DERIVATIONS = table('icate>ic ative alize>al iciti>ic ical>ic ful ness');
const ENDINGS = table('al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize');

/** The word as consonants and vowels: "toy" is "cvc", and "syzygy" is "cvcvcv". */
function shape(word: string): string {
  const kinds: string[] = [];
  for (const letter of word)
    kinds.push('aeiou'.includes(letter) || (letter === 'y' && kinds.at(-1) === 'c') ? 'v' : 'c');
  return kinds.join('');
}

function measure(stem: string): number {
  return shape(stem).split('vc').length - 1;
}

function endsInShortSyllable(stem: string): boolean {
  return shape(stem) === 'vc' || (shape(stem).endsWith('cvc') && !/[wxy]$/.test(stem));
}

function replaceSuffix(word: string, rules: Map<string, string>, leastMeasure: number): string {
  for (const [suffix, replacement] of rules) {
    if (!word.endsWith(suffix)) continue;
    const stem = word.slice(0, -suffix.length);
    return measure(stem) >= leastMeasure ? stem + replacement : word;
  }
  return word;
}

function stripPlural(word: string): string {
  return /^.ies$/u.test(word) ? word.slice(0, -1) : replaceSuffix(word, PLURALS, 0);
}

function stripTense(word: string): string {
  if (word.endsWith('ied')) return word.slice(0, word.length === 4 ? -1 : -2);
  if (word.endsWith('eed')) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const stem = word.replace(/(ed|ing)$/, '');
  if (stem === word || !shape(stem).includes('v')) return word;
  if (/(at|bl|iz)$/.test(stem)) return `${stem}e`;
  if (stem.at(-1) === stem.at(-2) && shape(stem).endsWith('c')) return /[lsz]$/.test(stem) ? stem : stem.slice(0, -1);
  return measure(stem) === 1 && endsInShortSyllable(stem) ? `${stem}e` : stem;
}

function turnFinalY(word: string): string {
  const stem = word.slice(0, -1);
  return word.endsWith('y') && stem.length > 1 && shape(stem).endsWith('c') ? `${stem}i` : word;
}

function shortenDoubleSuffix(word: string): string {
  if (word.endsWith('alli') && measure(word.slice(0, -4)) > 0) return shortenDoubleSuffix(word.slice(0, -2));
  if (word.endsWith('logi') && measure(word.slice(0, -3)) > 0) return word.slice(0, -1);
  return replaceSuffix(word, DOUBLE_SUFFIXES, 1);
}

function stripDerivation(word: string): string {
  return replaceSuffix(word, DERIVATIONS, 1);
}

function stripEnding(word: string): string {
  return /[st]ion$/.test(word) && measure(word.slice(0, -3)) > 1 ? word.slice(0, -3) : replaceSuffix(word, ENDINGS, 2);
}

function stripFinalE(word: string): string {
  const stem = word.slice(0, -1);
  return word.endsWith('e') && measure(stem) > (endsInShortSyllable(stem) ? 1 : 0) ? stem : word;
}

function undoubleL(word: string): string {
  return word.endsWith('ll') && measure(word) > 1 ? word.slice(0, -1) : word;
}

const STEPS = [
  stripPlural,
  stripTense,
  turnFinalY,
  shortenDoubleSuffix,
  stripDerivation,
  stripEnding,
  stripFinalE,
  undoubleL,
];

/** The stem of a lower-case word. */
export function porterStem(word: string): string {
  return IRREGULAR.get(word) ?? (word.length <= 2 ? word : STEPS.reduce((stem, step) => step(stem), word));
}
