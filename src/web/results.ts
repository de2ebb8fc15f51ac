import type { Paraphrase, Result } from '../paraphrase/types.ts';
import { changes } from './changes.ts';
import { byId, element } from './dom.ts';

async function copy(wording: HTMLElement, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(wording.textContent);
  } catch {
    // Plain HTTP from another machine has no clipboard API.
    getSelection()?.selectAllChildren(wording);
    if (!document.execCommand('copy')) return;
  }
  button.textContent = 'Copied';
  byId('status').textContent = 'Copied to the clipboard';
  setTimeout(() => button.replaceChildren('Copy'), 1500);
}

function rowFor(source: string, paraphrase: Paraphrase, index: number): Node {
  const row = document.importNode(byId<HTMLTemplateElement>('row').content, true);
  const part = (selector: string): HTMLElement => row.querySelector(selector) as HTMLElement;
  const [wording, button] = [part('.wording'), part('button')];
  wording.id = `wording-${index}`;
  for (const { text, isChanged } of changes(source, paraphrase.text))
    wording.append(isChanged ? element('mark', text) : text);
  for (const score of ['meaning', 'novelty'] as const) {
    part(`.${score}`).textContent = paraphrase[score].toFixed(2);
    part(`.${score}`).style.setProperty('--share', `${100 * paraphrase[score]}%`);
  }
  button.setAttribute('aria-describedby', wording.id);
  button.addEventListener('click', () => copy(wording, button));
  return row;
}

export function showWaiting(): void {
  byId('paraphrases').ariaBusy = 'true';
  byId('status').textContent = 'Working…';
}

export function showOutcome({ source = '', paraphrases = [], shortfall = '' }: Partial<Result>, error = ''): void {
  byId('paraphrases').replaceChildren(...paraphrases.map((paraphrase, index) => rowFor(source, paraphrase, index)));
  byId('paraphrases').ariaBusy = 'false';
  byId('status').textContent = error ? '' : `${paraphrases.length} found`;
  byId('shortfall').textContent = shortfall;
  byId('error').textContent = error;
  byId('examples').hidden = true;
  byId('key').hidden = paraphrases.length === 0;
}
