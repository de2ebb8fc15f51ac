import type { UploadLine } from '../server/augment.ts';
import { jsonLines, post } from './api.ts';
import { counted } from './counted.ts';
import { byId } from './dom.ts';
import { chosenOptions } from './options.ts';

/** Its base64 and the options then fit in a request. */
const mostBytes = 2 ** 20;

const download = byId<HTMLAnchorElement>('download');
const column = byId<HTMLInputElement>('column');
const progress = byId<HTMLProgressElement>('progress');
let chosen: File;
let latest: AbortController | undefined;

function show(state: 'working' | 'ready' | 'stopped', status: string, error = ''): void {
  const hadFocus = byId('job').contains(document.activeElement);
  byId('job').hidden = false;
  byId('file-status').textContent = status;
  progress.hidden = state !== 'working';
  progress.removeAttribute('value');
  byId('file-error').textContent = error.replace('with --column', 'above');
  byId('cancel').hidden = state !== 'working';
  byId('again').hidden = state === 'working';
  byId('column-field').hidden = state === 'working' || /\.(json|ya?ml)$/i.test(chosen.name);
  download.hidden = state !== 'ready';
  // The button that had the focus may be hidden now.
  if (hadFocus) byId({ working: 'cancel', ready: 'download', stopped: 'again' }[state]).focus();
}

async function augment(file: File, signal: AbortSignal): Promise<void> {
  if (file.size > mostBytes)
    throw new Error('The page takes files of up to 1 MiB. Use otherwords augment for this one.');
  const content = btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''),
  );
  const body = { name: file.name, content, column: column.value.trim() || undefined, ...chosenOptions() };
  for await (const line of jsonLines<UploadLine>(await post('augment', body, signal))) {
    signal.throwIfAborted();
    if ('error' in line) throw new Error(line.error);
    if ('done' in line) Object.assign(progress, { max: line.total, value: line.done });
    else {
      URL.revokeObjectURL(download.href);
      download.href = URL.createObjectURL(
        new Blob([Uint8Array.from(atob(line.content), (byte) => byte.charCodeAt(0))]),
      );
      // Dialogflow reads a file's intent and language from its name.
      download.download = /_usersays_/i.test(file.name) ? file.name : file.name.replace(/(\.[^.]+)?$/, '-augmented$1');
      const { added, examples, short } = line.summary;
      const fewer = short > 0 ? `; ${short} got fewer than you asked for` : '';
      return show('ready', `Added ${counted(added, 'paraphrase')} to ${counted(examples, 'example')}${fewer}.`);
    }
  }
  throw new Error('The connection closed before the file was done.');
}

function start(file?: File): void {
  if (!file) return;
  if (file !== chosen) column.value = '';
  chosen = file;
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  byId('file-name').textContent = file.name;
  show('working', 'Working…');
  byId('job').scrollIntoView({ block: 'nearest' });
  augment(file, signal).catch((error) => signal.aborted || show('stopped', 'Not augmented.', error.message));
}

export function acceptFiles(): void {
  const picker = byId<HTMLInputElement>('file');
  picker.addEventListener('change', () => {
    start(picker.files?.[0]);
    // So that the same file can be chosen again once it is mended.
    picker.value = '';
  });
  // The whole page takes a drop, since a miss would have the browser leave for the file.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      byId('drop').classList.toggle('over', type === 'dragover');
      if (type === 'drop') start(event.dataTransfer.files[0]);
    });
  }
  byId('job').addEventListener('submit', (event) => {
    event.preventDefault();
    start(chosen);
  });
  byId('cancel').addEventListener('click', () => {
    latest?.abort();
    show('stopped', 'Cancelled.');
  });
}
