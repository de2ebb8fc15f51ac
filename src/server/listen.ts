import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6, Server as NetServer, type Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { InputError, messageOf } from '../errors.ts';

export interface Listener {
  url: string;
  /** Takes no more requests, and resolves once those that it has read in full are answered. */
  close(): Promise<void>;
}

export async function listen(app: Hono, address: string, port: number): Promise<Listener> {
  const server = createServer(getRequestListener(app.fetch));
  // Node's own close() would wait on connections that have sent nothing, which browsers keep ready.
  const latest = new Map<Socket, ServerResponse | undefined>();
  server.on('connection', (socket) => {
    latest.set(socket, undefined);
    socket.once('close', () => latest.delete(socket));
  });
  server.on('request', ({ socket }, response) => latest.set(socket, response));

  await once(server.listen(port, address), 'listening').catch((error) => {
    throw new InputError(
      error.code === 'EADDRINUSE' ? `Port ${port} is in use. Choose another with --port.` : messageOf(error),
    );
  });
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${(server.address() as AddressInfo).port}`,
    async close() {
      for (const [socket, response] of latest) {
        if (response?.req.complete && !response.writableFinished) {
          response.shouldKeepAlive = false;
          response.once('finish', () => socket.destroySoon());
        } else socket.destroy();
      }
      // The http server's close() drops a connection whose answer is ended but not yet sent.
      await once(NetServer.prototype.close.call(server), 'close');
    },
  };
}
