// The Web Worker that holds a model. The build makes it one file, with all that it imports but the runtime.

import { loadOptions } from '../paraphrase/options.ts';
import { Paraphraser } from '../paraphrase/paraphraser.ts';
import type { LoadOptions } from '../paraphrase/types.ts';
import { type TemplateWeights, templatePredictor } from '../text/template.ts';
import { answerCalls, type Reply, type Request } from '../worker/calls.ts';
import type { Embedded } from './embedded.ts';
import { bundledFiles, fetchJson, hostedFiles } from './files.ts';

declare const self: {
  postMessage(reply: Reply): void;
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
};

export interface Setup {
  options: LoadOptions;
  /** What the page's relative URLs start from. */
  base: string;
  embedded: Embedded;
}

function open({ options, base, embedded }: Setup): Promise<Paraphraser> {
  const { model, ...runtime } = loadOptions(options);
  const sources = {
    model: model === undefined ? bundledFiles(embedded.model) : hostedFiles(model, base),
    critic: bundledFiles(embedded.critic),
    templates: async () => templatePredictor((await fetchJson(embedded.templates)) as TemplateWeights),
  };
  return Paraphraser.open(sources, runtime);
}

const listener = answerCalls({ open, send: (reply) => self.postMessage(reply) });
self.addEventListener('message', ({ data }) => listener(data));
