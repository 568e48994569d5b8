import type { VNode } from 'preact';
import { formatEstimate, formatNumber } from '../../src/results/format';
import type { Money } from '../../src/results/result';
import { Reveal } from '../controls/buttons';
import { Fact } from '../controls/parts';
import { Section } from '../controls/section';

export function MoneySection({ money, variant }: { money: Money; variant: number }): VNode {
  return (
    <Section title="Money" note="against doing nothing, in the reward’s units">
      <dl class="facts card">
        <Fact label="Saved per incident" note={`× ${formatNumber(money.incidentsPerYear)} a year`}>
          {formatEstimate(money.savedPerIncident)}
        </Fact>
        <Fact label="Cost per false alarm" note={`× ${formatEstimate(money.falseAlarmsPerYear)} a year`}>
          {formatEstimate(money.costPerFalseAlarm)}
        </Fact>
        <Fact label="Net per year">
          <Reveal variant={variant} path={['onAlarm']}>
            <b>{formatEstimate(money.netPerYear)}</b>
          </Reveal>
        </Fact>
      </dl>
    </Section>
  );
}
