// Makes the browser's worker one file. A development server hands a dependency's worker to the browser as it finds it,
// and some of our own dependencies are CommonJS, or use the DOM unless they are told that this is a worker.
// An import of `node:` anywhere below the worker fails the build.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const browserHost = {
  name: 'browser-host',
  setup: ({ onResolve }) => onResolve({ filter: /^\.\/host\.js$/ }, () => ({ path: resolve('dist/browser/host.js') })),
};

const { metafile } = await build({
  entryPoints: ['dist/browser/worker.js'],
  outfile: 'dist/browser/worker.bundle.js',
  bundle: true,
  format: 'esm',
  conditions: ['worker'],
  external: ['onnxruntime-web'],
  plugins: [browserHost],
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = [...new Set(packages)].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync('dist/browser/worker.licences.txt', licences.join('\n\n'));
