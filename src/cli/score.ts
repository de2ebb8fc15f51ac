import { Command } from 'commander';
import type { LoadOptions, ScoreOptions } from '../paraphrase/types.ts';
import { withScoreOptions } from './options.ts';

interface Flags extends LoadOptions, ScoreOptions {
  json?: boolean;
}

async function run(source: string, candidate: string, { json, keep, minMeaning, ...loading }: Flags): Promise<void> {
  const { loadParaphraser } = await import('../paraphrase/load.ts');
  const score = await (await loadParaphraser(loading)).score(source, candidate, { keep, minMeaning });
  const decision = score.accepted ? 'Accepted.' : `Rejected. ${score.reason}`;
  console.log(json ? JSON.stringify(score) : `${decision}\nmeaning ${score.meaning}\nnovelty ${score.novelty}`);
}

export function scoreCommand(): Command {
  const command = new Command('score')
    .description('judge whether one text is a paraphrase of another')
    .argument('<source>')
    .argument('<candidate>');
  return withScoreOptions(command).option('--json', 'print one JSON object').action(run);
}
