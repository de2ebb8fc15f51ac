import { post } from './api.ts';
import { byId, isPlainEnter } from './dom.ts';
import { acceptFiles } from './files.ts';
import { chosenOptions, watchOptions } from './options.ts';
import { showOutcome, showWaiting } from './results.ts';

const form = byId<HTMLFormElement>('ask');
const text = byId<HTMLTextAreaElement>('text');
let latest: AbortController | undefined;

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  showWaiting();
  try {
    const response = await post('paraphrase', { text: text.value, ...chosenOptions() }, signal);
    showOutcome(await response.json());
  } catch (error) {
    if (!signal.aborted) showOutcome({}, (error as Error).message);
  }
});

text.addEventListener('keydown', (event) => {
  if (!isPlainEnter(event)) return;
  event.preventDefault();
  form.requestSubmit();
});

for (const example of byId('examples').querySelectorAll('button')) {
  example.addEventListener('click', () => {
    text.value = example.textContent;
    text.focus();
    form.requestSubmit();
  });
}

watchOptions(() => latest && form.checkValidity() && form.requestSubmit());
acceptFiles();
