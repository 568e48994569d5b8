import { RedisConnection, type RedisClient } from 'bullmq';
import { setTimeout } from 'node:timers/promises';
import { withoutPassword, type QueueAddress } from './address';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** BullMQ's client, with the commands that it passes on to ioredis and does not declare. */
export type Redis = RedisClient & {
  time(): Promise<[string, string]>;
  exists(...keys: string[]): Promise<number>;
  blpop(key: string, seconds: number): Promise<[string, string] | null>;
  eval(script: string, keys: number, ...args: (string | number)[]): Promise<unknown>;
};

/** The first attempt must succeed. After that it reconnects, and commands wait meanwhile. */
export async function connect(address: QueueAddress): Promise<Redis> {
  const connection = new RedisConnection({
    url: address.url,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  // The client would try for ever, and tell of each failure only by an event.
  const failure = new Promise<never>((_, reject) => {
    connection.on('error', reject);
    void setTimeout(CONNECT_MS, new Error('no answer'), { ref: false }).then(reject);
  });
  try {
    return (await Promise.race([connection.client, failure])) as Redis;
  } catch (thrown) {
    await connection.close(true);
    connection.on('error', () => {});
    const { message, code } = thrown as NodeJS.ErrnoException;
    const cure = /NOAUTH|WRONGPASS/.test(message)
      ? 'Give its password in DRIFTLAB_QUEUE_PASSWORD, or in the address.'
      : 'Check the address, and that Redis is running there.';
    // The cause is left out, since it holds the command that was refused.
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`Cannot use Redis at ${address.label} (${withoutPassword(code ?? message, address)}). ${cure}`);
  }
}

/** For tidying up, which must not wait for a server that has gone. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  await Promise.race([work.catch(() => {}), setTimeout(2000, undefined, { ref: false })]);
}
