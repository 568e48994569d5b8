/** Yields `start(0)`, `start(1)` and so on in that order, with up to `ahead` of them under way at once. */
export async function* inOrder<T>(
  count: number,
  ahead: number,
  start: (index: number) => Promise<T>,
): AsyncGenerator<T> {
  const underWay: Promise<T>[] = [];
  for (let next = 0, done = 0; done < count; done++) {
    for (; next < count && underWay.length < ahead; next++) {
      const started = start(next);
      // A later one may fail while an earlier one is awaited; its failure is seen when its turn comes.
      started.catch(() => {});
      underWay.push(started);
    }
    yield await underWay.shift()!;
  }
}
