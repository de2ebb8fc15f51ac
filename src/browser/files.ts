// A model's files, by fetch.

import type { Arrays } from '../engine/array.ts';
import { InputError } from '../errors.ts';
import type { ModelFiles } from '../model/read.ts';
import { decodeSafetensors, unreadable } from '../model/safetensors-format.ts';

/** A folder whose files a bundler has moved and renamed. */
export interface FolderUrls {
  name: string;
  json: Record<string, string>;
  weights: string[];
}

/** A gigabyte in the shards that `quantise` writes, which is about all that WebAssembly's memory can take. */
const mostShards = 24;

/** A single-page application's server answers a missing file with its home page. */
const isFile = ({ ok, headers }: Response): boolean => ok && !headers.get('content-type')?.startsWith('text/html');

async function fetchFile(url: string): Promise<Response> {
  const response = await fetch(url);
  if (isFile(response)) return response;
  throw new Error(`the server answered with ${response.ok ? 'a web page' : `HTTP ${response.status}`}.`);
}

export function fetchJson(url: string): Promise<unknown> {
  return fetchFile(url)
    .then((response) => response.json())
    .catch(unreadable(url));
}

async function fetchWeights(urls: readonly string[]): Promise<Arrays> {
  const arraysAt = async (url: string): Promise<Arrays> => {
    const bytes = await (await fetchFile(url)).arrayBuffer();
    const slice = async (start: number, length: number): Promise<ArrayBuffer> => bytes.slice(start, start + length);
    return (await decodeSafetensors(bytes.byteLength, slice)).arrays;
  };
  return Object.assign({}, ...(await Promise.all(urls.map((url) => arraysAt(url).catch(unreadable(url))))));
}

/** A server lists no folders, so each number of shards is tried in turn. */
async function weightUrls(folder: string): Promise<string[]> {
  for (let count = 1; count <= mostShards; count++) {
    const names = Array.from({ length: count }, (_, index) => `model-${index + 1}-of-${count}`);
    const urls = (count === 1 ? ['model'] : names).map((name) => `${folder}/${name}.safetensors`);
    // A store that hides which files it has may refuse the request outright.
    if (await fetch(urls[0], { method: 'HEAD' }).then(isFile, () => false)) return urls;
  }
  throw new InputError(`${folder} is not a complete model folder: model.safetensors is missing.`);
}

export function bundledFiles({ name, json, weights }: FolderUrls): ModelFiles {
  return { name, json: (file) => fetchJson(json[file]), weights: () => fetchWeights(weights) };
}

/** `url` is a model folder's, and may be relative to `base`. */
export function hostedFiles(url: string, base: string): ModelFiles {
  const href = URL.canParse(url, base) ? new URL(url, base).href : '';
  if (!href || /[?#]/.test(href))
    throw new InputError(`model must be a folder's URL, with no query, and not ${JSON.stringify(url)}.`);
  const folder = href.replace(/\/$/, '');
  return {
    name: folder,
    json: (file) => fetchJson(`${folder}/${file}`),
    weights: async () => fetchWeights(await weightUrls(folder)),
  };
}
