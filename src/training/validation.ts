import { greedy } from '../decoding/greedy.ts';
import { Program } from '../engine/program.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { DEFAULT_ALPHA } from '../evaluation/names.ts';
import type { Likelihood, TokenPair } from '../methods/objective.ts';
import { sumVectors } from '../metrics/arithmetic.ts';
import { bleu, bleuStatistics, iBleu } from '../metrics/bleu.ts';
import { type Tokens, wordsOfAnyScript } from '../metrics/tokens.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { networkOf } from '../networks/architectures.ts';
import { FedWeights } from '../networks/weights.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { batchesByLength } from './batches.ts';
import { type WritingOptions, written } from './writing.ts';

export interface OutputScores {
  /** All out of 100, for greedy outputs. They count words, since a copied rare word would count once for each of its pieces. */
  bleu: number;
  selfBleu: number;
  iBleu: number;
}

/** The mean loss per token. */
export async function validationLoss(
  { weights, config }: StoredModel,
  objective: Likelihood,
  pairs: readonly TokenPair[],
  options: RuntimeOptions,
): Promise<number> {
  const network = networkOf(config.network, new FedWeights('fp32'));
  const program = await Program.compile({ losses: objective.losses(network) }, options);
  // A CPU's batches are small to save memory, and a GPU's are large because each takes the weights across.
  const batchSize = (options.device ?? 'cpu') === 'cpu' ? 16 : 256;
  let [total, tokens] = [0, 0];
  for (const batch of batchesByLength(pairs, batchSize)) {
    const { losses } = await program.run({ ...weights, ...objective.feeds(batch, config.startToken) });
    for (const loss of losses.data) total += Number(loss);
    tokens += losses.data.length;
  }
  await program.release();
  return total / tokens;
}

/** Copying lowers the loss and raises BLEU, but i-BLEU counts it against a model. */
export async function outputScores(
  model: StoredModel,
  pairs: readonly TokenPair[],
  options: WritingOptions,
): Promise<OutputScores> {
  const tokeniser = new Tokeniser(model.tokeniser);
  const words = (tokens: number[]): Tokens => wordsOfAnyScript(tokeniser.decode(tokens, model.config.endToken));
  // Pairs with one source are one row with several references.
  const bySource = new Map<string, { source: number[]; references: Tokens[] }>();
  for (const { source, target } of pairs)
    bySource.getOrInsert(source.join(), { source, references: [] }).references.push(words(target));
  const rows = [...bySource.values()];
  const sources = rows.map(({ source }) => source);
  const outputs = (await written(model, sources, greedy, options)).map(words);
  const bleuAgainst = (references: Tokens[][]): number => {
    const statistics = outputs.map((output, row) => bleuStatistics(output, references[row], 'sacrebleu'));
    return 100 * bleu(sumVectors(statistics), 4, 'sacrebleu');
  };
  const ofTargets = bleuAgainst(rows.map(({ references }) => references));
  const ofSources = bleuAgainst(sources.map((source) => [words(source)]));
  return { bleu: ofTargets, selfBleu: ofSources, iBleu: iBleu(ofTargets, ofSources, DEFAULT_ALPHA) };
}
