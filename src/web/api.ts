import { byId } from './dom.ts';

/** Kept in memory alone, so that it goes with the tab. */
let token = '';

async function askForToken(): Promise<boolean> {
  const [dialog, field] = [byId<HTMLDialogElement>('unlock'), byId<HTMLInputElement>('token')];
  byId('unlock-hint').textContent = token ? 'That was not it. Try again.' : 'Ask whoever runs it for OTHERWORDS_TOKEN.';
  [field.value, dialog.returnValue] = ['', ''];
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
  token = dialog.returnValue ? field.value.trim() : '';
  return token !== '';
}

/** Rejects with the server's reason if it refuses. */
export async function post(path: string, body: object, signal: AbortSignal): Promise<Response> {
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error('The server does not answer. Is it still running?');
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return post(path, body, signal);
  const { error } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Error(error);
}

export async function* jsonLines<Line>({ body }: Response): AsyncGenerator<Line> {
  const reader = (body as NonNullable<typeof body>).pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) yield JSON.parse(line);
  }
}
