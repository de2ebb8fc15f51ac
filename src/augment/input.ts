import { createHash } from 'node:crypto';
import { InputError } from '../errors.ts';
import { nameOf, type Source } from '../formats/lines.ts';
import { piecesOf } from './documents/index.ts';
import type { Example, Piece } from './documents/piece.ts';
import { turnTaker } from './turns.ts';
import type { AugmentOptions } from './types.ts';

/** With the position of its file among the input's. */
export type Filed = Piece & { file: number };

/** Reads the files again at each call, and fails at the end of a pass that read something else than the first did. */
export class Input {
  private digest?: string;

  constructor(
    private readonly files: readonly Source[],
    private readonly options: AugmentOptions,
    private readonly signal?: AbortSignal,
  ) {}

  async *pieces(): AsyncGenerator<Filed> {
    const hash = createHash('sha256');
    const takeTurn = turnTaker();
    for (const [file, source] of this.files.entries()) {
      for await (const piece of piecesOf(source, this.options)) {
        await takeTurn();
        this.signal?.throwIfAborted();
        hash.update(`${piece.raw}\n`);
        yield { ...piece, file };
      }
    }
    const digest = hash.digest('hex');
    this.digest ??= digest;
    if (digest !== this.digest) throw this.changed();
  }

  async *examples(): AsyncGenerator<Example> {
    for await (const { example } of this.pieces()) if (example) yield example;
  }

  changed(): InputError {
    return new InputError(`${nameOf(this.files[0])} changed while it was being augmented.`);
  }
}
