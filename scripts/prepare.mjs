// onnxruntime-node's install script downloads CUDA libraries on Linux, and fails offline or behind a mirror. The CPU
// and WebGPU builds are already in the package, so we bundle it without that script. This is plain JavaScript because
// npm runs it before anything is built.

import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../node_modules/onnxruntime-node/package.json', import.meta.url);
const { scripts: _, ...manifest } = JSON.parse(readFileSync(path, 'utf8'));
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
