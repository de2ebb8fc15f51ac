// The first pass over the input: it meets every fault before the model starts, and learns what is there already.

import { type Example, groupOf } from './documents/piece.ts';
import { type Labelled, Neighbours } from './neighbours.ts';
import { relocate } from './spans.ts';
import { Wordings } from './wordings.ts';

/** Bounds the time and memory of the search for the closest intent. Past it, an even sample is searched. */
export const MAX_NEIGHBOURS = 30_000;
const NEIGHBOUR_LENGTH = 300;

export interface Intent {
  examples: number;
  /** Those that can be paraphrased. */
  sources: number;
  limit?: number;
}

export interface Survey {
  examples: number;
  sources: number;
  intents: Map<string, Intent>;
  wordings: Wordings;
  /** Only if there are several intents. */
  neighbours?: Neighbours;
}

/** If its own annotations cannot be told apart by their words, they cannot be in any paraphrase. */
export const isSource = (example: Example): boolean => !example.isFixed && !!relocate(example, example.text);

export async function survey(all: AsyncIterable<Example>): Promise<Survey> {
  const found: Survey = { examples: 0, sources: 0, intents: new Map(), wordings: new Wordings() };
  let sample: Labelled[] = [];
  let [labelled, stride] = [0, 1];
  for await (const example of all) {
    const { text, intent, region, intentLimit } = example;
    const group = groupOf(example);
    const sources = Number(isSource(example));
    found.examples++;
    found.sources += sources;
    found.wordings.add(Wordings.hash(text, region));
    if (intent === undefined || group === undefined) continue;
    const counts = found.intents.getOrInsert(group, { examples: 0, sources: 0, limit: intentLimit });
    counts.examples++;
    counts.sources += sources;
    if (labelled++ % stride === 0) sample.push({ text: text.slice(0, NEIGHBOUR_LENGTH), intent });
    if (sample.length > MAX_NEIGHBOURS) [sample, stride] = [sample.filter((_, at) => at % 2 === 0), 2 * stride];
  }
  return { ...found, neighbours: found.intents.size > 1 ? await Neighbours.of(sample) : undefined };
}
