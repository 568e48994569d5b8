import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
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

export type Choosing = [Choices, (change: Choices) => void];

export const ChoicesContext = createContext<Choosing>([{}, () => {}]);

export function useChoices(): Choosing {
  return useContext(ChoicesContext);
}
