import type { VNode } from 'preact';
import { formatNumber, formatSteps } from '../../src/results/format';
import type { VariantResult } from '../../src/results/result';
import { useCapped } from '../controls/capped';
import { Fact } from '../controls/parts';
import { Section } from '../controls/section';
import { some, utc } from '../words';

interface Props extends Pick<VariantResult, 'lags' | 'stepMs'> {
  report: NonNullable<VariantResult['data']>;
}

const NOTES_AT_FIRST = 8;

export function DataSection({ report, lags = {}, stepMs }: Props): VNode {
  const { rows, from, to, gaps, repeatedTimes } = report;
  const missing = Object.entries(report.missing)
    .filter(([, cells]) => cells > 0)
    .sort((a, b) => b[1] - a[1]);
  const [notes, more] = useCapped(report.notes, NOTES_AT_FIRST);
  return (
    <Section title="Data">
      <dl class="facts card">
        <Fact label="Rows" note={from && to && `${utc(from)} to ${utc(to)} UTC`}>
          {formatNumber(rows)}
        </Fact>
        {from && <Fact label="Gaps in time">{gaps > 0 ? formatNumber(gaps) : 'none'}</Fact>}
        {from && <Fact label="Repeated times">{repeatedTimes > 0 ? formatNumber(repeatedTimes) : 'none'}</Fact>}
        <Fact label="Empty cells">
          {some(missing.map(([column, cells]) => `${formatNumber(cells)} in ${column}`)) || 'none'}
        </Fact>
        {Object.entries(lags).map(([rate, steps]) => (
          <Fact label={`Lag of ${rate}`}>{formatSteps(steps, stepMs)}</Fact>
        ))}
        {notes.map((note) => (
          <Fact label="Note">{note}</Fact>
        ))}
      </dl>
      {more}
    </Section>
  );
}
