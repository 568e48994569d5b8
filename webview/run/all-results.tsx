import type { VNode } from 'preact';
import { formatResult } from '../../src/results/format';
import { resultAt, resultInfo, resultPaths } from '../../src/results/paths';
import type { VariantResult } from '../../src/results/result';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { Section } from '../controls/section';
import { resultTitle } from '../variants/cells';

const RESULTS_AT_FIRST = 40;

export function AllResults({ result }: { result: VariantResult }): VNode {
  return (
    <Section title="All results" note={result.replicates > 1 ? 'with 95% intervals' : undefined} folded>
      <ResultTable result={result} />
    </Section>
  );
}

function ResultTable({ result }: { result: VariantResult }): VNode {
  const [paths, more] = useCapped(resultPaths(result), RESULTS_AT_FIRST);
  return (
    <>
      <Table label="All results">
        <thead>
          <tr>
            <th class="text">Result</th>
            <th>Mean</th>
            <th class="text">Path for expect</th>
          </tr>
        </thead>
        <tbody>
          {paths.map((path) => (
            <tr>
              <th scope="row">{resultTitle(resultInfo(path), result.stepMs)}</th>
              <td>{formatResult(resultAt(result, path), resultInfo(path), result.stepMs)}</td>
              <td class="text note">{path}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
    </>
  );
}
