// What each of the template predictor's three labellers looks at. Any change here needs the weights to be trained again.
import type { Sequence } from './template-labeller.ts';

/** The label of a word that goes on with the child before it. Any other label opens a child of that kind. */
export const CONTINUES = '+';

const SUBORDINATORS = /^(that|if|because|while|as|since|although|though|whether|until|unless|before|after|so)$/;

/** Names each value by its place in the list, so that equal values of different features stay apart. */
function numbered(prefix: string, values: string[]): string[] {
  return values.map((value, index) => `${prefix}${index} ${value}`);
}

function shapeOf(word: string): string {
  return word
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\d+/g, '0');
}

export function taggingSequence(words: string[]): Sequence {
  const lower = words.map((word) => word.toLowerCase());
  const word = (index: number): string => lower[index] ?? '';
  return {
    beamWidth: 2,
    features: lower.map((here, at) =>
      numbered('w', [
        here,
        here.slice(-3),
        here.slice(-2),
        here.slice(-1),
        here.slice(0, 2),
        `${shapeOf(words[at])} ${at === 0}`,
        word(at - 1),
        word(at + 1),
        word(at - 2),
        word(at + 2),
        word(at + 1).slice(-3),
        `${word(at - 1)} ${here}`,
        `${here} ${word(at + 1)}`,
      ]),
    ),
    featuresAfter: (tags) => {
      const here = word(tags.length);
      const last = tags.at(-1) ?? '';
      const lastVerb = tags.findLast((tag) => tag.startsWith('VB') || tag === 'MD') ?? '';
      return numbered('t', [
        last,
        `${tags.at(-2) ?? ''} ${last}`,
        `${last} ${here}`,
        `${lastVerb} ${last} ${here.slice(-1)}`,
      ]);
    },
  };
}

/** One letter for each kind of word that shows where clauses begin and end, and nothing for the rest. */
function landmark(word: string, tag: string): string {
  if (/^(VB[DPZ]|MD)$/.test(tag)) return 'F';
  if (tag.startsWith('W')) return 'W';
  if (tag === 'IN' && SUBORDINATORS.test(word)) return 'S';
  if (tag === 'CC') return 'C';
  if (word === '"') return word;
  return { ',': ',', ':': ':', '.': '.', '-LRB-': '(', '-RRB-': ')' }[tag] ?? '';
}

/** Finite verbs that no subordinator or wh-word accounts for, from -1 to 2. */
function mainVerbs(landmarks: string): number {
  let count = 0;
  for (const mark of landmarks) count += mark === 'F' ? 1 : mark === 'W' || mark === 'S' ? -1 : 0;
  return Math.max(-1, Math.min(2, count));
}

export function childSequence(words: string[], tags: string[]): Sequence {
  const word = (index: number): string => words[index]?.toLowerCase() ?? '';
  const tag = (index: number): string => tags[index] ?? '';
  const marks = tags.map((here, at) => landmark(word(at), here));
  const ahead = marks.map((_, at) => marks.slice(at + 1).join(''));
  const verbsAhead = ahead.map(mainVerbs);
  // Function words say more than their tags do.
  const kind = (index: number): string => (/^(IN|CC|W.*|\W+)$/.test(tag(index)) ? word(index) : tag(index));
  return {
    beamWidth: 6,
    features: tags.map((here, at) =>
      numbered('w', [
        word(at),
        `${tag(at - 1)} ${here}`,
        `${here} ${tag(at + 1)}`,
        `${tag(at - 1)} ${here} ${tag(at + 1)}`,
        `${kind(at)} ${tag(at + 1)} ${tag(at + 2)}`,
        `${tag(at - 2)} ${kind(at - 1)} ${here}`,
        `${word(at - 1)} ${here}`,
        `${word(at)} ${tag(at + 1)}`,
        `${tag(at - 1)} ${word(at)}`,
        `${at === 0} ${kind(at)} ${ahead[at].slice(0, 2)}`,
        `${at === 0} ${here} ${ahead[at].slice(0, 4)}`,
        `${at === 0} ${here} ${verbsAhead[at]} ${word(words.length - 1) === '?'}`,
        `${at === 0} ${here} ${/F.*[,:]?C.*F/.test(ahead[at])} ${/F.*,C.*F/.test(ahead[at])} ${/F.*[:.].*F/.test(ahead[at])}`,
      ]),
    ),
    featuresAfter: (labels) => {
      const at = labels.length;
      const children = childrenOf(labels);
      const start = labels.findLastIndex((label) => label !== CONTINUES);
      const child = children.at(-1) ?? '';
      const recent = children.slice(-3).join(' ');
      const inside = marks.slice(start, at).join('');
      const here = kind(at);
      return numbered('c', [
        recent,
        `${child} ${here}`,
        `${child} ${word(at)}`,
        `${child} ${tag(at - 1)} ${here}`,
        `${child} ${here} ${kind(at + 1)}`,
        `${child} ${here} ${kind(at + 1)} ${tag(at + 2)}`,
        `${recent} ${here}`,
        `${recent} ${marks[at]} ${ahead[at].slice(0, 2)}`,
        `${child} ${inside.slice(-3)} ${here}`,
        `${child} ${mainVerbs(inside)} ${here} ${verbsAhead[at]}`,
        `${child} ${kind(start)} ${here}`,
        `${child} ${kind(start)} ${inside.slice(0, 2)} ${marks[at]}`,
        `${child} ${tag(start)} ${inside.includes('F')} ${here} ${verbsAhead[at]}`,
        `${child} ${word(start)} ${Math.min(at - start, 3)}`,
        `${children.includes('VP')} ${children.includes('NP')} ${children.includes('S')} ${marks[at]} ${ahead[at] === ''}`,
        `${child} ${inside.split('"').length % 2} ${inside.lastIndexOf('(') > inside.lastIndexOf(')')} ${marks[at]}`,
      ]);
    },
  };
}

export function childrenOf(openings: readonly string[]): string[] {
  return openings.filter((opening) => opening !== CONTINUES);
}

export function rootSequence(words: string[], tags: string[], openings: string[]): Sequence {
  const children = childrenOf(openings);
  const whole = children.join(' ');
  const verb = openings.indexOf('VP');
  const marks = tags.map((tag, at) => landmark(words[at].toLowerCase(), tag)).join('');
  const features = [
    ...numbered('r', [
      whole,
      children[0],
      `${tags[0]} ${words.at(-1) === '?'}`,
      `${whole} ${tags[0]}`,
      `${whole} ${tags[verb]}`,
      `${whole} ${tags[verb - 1]} ${tags[verb]} ${tags[verb + 1]}`,
      `${whole} ${marks.slice(0, 3)}`,
      `${words[verb]}`,
    ]),
    ...children.flatMap((child, at) => [`one ${child}`, `two ${child} ${children[at + 1] ?? ''}`]),
  ];
  return { beamWidth: 1, features: [features], featuresAfter: () => [] };
}
