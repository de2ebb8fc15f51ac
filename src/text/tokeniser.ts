import { Tokenizer } from '@huggingface/tokenizers';
import { InputError, messageOf } from '../errors.ts';
import { plain } from './words.ts';

/** The parts of Hugging Face's tokenizer.json that we read. The rest is carried along. */
export interface TokeniserJson {
  added_tokens: { id: number; content: string; special: boolean }[];
  normalizer?: { handle_chinese_chars?: boolean } | null;
  decoder?: { type: string } | null;
  post_processor?: unknown;
  model: {
    /** Unigram lists pieces with their scores; WordPiece and BPE map pieces to ids. */
    vocab: [string, number][] | Record<string, number>;
    merges?: (string | [string, string])[];
    unk_id?: number | null;
    unk_token?: string | null;
    continuing_subword_prefix?: string | null;
    end_of_word_suffix?: string | null;
  };
}

export function parseTokeniser(json: unknown, path: string): TokeniserJson {
  const { model, added_tokens: added } = Object(json);
  if (!model?.vocab || !Array.isArray(added)) throw new InputError(`${path} is not a Hugging Face tokenizer.json.`);
  return json as TokeniserJson;
}

/** Every piece, by id. */
export function piecesOf({ model: { vocab }, added_tokens: added }: TokeniserJson): string[] {
  const pieces: string[] = Array.isArray(vocab) ? vocab.map(([piece]) => piece) : [];
  if (!Array.isArray(vocab)) for (const [piece, id] of Object.entries(vocab)) pieces[id] = piece;
  for (const { id, content } of added) pieces[id] = content;
  return pieces;
}

const spaceInChinese =
  /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}！，：；？]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}！，：；？])/gu;

/** Text to ids and back. It adds no special token unasked, and text that looks like one, such as `</s>`, stays text. */
export class Tokeniser {
  readonly size: number;
  private readonly special: Set<number>;
  private readonly unknown: number | undefined;
  private readonly library: Tokenizer;
  private readonly splitsChinese: boolean;

  constructor(json: TokeniserJson) {
    const { model, added_tokens: added } = json;
    const pieces = piecesOf(json);
    this.size = pieces.length;
    this.special = new Set(added.filter(({ special }) => special).map(({ id }) => id));
    this.unknown = model.unk_id ?? (model.unk_token ? pieces.indexOf(model.unk_token) : undefined);
    this.splitsChinese = json.normalizer?.handle_chinese_chars ?? false;
    // Unigram also finds special tokens among its pieces, unless they hold a space, which no word does.
    const vocab = Array.isArray(model.vocab)
      ? model.vocab.map(([piece, score], id) => [this.special.has(id) ? ` ${piece}` : piece, score])
      : model.vocab;
    try {
      this.library = new Tokenizer(
        {
          ...json,
          added_tokens: added.filter(({ special }) => !special),
          post_processor: null,
          model: { ...model, vocab },
        },
        { clean_up_tokenization_spaces: json.decoder?.type === 'WordPiece' },
      );
    } catch (error) {
      throw new InputError(`The tokeniser is not supported: ${messageOf(error)}`);
    }
  }

  /** A model's `endToken` comes last. */
  encode(text: string, endToken?: number): number[] {
    const { ids } = this.library.encode(text.trim().replace(/\s+/g, ' '));
    // A vocabulary without curly quotes can still read them as straight ones.
    const spelt = this.spells(ids) ? ids : this.library.encode(plain(text)).ids;
    return endToken === undefined ? spelt : [...spelt, endToken];
  }

  /** A model's `endToken` is left out. */
  decode(ids: readonly number[], endToken?: number): string {
    const kept = ids.filter((id) => id !== endToken);
    const text = kept.length === 0 ? '' : this.library.decode(kept).trim();
    return this.splitsChinese ? text.replace(spaceInChinese, '') : text;
  }

  /** False where encoding lost characters that the vocabulary lacks. */
  spells(ids: readonly number[]): boolean {
    return ids.every((id) => id !== this.unknown);
  }

  isText(id: number): boolean {
    return id < this.size && id !== this.unknown && !this.special.has(id);
  }
}
