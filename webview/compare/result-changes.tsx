import type { VNode } from 'preact';
import { resultChanges } from '../../src/results/changes';
import { countOf, formatResult } from '../../src/results/format';
import { resultInfo } from '../../src/results/paths';
import type { VariantResult } from '../../src/results/result';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { Change, resultTitle } from '../variants/cells';

const ROWS_AT_FIRST = 12;

export function ResultChanges({ before, after }: { before: VariantResult; after: VariantResult }): VNode {
  const { changed, unchanged } = resultChanges(before, after);
  const [rows, more] = useCapped(changed, ROWS_AT_FIRST);
  if (changed.length === 0) return <p class="note">Every result is the same in both.</p>;
  return (
    <>
      <Table label="Results before and after">
        <thead>
          <tr>
            <th class="text">Result</th>
            <th>Before</th>
            <th>After</th>
            <th>Change</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ path, was, is, clear }) => {
            const info = resultInfo(path);
            const mean = (is?.mean ?? NaN) - (was?.mean ?? NaN);
            return (
              <tr>
                <th scope="row">{resultTitle(info, after.stepMs)}</th>
                <td>{formatResult(was, info, before.stepMs)}</td>
                <td>{formatResult(is, info, after.stepMs)}</td>
                <td>
                  {!Number.isNaN(mean) && (
                    <Change
                      info={info}
                      change={{ mean, low: mean, high: mean, n: 1 }}
                      stepMs={after.stepMs}
                      clear={clear}
                    />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      {more}
      <p class="note">
        ✓ better, ✕ worse, ≈ the 95% intervals overlap.
        {unchanged > 0 && ` Unchanged: ${countOf(unchanged, 'result')}.`}
      </p>
    </>
  );
}
