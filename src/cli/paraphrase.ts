import { once } from 'node:events';
import { Command } from 'commander';
import { InputError } from '../errors.ts';
import type { LoadOptions, ParaphraseOptions, Result } from '../paraphrase/types.ts';
import { repeated, wholeNumber } from './options.ts';

interface Flags extends LoadOptions, ParaphraseOptions {
  input?: string;
  json?: boolean;
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** One paraphrase a line. For a file, a blank line closes each input's group, so the groups line up with its lines. */
function asText({ paraphrases }: Result, closed: boolean): string {
  return paraphrases.map(({ text }) => `${text}\n`).join('') + (closed ? '\n' : '');
}

async function run(
  [text, ...more]: (string | undefined)[],
  { input, json, n, seed, keep, syntax, words, ...loading }: Flags,
  command: Command,
): Promise<void> {
  if (more.length > 0) throw new InputError('Put the sentence in quotes, or see the commands with --help.');
  if (text !== undefined && input !== undefined) throw new InputError('Give either a text or --input, not both.');
  if (text?.trim() === '') throw new InputError('The text is empty.');
  if (text === undefined && input === undefined && process.stdin.isTTY)
    (command.parent ?? command).help({ error: true });

  const [{ loadParaphraser }, { mapInBatches }, { readLines }] = await Promise.all([
    import('../paraphrase/load.ts'),
    import('../paraphrase/stream.ts'),
    import('../formats/lines.ts'),
  ]);
  // Nothing else runs on this thread, so the model can, which starts sooner than a worker.
  const paraphraser = await loadParaphraser(loading);
  const texts = text === undefined ? readLines(input) : [text];
  let [line, hadText] = [0, false];
  for await (const result of mapInBatches(texts, (batch) =>
    paraphraser.paraphrase(batch, { n, seed, keep, syntax, words }),
  )) {
    line++;
    const isBlank = result.source.trim() === '';
    hadText ||= !isBlank;
    await print(json ? `${JSON.stringify(result)}\n` : asText(result, text === undefined));
    if (result.shortfall && !json && !isBlank)
      console.error(`${text === undefined ? `Line ${line}: ` : ''}${result.shortfall}`);
  }
  if (!hadText) throw new InputError(`${input ?? 'Standard input'} is empty.`);
}

export function paraphraseCommand(): Command {
  return new Command('paraphrase')
    .description('print other ways to say a sentence; this is the default command')
    .usage('[options] [text]')
    .argument('[text...]', 'the sentence, in quotes; without it, each line of --input or of standard input')
    .option('--input <file>', 'a text file with one sentence a line')
    .option('-n <count>', 'paraphrases for each sentence (default: 5)', wholeNumber(1))
    .option('--seed <number>', 'the same seed gives the same result (default: 0)', wholeNumber(0))
    .option('--keep <string>', 'a string that must come through unchanged; may be repeated', repeated)
    .option('--syntax <same|different>', "only paraphrases with, or without, the sentence's structure")
    .option('--words <same|different>', 'only paraphrases that share, or do not share, most of its words')
    .option('--model <model>', 'a model folder or a Hugging Face id (default: the embedded model)')
    .option('--json', 'print one JSON object for each sentence, with scores')
    .action(run);
}
