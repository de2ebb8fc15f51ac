import { existsSync } from 'node:fs';
import { Command } from 'commander';
import type { Progress } from '../training/loop.ts';
import { trainingSummary } from '../training/summary.ts';
import type { TrainOptions } from '../training/train.ts';
import { decimal, wholeNumber } from './options.ts';

async function run(flags: TrainOptions): Promise<void> {
  const [{ train }, { reportIn }, { ProgressDisplay }] = await Promise.all([
    import('../training/train.ts'),
    import('../training/run-folder.ts'),
    import('./progress.ts'),
  ]);
  const display = new ProgressDisplay();
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  const onProgress = (progress: Progress): void => {
    // Before the first step there is nothing to save, so a signal may simply end the process. After it, every signal is
    // caught, since npm passes a terminal's Ctrl-C on and the second would cut the checkpoint short.
    if (!process.listeners('SIGINT').includes(interrupt)) process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
    display.update(progress);
  };
  try {
    const { history } = await train({
      ...flags,
      signal: interruption.signal,
      onProgress,
      onNotice: (notice) => console.error(notice),
    }).finally(() => display.stop());
    console.log(trainingSummary(history, flags.out));
    // A finished run's report may since have been deleted.
    if (existsSync(reportIn(flags.out))) console.log(`Its report is ${reportIn(flags.out)}`);
  } catch (error) {
    throw error === interruption.signal.reason ? new Error('Interrupted. Run the same command to resume.') : error;
  }
}

export function trainCommand(): Command {
  return new Command('train')
    .description('train a model on pairs of paraphrases, raw text or both; the same command resumes an unfinished run')
    .option('--pairs <file>', 'the training pairs: CSV, TSV, JSON Lines or a published corpus')
    .option('--unlabelled <file>', 'raw text from your domain: one text a line, a table or JSON Lines')
    .requiredOption('--out <folder>', 'the model folder to write; it must be new or empty')
    .option('--valid <file>', 'validation pairs (default: a tenth of --pairs, at most 1,000)')
    .option(
      '--from <model>',
      'a model folder, a Hugging Face id of T5 or Flan-T5, or scratch (default: the embedded model)',
    )
    .option(
      '--method <name>',
      'dual learns each pair both ways round, supervised one way, semi adds the raw text, diversify makes a model to steer, and vae is its baseline (default: semi with --unlabelled, or dual)',
    )
    .option('--epochs <count>', 'passes over the pairs (default: 3, or 20 from scratch)', wholeNumber(0))
    .option('--seed <number>', 'the same seed gives the same model (default: 0)', wholeNumber(0))
    .option('--adapters <rank>', 'freeze the weights and train low-rank adapters; 16 is a good rank', wholeNumber(1))
    .option('--trim', "cut a pretrained model's vocabulary down to the corpus")
    .optionsGroup('With raw text:')
    .option('--semi-epochs <count>', 'passes over the raw text (default: 2)', wholeNumber(1))
    .option('--semi-steps <count>', 'steps with the raw text, in place of --semi-epochs', wholeNumber(1))
    .option('--prior', 'hold latents to a language model of the raw text (default: with 2,000 texts or more)')
    .option('--no-prior', 'train no language model, and leave out the KL term')
    .option('--prior-epochs <count>', "the language model's passes (default: 2)", wholeNumber(1))
    .option('--kl-weight <weight>', '(default: 0.02)', decimal)
    .option('--top-k <count>', 'candidates for each latent token (default: 10)', wholeNumber(1))
    .option('--temperature <number>', 'a fixed Gumbel temperature (default: falling from 10 to 0.01)', decimal)
    .option(
      '--copy-penalty <log-odds>',
      'learn to copy less than the data does (default: 1 on raw text, 2 for diversify, or 0)',
      decimal,
    )
    .option('--relabel-every <steps>', 'how often pseudo-labels follow the model (default: 32)', wholeNumber(1))
    .optionsGroup('With --method diversify:')
    .option('--guide', 'steer by syntax and words (default)')
    .option('--no-guide')
    .option('--history', 'tell each output of an earlier one (default; also for supervised and vae, if given)')
    .option('--no-history')
    .option('--negatives', 'also learn from non-paraphrases (default)')
    .option('--no-negatives')
    .option('--both-ways', 'learn each pair both ways round (default)')
    .option('--no-both-ways')
    .option('--adversarial-steps <count>', 'after the epochs (default: one pass over the pairs)', wholeNumber(0))
    .option('--adversarial-weight <weight>', '(default: 0.5)', decimal)
    .option('--relational-weight <weight>', '(default: 1)', decimal)
    .option('--coverage-weight <weight>', '(default: 1)', decimal)
    .optionsGroup('From scratch:')
    .option('--architecture <name>', 'transformer or gru (default: transformer)')
    .option('--width <number>', 'the size dial, a multiple of 64 (default: 256)', wholeNumber(1))
    .option('--vocabulary <pieces>', 'how many of the commonest pieces to keep (default: 3000)', wholeNumber(1))
    .option('--plain', "no copy head and no tied embeddings: at width 512, Yu et al.'s network")
    .option(
      '--tokenizer <source>',
      "a tokenizer.json or a Hugging Face id (default: the embedded model's, for English)",
    )
    .optionsGroup('Tuning:')
    .option('--steps <count>', 'steps on the pairs, in place of --epochs', wholeNumber(1))
    .option('--choose-by <score>', 'what picks the best model on the pairs: loss or ibleu (default: loss)')
    .option('--batch-size <pairs>', 'pairs in a step (default: 32)', wholeNumber(1))
    .option('--learning-rate <rate>', 'the peak rate (default: suited to the model)', decimal)
    .option('--schedule <name>', 'how the rate falls: linear, cosine or constant (default: linear)')
    .option('--warmup <share>', 'the share of steps over which the rate rises (default: 0.05)', decimal)
    .option('--weight-decay <rate>', "AdamW's decay (default: 0)", decimal)
    .option('--clip <norm>', 'the largest gradient norm (default: 1)', decimal)
    .option('--dropout <rate>', '(default: 0.1)', decimal)
    .option('--precision <name>', 'of the matrix products: int8 or fp32 (default: int8)')
    .option('--validate-every <steps>', 'also validate and save within epochs (default: 500)', wholeNumber(1))
    .action(run);
}
