// The only module that touches ONNX Runtime. Importing it is cheap: the runtime loads with the first session.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type * as Ort from 'onnxruntime-node';
import { InputError, messageOf } from '../errors.ts';
import { type Arrays, type Data, dtypeOf, mapValues, type NdArray } from './array.ts';
import type { OnnxModel } from './onnx.ts';

// The runtime reports to Microsoft unless it finds this when it starts. A worker's environment is only a copy.
if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';

export interface RuntimeOptions {
  /** Default: the cores available, within a container's limit. */
  threads?: number;
  /** Default: `cpu`. */
  device?: 'cpu' | 'webgpu' | 'cuda';
}

export interface SessionOptions extends RuntimeOptions {
  /** On WebGPU, the float outputs that stay on the device. */
  resident?: readonly string[];
  avoidSaturation?: boolean;
}

const absences = {
  webgpu: {
    symptom: /adapter|not supported|not available/i,
    cause: 'no GPU with a Vulkan, Metal or Direct3D 12 driver was found.',
  },
  cuda: {
    symptom: /failed to load|not supported|not available|CUDA failure/i,
    cause: "it needs an NVIDIA GPU and ONNX Runtime's CUDA libraries, which are not part of this package. Try webgpu.",
  },
};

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
  const ort: typeof Ort = createRequire(import.meta.url)('onnxruntime-node');
  // Whatever it would log, it also throws.
  ort.env.logLevel = 'fatal';
  return ort;
}

/** Node 20 does not count a container's CPU quota, and threads beyond the quota stall each other. */
async function availableCores(): Promise<number> {
  const [quota, period] = (await readFile('/sys/fs/cgroup/cpu.max', 'utf8').catch(() => 'max')).split(' ');
  return Math.min(availableParallelism(), Math.ceil(Number(quota) / Number(period)) || Number.POSITIVE_INFINITY);
}

export async function openSession(model: OnnxModel, options: SessionOptions): Promise<Session> {
  const { threads, device = 'cpu', resident = [], avoidSaturation } = options;
  const { outputs } = model;
  const ort = loadRuntime();
  const session = await ort.InferenceSession.create(model.bytes, {
    externalData: model.externalData,
    executionProviders: [device],
    ...(device === 'webgpu' &&
      resident.length > 0 && {
        preferredOutputLocation: Object.fromEntries(resident.map((name) => [outputs[name], 'gpu-buffer'])),
      }),
    intraOpNumThreads: threads ?? (await availableCores()),
    enableMemPattern: false,
    logSeverityLevel: 4,
    extra: {
      session: {
        x64quantprecision: avoidSaturation ? '1' : '0',
        // Idle threads wait this long for the next operator, then sleep and leave their cores to other work.
        intra_op: { spin_duration_us: '1000' },
      },
    },
  }).catch((error) => {
    const absent = device !== 'cpu' && absences[device].symptom.test(messageOf(error));
    throw absent ? new InputError(`The ${device} device is not available: ${absences[device].cause}`) : error;
  });

  const tensorOf = (array: NdArray): Ort.Tensor =>
    array.onDevice
      ? ort.Tensor.fromGpuBuffer(array.onDevice.gpuBuffer as Ort.Tensor.GpuBufferType, {
          dataType: 'float32',
          dims: array.shape,
        })
      : new ort.Tensor(dtypeOf(array), array.data, array.shape);
  const arrayOf = (tensor: Ort.Tensor): NdArray =>
    tensor.location === 'gpu-buffer'
      ? { shape: tensor.dims, data: new Float32Array(), onDevice: tensor }
      : { shape: tensor.dims, data: tensor.data as Data };
  return {
    async run(feeds, wanted = Object.keys(outputs)) {
      const results = await session.run(
        mapValues(feeds, tensorOf),
        wanted.map((name) => outputs[name]),
      );
      return Object.fromEntries(wanted.map((name) => [name, arrayOf(results[outputs[name]])]));
    },
    release: () => session.release(),
  };
}
