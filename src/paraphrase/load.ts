import { embeddedCritic, embeddedModel, folderFiles } from '../model/folder.ts';
import { loadOptions } from './options.ts';
import { Paraphraser } from './paraphraser.ts';
import type { LoadOptions } from './types.ts';

/** From the disk or the hub, on the calling thread. */
export async function loadParaphraser(options: LoadOptions = {}): Promise<Paraphraser> {
  const { model = embeddedModel, ...runtime } = loadOptions(options);
  const sources = {
    model: folderFiles(model),
    critic: folderFiles(embeddedCritic),
    templates: async () => (await import('../text/template-file.ts')).loadTemplatePredictor(),
  };
  return Paraphraser.open(sources, runtime);
}
