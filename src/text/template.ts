// Predicts the top two levels of an English sentence's parse, without parsing it: tag the words, cut the sentence
// into the root's children, then name the root.
import { childrenOf, childSequence, rootSequence, taggingSequence } from './template-features.ts';
import { type Labeller, label } from './template-labeller.ts';

/** Gives a template such as "S → NP VP .", or "" for a text with no words. */
export type TemplatePredictor = (sentence: string) => string;

/** The content of models/template/weights.json. */
export type TemplateWeights = Record<
  'tags' | 'children' | 'root',
  { labels: string[]; weights: Record<string, number[]> }
>;

// Beyond this the middle of a text is passed over, which bounds the time that it takes.
const MAX_WORDS = 120;

/** The same words whether the text is as typed or already tokenised as in a treebank. */
export function treebankWords(text: string): string[] {
  const plain = text
    .replace(/-L[RSC]B-/g, '(')
    .replace(/-R[RSC]B-/g, ')')
    .replace(/``|''|[“”]/g, '"')
    .replace(/[‘’`]/g, "'")
    .replace(/n't\b/gi, " n't");
  return plain.match(/n't\b|'(?:s|re|ve|ll|d|m)\b|\d+(?:[.,:]\d+)+|[\p{L}\p{N}\p{M}]+|[.?!]+|-+|\S/giu) ?? [];
}

export function formatTemplate(root: string, children: string[]): string {
  return `${root} → ${children.join(' ')}`;
}

export function templatePredictor(saved: TemplateWeights): TemplatePredictor {
  const [tagger, cutter, namer] = [saved.tags, saved.children, saved.root].map(
    ({ labels, weights }): Labeller => ({ labels, weights: new Map(Object.entries(weights)) }),
  );
  return (sentence) => {
    const words = treebankWords(sentence);
    if (words.length === 0) return '';
    words.splice(MAX_WORDS / 2, words.length - MAX_WORDS);
    const tags = label(tagger, taggingSequence(words));
    const openings = label(cutter, childSequence(words, tags));
    return formatTemplate(label(namer, rootSequence(words, tags, openings))[0], childrenOf(openings));
  };
}
