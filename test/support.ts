import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../src/random.ts';

/** The norm of the difference over the norm of the reference. */
export function relativeError(ours, reference) {
  if (ours.length !== reference.length) return Number.POSITIVE_INFINITY;
  let [difference, size] = [0, 0];
  for (let index = 0; index < ours.length; index++) {
    difference += (ours[index] - reference[index]) ** 2;
    size += reference[index] ** 2;
  }
  return Math.sqrt(difference / size);
}

/** Starts the built command. `done` resolves with its exit code and output. */
export function startCli(args, stdin = '', env = {}) {
  const child = spawn(process.execPath, [fileURLToPath(new URL('../dist/cli/main.js', import.meta.url)), ...args], {
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  child.stdin.on('error', () => {});
  if (stdin !== null) child.stdin.end(stdin);
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const cli = (...options) => startCli(...options).done;

export const synonyms = [
  ['big', 'large'],
  ['small', 'little'],
  ['quick', 'fast'],
  ['shut', 'close'],
  ['begin', 'start'],
  ['buy', 'purchase'],
];

/** The toy task: swap each word for its synonym and reverse the order. It is its own inverse, so it suits DDL too. */
export function toyPairs(count, seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  return Array.from({ length: count }, () => {
    const words = Array.from({ length: 3 }, () => (below(2) ? synonyms[below(6)] : synonyms[below(6)].toReversed()));
    return {
      source: words.map(([word]) => word).join(' '),
      target: words
        .map(([, word]) => word)
        .reverse()
        .join(' '),
    };
  });
}

/** A WordPiece tokenizer.json that knows the toy task's words. */
export function toyTokeniser() {
  const pieces = ['[UNK]', ...synonyms.flat(), 'unused'];
  return {
    added_tokens: [{ id: 0, content: '[UNK]', special: true }],
    normalizer: null,
    pre_tokenizer: { type: 'WhitespaceSplit' },
    post_processor: null,
    decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  };
}

/** The options that train a tiny network from scratch on the toy task. `at` writes a scratch file. */
export function toyScratchOptions(at) {
  return ['--from', 'scratch', '--width', '64', '--tokenizer', at('tokenizer.json', JSON.stringify(toyTokeniser()))];
}
