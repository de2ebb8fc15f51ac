import { byId, element, isPlainEnter } from './dom.ts';

const form = byId<HTMLFormElement>('ask');
const phrase = byId<HTMLInputElement>('phrase');
const kept = byId('kept');

const keptPhrases = (): string[] => Array.from(kept.children, (chip) => chip.textContent);

function keepTypedPhrase(): void {
  const text = phrase.value.trim();
  phrase.value = '';
  if (text === '' || keptPhrases().includes(text)) return;
  const chip = Object.assign(element('button', text), { type: 'button', ariaLabel: `Stop keeping ${text}` });
  chip.addEventListener('click', () => {
    chip.remove();
    phrase.focus();
    form.dispatchEvent(new Event('options'));
  });
  kept.append(chip);
}

/** A phrase that is typed but not yet entered counts too. */
export function chosenOptions(): object {
  keepTypedPhrase();
  const { n, syntax, words } = Object.fromEntries(new FormData(form));
  return { n: Number(n), syntax: syntax || undefined, words: words || undefined, keep: keptPhrases() };
}

export function watchOptions(onChange: () => void): void {
  form.addEventListener('options', onChange);
  form.addEventListener('change', ({ target }) => (target as HTMLInputElement).name && onChange());
  phrase.addEventListener('keydown', (event) => {
    if (!isPlainEnter(event) || phrase.value.trim() === '') return;
    event.preventDefault();
    keepTypedPhrase();
    onChange();
  });
}
