const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
/** Node's segmenter takes time in the square of a text's length. */
const windowLength = 4000;
/** Unicode's rules end a sentence at any full stop before a capital. */
const titleOrInitial = /\b(Mr|Mrs|Ms|Dr|Prof|St|Sgt|Gen|Sen|Rev|vs|e\.g|i\.e|[A-Z])\.\s*$/;

/** The pieces keep their spaces, so joining them gives the text back. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  for (let start = 0; start < text.length;) {
    const pieces = Array.from(segmenter.segment(text.slice(start, start + windowLength)), ({ segment }) => segment);
    // The window may have cut the last one short.
    if (start + windowLength < text.length && pieces.length > 1) pieces.pop();
    for (const piece of pieces) {
      if (titleOrInitial.test(sentences.at(-1)?.slice(-20) ?? '')) sentences[sentences.length - 1] += piece;
      else sentences.push(piece);
      start += piece.length;
    }
  }
  return sentences;
}
