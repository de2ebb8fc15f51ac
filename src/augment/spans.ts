// Finds an example's entities and slots again in a paraphrase of it.

export interface Span {
  start: number;
  end: number;
  /** The annotation. Spans with the same value and label can stand for each other. */
  label: string;
}

export interface Annotated {
  text: string;
  spans: readonly Span[];
}

export const splitsAWord = (text: string, at: number): boolean =>
  at > 0 && /^[\p{L}\p{M}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));

export const valuesOf = ({ text, spans }: Annotated): string[] => [
  ...new Set(spans.map(({ start, end }) => text.slice(start, end))),
];

/** Each of the source's spans, at its place in `text`. Undefined if one is missing or could be in several places. */
export function relocate(source: Annotated, text: string): Span[] | undefined {
  const moved: Span[] = [];
  const taken = new Uint8Array(source.spans.length > 0 ? text.length : 0);
  // The longest go first, so that "card" is not found inside "credit card".
  for (const value of valuesOf(source).sort((one, other) => other.length - one.length)) {
    const alike = [...source.spans.entries()].filter(([, { start, end }]) => source.text.slice(start, end) === value);
    const [[, first]] = alike;
    const fits = (start: number, end: number): boolean =>
      !taken.subarray(start, end).includes(1) &&
      (!splitsAWord(text, start) || splitsAWord(source.text, first.start)) &&
      (!splitsAWord(text, end) || splitsAWord(source.text, first.end));
    const starts: number[] = [];
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
      if (!fits(start, start + value.length)) continue;
      taken.fill(1, start, start + value.length);
      starts.push(start);
    }
    if (starts.length !== alike.length || alike.some(([, { label }]) => label !== first.label)) return undefined;
    for (const [order, [index]] of alike.entries())
      moved[index] = { start: starts[order], end: starts[order] + value.length, label: first.label };
  }
  return moved;
}

/** The text cut into its spans and the stretches between them, in order. */
export function partsOf({ text, spans }: Annotated): { text: string; label?: string }[] {
  const parts: { text: string; label?: string }[] = [];
  let done = 0;
  for (const { start, end, label } of spans.toSorted((one, other) => one.start - other.start)) {
    parts.push({ text: text.slice(done, start) }, { text: text.slice(start, end), label });
    done = end;
  }
  return [...parts, { text: text.slice(done) }].filter((part) => part.text !== '');
}

/** The reverse of `partsOf`, except that spaces at the edge of a span are left outside it. */
export function joinParts(parts: readonly { text: string; label?: string }[]): Annotated {
  let whole = '';
  const spans: Span[] = [];
  for (const { text, label } of parts) {
    const start = whole.length + text.length - text.trimStart().length;
    if (label !== undefined && text.trim() !== '') spans.push({ start, end: start + text.trim().length, label });
    whole += text;
  }
  return { text: whole, spans };
}
