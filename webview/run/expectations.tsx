import type { VNode } from 'preact';
import { countOf, formatNumber } from '../../src/results/format';
import type { Expectation, VariantResult } from '../../src/results/result';
import { Reveal } from '../controls/buttons';
import { Banner, Table } from '../controls/parts';
import { Section } from '../controls/section';
import type { VariantProps } from './answer';

function wanted({ min, max }: Expectation): string {
  if (min !== undefined && max !== undefined) return `${min} to ${max}`;
  return min === undefined ? `at most ${max}` : `at least ${min}`;
}

function measured(expectation: Expectation): string {
  return expectation.measured === null ? 'not measured' : formatNumber(expectation.measured);
}

/** A failure in any variant is said at the top, whichever one is on show. */
export function FailedExpectations({ variants }: { variants: VariantResult[] }): VNode | null {
  const failed = variants.flatMap(({ expectations, label }, variant) =>
    expectations.filter(({ passed }) => !passed).map((expectation) => ({ expectation, label, variant })),
  );
  if (failed.length === 0) return null;
  const [{ expectation, label, variant }] = failed;
  return (
    <Banner tone="bad" title={`${countOf(failed.length, 'expectation')} failed.`}>
      {variants.length > 1 && `In ${label}, `}
      <Reveal variant={variant} path={['expect', expectation.path]}>
        {expectation.path}
      </Reveal>{' '}
      is {measured(expectation)} and should be {wanted(expectation)}.
    </Banner>
  );
}

export function Expectations({ result: { expectations }, variant }: VariantProps): VNode | null {
  if (expectations.length === 0) return null;
  const met = expectations.filter(({ passed }) => passed).length;
  return (
    <Section title="Expectations" note={`${met} of ${expectations.length} met`}>
      <Table label="Expectations">
        <thead>
          <tr>
            <th class="text">Result</th>
            <th>Expected</th>
            <th>Measured</th>
          </tr>
        </thead>
        <tbody>
          {expectations.map((expectation) => (
            <tr>
              <th scope="row">
                <Outcome passed={expectation.passed} />
                <Reveal variant={variant} path={['expect', expectation.path]}>
                  {expectation.path}
                </Reveal>
              </th>
              <td>{wanted(expectation)}</td>
              <td class={expectation.passed ? '' : 'bad'}>{measured(expectation)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function Outcome({ passed }: { passed: boolean }): VNode {
  const label = passed ? 'Expectation met' : 'Expectation failed';
  return (
    <span class={`outcome ${passed ? 'good' : 'bad'}`} role="img" aria-label={label} title={label}>
      {passed ? '✓' : '✕'}
    </span>
  );
}
