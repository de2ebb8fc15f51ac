// Sources that are decoded together. Each has one row, which all its hypotheses share: they read the same encoded
// source, and one cache in which a mask picks out each one's own prefix. So beams never reorder or copy the cache.
//
// A row's result does not depend on the other rows. Its cache grows by the step count alone, and sources are padded to
// a multiple of 8, which leaves every vectorised sum in the same order.

import { type Arrays, ints, type NdArray } from '../engine/array.ts';
import { hidden, longest, sequenceFeeds } from '../networks/sequences.ts';
import { Cache } from './cache.ts';
import type { Choices, Hypothesis } from './hypothesis.ts';
import type { Programs } from './programs.ts';
import { Rows } from './rows.ts';

type Tokens = readonly number[];

const stepsPerGrowth = 4;

export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

export class Batch {
  private steps = 0;

  private constructor(
    private readonly programs: Programs,
    private readonly memory: Rows,
    private readonly past: Cache,
    private readonly expectedSteps: number,
  ) {}

  static async encode(programs: Programs, sources: readonly Tokens[]): Promise<Batch> {
    const memory = await programs.encoder.run(sequenceFeeds('source', sources, padded(longest(sources))));
    return new Batch(programs, new Rows(memory), new Cache(programs.cached, sources.length), longest(sources) + 2);
  }

  /** The last row takes the removed one's place. */
  remove(row: number): void {
    this.memory.remove(row);
    this.past.remove(row);
  }

  /** The likeliest next tokens of each row's hypotheses, of which there are at most `width` at any step. */
  async step(rows: readonly Hypothesis[][], width: number, choices: number): Promise<Choices[][]> {
    const position = this.steps++;
    if (position === 0) this.past.grow(stepsPerGrowth * width, this.expectedSteps * width);
    const { slots } = this.past;
    const keys = slots + width;
    const bias = new Float32Array(rows.length * width * keys).fill(hidden);
    for (const [row, hypotheses] of rows.entries()) {
      for (const [lane, hypothesis] of hypotheses.entries()) {
        const start = (row * width + lane) * keys;
        bias[start + slots + lane] = 0;
        for (let link = hypothesis.parent; link; link = link.parent) bias[start + (link.slot as number)] = 0;
        hypothesis.slot = position * width + lane;
      }
    }
    const offsets = Array.from({ length: keys }, (_, key) => (key < slots ? Math.floor(key / width) - position : 0));
    const count = rows.reduce((sum, { length }) => sum + length, 0);
    const { tokens, logProbabilities, ...fresh } = await this.run({
      ...sequenceFeeds(
        'target',
        rows.map((hypotheses) => hypotheses.map(({ token }) => token)),
        width,
      ),
      positions: ints(Array(count).fill(position)),
      offsets: ints(
        new Int32Array(width * keys).map((_, cell) => offsets[cell % keys]),
        [width, keys],
      ),
      'past.bias': { shape: [rows.length, 1, width, keys], data: bias },
      choices: ints([choices]),
      labels: ints(Array(count).fill(0)),
    });
    if (position * width === slots) this.past.grow(slots + stepsPerGrowth * width);
    this.past.write(fresh, position * width);

    let next = 0;
    const choicesAt = (index: number): Choices => ({
      tokens: (tokens as NdArray<Int32Array>).data.subarray(index * choices, (index + 1) * choices),
      logProbabilities: (logProbabilities as NdArray<Float32Array>).data.subarray(
        index * choices,
        (index + 1) * choices,
      ),
    });
    return rows.map((hypotheses) => hypotheses.map(() => choicesAt(next++)));
  }

  /** The log-probability of each row's target, from a first step that reads all its tokens at once. */
  async score(targets: readonly Tokens[], startToken: number): Promise<number[]> {
    // WebGPU crashes on an empty input, so the cache has one slot, which is hidden.
    this.past.grow(1);
    const keys = padded(1 + longest(targets));
    const time = keys - 1;
    const prefixes = sequenceFeeds(
      'target',
      targets.map((target) => [startToken, ...target.slice(0, -1)]),
      time,
    );
    const offsets = Array.from({ length: time * keys }, (_, cell) => (cell % keys) - 1 - Math.floor(cell / keys));
    const mask = offsets.map((offset, cell) => (offset > 0 || cell % keys === 0 ? hidden : 0));
    const bias = new Float32Array(targets.length * mask.length).map((_, cell) => mask[cell % mask.length]);
    const { ofLabels } = await this.run(
      {
        ...prefixes,
        positions: prefixes['target.columns'],
        offsets: ints(offsets, [time, keys]),
        'past.bias': { shape: [targets.length, 1, time, keys], data: bias },
        choices: ints([1]),
        labels: ints(targets.flat()),
      },
      ['ofLabels'],
    );
    let next = 0;
    return targets.map((target) => target.reduce((sum) => sum + Number(ofLabels.data[next++]), 0));
  }

  release(): void {
    this.memory.release();
    this.past.release();
  }

  private run(feeds: Arrays, wanted?: string[]): Promise<Arrays> {
    return this.programs.step.run({ ...feeds, ...this.memory.feeds(), ...this.past.feeds() }, wanted);
  }
}
