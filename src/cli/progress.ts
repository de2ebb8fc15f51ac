import { SingleBar } from 'cli-progress';
import type { StageName } from '../training/history.ts';
import type { Progress } from '../training/loop.ts';

const wording: Record<StageName, { title: string; unit: string }> = {
  pairs: { title: '', unit: 'pairs' },
  prior: { title: 'prior, ', unit: 'texts' },
  semi: { title: 'raw text, ', unit: 'texts' },
  guide: { title: 'guide, ', unit: 'pairs' },
  adversarial: { title: 'adversarial, ', unit: 'pairs' },
};

function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.round(seconds)}s`;
  return minutes < 90 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A bar on a terminal, and a line every half minute in a log. */
function barOf(details: string): SingleBar {
  return new SingleBar({
    format: `{bar} {percentage}% | ${details} | {speed} {unit}/s | {left} left`,
    barsize: 12,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 30_000,
    // Cuts a long line itself rather than switching the terminal's wrapping off, which a kill would leave so.
    linewrap: true,
  });
}

/** Counts examples. Those done before it starts, as by an earlier run, are no part of its speed. */
export class CountDisplay {
  private readonly bar = barOf('{value} of {total}');
  private first?: { time: number; done: number };

  update({ done, total }: { done: number; total: number }): void {
    if (!this.first) {
      this.first = { time: performance.now(), done };
      this.bar.start(total, done, { unit: 'examples', speed: '…', left: '…' });
      return;
    }
    const speed = (done - this.first.done) / ((performance.now() - this.first.time) / 1000);
    this.bar.update(done, { speed: speed.toFixed(1), left: duration((total - done) / speed) });
  }

  /** Prints a line above the bar. */
  notify(notice: string): void {
    console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${notice}`);
  }

  stop(): void {
    this.bar.stop();
  }
}

export class ProgressDisplay {
  private readonly bar = barOf('{title}epoch {epoch} | loss {loss}, valid {valid}');
  private first?: { time: number; step: number; stage: StageName };
  private examples = 0;
  private loss = 0;

  update({ stage, step, steps, epoch, examples, loss, validLoss }: Progress): void {
    if (this.first && this.first.stage !== stage) this.stop();
    const { first } = this;
    // Averages over about the last twenty steps.
    this.loss += (loss - this.loss) / Math.min(1 + step - (first?.step ?? step), 20);
    const shown = { ...wording[stage], epoch, loss: this.loss.toFixed(3), valid: validLoss.toFixed(3) };
    if (!first) {
      this.first = { time: performance.now(), step, stage };
      this.bar.start(steps, step, { ...shown, speed: '…', left: '…' });
      return;
    }
    this.examples += examples;
    const seconds = (performance.now() - first.time) / 1000;
    const left = duration((seconds * (steps - step)) / (step - first.step));
    this.bar.update(step, { ...shown, speed: Math.round(this.examples / seconds), left });
  }

  stop(): void {
    this.bar.stop();
    this.first = undefined;
    this.examples = 0;
  }
}
