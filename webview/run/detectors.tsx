import type { VNode } from 'preact';
import {
  countOf,
  describeBudget,
  formatEstimate,
  formatNumber,
  formatShare,
  formatSteps,
} from '../../src/results/format';
import type { DetectorResult } from '../../src/results/result';
import { Reveal } from '../controls/buttons';
import { useCapped } from '../controls/capped';
import { Fact } from '../controls/parts';
import { Section } from '../controls/section';
import { some } from '../words';
import type { VariantProps } from './answer';

const DETECTORS_AT_FIRST = 6;
const FINDINGS_AT_FIRST = 6;
const CHANCE = {
  better: 'better than chance',
  'no-better': 'no better than chance',
  unsure: 'too close to chance to tell',
};

export function Detectors({ result, variant }: VariantProps): VNode | null {
  const { totalBudget, totalAchieved, stepMs } = result;
  const all = Object.entries(result.detectors);
  // Of more than can be shown, those that alarmed matter most.
  if (all.length > DETECTORS_AT_FIRST) all.sort(([, a], [, b]) => b.alarms.mean! - a.alarms.mean!);
  const [shown, more] = useCapped(all, DETECTORS_AT_FIRST);
  if (all.length === 0) return null;
  return (
    <Section title="Detectors">
      {all.length > 1 && totalBudget !== undefined && (
        <dl class="facts card">
          <Fact label="Total budget">one false alarm in {formatSteps(totalBudget, stepMs)}</Fact>
          {totalAchieved !== undefined && (
            <Fact label="Total achieved">
              {totalAchieved === null ? 'no false alarm' : `one in ${formatSteps(totalAchieved, stepMs)}`}
            </Fact>
          )}
        </dl>
      )}
      <div class="cards">
        {shown.map(([name, detector]) => (
          <article class="card" key={name}>
            <h3>
              <Reveal variant={variant} path={['detectors', name]}>
                {name}
              </Reveal>
              <span class="note">
                {detector.type} on {some(detector.metrics)}
              </span>
            </h3>
            <dl class="facts">
              <Detection detector={detector} stepMs={stepMs} />
              <FalseAlarms detector={detector} stepMs={stepMs} />
            </dl>
            {detector.findings && <Findings findings={detector.findings} />}
          </article>
        ))}
      </div>
      {more}
    </Section>
  );
}

interface Props {
  detector: DetectorResult;
  stepMs?: number;
}

/** A delay never stands without its misses, or without what chance would give. */
function Detection({
  detector: { alarms, delay, delay90, missed, chance, precision, recall, skipped },
  stepMs,
}: Props): VNode {
  const steps = (amount: number | null): string => (amount === null ? 'never caught' : formatSteps(amount, stepMs));
  return (
    <>
      <Fact label="Alarms">{formatEstimate(alarms)}</Fact>
      {missed.mean !== null && (
        <>
          <Fact label="Delay" note={delay90 !== null && missed.n > 1 && `9 in 10 within ${steps(delay90)}`}>
            {steps(delay.mean)}
          </Fact>
          <Fact label="Missed">{formatShare(missed.mean)}</Fact>
        </>
      )}
      {chance && (
        <Fact
          label="Without the drift"
          note={<span class={chance.verdict === 'no-better' ? 'bad' : ''}>{CHANCE[chance.verdict]}</span>}
        >
          {chance.delay.mean === null
            ? 'no alarm'
            : `${steps(chance.delay.mean)}, ${formatShare(chance.missed.mean ?? 0)} missed`}
        </Fact>
      )}
      {precision !== undefined && (
        <Fact label="Precision">{precision === null ? 'no alarm to judge' : formatShare(precision)}</Fact>
      )}
      {recall !== undefined && <Fact label="Recall">{formatShare(recall)}</Fact>}
      {skipped > 0 && <Fact label="Skipped">{countOf(skipped, 'missing value')}</Fact>}
    </>
  );
}

function FalseAlarms({
  detector: { falseAlarms, falseAlarmShare, achieved, quietSteps, budget, threshold },
  stepMs,
}: Props): VNode {
  const known = falseAlarms.n > 0;
  return (
    <>
      {known && (
        <Fact
          label="False alarms"
          note={falseAlarms.n > 1 && !!falseAlarmShare.mean && `in ${formatShare(falseAlarmShare.mean)} of replicates`}
        >
          {formatEstimate(falseAlarms)}
        </Fact>
      )}
      {budget && <Fact label="Budget">{describeBudget(budget, stepMs)}</Fact>}
      {known && (
        <Fact label="Achieved" note={achieved !== null && `over ${formatSteps(quietSteps, stepMs)}`}>
          {achieved === null ? `none in ${formatSteps(quietSteps, stepMs)}` : `one in ${formatSteps(achieved, stepMs)}`}
        </Fact>
      )}
      <Fact label="Threshold" note={budget ? 'from the budget' : 'as written'}>
        {formatNumber(threshold)}
      </Fact>
    </>
  );
}

function Findings({ findings }: { findings: Record<string, string[]> }): VNode {
  const told = Object.entries(findings).filter(([, found]) => found.length > 0);
  const alike = Map.groupBy(told, ([, found]) => JSON.stringify(found));
  const [shown, more] = useCapped([...alike.values()], FINDINGS_AT_FIRST);
  return (
    <>
      {shown.map((group) => (
        <div class="findings">
          <p class="note">Found in {some(group.map(([series]) => series))}</p>
          <ul>
            {group[0][1].map((finding) => (
              <li>{finding}</li>
            ))}
          </ul>
        </div>
      ))}
      {more}
    </>
  );
}
