import type { ComponentChildren, VNode } from 'preact';
import { useChoices } from '../choices';

interface Props {
  title: string;
  note?: string;
  /** Starts folded. */
  folded?: boolean;
  children: ComponentChildren;
}

/** A part of the page that folds. What is folded is not built. */
export function Section({ title, note, folded = false, children }: Props): VNode {
  const [choices, choose] = useChoices();
  const open = choices.open?.[title] ?? !folded;
  return (
    <section aria-label={title}>
      <h2>
        <button aria-expanded={open} onClick={() => choose({ open: { ...choices.open, [title]: !open } })}>
          {title}
          {note && <span class="note">{note}</span>}
        </button>
      </h2>
      {open && children}
    </section>
  );
}
