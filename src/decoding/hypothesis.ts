/** An output so far, as a chain of tokens back to the start token. Hypotheses share their common prefix. */
export interface Hypothesis {
  readonly token: number;
  readonly parent?: Hypothesis;
  /** Tokens after the start token. */
  readonly length: number;
  readonly logProbability: number;
  /** Where the decoder cached this token's keys and values. */
  slot?: number;
  /** The decoder's state when it chose this token, if the model reads history. */
  readonly state?: Float32Array;
}

/** The likeliest next tokens of one hypothesis, best first. */
export interface Choices {
  tokens: Int32Array;
  logProbabilities: Float32Array;
  state?: Float32Array;
}

/** The search for one source's outputs. */
export interface Search {
  /** What the next step extends, parents before children. The search is over when there is none. */
  live: Hypothesis[];
  /** `choices` has one entry for each of `live`, up to the length limit. */
  advance(choices: Choices[]): void;
  /** Includes those still live, if the search was stopped for their length. */
  results(): Hypothesis[];
}

/** For a strategy that can use them. */
export interface Hints {
  /** Outputs that the source already has. */
  earlier?: readonly number[][];
  /** Tokens of the source that an output should have too. */
  terms?: readonly number[];
}

export interface Strategy {
  /** The most hypotheses alive at once. */
  width: number;
  /** About how far a step gets, if that is more than one token. */
  tokensPerStep?: number;
  /** How many choices each needs. */
  choices: number;
  begin(start: Hypothesis, endToken: number, source: readonly number[], hints?: Hints): Search;
}

export function extend(parent: Hypothesis, { tokens, logProbabilities, state }: Choices, choice: number): Hypothesis {
  const logProbability = parent.logProbability + logProbabilities[choice];
  return { token: tokens[choice], parent, length: parent.length + 1, logProbability, slot: undefined, state };
}

/** `first`, then its extensions by each of `tokens` in turn, whose probabilities are not yet known. */
export function chainFrom(first: Hypothesis, tokens: readonly number[]): Hypothesis[] {
  const chain = [first];
  for (const token of tokens)
    chain.push({ token, parent: chain.at(-1), length: first.length + chain.length, logProbability: 0 });
  return chain;
}

export function tokensOf(hypothesis: Hypothesis): number[] {
  const tokens: number[] = [];
  for (let link = hypothesis; link.parent; link = link.parent) tokens.push(link.token);
  return tokens.reverse();
}

export function meanLogProbability({ logProbability, length }: Hypothesis): number {
  return logProbability / length;
}
