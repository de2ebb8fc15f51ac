// What must come through byte for byte. A span that a model would garble travels as a letter, as in "Send X to Y".

export type Range = readonly [start: number, end: number];

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gu');

/** The bounds on lengths keep the search linear. */
const opaque = anyOf(
  /``[^`]{1,500}(?:`[^`]{1,500}){0,9}``|`[^`]{1,500}`/u,
  /%\w{1,60}%|<%[^%]{1,500}%>|\[\[[^[\]]{1,200}\]\]|(?<!\S):[a-z_]\w*:?/u,
  // Links, images, Rasa's entities and [blanks]
  /!?\[[^[\]]{1,500}\](?:\((?:[^()]|\([^()]{0,99}\)){0,2000}\)|\[[^[\]]{0,99}\]|\{[^{}]{0,500}\})?/u,
  /(?<![\w*~])(?<mark>\*{1,3}|_{1,3}|~~)[^\s*_~](?:[^*_~]{0,500}[^\s*_~])?\k<mark>(?![\w*~])/u,
  /<(?<tag>\w{1,40})\b[^<>]{0,500}>[^<>]{0,500}<\/\k<tag>>|<\/?\w[^<>]{0,500}>|&#?\w{1,20};/u,
  /[$#%]?\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}|(?<!\d)%(?:\(\w{1,40}\)|\d\$)?(?:\.\d)?[sdif@](?!\w)/u,
  // A short quotation is a title or a term.
  /(?<![^\s(])["“][^\s"“”](?:[^"“”.?!]{0,38}[^\s"“”.?!,])?["”]/u,
  // Addresses, paths and file names
  /(?<![^\s("'“‘])(?:[a-z]{2,9}:\/\/|www\.|~?\/\w|\.{1,2}\/|[A-Z]:\\)(?:[^\s(]*\([^\s()]*\)(?![\w/])|\S*[^\s.,;:!?)"'”’])/u,
  /(?<![\w.+-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|[\w-]{2,64}(?:\.[\w-]+)*\.[a-z]{2,6}\b(?:\/\S*[\w/])?)/u,
  // Handles, variables, flags, identifiers and codes such as QX-71
  /(?<![\w-])(?:[@#$]|--)[A-Za-z][\w-]*|\b[^\W_]+(?:_+[^\W_]+)+/u,
  /(?<![\w-])(?=[\w-]{0,40}[A-Z]{2}|[A-Z]-?\d)(?![\d:]+[AP]M\b)(?=[\w-]{0,40}\d)\w+(?:[-/.]\w+|\(\w+\))*/u,
  /[\p{Extended_Pictographic}\p{RI}](?:[\p{Extended_Pictographic}\p{RI}\p{EMod}]|\u200d|\ufe0f)*/u,
);

/** Letters of scripts that put spaces between words, and digits. */
const inWord = '[\\p{LC}\\p{M}\\p{N}]';
const wordOrSign = new RegExp(`${inWord}+|\\S`, 'gu');
/** A kept string like this stays where the model can read it. */
const ordinary = /^[\p{L}\p{N}]+(?:[ '-][\p{L}\p{N}]+)*$/u;

export const opaqueSpansOf = (text: string): string[] => text.match(opaque) ?? [];

function rangesOf(matches: Iterable<RegExpMatchArray>): Range[] {
  return Array.from(matches, ({ 0: found, index = 0 }) => [index, index + found.length]);
}

export function occurrences(text: string, part: string): Range[] {
  const found: Range[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length))
    found.push([at, at + part.length]);
  return found;
}

/** In order, with those that touch joined. */
function joined(ranges: readonly Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) result[result.length - 1] = [last[0], Math.max(last[1], end)];
    else result.push([start, end]);
  }
  return result;
}

export function unbreakableRanges(text: string, keep: readonly string[]): Range[] {
  return joined([...rangesOf(text.matchAll(opaque)), ...keep.flatMap((kept) => occurrences(text, kept))]);
}

export function replaceRanges(text: string, ranges: readonly Range[], replace: (span: string) => string): string {
  const pieces = ranges.map(
    ([start, end], index) => text.slice(ranges[index - 1]?.[1] ?? 0, start) + replace(text.slice(start, end)),
  );
  return pieces.join('') + text.slice(ranges.at(-1)?.[1] ?? 0);
}

const letters = 'XYZWVQKJ';
export const standInAt = (index: number): string =>
  letters[index % letters.length] + (Math.floor(index / letters.length) || '');

/** Swaps the spans of a sentence, and of its paraphrases, for stand-ins and back. */
export class Mask {
  private readonly standIns = new Map<string, string>();
  private readonly awkward: string[];

  constructor(
    sentence: string,
    keep: readonly string[],
    private readonly canSpell: (text: string) => boolean,
  ) {
    this.awkward = keep.filter((kept) => !ordinary.test(kept));
    const taken = new Set(sentence.toUpperCase().match(wordOrSign));
    let next = 0;
    for (const span of new Set(this.hiddenIn(sentence).map((range) => sentence.slice(...range)))) {
      while (taken.has(standInAt(next))) next++;
      this.standIns.set(span, standInAt(next++));
    }
  }

  get spans(): string[] {
    return [...this.standIns.keys()];
  }

  hide(text: string): string {
    return replaceRanges(text, this.hiddenIn(text), (span) => this.standIns.get(span) ?? span);
  }

  /** With nothing where the spans were. */
  without(text: string): string {
    return replaceRanges(text, this.hiddenIn(text), () => '');
  }

  reveal(text: string): string {
    const spanOf = new Map(Array.from(this.standIns, ([span, standIn]) => [standIn, span]));
    return text.replace(wordOrSign, (word) => spanOf.get(word.toUpperCase()) ?? word);
  }

  /** A span takes along any word that it is joined to, so that its stand-in is a word of its own. */
  private hiddenIn(text: string): Range[] {
    const pieces = rangesOf(text.matchAll(wordOrSign));
    const unspelt = this.canSpell(text) ? [] : pieces.filter((range) => !this.canSpell(text.slice(...range)));
    const spans = [...unbreakableRanges(text, this.awkward), ...unspelt];
    const words = rangesOf(text.matchAll(new RegExp(`${inWord}+`, 'gu')));
    return joined([
      ...spans,
      ...words.filter(([start, end]) => spans.some(([from, to]) => start <= to && from <= end)),
    ]);
  }
}
