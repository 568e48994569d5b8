import { setTimeout } from 'node:timers/promises';

/** The first truthy value that `look` gives without throwing. */
export async function eventually<Value>(
  look: () => Value | PromiseLike<Value>,
): Promise<Exclude<NonNullable<Value>, false>> {
  let cause: unknown;
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(20)) {
    try {
      const value = await look();
      if (value) return value as Exclude<NonNullable<Value>, false>;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Never came true: ${look}`, { cause });
}
