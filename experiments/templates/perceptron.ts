// The averaged structured perceptron (Collins 2002), with Collins and Roark's early update.
import { seededRandom, shuffled } from '../../src/random.ts';
import { EMPTY_PATH, extend, type Labeller, type Path, type Sequence } from '../../src/text/template-labeller.ts';

export interface Lesson {
  sequence: Sequence;
  gold: string[];
}

// Saved weights are whole numbers of half updates.
const PRECISION = 2;
const SMALLEST_WEIGHT = 0.75;

/**
 * Yields the beam's best labels wherever the right ones fall out of it, and at the end if they are wrong.
 * The search then goes on from the right ones.
 */
function* mistakes(labeller: Labeller, { sequence, gold }: Lesson): Generator<string[]> {
  const isRight = ({ labels }: Path): boolean => labels.every((label, at) => label === gold[at]);
  let beam = [EMPTY_PATH];
  for (let length = 1; length <= gold.length; length++) {
    beam = extend(labeller, sequence, beam);
    if (length < gold.length ? beam.some(isRight) : isRight(beam[0])) continue;
    yield beam[0].labels;
    beam = [{ labels: gold.slice(0, length), score: 0 }];
  }
}

/** To keep the model small, a feature gets weights only once `patience` updates have called for it. */
export function trainLabeller(lessons: Lesson[], epochs: number, patience: number): Labeller {
  const labeller: Labeller = { labels: [...new Set(lessons.flatMap(({ gold }) => gold))].sort(), weights: new Map() };
  // Each update times the step that it came at, from which the mean weight over all steps follows.
  const lateness = new Map<string, number[]>();
  const calls = new Map<string, number>();
  let step = 0;
  const update = (feature: string, label: number, change: number): void => {
    const called = (calls.get(feature) ?? 0) + 1;
    calls.set(feature, called);
    if (called < patience) return;
    const entries = labeller.weights.getOrInsert(feature, []);
    const late = lateness.getOrInsert(feature, []);
    let entry = entries.findIndex((value, place) => place % 2 === 0 && value === label);
    if (entry < 0) entry = entries.push(label, 0) - 2;
    entries[entry + 1] += change;
    late[entry / 2] = (late[entry / 2] ?? 0) + change * step;
  };
  const correct = ({ sequence, gold }: Lesson, guessed: string[], at: number): void => {
    const [right, wrong] = [gold, guessed].map((labels) => ({
      label: labeller.labels.indexOf(labels[at]),
      features: [...sequence.features[at], ...sequence.featuresAfter(labels.slice(0, at))],
    }));
    right.features.forEach((feature, place) => {
      if (right.label === wrong.label && feature === wrong.features[place]) return;
      update(feature, right.label, 1);
      update(wrong.features[place], wrong.label, -1);
    });
  };

  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const lesson of shuffled(lessons, seededRandom('perceptron', epoch))) {
      step++;
      for (const guessed of mistakes(labeller, lesson)) {
        for (let at = guessed.findIndex((label, place) => label !== lesson.gold[place]); at < guessed.length; at++) {
          correct(lesson, guessed, at);
        }
      }
    }
  }

  const weights = new Map<string, number[]>();
  for (const [feature, entries] of labeller.weights) {
    const kept = (lateness.get(feature) ?? []).flatMap((late, index) => {
      const average = entries[2 * index + 1] - late / step;
      return Math.abs(average) < SMALLEST_WEIGHT ? [] : [entries[2 * index], Math.round(average * PRECISION)];
    });
    if (kept.length > 0) weights.set(feature, kept);
  }
  return { labels: labeller.labels, weights };
}
