// The outside judge of meaning. It only ever measures: nothing is trained, filtered or chosen at run time by it.

import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export type Claim = readonly [premise: string, hypothesis: string];

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
/** The judge is slow, so every verdict is kept, and an interruption loses only one chunk. */
const [keptFile, chunk] = [pathOf('../runs/entailment.jsonl'), 2000];

export function entailed(claims: readonly Claim[]): boolean[] {
  mkdirSync(pathOf('../runs'), { recursive: true });
  const kept = existsSync(keptFile) ? readFileSync(keptFile, 'utf8').trim().split('\n') : [];
  const verdicts = new Map<string, boolean>(kept.map((line) => JSON.parse(line)));
  const keys = claims.map((claim) => JSON.stringify(claim));
  const unknown = [...new Set(keys)].filter((key) => !verdicts.has(key));
  while (unknown.length > 0) {
    console.error(`The judge has ${unknown.length} claims to go.`);
    const asked = unknown.splice(0, chunk);
    const answer = execFileSync(pathOf('../.peers/bin/python'), [pathOf('entailment.py')], {
      input: `[${asked.join()}]`,
      encoding: 'utf8',
      env: { ...process.env, HF_HUB_DISABLE_PROGRESS_BARS: '1' },
    });
    const answers = (JSON.parse(answer) as boolean[]).map((verdict, row) => [asked[row], verdict] as const);
    appendFileSync(keptFile, answers.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    for (const [key, verdict] of answers) verdicts.set(key, verdict);
  }
  return keys.map((key) => verdicts.get(key) as boolean);
}

/** The second direction is asked only where the first holds. */
export function entailedBothWays(claims: readonly Claim[]): boolean[] {
  const forwards = entailed(claims);
  const backwards = entailed(claims.filter((_, row) => forwards[row]).map(([a, b]) => [b, a]));
  let next = 0;
  return forwards.map((holds) => holds && backwards[next++]);
}
