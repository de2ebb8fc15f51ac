import type { MiddlewareHandler } from 'hono';
import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';

export class Metrics {
  readonly registry = new Registry();
  readonly depth = new Gauge(this.named('open_requests', 'Requests that are waiting for the model or using it'));
  readonly crashes = new Counter(this.named('worker_crashes_total', 'Workers that failed and were replaced'));
  readonly batches = new Histogram({
    ...this.named('batch_size', 'Texts in each call to the model'),
    buckets: exponentialBuckets(1, 2, 7),
  });
  private readonly requests = new Histogram({
    ...this.named('request_duration_seconds', 'Time until the answer began'),
    labelNames: ['route', 'status'],
    buckets: exponentialBuckets(0.005, 2, 15),
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  /** Other paths share a label, since a path is the client's text and there is no end to them. */
  timeRequests(routes: readonly string[]): MiddlewareHandler {
    return async (context, next) => {
      const end = this.requests.startTimer();
      await next();
      end({ route: routes.includes(context.req.path) ? context.req.path : 'other', status: context.res.status });
    };
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `otherwords_${name}`, help, registers: [this.registry] };
  }
}
