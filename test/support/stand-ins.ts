import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Received {
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface StandIn {
  url: string;
  requests: Received[];
  close(): void;
}

/** A loopback HTTP server. With no reply, it leaves the request hanging. */
export async function standIn(answer: (request: Received) => Reply | undefined): Promise<StandIn> {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ url: new URL(request.url!, url), headers: request.headers, body });
    const reply = answer(requests.at(-1)!);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}

export const ROUTING_KEY = '0123456789abcdef0123456789abcdef';

export interface PagerDutyEvent {
  routing_key: string;
  event_action: string;
  dedup_key: string;
  payload?: { summary: string; source: string; severity: string; timestamp: string; custom_details: { step: number } };
}

export interface PagerDuty extends StandIn {
  accepted: PagerDutyEvent[];
  actions(): string[];
  /** Statuses with which to answer the next requests. */
  failures: number[];
}

/** Follows PagerDuty's Events API v2 documentation ("Send an Alert Event", "Response Codes & Retry Logic"). */
export async function pagerDuty(): Promise<PagerDuty> {
  const accepted: PagerDutyEvent[] = [];
  const failures: number[] = [];
  const server = await standIn(({ url, body }) => {
    if (url.pathname !== '/v2/enqueue') return { status: 404 };
    const event = JSON.parse(body) as PagerDutyEvent;
    const { summary = '', source, severity = '', timestamp = '' } = event.payload ?? {};
    const payloadIsValid =
      summary.length > 0 &&
      summary.length <= 1024 &&
      source &&
      ['critical', 'error', 'warning', 'info'].includes(severity) &&
      !Number.isNaN(Date.parse(timestamp));
    const valid =
      event.routing_key === ROUTING_KEY &&
      event.dedup_key.length <= 255 &&
      (event.event_action === 'trigger' ? payloadIsValid : event.event_action === 'resolve');
    const status = failures.shift() ?? (valid ? 202 : 400);
    const errors = [`Rejected for ${event.routing_key}`];
    if (status !== 202)
      return { status, body: { status: 'invalid event', message: 'Event object is invalid', errors } };
    accepted.push(event);
    return { status, body: { status: 'success', message: 'Event processed', dedup_key: event.dedup_key } };
  });
  return { ...server, accepted, failures, actions: () => accepted.map((event) => event.event_action) };
}
