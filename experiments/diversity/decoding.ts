// For the searches that `generate` does not offer.

import type { Decoder, Output } from '../../src/decoding/decoder.ts';
import type { RuntimeOptions } from '../../src/engine/runtime.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { Tokeniser } from '../../src/text/tokeniser.ts';
import { withDecoder } from '../../src/training/writing.ts';

interface Decoding {
  encode(text: string): number[];
  textsFrom(search: (decoder: Decoder) => Promise<Output[][]>): Promise<string[][]>;
}

export function decodingOf(model: StoredModel, { threads }: RuntimeOptions): Decoding {
  const [tokeniser, { endToken }] = [new Tokeniser(model.tokeniser), model.config];
  return {
    encode: (text) => tokeniser.encode(text, endToken),
    async textsFrom(search) {
      const rows = await withDecoder(model, { threads, isText: (token) => tokeniser.isText(token) }, search);
      return rows.map((outputs) => outputs.map(({ tokens }) => tokeniser.decode(tokens, endToken)));
    },
  };
}
