import { join } from 'node:path';
import { Command, Option } from 'commander';
import type { SplitOptions } from '../formats/partition.ts';
import { wholeNumber } from './options.ts';

const PARTS = ['train', 'valid', 'test'] as const;

async function run(files: string[], flags: SplitOptions & { out: string; force?: boolean }): Promise<void> {
  const { readCorpus } = await import('../formats/corpus.ts');
  const { splitCorpora } = await import('../formats/partition.ts');
  const { checkWritable, writeJsonLines } = await import('../formats/write.ts');
  const pathOf = (part: string): string => join(flags.out, `${part}.jsonl`);
  for (const part of PARTS)
    checkWritable(pathOf(part), flags.force ? undefined : 'Choose another --out, or add --force.');
  const corpora = [];
  for (const file of files) corpora.push(await readCorpus(file));
  const parts = splitCorpora(corpora, flags);
  for (const part of PARTS) await writeJsonLines(pathOf(part), parts[part]);
  for (const part of PARTS) console.log(`${pathOf(part)}: ${parts[part].length} rows`);
}

export function splitCommand(): Command {
  return new Command('split')
    .description('pool corpora and split them into train.jsonl, valid.jsonl and test.jsonl')
    .argument('<files...>', 'corpora in any supported format')
    .requiredOption('--out <folder>', 'where to write the three files')
    .addOption(
      new Option('--procedure <name>', "leak-free keeps duplicates on one side; yu is Yu et al.'s, which leaks")
        .choices(['leak-free', 'yu'])
        .default('leak-free'),
    )
    .option('--test <rows>', 'paraphrase rows to test on (default: a fifth, 20000 at most)', wholeNumber(0))
    .option('--valid <rows>', 'paraphrase rows to validate on (default: a tenth, 4000 at most)', wholeNumber(0))
    .option('--negatives', 'add as many non-paraphrases as paraphrases, as Park et al. do')
    .option('--seed <number>', 'the same seed gives the same split', wholeNumber(0), 0)
    .option('--force', 'replace files that are already there')
    .action(run);
}
