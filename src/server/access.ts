// Who may use the server: this machine's own programs, or whoever has the token.

import { BlockList, isIPv6 } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { InputError } from '../errors.ts';
import { refuse } from './refusals.ts';

export interface Access {
  /** The name that it was told to bind to, if that is on loopback. */
  localName?: string;
  token?: string;
}

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

const isLoopback = (address: string): boolean => loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');

/** `address` is what `host` resolves to. */
export function accessFor(host: string, address: string, token?: string): Access {
  const advice = 'such as the output of `openssl rand -hex 32`';
  if (!token && !isLoopback(address))
    throw new InputError(`Other machines can reach ${host}, so set OTHERWORDS_TOKEN to a secret, ${advice}.`);
  if (token && !/^[!-~]{16,}$/.test(token))
    throw new InputError(`OTHERWORDS_TOKEN must be 16 or more ASCII characters with no spaces, ${advice}.`);
  return { localName: isLoopback(address) ? host.toLowerCase() : undefined, token };
}

/** Any site that the user visits can send requests to loopback, and can read the answers if its name points there. */
export function refuseForeigners({ localName }: Access): MiddlewareHandler {
  return async (context, next) => {
    if (!localName) return next();
    const { hostname, origin } = new URL(context.req.url);
    if (!['localhost', localName].includes(hostname) && !isLoopback(hostname.replace(/^\[|\]$/g, '')))
      refuse(403, 'The Host header must name this machine, as localhost does.');
    if ((context.req.header('Origin') ?? origin) !== origin)
      refuse(403, 'Pages from other origins may not use this server.');
    await next();
  };
}

export function requireToken({ token }: Access): MiddlewareHandler {
  return async (context, next) => {
    const given = /^Bearer +(.+)/i.exec(context.req.header('Authorization') ?? '')?.[1] ?? '';
    if (token && !(await timingSafeEqual(token, given))) {
      context.header('WWW-Authenticate', 'Bearer');
      refuse(401, "Send the server's token as Authorization: Bearer TOKEN.");
    }
    await next();
  };
}
