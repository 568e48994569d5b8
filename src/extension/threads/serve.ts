import { parentPort } from 'node:worker_threads';
import { InvalidScenario } from '../../runner/run';
import type { Diagnostic } from '../../scenario/diagnostic';

/** What a method is given besides its request. */
export interface Call<Event = never> {
  /** Aborted when the caller no longer wants the answer. */
  signal: AbortSignal;
  emit(event: Event): void;
}

/** Requests, events and results cross threads, so all are plain data. */
export type Methods = Record<string, (request: never, call: Call<unknown>) => unknown> & { dispose(): unknown };

export type Request = { id: number } & ({ method: string; request: unknown } | { cancel: true });

export type Reply = { id: number } & (
  | { event: unknown }
  | { result: unknown }
  | { failure: { message: string; stack?: string; diagnostics?: Diagnostic[] } }
);

/** Answers the calls of the `Thread` that started this one. Calls overlap wherever they await. */
export function serve(methods: Methods): void {
  const port = parentPort!;
  const reply = (message: Reply): void => port.postMessage(message);
  const running = new Map<number, AbortController>();

  port.on('message', async (message: Request) => {
    const { id } = message;
    if ('cancel' in message) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const call: Call<unknown> = { signal: controller.signal, emit: (event) => reply({ id, event }) };
      reply({ id, result: await methods[message.method](message.request as never, call) });
    } catch (error) {
      const { message, stack } = error instanceof Error ? error : new Error(String(error));
      const diagnostics = error instanceof InvalidScenario ? error.diagnostics : undefined;
      reply({ id, failure: { message, stack, diagnostics } });
    } finally {
      running.delete(id);
    }
  });
}
