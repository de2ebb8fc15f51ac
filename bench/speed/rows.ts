import { rounded } from '../figures.ts';
import type { Setting } from './sides/job.ts';

export interface Figure {
  value: number;
  peakMb: number;
  setting?: Setting;
}

export interface Quality {
  check: string;
  passed: boolean;
  [figure: string]: string | number | boolean;
}

export interface Row {
  task: string;
  peer: string;
  ours: number;
  theirs: number;
  unit: 'pairs/s' | 'sentences/s' | 'ms' | 'MB';
  /** Above 1, we are the better. */
  ratio: number;
  oursPeakMb?: number;
  theirsPeakMb?: number;
  oursSetting?: Setting;
  theirsSetting?: Setting;
  quality?: Quality;
  note?: string;
}

export function rowOf(task: string, peer: string, unit: Row['unit'], ours: number, theirs: number): Row {
  const ratio = unit.endsWith('/s') ? ours / theirs : theirs / ours;
  return { task, peer, ours: rounded(ours), theirs: rounded(theirs), unit, ratio: rounded(ratio, 3) };
}

export function speedRow(task: string, peer: string, unit: Row['unit'], ours: Figure, theirs: Figure): Row {
  return {
    ...rowOf(task, peer, unit, ours.value, theirs.value),
    oursPeakMb: ours.peakMb,
    theirsPeakMb: theirs.peakMb,
    oursSetting: ours.setting,
    theirsSetting: theirs.setting,
  };
}
