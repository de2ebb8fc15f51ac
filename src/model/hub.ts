import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { writeAtomically } from '../files.ts';

// An id needs an owner who is not also a folder here, which keeps most mistyped paths away from the hub.
const hubId = /^\w[\w.-]*\/\w[\w.-]*$/;

/** The local path of one file of a model folder, or of a Hugging Face model, which is downloaded once. */
export async function modelFile(model: string, name: string): Promise<string> {
  if (existsSync(model)) {
    if (!existsSync(join(model, name)))
      throw new InputError(`${model} is not a complete model folder: ${name} is missing.`);
    return join(model, name);
  }
  if (!hubId.test(model) || existsSync(dirname(model))) {
    throw new InputError(`${model}: no such folder. A Hugging Face id looks like google-t5/t5-small.`);
  }
  const cached = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'otherwords', model, name);
  if (!existsSync(cached)) await download(model, name, cached);
  return cached;
}

async function download(model: string, name: string, path: string): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  console.error(`Downloading ${name} of ${model} from Hugging Face.`);
  const response = await fetch(`${HF_ENDPOINT || 'https://huggingface.co'}/${model}/resolve/main/${name}`, {
    headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
  }).catch((error: Error) => {
    throw new Error(`Cannot reach Hugging Face to download ${model}: ${messageOf(error.cause ?? error)}`);
  });
  if ([401, 403, 404].includes(response.status)) {
    throw new InputError(`${model} is not a folder, and Hugging Face has no ${name} for it (HTTP ${response.status}).`);
  }
  if (!response.ok || !response.body) throw new Error(`Downloading ${model} failed with HTTP ${response.status}.`);
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, response.body).catch((error) => {
    throw new Error(`The download of ${model} did not finish: ${messageOf(error)}`);
  });
}
