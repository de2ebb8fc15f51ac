// The only module that touches ONNX Runtime. Importing it is cheap: the runtime loads with the first session.

import type * as Ort from 'onnxruntime-node';
import { InputError, messageOf } from '../errors.ts';
import { type Arrays, type Data, dtypeOf, mapValues, type NdArray } from './array.ts';
import { host } from './host.ts';
import type { OnnxModel } from './onnx.ts';

export interface RuntimeOptions {
  /** Default: the cores available, within a container's limit. */
  threads?: number;
  /** Default: `cpu`. */
  device?: 'cpu' | 'webgpu' | 'cuda';
}

export interface SessionOptions extends RuntimeOptions {
  /** On WebGPU, the float outputs that stay on the device. */
  resident?: readonly string[];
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

interface Runtime {
  ort: typeof Ort;
  isNative: boolean;
}

// A browser's bundle imports it at once, because each of its threads starts by running that bundle again.
const bundled = host.node ? undefined : import('onnxruntime-web/wasm');
let runtime: Promise<Runtime> | undefined;

/** The native runtime where there is one, and otherwise its WebAssembly build. */
async function findRuntime(): Promise<Runtime> {
  const { node } = host;
  if (!node) return { ort: (await bundled) as typeof Ort, isNative: false };
  node.checkTelemetryIsOff();
  try {
    return { ort: node.require('onnxruntime-node') as typeof Ort, isNative: true };
  } catch (cause) {
    try {
      return { ort: node.require('onnxruntime-web') as typeof Ort, isNative: false };
    } catch {
      throw new InputError(
        `ONNX Runtime has no native build that runs here (${messageOf(cause).split('\n')[0]}). Run "npm install onnxruntime-web" where otherwords is installed, and it will use that instead.`,
      );
    }
  }
}

function loadRuntime(): Promise<Runtime> {
  runtime ??= findRuntime();
  return runtime;
}

export async function runsNatively(): Promise<boolean> {
  return (await loadRuntime()).isNative;
}

let opening: Promise<unknown> = Promise.resolve();

/** One at a time, since WebAssembly keeps the external data of all sessions in one table while they open. */
export function openSession(model: OnnxModel, options: SessionOptions): Promise<Session> {
  const session = opening.then(() => createSession(model, options));
  opening = session.then(
    () => {},
    () => {},
  );
  return session;
}

async function createSession(model: OnnxModel, options: SessionOptions): Promise<Session> {
  const { threads = host.defaultThreads?.(), device = 'cpu', resident = [] } = options;
  const { outputs } = model;
  const { ort, isNative } = await loadRuntime();
  // Whatever it would log, it also throws.
  ort.env.logLevel = 'fatal';
  if (!isNative) {
    if (device !== 'cpu') throw new InputError(`The ${device} device is not available: WebAssembly runs on the CPU.`);
    // Its sessions share one pool of threads, which the first one makes.
    ort.env.wasm.numThreads ??= threads;
  }
  const session = await ort.InferenceSession.create(model.bytes, {
    externalData: model.externalData,
    executionProviders: [device],
    ...(device === 'webgpu' &&
      resident.length > 0 && {
        preferredOutputLocation: Object.fromEntries(resident.map((name) => [outputs[name], 'gpu-buffer'])),
      }),
    intraOpNumThreads: threads,
    enableMemPattern: false,
    logSeverityLevel: 4,
    extra: {
      session: {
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
      // WebAssembly never returns to the event loop by itself, so nothing could abort it.
      if (!isNative) await host.nextTask();
      const results = await session.run(
        mapValues(feeds, tensorOf),
        wanted.map((name) => outputs[name]),
      );
      return Object.fromEntries(wanted.map((name) => [name, arrayOf(results[outputs[name]])]));
    },
    release: () => session.release(),
  };
}
