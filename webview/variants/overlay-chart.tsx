import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { VariantResult } from '../../src/results/result';
import { LaneChart } from '../timeline/lane-chart';
import type { Lane } from '../timeline/lanes';
import { changesIn } from '../timeline/marks';
import { useViewport } from '../timeline/viewport';

/** Several variants or runs on one chart, with the true changes of `result`. It shares the page's zoom and cursor. */
export function OverlayChart({ lane, result }: { lane: Lane; result: VariantResult }): VNode {
  const [longest] = lane.lines.map(({ values }) => values.axis).sort((a, b) => b.to - a.to);
  const viewport = useViewport(longest, result.stepMs);
  const marks = useMemo(
    () => ({ changes: changesIn(longest, result.changes, viewport.span), alarms: [], fallback: [] }),
    [longest, result, viewport],
  );
  return (
    <>
      <LaneChart first {...{ lane, marks, viewport }} />
      {viewport.span !== viewport.extent && (
        <button class="more" onClick={() => viewport.zoomTo()}>
          Show the whole run
        </button>
      )}
    </>
  );
}
