import { createRequire } from 'node:module';
import * as z from 'zod/mini';
import * as schemas from './schemas.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');

function body(description: string, schema: z.ZodMiniType, type = 'application/json'): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return { description, content: { [type]: { schema: rest } } };
}

const refusals = (reasons: Record<number, string>): object =>
  Object.fromEntries(Object.entries(reasons).map(([status, reason]) => [status, body(reason, schemas.refusal)]));

const denied = { 401: 'The token is missing or wrong.', 403: 'The Host or Origin header is foreign.' };

function post(operationId: string, summary: string, request: z.ZodMiniType, answer: object): object {
  const failures = refusals({
    ...denied,
    400: 'The request does not fit its schema.',
    413: `The body is over ${schemas.limits.bodyBytes} bytes.`,
    500: 'The model failed twice on this request.',
    503: `${schemas.limits.openRequests} requests are open already. Wait for Retry-After seconds.`,
  });
  const requestBody = { ...body('JSON in UTF-8.', request), required: true };
  return { post: { operationId, summary, requestBody, responses: { 200: answer, ...failures } } };
}

export const openApi = {
  openapi: '3.1.0',
  info: { title: 'otherwords', description, version },
  security: [{}, { token: [] }],
  components: {
    securitySchemes: { token: { type: 'http', scheme: 'bearer', description: 'OTHERWORDS_TOKEN, if set.' } },
  },
  paths: {
    '/paraphrase': post(
      'paraphrase',
      'Paraphrase one text or many',
      z.union([schemas.oneText, schemas.manyTexts]),
      body('One result for text, or results in order for texts.', z.union([schemas.result, schemas.results])),
    ),
    '/score': post('score', 'Judge a candidate paraphrase', schemas.pair, body('The verdict.', schemas.score)),
    '/augment': post(
      'augment',
      'Add paraphrases to a file',
      schemas.upload,
      body('Lines of progress, then the new file or an error.', schemas.uploadLine, 'application/x-ndjson'),
    ),
    '/health': {
      get: {
        operationId: 'health',
        summary: 'Whether the server can answer',
        security: [],
        responses: { 200: body('It can.', schemas.health), ...refusals({ 503: 'The model cannot be loaded.' }) },
      },
    },
    '/metrics': {
      get: {
        operationId: 'metrics',
        summary: 'Figures for Prometheus',
        responses: { 200: body("Prometheus's text format.", z.string(), 'text/plain'), ...refusals(denied) },
      },
    },
  },
};
