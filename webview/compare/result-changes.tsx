import type { VNode } from 'preact';
import { countOf, formatEstimate } from '../../src/results/format';
import { resultAt, resultInfo, resultPaths } from '../../src/results/paths';
import type { Estimate, VariantResult } from '../../src/results/result';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { Change, resultTitle } from '../variants/cells';

interface Row {
  path: string;
  was?: Estimate;
  is?: Estimate;
}

const ROWS_AT_FIRST = 12;

/** Whether two results differ by more than their intervals, or only one run has it. */
function isClear({ was, is }: Row): boolean {
  return !was?.n || !is?.n || was.high! < is.low! || is.high! < was.low!;
}

export function ResultChanges({ before, after }: { before: VariantResult; after: VariantResult }): VNode {
  const all = [...new Set([...resultPaths(after), ...resultPaths(before)])].map((path): Row => ({
    path,
    was: resultAt(before, path),
    is: resultAt(after, path),
  }));
  const changed = all
    .filter(({ was, is }) => was?.mean !== is?.mean)
    .sort((a, b) => Number(isClear(b)) - Number(isClear(a)));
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
          {rows.map((row) => {
            const { path, was, is } = row;
            const info = resultInfo(path);
            const mean = (is?.mean ?? NaN) - (was?.mean ?? NaN);
            return (
              <tr>
                <th scope="row">{resultTitle(info, after.stepMs)}</th>
                <td>{formatEstimate(was, info.unit, before.stepMs)}</td>
                <td>{formatEstimate(is, info.unit, after.stepMs)}</td>
                <td>
                  {!Number.isNaN(mean) && (
                    <Change
                      info={info}
                      change={{ mean, low: mean, high: mean, n: 1 }}
                      stepMs={after.stepMs}
                      clear={isClear(row)}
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
        {all.length > changed.length && ` Unchanged: ${countOf(all.length - changed.length, 'result')}.`}
      </p>
    </>
  );
}
