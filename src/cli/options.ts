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

/** Adds the options of every command that runs a model. */
export function withRuntimeOptions(command: Command): Command {
  return command
    .optionsGroup('Hardware:')
    .option('--threads <count>', 'CPU threads (default: the cores available)', wholeNumber(1))
    .option('--device <name>', 'cpu, webgpu or cuda (default: cpu)');
}
