// Sources that are decoded together. Each has one row, which all its hypotheses share: they read the same encoded
// source, and one cache in which a mask picks out each one's own prefix. So beams never reorder or copy the cache.
//
// A row's result does not depend on the other rows. Its cache grows by the step count alone, and sources are padded to
// a multiple of 8, which leaves every vectorised sum in the same order.

import { type Arrays, type Data, ints, type NdArray, zeros } from '../engine/array.ts';
import { hidden, longest, padded, sequenceFeeds } from '../networks/sequences.ts';
import type { Control } from '../networks/steering.ts';
import { Cache } from './cache.ts';
import { type Choices, chainFrom, type Hypothesis } from './hypothesis.ts';
import type { Programs } from './programs.ts';
import { Rows } from './rows.ts';

export type Tokens = readonly number[];

const stepsPerGrowth = 4;

export class Batch {
  /** The cache's slots that earlier steps wrote. */
  private filled = 0;

  private constructor(
    private readonly programs: Programs,
    private readonly memory: Rows,
    private readonly past: Cache,
    private readonly expectedSteps: number,
  ) {}

  /** With `controls`, each row has its own, and rows with the same source share its encoding. */
  static async encode(programs: Programs, sources: readonly Tokens[], controls?: readonly Control[]): Promise<Batch> {
    const distinct = controls ? [...new Set(sources)] : sources;
    const memory = new Rows(await programs.encoder.run(sequenceFeeds('source', distinct, padded(longest(sources)))));
    if (controls) {
      const own = await programs.steering?.program.run(programs.steering.feeds(controls));
      memory.repeat(
        sources.map((source) => distinct.indexOf(source)),
        own,
      );
    }
    return new Batch(programs, memory, new Cache(programs.cached, sources.length), longest(sources) + 2);
  }

  /** The last row takes the removed one's place. */
  remove(row: number): void {
    this.memory.remove(row);
    this.past.remove(row);
  }

  /** The likeliest next tokens of each row's hypotheses, of which there are at most `width` at any step. */
  async step(rows: readonly Hypothesis[][], width: number, choices: number): Promise<Choices[][]> {
    if (this.filled === 0) this.past.grow(stepsPerGrowth * width, this.expectedSteps * width);
    const { tokens, logProbabilities, states, ...fresh } = await this.read(
      rows,
      width,
      choices,
      rows.flat().map(() => 0),
    );
    if (this.filled === this.past.slots) this.past.grow(this.filled + stepsPerGrowth * width);
    this.past.write(fresh, this.filled);
    this.filled += width;

    const rowOf = <D extends Data>({ shape: [, size], data }: NdArray, row: number): D =>
      data.subarray(row * size, (row + 1) * size) as D;
    const choicesAt = (row: number): Choices => ({
      tokens: rowOf(tokens, row),
      logProbabilities: rowOf(logProbabilities, row),
      state: states && rowOf(states, row),
    });
    let next = 0;
    return rows.map((hypotheses) => hypotheses.map(() => choicesAt(next++)));
  }

  /** The log-probability of each row's target, from a first step that reads all its prefixes at once. */
  async score(targets: readonly Tokens[], start: Hypothesis): Promise<number[]> {
    // WebGPU crashes on an empty input, so the cache has one slot, which nothing reads.
    this.past.grow(1);
    const prefixes = targets.map((target) => chainFrom({ ...start }, target.slice(0, -1)));
    const { ofLabels } = await this.read(prefixes, padded(1 + longest(targets)) - 1, 1, targets.flat(), ['ofLabels']);
    let next = 0;
    return targets.map((target) => target.reduce((sum) => sum + Number(ofLabels.data[next++]), 0));
  }

  release(): void {
    this.memory.release();
    this.past.release();
  }

  /** Runs the decoder on each hypothesis's last token, which sees its own prefix, whether cached or in this step. */
  private read(
    rows: readonly Hypothesis[][],
    width: number,
    choices: number,
    labels: Tokens,
    wanted?: string[],
  ): Promise<Arrays> {
    const { filled, past } = this;
    const firstNewKey = past.slots;
    const keys = firstNewKey + width;
    const bias = new Float32Array(rows.length * width * keys).fill(hidden);
    const offsets = new Int32Array(bias.length);
    let longestChain = 1;
    for (const [row, hypotheses] of rows.entries()) {
      for (const [lane, hypothesis] of hypotheses.entries()) {
        hypothesis.slot = filled + lane;
        for (let link: Hypothesis | undefined = hypothesis; link; link = link.parent) {
          const slot = link.slot as number;
          const cell = (row * width + lane) * keys + (slot < filled ? slot : firstNewKey + slot - filled);
          bias[cell] = 0;
          offsets[cell] = link.length - hypothesis.length;
          if (slot >= filled) longestChain = Math.max(longestChain, 1 - offsets[cell]);
        }
      }
    }
    const lastTokens = rows.map((hypotheses) => hypotheses.map(({ token }) => token));
    const feeds = {
      ...sequenceFeeds('target', lastTokens, width),
      positions: ints(rows.flat().map(({ length }) => length)),
      offsets: { shape: [rows.length, width, keys], data: offsets },
      'past.bias': { shape: [rows.length, 1, width, keys], data: bias },
      'past.longestChain': zeros([longestChain]),
      choices: ints([choices]),
      labels: ints(labels),
    };
    return this.programs.step.run({ ...feeds, ...this.memory.feeds(), ...past.feeds() }, wanted);
  }
}
