import { load } from 'otherwords/browser';

const [form, button, list, status] = ['form', 'button', 'ol', '[role=status]'].map((at) => document.querySelector(at));
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function show(message, paraphrases = []) {
  status.textContent = message;
  list.replaceChildren();
  for (const { text, meaning, novelty } of paraphrases) {
    const scores = `meaning ${meaning.toFixed(2)} · novelty ${novelty.toFixed(2)}`;
    list.appendChild(element('li')).append(element('span', text), element('small', scores));
  }
}

function listen(model) {
  let latest;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    // A new request takes the place of one that is still under way.
    latest?.abort();
    latest = new AbortController();
    show('Writing…');
    try {
      const { paraphrases, shortfall } = await model.paraphrase(form.elements.text.value, { signal: latest.signal });
      show(shortfall ?? '', paraphrases);
    } catch (error) {
      if (error.name !== 'AbortError') show(error.message);
    }
  });
  button.disabled = false;
  show('Ready.');
}

load().then(listen, (error) => show(error.message));
