import { type Command, InvalidArgumentError } from 'commander';

/** A commander parser for whole numbers of at least `least`. */
export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text)) || Number(text) < least) {
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    }
    return Number(text);
  };
}

export function decimal(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** A commander parser for options that may be repeated. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function withScoreOptions(command: Command): Command {
  return command
    .option('--keep <string>', 'a string that must come through unchanged; may be repeated', repeated)
    .option('--min-meaning <0..1>', 'the least meaning that a paraphrase may score (default: 0.65)', decimal)
    .option('--model <model>', 'a model folder or a Hugging Face id (default: the embedded model)');
}

export function withParaphraseOptions(command: Command): Command {
  return withScoreOptions(
    command
      .option('-n <count>', 'paraphrases for each text (default: 5)', wholeNumber(1))
      .option('--seed <number>', 'the same seed gives the same result (default: 0)', wholeNumber(0))
      .option('--syntax <same|different>', "only paraphrases with, or without, the sentence's structure")
      .option('--words <same|different>', 'only paraphrases that share, or do not share, most of its words'),
  );
}

/** Adds the options of every command that runs a model. */
export function withRuntimeOptions(command: Command): Command {
  return command
    .optionsGroup('Hardware:')
    .option('--threads <count>', 'CPU threads (default: the cores available)', wholeNumber(1))
    .option('--device <name>', 'cpu, webgpu or cuda (default: cpu)');
}
