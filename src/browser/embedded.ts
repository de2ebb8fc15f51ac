// The package's own weights. Each URL is written out in full, which is how a bundler knows to serve or copy the file.
// `no-inline` stops Vite from making a small one a data URL, which a page's security policy may forbid.

import type { FolderUrls } from './files.ts';

export interface Embedded {
  model: FolderUrls;
  critic: FolderUrls;
  templates: string;
}

export function embeddedUrls(): Embedded {
  return {
    model: {
      name: 'models/default',
      json: {
        'config.json': new URL('../../models/default/config.json?no-inline', import.meta.url).href,
        'tokenizer.json': new URL('../../models/default/tokenizer.json', import.meta.url).href,
      },
      weights: [
        new URL('../../models/default/model-1-of-2.safetensors', import.meta.url).href,
        new URL('../../models/default/model-2-of-2.safetensors', import.meta.url).href,
      ],
    },
    critic: {
      name: 'models/critic',
      json: {
        'config.json': new URL('../../models/critic/config.json?no-inline', import.meta.url).href,
        'tokenizer.json': new URL('../../models/critic/tokenizer.json', import.meta.url).href,
      },
      weights: [new URL('../../models/critic/model.safetensors', import.meta.url).href],
    },
    templates: new URL('../../models/template/weights.json', import.meta.url).href,
  };
}
