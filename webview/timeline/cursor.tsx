import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';

/** Where the user is pointing, on every chart at once. */
export interface Cursor {
  x: number;
  /** The chart that has the pointer or the focus. */
  lane: string;
  byKeyboard?: boolean;
}

type Pointing = [Cursor | undefined, (cursor?: Cursor) => void];

const CursorContext = createContext<Pointing>([undefined, () => {}]);

/** Only the charts under it are built again when the cursor moves. */
export function SharedCursor({ children }: { children: ComponentChildren }): VNode {
  return <CursorContext.Provider value={useState<Cursor>() as Pointing}>{children}</CursorContext.Provider>;
}

export function useCursor(): Pointing {
  return useContext(CursorContext);
}
