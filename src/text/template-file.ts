import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type TemplatePredictor, templatePredictor } from './template.ts';

export const TEMPLATE_WEIGHTS: string = fileURLToPath(new URL('../../models/template/weights.json', import.meta.url));

export async function loadTemplatePredictor(): Promise<TemplatePredictor> {
  return templatePredictor(JSON.parse(await readFile(TEMPLATE_WEIGHTS, 'utf8')));
}
