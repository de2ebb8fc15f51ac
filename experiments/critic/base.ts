// The critic's start: an entailment model from the hub, under our names and with a smaller vocabulary.

import { ints, zeros } from '../../src/engine/array.ts';
import { concat, gather } from '../../src/engine/layout.ts';
import { evaluate } from '../../src/engine/program.ts';
import { constant, type Tensor } from '../../src/engine/tensor.ts';
import { folderFiles, loadTokeniser } from '../../src/model/folder.ts';
import type { StoredCritic } from '../../src/model/stored-model.ts';
import { importWeights } from '../../src/model/t5.ts';
import { usedIds } from '../../src/model/vocabulary.ts';
import type { CriticConfig } from '../../src/networks/critic.ts';
import { critics } from '../../src/networks/families.ts';
import { trimTokeniser } from '../../src/text/trim.ts';

export const baseName = 'cross-encoder/nli-deberta-v3-xsmall';

const theirModules: Record<string, string> = {
  embedding: 'deberta.embeddings.word_embeddings',
  'embedding.norm': 'deberta.embeddings.LayerNorm',
  distances: 'deberta.encoder.rel_embeddings',
  'distances.norm': 'deberta.encoder.LayerNorm',
  'self.query': 'attention.self.query_proj',
  'self.key': 'attention.self.key_proj',
  'self.value': 'attention.self.value_proj',
  'self.out': 'attention.output.dense',
  'self.norm': 'attention.output.LayerNorm',
  'feed.in': 'intermediate.dense',
  'feed.out': 'output.dense',
  'feed.norm': 'output.LayerNorm',
  pool: 'pooler.dense',
  classes: 'classifier',
};

function theirName(name: string): string {
  const [, layer, module, kind] = name.match(/^(?:(\d+)\.)?(.+?)(?:\.(gain|bias))?$/) as string[];
  return `${layer ? `deberta.encoder.layer.${layer}.` : ''}${theirModules[module]}.${kind === 'bias' ? kind : 'weight'}`;
}

export async function importBase(): Promise<StoredCritic> {
  const files = folderFiles(baseName);
  const theirs = (await files.json('config.json')) as Record<string, number>;
  const network: CriticConfig = {
    architecture: 'deberta',
    vocabulary: theirs.vocab_size,
    width: theirs.hidden_size,
    heads: theirs.num_attention_heads,
    feedForward: theirs.intermediate_size,
    layers: theirs.num_hidden_layers,
    epsilon: theirs.layer_norm_eps,
  };
  const weights = await importWeights(await files.weights(), critics.specs(network), theirName);
  // The class that we add starts undecided.
  const widened = (name: string): Tensor => {
    const { shape } = weights[name];
    return concat([constant(weights[name]), constant(zeros(shape.with(-1, 1)))], -1);
  };
  return {
    config: { network, startToken: 1, endToken: 2, calibration: { slope: 1, intercept: 0 } },
    weights: {
      ...weights,
      ...(await evaluate({ classes: widened('classes'), 'classes.bias': widened('classes.bias') })),
    },
    tokeniser: await loadTokeniser(baseName),
  };
}

/** Half the `pieces` are the commonest in `texts`. The rest are the base's commonest, which it lists first. */
export async function trimmed(base: StoredCritic, texts: readonly string[], pieces: number): Promise<StoredCritic> {
  const { config, weights } = base;
  const wanted = new Set([...usedIds(base.tokeniser, texts).slice(0, pieces / 2), ...Array(pieces).keys()]);
  const { tokeniser, kept } = trimTokeniser(base.tokeniser, [...wanted].slice(0, pieces));
  const rows = await evaluate({ embedding: gather(constant(weights.embedding), constant(ints(kept))) });
  return {
    config: { ...config, network: { ...config.network, vocabulary: kept.length } },
    weights: { ...weights, ...rows },
    tokeniser,
  };
}
