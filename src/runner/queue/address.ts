import { redact } from '../../sources/credentials';

export interface QueueAddress {
  /** It may hold a password. Only `label` is ever shown. */
  url: string;
  label: string;
}

/** Nothing, when it is not the address of a Redis server. `password` serves where the address has none. */
export function queueAddress(text: string, password?: string): QueueAddress | undefined {
  if (!/^rediss?:\/\/./.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  // A bare "/", "?" or "#" in a password would pass a part of it off as the host.
  if (url.hostname === '' || !/^(\/\d*)?$/.test(url.pathname) || /[?#]|%(?![0-9a-f]{2})/i.test(text)) return undefined;
  if (password && url.password === '') url.password = encodeURIComponent(password);
  return { url: url.href, label: `${url.protocol}//${url.host}${url.pathname}` };
}

/** A server may repeat the command that it refuses. */
export function withoutPassword(text: string, { url }: QueueAddress): string {
  const token = decodeURIComponent(new URL(url).password);
  return redact(text, { folder: '', credentials: { queue: { token } } });
}
