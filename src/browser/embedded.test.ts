import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { embeddedCritic, embeddedModel } from '../model/folder.ts';
import { TEMPLATE_WEIGHTS } from '../text/template-file.ts';
import { embeddedUrls } from './embedded.ts';

it('names every file that Node would read', () => {
  const { model, critic, templates } = embeddedUrls();
  const namesOf = ({ json, weights }) =>
    [...Object.values(json), ...weights].map((url) => basename(fileURLToPath(url))).sort();
  const filesIn = (folder) =>
    readdirSync(folder).filter((name) => /^(config|tokenizer)\.json$|\.safetensors$/.test(name));
  expect(namesOf(model)).toEqual(filesIn(embeddedModel).sort());
  expect(namesOf(critic)).toEqual(filesIn(embeddedCritic).sort());
  expect(fileURLToPath(templates)).toBe(TEMPLATE_WEIGHTS);
});
