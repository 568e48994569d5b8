import { createContext } from 'preact';
import { useCallback, useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Host } from './host';
import type { Span } from './timeline/scale';

/** What the user has picked. It outlives a reload and a rerun, so a reader checks that a choice still applies. */
export interface Choices {
  /** A variant's label. */
  variant?: string;
  replicate?: number;
  /** Whether charts show the mean over replicates. Unset, they do until the zoom is too close for it. */
  mean?: boolean;
  zoom?: Span;
  sort?: { path: string; descending: boolean };
  sweepX?: string;
  sweepY?: string;
  /** Sections that were opened or closed, by title. */
  open?: Record<string, boolean>;
  scrollY?: number;
}

type Choosing = [Choices, (change: Choices) => void];

export const ChoicesContext = createContext<Choosing>([{}, () => {}]);

export function useChoices(): Choosing {
  return useContext(ChoicesContext);
}

/** The choices of the whole page, kept with the host. */
export function useSavedChoices(host?: Host): Choosing {
  const [choices, setChoices] = useState(() => host?.choices ?? {});
  const choose = useCallback(
    (change: Choices) => {
      if (host) host.choices = { ...host.choices, ...change };
      setChoices((old) => ({ ...old, ...change }));
    },
    [host],
  );
  useLayoutEffect(() => {
    if (!host) return;
    window.scrollTo(0, host.choices.scrollY ?? 0);
    const save = (): void => void (host.choices = { ...host.choices, scrollY: window.scrollY });
    window.addEventListener('scrollend', save);
    return () => window.removeEventListener('scrollend', save);
  }, [host]);
  return useMemo(() => [choices, choose], [choices, choose]);
}
