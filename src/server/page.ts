import { readdir, readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';

/** The compiler writes the scripts, and copies nothing else. */
const folders = ['../../src/web/static/', '../../dist/web/'].map((path) => new URL(path, import.meta.url));

/** Each file is read at the start and has a route of its own, so no request's path reaches the file system. */
export async function pageRoutes(): Promise<Hono> {
  const page = new Hono();
  for (const folder of folders) {
    for (const name of (await readdir(folder)).filter((name) => /\.(html|css|svg|js)$/.test(name))) {
      const content = await readFile(new URL(name, folder), 'utf8');
      const headers = { 'Content-Type': getMimeType(name) as string, 'Cache-Control': 'no-cache' };
      page.get(name === 'index.html' ? '/' : `/${name}`, (context) => context.body(content, 200, headers));
    }
  }
  return page;
}
