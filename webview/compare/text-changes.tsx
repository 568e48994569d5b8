import { structuredPatch } from 'diff';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useCapped } from '../controls/capped';

const LINES_AT_FIRST = 60;
/** Two unrelated files of many thousand lines would take far longer to align. */
const PATIENCE_MS = 1000;

/** The lines that differ between two scenarios, with two on each side for context. */
export function TextChanges({ before, after }: { before: string; after: string }): VNode {
  const lines = useMemo(() => {
    const patch = structuredPatch('', '', `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, '', '', {
      context: 2,
      stripTrailingCr: true,
      timeout: PATIENCE_MS,
    });
    return patch?.hunks.flatMap(({ newStart, lines }) => [`@line ${newStart}`, ...lines]);
  }, [before, after]);
  const [shown, more] = useCapped(lines ?? [], LINES_AT_FIRST);
  if (!lines) return <p class="note">The two files have too little in common to list their differences.</p>;
  if (lines.length === 0) return <p class="note">The scenario is the same in both.</p>;
  return (
    <>
      <div class="diff">
        {shown.map((line) => {
          const text = line.slice(1);
          if (line.startsWith('+')) return <ins>{text}</ins>;
          if (line.startsWith('-')) return <del>{text}</del>;
          return <span class={line.startsWith('@') ? 'note' : ''}>{text}</span>;
        })}
      </div>
      {more}
    </>
  );
}
