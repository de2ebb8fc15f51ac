// The folder that a run writes. training.json claims it for one run, named by a fingerprint of the data, the starting
// model and the settings. Beside it are the best model so far and, until the run ends, its latest checkpoint
// and what its stages hand on. A finished run leaves a report.

import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Arrays } from '../engine/array.ts';
import { InputError, messageOf } from '../errors.ts';
import { makeFolder, partialSuffix, readJson, writeAtomically, writeJson } from '../files.ts';
import { formatVersion } from '../model/config.ts';
import { loadModel } from '../model/folder.ts';
import { readSafetensors, writeSafetensors } from '../model/safetensors.ts';
import type { StoredModel } from '../model/stored-model.ts';
import type { StageName, Validation } from './history.ts';
import type { Settings } from './settings.ts';

/** What outlasts a step, besides the weights. */
export interface Carried {
  /** What the model wrote for the steps to come. */
  waiting?: unknown[];
}

export interface Checkpoint {
  stagesDone: number;
  /** Within the stage after those. */
  step: number;
  history: Validation[];
  /** Training loss summed since the last validation. */
  lossSum: number;
  carried: Carried;
  state: Arrays;
}

/** The training loss of every step so far. */
export type Losses = Partial<Record<StageName, number[]>>;

export function stageStart(stagesDone: number, history: Validation[]): Checkpoint {
  return { stagesDone, step: 0, history, lossSum: 0, carried: {}, state: {} };
}

/** Weights that one stage leaves for a later one, and those that each later stage starts from. */
const handedOn = ['prior', 'discriminators', 'semi', 'guide', 'adversarial'] as const;
type HandedOn = (typeof handedOn)[number];

interface RunRecord {
  otherwordsFormat: number;
  fingerprint: string;
  settings: Settings;
  /** Written when the run ends. */
  history?: Validation[];
}

const [recordName, checkpointName] = ['training.json', 'checkpoint.safetensors'];

export const reportIn = (folder: string): string => join(folder, 'report.html');

export function flatSettings({ semi, diversify, ...rest }: Settings): Record<string, unknown> {
  return { ...rest, ...semi, ...diversify };
}

const ownFiles = ['training', 'report', 'checkpoint', 'model', 'tokenizer', 'config', ...handedOn];

function isLeftover(name: string): boolean {
  return name.endsWith(partialSuffix) && ownFiles.includes(/^(\w+)\.\w+\.\d+\.\w+$/.exec(name)?.[1] ?? '');
}

export class RunFolder {
  /** For the report. Checkpoints keep them. */
  readonly losses: Losses = {};

  private constructor(
    readonly path: string,
    private readonly record: RunRecord,
  ) {}

  /** Refuses a folder that holds anything but a run, before any time is spent. Returns that run's record. */
  static async inspect(path: string): Promise<RunRecord | undefined> {
    if (!existsSync(path)) return undefined;
    const names = await readdir(path).catch((error) => {
      throw new InputError(`${path} cannot be used as the output folder: ${messageOf(error)}`);
    });
    if (names.every(isLeftover)) return undefined;
    const record: RunRecord = Object(names.includes(recordName) && (await readJson(join(path, recordName))));
    if (!record.fingerprint) throw new InputError(`${path} already holds other files. Choose a new or empty folder.`);
    if (record.otherwordsFormat > formatVersion)
      throw new InputError(`${path} was written by a newer version. Upgrade otherwords.`);
    return record;
  }

  static async claim(path: string, fingerprint: string, settings: Settings): Promise<RunFolder> {
    const earlier = await RunFolder.inspect(path);
    if (earlier && earlier.fingerprint !== fingerprint) {
      const [before, now] = [earlier.settings, settings].map(flatSettings);
      const changed = Object.keys(now).find((name) => before[name] !== now[name]);
      const cause = changed
        ? `its ${changed} was ${before[changed] ?? 'not set'}`
        : 'its data or starting model differed';
      throw new InputError(
        `${path} holds another run: ${cause}. Repeat that run's command to resume it, or choose a new folder.`,
      );
    }
    await makeFolder(path);
    for (const name of (await readdir(path)).filter(isLeftover)) await rm(join(path, name));
    const record = earlier ?? { otherwordsFormat: formatVersion, fingerprint, settings };
    if (!earlier) await writeJson(join(path, recordName), record);
    return new RunFolder(path, record);
  }

  /** The whole history, if the run has ended. */
  get finished(): Validation[] | undefined {
    return this.record.history;
  }

  noteLoss(stage: StageName, loss: number): void {
    this.losses[stage] ??= [];
    this.losses[stage].push(Number(loss.toPrecision(5)));
  }

  async loadCheckpoint(): Promise<Checkpoint | undefined> {
    const path = join(this.path, checkpointName);
    if (!existsSync(path)) return undefined;
    const { arrays, metadata } = await readSafetensors(path);
    const { losses, ...progress } = JSON.parse(metadata.progress);
    Object.assign(this.losses, losses);
    return { ...progress, state: arrays };
  }

  saveCheckpoint({ state, ...progress }: Checkpoint): Promise<void> {
    return writeSafetensors(join(this.path, checkpointName), {
      arrays: state,
      metadata: { progress: JSON.stringify({ ...progress, losses: this.losses }) },
    });
  }

  saveWeights(name: HandedOn, arrays: Arrays): Promise<void> {
    return writeSafetensors(this.pathOf(name), { arrays, metadata: {} });
  }

  async loadWeights(name: HandedOn): Promise<Arrays> {
    return (await readSafetensors(this.pathOf(name))).arrays;
  }

  /** The first call sets a copy aside, since the stage replaces the model and must still resume from it. */
  async startOf(stage: HandedOn): Promise<StoredModel> {
    const model = await loadModel(this.path);
    if (existsSync(this.pathOf(stage))) return { ...model, weights: await this.loadWeights(stage) };
    await this.saveWeights(stage, model.weights);
    return model;
  }

  /** Before `finish`, so that a run that is killed between the two only writes it again. */
  saveReport(page: string): Promise<void> {
    return writeAtomically(reportIn(this.path), page);
  }

  async finish(history: Validation[]): Promise<void> {
    await writeJson(join(this.path, recordName), { ...this.record, history });
    for (const path of [join(this.path, checkpointName), ...handedOn.map((name) => this.pathOf(name))])
      await rm(path, { force: true });
  }

  private pathOf(name: HandedOn): string {
    return join(this.path, `${name}.safetensors`);
  }
}
