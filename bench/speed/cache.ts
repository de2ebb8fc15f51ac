import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { stored } from './programs.ts';
import { threads } from './runner.ts';

/** Keeps the measurements that do not depend on our speed. Those of earlier runs are used only if `reuse` is set. */
export class Cache {
  private readonly fresh = new Set<string>();

  constructor(private readonly reuse: boolean) {
    mkdirSync(stored('measured'), { recursive: true });
  }

  get<T>(inputs: unknown, measure: () => T): T {
    const key = createHash('sha256')
      .update(JSON.stringify([threads, inputs]))
      .digest('hex');
    const file = stored(`measured/${key}.json`);
    if (!this.fresh.has(key) && !(this.reuse && existsSync(file))) {
      writeFileSync(file, JSON.stringify(measure()));
      this.fresh.add(key);
    }
    return JSON.parse(readFileSync(file, 'utf8'));
  }
}
