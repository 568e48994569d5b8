import { setTimeout as sleep } from 'node:timers/promises';
import { error, ProblemError, type Problem } from '../core/problem';
import { authorization, credentialsFor, HOW_TO_SET_CREDENTIALS, redact } from './credentials';
import { LIMITS } from './limits';
import type { Access } from './source';

const SECRET_PARAMETER = /^(?:u|p|user(?:name)?|pass(?:word)?|.*(?:token|secret|key|signature)|sig|auth.*)$/i;
const MAX_REDIRECTS = 3;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 10_000;

export function checkUrl(text: string): Problem[] {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    return [error('bad-url', ['url'], 'This is not an HTTP address. Write it as https://host:port.')];
  }
  const { username, password, searchParams } = new URL(text);
  const inQuery = [...searchParams].some(([key, value]) => SECRET_PARAMETER.test(key) && value !== '{token}');
  if (!username && !password && !inQuery) return [];
  const message = `Take the credentials out of this address: scenarios are shared and saved with runs. ${HOW_TO_SET_CREDENTIALS}`;
  return [error('secret-in-url', ['url'], message)];
}

/** A request that got no usable reply. Its message is free of secrets. */
export class RequestFailed extends ProblemError {
  constructor(
    code: 'unreachable' | 'refused' | 'unauthorized' | 'reply-too-large' | 'needs-trust',
    message: string,
    readonly status?: number,
    /** How long the server asked to be left alone. */
    readonly retryAfterMs = 0,
  ) {
    super(error(code, ['url'], message));
  }

  /** Whether the same request may yet succeed. */
  get passing(): boolean {
    return this.problem.code === 'unreachable';
  }
}

export interface Request {
  url: URL;
  /** Makes it a POST of JSON. */
  json?: unknown;
  /** Sends the origin's credentials as `Authorization`, a token under this scheme. */
  tokenScheme?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Makes one attempt, and returns the body of a successful reply. The only place that Driftlab's sources call out. */
export async function send(request: Request, access: Access): Promise<string> {
  const { url, timeoutMs, signal } = request;
  if (access.confinedTo) throw new RequestFailed('needs-trust', `Trust the workspace to let it reach ${url.origin}.`);
  signal?.throwIfAborted();
  // Not AbortSignal.any: in Node 20 it can lose a timeout to the garbage collector.
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, Math.min(timeoutMs, 2 ** 31 - 1));
  signal?.addEventListener('abort', abort);
  try {
    const response = await fetchWithinOrigin(request, access, attempt.signal);
    const body = await readBody(response, url);
    if (response.ok) return body;
    throw refusal(response, explanation(redact(body, access)), url, access);
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof RequestFailed) throw cause;
    const inner = ((cause as Error).cause ?? cause) as NodeJS.ErrnoException;
    const why = attempt.signal.aborted
      ? `no reply in ${timeoutMs / 1000} s`
      : redact(inner.message || `${inner.code}`, access);
    throw new RequestFailed('unreachable', `Cannot reach ${url.origin}: ${why}.`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

export async function sendWithRetries(request: Request, access: Access, retries: number): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await send(request, access);
    } catch (cause) {
      if (!(cause instanceof RequestFailed && cause.passing) || attempt >= retries) throw cause;
      const waitMs = Math.max(cause.retryAfterMs, FIRST_BACKOFF_MS * 2 ** attempt);
      await sleep(Math.min(waitMs, LONGEST_BACKOFF_MS), undefined, { signal: request.signal });
    }
  }
}

async function fetchWithinOrigin(
  { url, json, tokenScheme }: Request,
  access: Access,
  signal: AbortSignal,
): Promise<Response> {
  const credentials = credentialsFor(url, access);
  const headers: Record<string, string> = { accept: 'application/json', 'user-agent': 'driftlab' };
  if (credentials && tokenScheme) headers.authorization = authorization(credentials, tokenScheme);
  if (json !== undefined) headers['content-type'] = 'application/json';
  const post = json === undefined ? {} : { method: 'POST', body: JSON.stringify(json) };
  for (let target = url, redirects = 0; ; redirects++) {
    const response = await fetch(target, { ...post, headers, signal, redirect: 'manual' });
    const location = response.headers.get('location');
    if (response.status < 300 || response.status >= 400 || location === null) return response;
    await response.body?.cancel();
    target = new URL(location, target);
    if (target.origin !== url.origin || redirects >= MAX_REDIRECTS) {
      const message = `${url.origin} redirects to ${redact(target.origin, access)}, which is not followed. Put the final address in "url".`;
      throw new RequestFailed('refused', message);
    }
  }
}

async function readBody(response: Response, url: URL): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    if ((bytes += chunk.length) > LIMITS.replyBytes) {
      const message = `A reply from ${url.origin} is over ${LIMITS.replyBytes / 2 ** 20} MB. Aggregate in the query.`;
      throw new RequestFailed('reply-too-large', message);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The server's own words. Prometheus and InfluxDB put them in `error`; PagerDuty in `message` and `errors`. */
function explanation(body: string): string {
  let words = body.replace(/<[^<>]*>/g, ' ');
  try {
    const reply = JSON.parse(body) as Record<string, unknown>;
    words =
      [reply.error, reply.message, reply.errors]
        .flat()
        .filter((part) => typeof part === 'string')
        .join(': ') || body;
  } catch {
    // A proxy's page, or plain text.
  }
  return words
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/\.$/, '')
    .slice(0, 400);
}

function refusal({ status, headers }: Response, words: string, url: URL, access: Access): RequestFailed {
  const message = `${url.origin} answered ${status}${words ? `: ${words}` : ''}.`;
  if (status === 401 || status === 403) {
    const state = credentialsFor(url, access) ? 'Its credentials were not accepted.' : 'It has no credentials.';
    return new RequestFailed('unauthorized', `${message} ${state} ${HOW_TO_SET_CREDENTIALS}`, status);
  }
  const passing = status >= 500 || status === 429 || status === 408;
  return new RequestFailed(
    passing ? 'unreachable' : 'refused',
    message,
    status,
    1000 * Number(headers.get('retry-after')) || 0,
  );
}
