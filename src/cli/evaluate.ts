import { Command, InvalidArgumentError, Option } from 'commander';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { InputError } from '../errors.ts';
import type { EvaluateOptions } from '../evaluation/evaluate.ts';
import {
  BASELINES,
  type Baseline,
  DECODINGS,
  DEFAULT_ALPHA,
  type Decoding,
  METRIC_GROUPS,
  type MetricGroup,
  PARK_OUTPUTS,
  PROTOCOL_NAMES,
  YU_TOKENIZER,
} from '../evaluation/names.ts';
import type { Example } from '../evaluation/segments.ts';
import { decimal, wholeNumber } from './options.ts';

interface Flags extends Omit<EvaluateOptions, 'against'>, RuntimeOptions {
  data: string;
  model?: string | true;
  outputs?: string;
  baseline?: Baseline;
  n?: number;
  decoding?: Decoding;
  against?: string;
  save?: string;
  seed: number;
  json?: boolean;
}

function metricGroups(text: string): MetricGroup[] {
  return text.split(',').map((name) => {
    const group = METRIC_GROUPS.find((known) => known === name.trim());
    if (group === undefined) throw new InvalidArgumentError(`Choose among ${METRIC_GROUPS.join(', ')}.`);
    return group;
  });
}

async function systemOutputs(examples: Example[], flags: Flags): Promise<string[][]> {
  const { baselineOutputs, modelOutputs, readOutputs } = await import('../evaluation/index.ts');
  const { outputs, baseline, model, decoding, seed, n = flags.protocol === 'park' ? PARK_OUTPUTS : 1 } = flags;
  if (outputs !== undefined) return readOutputs(outputs, examples);
  if (baseline !== undefined) return baselineOutputs(examples, baseline, { n, seed });
  const { load } = await import('../library.ts');
  const loaded = await load({
    model: model === true ? undefined : model,
    threads: flags.threads,
    device: flags.device,
  });
  try {
    console.error(`Decoding ${examples.length} sources.`);
    return await modelOutputs(examples, loaded, {
      decoding,
      n,
      seed,
      onProgress: (done) => console.error(`${done} done.`),
    });
  } finally {
    await loaded.dispose();
  }
}

async function run(flags: Flags): Promise<void> {
  if ((flags.model ?? flags.outputs ?? flags.baseline) === undefined) {
    throw new InputError('Say what to evaluate: give --model, --outputs or --baseline.');
  }
  const { evaluator, readExamples, readOutputs } = await import('../evaluation/index.ts');
  const { checkWritable, writeJsonLines } = await import('../formats/write.ts');
  const { formatReport } = await import('../evaluation/report.ts');
  // Everything that can be refused is refused before a model spends minutes decoding.
  if (flags.save !== undefined) checkWritable(flags.save, 'Give --save another name.');
  const examples = await readExamples(flags.data);
  const against = flags.against === undefined ? undefined : await readOutputs(flags.against, examples);
  const evaluate = await evaluator(examples, { ...flags, against });

  const outputs = await systemOutputs(examples, flags);
  if (flags.save !== undefined) {
    await writeJsonLines(
      flags.save,
      examples.map(({ source }, row) => ({ source, outputs: outputs[row] })),
    );
  }
  const evaluation = await evaluate(outputs);
  console.log(flags.json ? JSON.stringify(evaluation) : formatReport(evaluation));
  for (const note of evaluation.notes) console.error(note);
}

export function evaluateCommand(): Command {
  return new Command('evaluate')
    .description('score a model, a file of outputs or a baseline against reference paraphrases')
    .requiredOption('--data <file>', 'sources and their references; rows labelled 0 are left out')
    .addOption(
      new Option('--model [model]', 'a model folder or Hugging Face id; alone, the default model').conflicts([
        'outputs',
        'baseline',
      ]),
    )
    .addOption(
      new Option('--outputs <file>', 'one text a line, or JSON Lines of { source, outputs }').conflicts([
        'baseline',
        'n',
        'decoding',
      ]),
    )
    .addOption(
      new Option('--baseline <name>', 'copy each source, or shuffle the sources')
        .choices(BASELINES)
        .conflicts('decoding'),
    )
    .addOption(
      new Option('--protocol <name>', `yu downloads the tokenizer of ${YU_TOKENIZER} once, unless --tokenizer is given`)
        .choices(PROTOCOL_NAMES)
        .default('default'),
    )
    .option('--tokenizer <file>', 'a local tokenizer.json for --protocol yu')
    .option('--metrics <list>', `any of ${METRIC_GROUPS.join(',')} (default: all that apply)`, metricGroups)
    .option('--alpha <weight>', "i-BLEU's weight on the references, from 0 to 1", decimal, DEFAULT_ALPHA)
    .option('--vectors <file>', 'a GloVe or word2vec text file for the embedding metrics')
    .option(
      '-n <count>',
      `outputs for each source (default: 1, or ${PARK_OUTPUTS} with --protocol park)`,
      wholeNumber(1),
    )
    .addOption(
      new Option('--decoding <name>', 'how the model writes (default: greedy, or beam for several outputs)').choices(
        DECODINGS,
      ),
    )
    .option('--against <file>', "a second system's outputs, to test the difference for significance")
    .option('--save <file>', 'write the outputs to this new JSON Lines file')
    .option('--seed <number>', 'seed for sampling, the random baseline and the bootstrap', wholeNumber(0), 0)
    .option('--json', 'print one JSON object')
    .action(run);
}
