import { Command } from 'commander';

export function quantiseCommand(): Command {
  return new Command('quantise')
    .description('copy a model in int8: a quarter of the size, quicker to load, and the same results')
    .argument('<model>', 'a model folder or a Hugging Face id')
    .requiredOption('--out <folder>', 'the folder to write; it must be new or empty')
    .action(async (model: string, { out }: { out: string }) => {
      const { quantise } = await import('../model/quantise.ts');
      await quantise(model, out);
    });
}
