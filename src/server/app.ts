import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { checked } from '../options.ts';
import { type Access, refuseForeigners, requireToken } from './access.ts';
import { augmentation } from './augment.ts';
import { modelIsDown } from './keeper.ts';
import type { Metrics } from './metrics.ts';
import { openApi } from './openapi.ts';
import { pageRoutes } from './page.ts';
import { refusalFor, refuse } from './refusals.ts';
import type { Scheduler } from './scheduler.ts';
import { limits, manyTexts, oneText, pair, upload } from './schemas.ts';

const [self, none] = [["'self'"], ["'none'"]];
const contentSecurityPolicy = {
  defaultSrc: none,
  scriptSrc: self,
  styleSrc: self,
  imgSrc: self,
  connectSrc: self,
  baseUri: none,
  formAction: none,
  frameAncestors: none,
  requireTrustedTypesFor: ["'script'"],
};

/** Whatever the Content-Type says, since curl's -d sends a wrong one. */
async function objectIn({ req }: Context): Promise<object> {
  const bytes = await req.arrayBuffer();
  try {
    const body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    if (body?.constructor === Object) return body;
  } catch {}
  refuse(400, 'The body must be a JSON object, in UTF-8.');
}

export async function createApp(scheduler: Scheduler, metrics: Metrics, access: Access): Promise<Hono> {
  const app = new Hono();
  app.onError((error, context) => context.json(...refusalFor(error, context.req.raw.signal)));
  app.use(
    metrics.timeRequests(Object.keys(openApi.paths)),
    secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }),
    refuseForeigners(access),
  );

  // These hold nothing private, and neither a browser's address bar nor a health probe can send a token.
  app.route('/', await pageRoutes());
  app.get('/openapi.json', (context) => context.json(openApi));
  app.get('/health', (context) => (scheduler.isDown() ? refuse(503, modelIsDown) : context.json({ status: 'ok' })));

  app.use(
    requireToken(access),
    bodyLimit({
      maxSize: limits.bodyBytes,
      onError: () => refuse(413, `The request is over the limit of ${limits.bodyBytes / 2 ** 20} MiB.`),
    }),
  );
  app.get('/metrics', async (context) => {
    metrics.depth.set(scheduler.depth);
    return context.text(await metrics.registry.metrics(), 200, { 'Content-Type': metrics.registry.contentType });
  });

  function post(path: string, answer: (body: object, signal: AbortSignal) => Promise<object>): void {
    app.post(path, async (context) => {
      const { signal } = context.req.raw;
      const body = await objectIn(context);
      if (scheduler.depth >= limits.openRequests) {
        context.header('Retry-After', '2');
        refuse(503, `The server is busy with ${limits.openRequests} requests. Try again shortly.`);
      }
      // Hono handles only Errors, and the reason for a hang-up is a string.
      const value = await answer(body, signal).catch((error) => Promise.reject(signal.aborted ? new Error() : error));
      return value instanceof Response ? value : context.json(value);
    });
    app.all(path, (context) => context.json({ error: `${path} takes a POST.` }, 405, { Allow: 'POST' }));
  }

  post('/paraphrase', async (body, signal) => {
    if ('text' in body === 'texts' in body) refuse(400, 'Give either text or texts.');
    if ('texts' in body) {
      const { texts, ...options } = checked(manyTexts, body);
      return { results: await Array.fromAsync(scheduler.paraphraseMany(texts, { ...options, signal })) };
    }
    const { text, ...options } = checked(oneText, body);
    return (await Array.fromAsync(scheduler.paraphraseMany([text], { ...options, signal })))[0];
  });
  post('/score', async (body, signal) => {
    const { source, candidate, ...options } = checked(pair, body);
    return scheduler.score(source, candidate, { ...options, signal });
  });
  post('/augment', async (body, signal) => augmentation(scheduler, checked(upload, body), signal));
  app.all('*', () => refuse(404, 'There is nothing here. /openapi.json lists the routes.'));
  return app;
}
