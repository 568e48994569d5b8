import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber } from '../../src/results/format';

/** The first `size` items, and a button that brings more of them. */
export function useCapped<Item>(items: readonly Item[], size: number): [Item[], VNode | false] {
  const [shown, setShown] = useState(size);
  const hidden = items.length - shown;
  const next = Math.min(hidden, Math.max(shown, 2 * size));
  const more = hidden > 0 && (
    <button class="more" onClick={() => setShown(shown + next)}>
      Show {formatNumber(next)} more{hidden > next && ` (${formatNumber(hidden)} left)`}
    </button>
  );
  return [items.slice(0, shown), more];
}
