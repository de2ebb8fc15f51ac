import { Command, type Option } from 'commander';
import type { AugmentPathOptions, Summary } from '../augment/index.ts';
import { counted } from '../web/counted.ts';
import { wholeNumber, withParaphraseOptions } from './options.ts';

const CAUSES: Record<keyof Summary['dropped'], string> = {
  repeat: 'repeated an example',
  otherIntent: 'came closer to another intent',
  annotation: 'left an annotation in doubt',
  format: "broke the format's rules",
};

function summaryOf(
  { examples, added, short, shortfalls, dropped }: Summary,
  { out, target }: AugmentPathOptions,
): string {
  const causes = Object.entries(CAUSES).flatMap(([cause, words]) => {
    const count = dropped[cause as keyof typeof dropped];
    return count > 0 ? [`${count.toLocaleString('en')} that ${words}`] : [];
  });
  const some = short > shortfalls.length ? ', such as' : '';
  return [
    `Added ${counted(added, 'paraphrase')} to ${counted(examples, 'example')}, in ${out}.`,
    ...(causes.length > 0 ? [`Left out ${causes.join(', ')}.`] : []),
    ...(short > 0 ? [`${counted(short, target ? 'intent' : 'example')} fell short${some}:`] : []),
    ...shortfalls.map(({ name, reason }) => `  ${JSON.stringify(name.slice(0, 80))}: ${reason}`),
  ].join('\n');
}

async function run(input: string, { json, ...flags }: AugmentPathOptions & { json?: boolean }): Promise<void> {
  const [{ augment }, { CountDisplay }] = await Promise.all([import('../augment/index.ts'), import('./progress.ts')]);
  const display = new CountDisplay();
  const summary = await augment(input, {
    ...flags,
    onProgress: (progress) => display.update(progress),
    onNotice: (notice) => display.notify(notice),
  }).finally(() => display.stop());
  console.log(json ? JSON.stringify(summary) : summaryOf(summary, flags));
}

export function augmentCommand(): Command {
  const command = withParaphraseOptions(new Command('augment'));
  // Here -n is a ceiling, and 0 checks a file without changing it.
  const count = command.options.find(({ short }) => short === '-n') as Option;
  count.argParser(wholeNumber(0)).description = 'the most to add for each example (default: 5, or 50 with --target)';
  return command
    .description('write a file of examples back with paraphrases added')
    .argument('<file>', 'CSV, TSV, JSON Lines, text, Rasa nlu.yml, an Alexa model, or a Dialogflow file or folder')
    .requiredOption('--out <file>', 'where to write; the same command resumes an interrupted run')
    .option('--target <count>', 'top each intent up to this many examples', wholeNumber(1))
    .option('--column <name>', 'the column or key that holds the text (default: found)')
    .option('--intent-column <name>', 'the column or key that holds the intent (default: found by its name)')
    .option('--redis <url>', 'hand the work to `otherwords worker` processes through this Redis')
    .option('--force', 'replace the file at --out')
    .option('--json', 'print the summary as JSON')
    .action(run);
}
