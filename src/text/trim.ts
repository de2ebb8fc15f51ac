// Cuts a vocabulary down to what a corpus uses. The output layer's cost is proportional to its size.

import { piecesOf, type TokeniserJson } from './tokeniser.ts';

/** Below this lie the Latin letters and byte-level BPE's alphabet, which are kept even if unused. */
const endOfLatin = 0x180;

type Model = TokeniserJson['model'];

function mergesOf({ merges = [], continuing_subword_prefix: prefix }: Model): { parts: string[]; joined: string }[] {
  return merges.map((merge) => {
    const parts = typeof merge === 'string' ? merge.split(' ') : merge;
    return { parts, joined: parts[0] + parts[1].slice(prefix?.length ?? 0) };
  });
}

/** The first used pieces, the single characters that spell other words, and the steps by which BPE builds them all. */
function neededPieces(
  json: TokeniserJson,
  pieces: readonly string[],
  used: readonly number[],
  most: number,
): Set<string> {
  const { model } = json;
  const needed = new Set(used.slice(0, most).map((id) => pieces[id]));
  const characters = new Set(used.map((id) => pieces[id]).join(''));
  for (const piece of pieces) {
    const bare = [
      ...piece.replace(model.continuing_subword_prefix ?? '', '').replace(model.end_of_word_suffix ?? '', ''),
    ];
    const isLetter = bare.length === 1 && (characters.has(bare[0]) || bare[0].charCodeAt(0) < endOfLatin);
    if (isLetter || piece === '▁' || piece === model.unk_token || /^<0x..>$/.test(piece)) needed.add(piece);
  }
  if (typeof model.unk_id === 'number') needed.add(pieces[model.unk_id]);

  const partsOf = new Map<string, string[]>();
  for (const { parts, joined } of mergesOf(model)) partsOf.getOrInsert(joined, []).push(...parts);
  for (const piece of needed) for (const part of partsOf.get(piece) ?? []) needed.add(part);
  return needed;
}

/** Text made of the first `most` of the `used` ids is split as before. `kept` lists the old id of each new one. */
export function trimTokeniser(
  json: TokeniserJson,
  used: readonly number[],
  most: number = used.length,
): { tokeniser: TokeniserJson; kept: number[] } {
  const pieces = Array.from(piecesOf(json), (piece) => piece ?? '');
  const needed = neededPieces(json, pieces, used, most);
  const kept = [...pieces.keys()].filter((id) => needed.has(pieces[id]));
  const newId = new Map(kept.map((old, id) => [old, id]));

  const { vocab, merges, unk_id: unknown } = json.model;
  const steps = mergesOf(json.model);
  const model: Model = {
    ...json.model,
    vocab: Array.isArray(vocab)
      ? kept.map((old): [string, number] => vocab[old] ?? [pieces[old], 0])
      : Object.fromEntries(kept.map((old, id) => [pieces[old], id])),
    // No key is added, since a model without a type is recognised by its keys.
    ...(merges && { merges: merges.filter((_, index) => needed.has(steps[index].joined)) }),
    ...(typeof unknown === 'number' && { unk_id: newId.get(unknown) }),
  };
  const added = json.added_tokens.flatMap((token) =>
    newId.has(token.id) ? [{ ...token, id: newId.get(token.id) as number }] : [],
  );
  return { tokeniser: { ...json, model, added_tokens: added, post_processor: null }, kept };
}

/** Appends special tokens, whose ids follow all others. */
export function withSpecialTokens(json: TokeniserJson, contents: readonly string[]): TokeniserJson {
  const { length } = piecesOf(json);
  const flags = { special: true, single_word: false, lstrip: false, rstrip: false, normalized: false };
  return {
    ...json,
    added_tokens: [
      ...json.added_tokens,
      ...contents.map((content, index) => ({ id: length + index, content, ...flags })),
    ],
  };
}
