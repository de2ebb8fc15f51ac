// The only module that touches ONNX Runtime. Importing it is cheap: the runtime loads with the first session.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type * as Ort from 'onnxruntime-node';
import { InputError } from '../errors.ts';
import { type Arrays, type Data, dtypeOf, mapValues, type NdArray } from './array.ts';
import type { OnnxModel } from './onnx.ts';

// The runtime reports to Microsoft unless it finds this when it starts. A worker's environment is only a copy.
if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';

export interface RuntimeOptions {
  /** Default: the cores available, within a container's limit. */
  threads?: number;
}

export interface Session {
  run(feeds: Arrays, wanted?: readonly string[]): Promise<Arrays>;
  release(): Promise<void>;
}

function loadRuntime(): typeof Ort {
  if (process.env.ORT_DISABLE_TELEMETRY !== '1') {
    throw new InputError(
      "A worker thread cannot turn ONNX Runtime's telemetry off: import otherwords on the main thread first, or start Node with ORT_DISABLE_TELEMETRY=1.",
    );
  }
  return createRequire(import.meta.url)('onnxruntime-node');
}

/** Node 20 does not count a container's CPU quota, and threads beyond the quota stall each other. */
async function availableCores(): Promise<number> {
  const [quota, period] = (await readFile('/sys/fs/cgroup/cpu.max', 'utf8').catch(() => 'max')).split(' ');
  return Math.min(availableParallelism(), Math.ceil(Number(quota) / Number(period)) || Number.POSITIVE_INFINITY);
}

export async function openSession(
  model: OnnxModel,
  { threads }: RuntimeOptions,
  avoidSaturation: boolean,
): Promise<Session> {
  const ort = loadRuntime();
  const session = await ort.InferenceSession.create(model.bytes, {
    externalData: model.externalData,
    intraOpNumThreads: threads ?? (await availableCores()),
    enableMemPattern: false,
    logSeverityLevel: 3,
    extra: {
      session: {
        x64quantprecision: avoidSaturation ? '1' : '0',
        // Idle threads wait this long for the next operator, then sleep and leave their cores to other work.
        intra_op: { spin_duration_us: '1000' },
      },
    },
  });
  const { outputs } = model;
  return {
    async run(feeds, wanted = Object.keys(outputs)) {
      const tensors = mapValues(feeds, (array) => new ort.Tensor(dtypeOf(array), array.data, array.shape));
      const results = await session.run(
        tensors,
        wanted.map((name) => outputs[name]),
      );
      const arrayOf = ({ dims, data }: Ort.Tensor): NdArray => ({ shape: dims, data: data as Data });
      return Object.fromEntries(wanted.map((name) => [name, arrayOf(results[outputs[name]])]));
    },
    release: () => session.release(),
  };
}
