import { once } from 'node:events';
import { Command } from 'commander';
import { InputError } from '../errors.ts';
import type { LoadOptions, ParaphraseOptions, Result } from '../paraphrase/types.ts';
import { withParaphraseOptions } from './options.ts';

interface Flags extends LoadOptions, ParaphraseOptions {
  input?: string;
  json?: boolean;
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** One paraphrase a line. For a file, a blank line closes each input's group, so the groups line up with its lines. */
function asText({ paraphrases }: Result, closed: boolean): string {
  // A rule tells apart paraphrases that have several lines each.
  const between = paraphrases.some(({ text }) => text.includes('\n')) ? '\n---\n\n' : '';
  return paraphrases.map(({ text }) => `${text}\n`).join(between) + (closed ? '\n' : '');
}

async function run(
  [text, ...more]: (string | undefined)[],
  { input, json, model, threads, device, ...options }: Flags,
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
  const paraphraser = await loadParaphraser({ model, threads, device });
  const texts = text === undefined ? readLines(input) : [text];
  let [line, hadText] = [0, false];
  for await (const result of mapInBatches(texts, (batch) => paraphraser.paraphrase(batch, options))) {
    line++;
    const isBlank = result.source.trim() === '';
    hadText ||= !isBlank;
    await print(json ? `${JSON.stringify(result)}\n` : asText(result, text === undefined));
    if (!json) for (const { text, reason } of result.rejected ?? []) console.error(`Rejected: ${text}\n  ${reason}`);
    if (result.shortfall && !json && !isBlank)
      console.error(`${text === undefined ? `Line ${line}: ` : ''}${result.shortfall}`);
  }
  if (!hadText) throw new InputError(`${input ?? 'Standard input'} is empty.`);
}

export function paraphraseCommand(): Command {
  const command = new Command('paraphrase')
    .description('print other ways to say a text; this is the default command')
    .usage('[options] [text]')
    .argument('[text...]', 'a sentence, a paragraph or Markdown, in quotes; without it, each line of the input')
    .option('--input <file>', 'a file with one text a line (default: standard input)');
  return withParaphraseOptions(command)
    .option('--explain', 'also show the rejected candidates, with their reasons')
    .option('--json', 'print one JSON object for each text, with scores')
    .action(run);
}
