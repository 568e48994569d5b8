import type { VNode } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { formatEstimate, formatShare, formatSteps } from '../../src/results/format';
import type { Comparison, OperatingPoint } from '../../src/results/result';
import { ChartFigure } from '../charts/chart-figure';
import type { LegendItem } from '../charts/legend';
import { MAX_SERIES, seriesColor, type Palette } from '../charts/palette';
import { scatterDrawing, spansDecades, type ScatterPoint, type ScatterSeries } from '../charts/scatter';
import { Reveal } from '../controls/buttons';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { Section } from '../controls/section';

interface Props {
  comparison: Comparison;
  stepMs?: number;
}

const RANKS_AT_FIRST = 10;

/** Detectors on the same data at the same false-alarm budget. */
export function Ranking({ comparison, stepMs, variant }: Props & { variant: number }): VNode {
  const { ranking, falseAlarmEvery } = comparison;
  const [shown, more] = useCapped(ranking, RANKS_AT_FIRST);
  const tied = (rank: number): boolean => ranking.filter((other) => other.rank === rank).length > 1;
  return (
    <Section title="Detector ranking" note={`at one false alarm in ${formatSteps(falseAlarmEvery, stepMs)}`}>
      <Table label="Detector ranking">
        <thead>
          <tr>
            <th class="text">Detector</th>
            <th>{stepMs ? 'Delay' : 'Delay (steps)'}</th>
            <th>Missed</th>
            <th>False alarms</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, rank, baseline, chargedDelay, missed, falseAlarms }) => (
            <tr class={baseline ? 'baseline' : ''}>
              <th scope="row">
                <div class="ranked">
                  <span class="rank">{tied(rank) ? `=${rank}` : rank}</span>
                  {baseline ? (
                    name
                  ) : (
                    <Reveal variant={variant} path={['detectors', name]}>
                      {name}
                    </Reveal>
                  )}
                </div>
              </th>
              <td>{formatEstimate(chargedDelay, 'steps', stepMs)}</td>
              <td>{formatShare(missed.mean ?? 0)}</td>
              <td>{formatEstimate(falseAlarms)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
      <p class="note">A miss is charged the time that was left. “=” marks a tie within the 95% interval.</p>
      <OperatingCurves comparison={comparison} stepMs={stepMs} />
    </Section>
  );
}

function OperatingCurves({ comparison, stepMs }: Props): VNode {
  const curves = useMemo(() => curvesOf({ comparison, stepMs }), [comparison, stepMs]);
  const draw = useCallback(
    (palette: Palette) => {
      const delays = curves.flatMap(({ points }) => points.map(({ y }) => y));
      const x = { title: 'Steps per false alarm', logarithmic: true };
      return scatterDrawing(curves, x, { title: 'Delay (steps)', logarithmic: spansDecades(delays, 10) }, palette);
    },
    [curves],
  );
  return (
    <ChartFigure
      title="Delay against false-alarm rate"
      note="lower is better"
      description={curves.flatMap(({ points }) => points.map(({ text }) => text.join(', '))).join('. ')}
      legend={curves}
      size="tall"
      draw={draw}
    />
  );
}

function curvesOf({ comparison: { ranking, curves, bound }, stepMs }: Props): (ScatterSeries & LegendItem)[] {
  const budget = (steps: number): string => `one false alarm in ${formatSteps(steps, stepMs)}`;
  const pointsOf = (name: string, mark?: ScatterPoint['mark']): ScatterPoint[] =>
    curves[name].flatMap(({ falseAlarmEvery: x, chargedDelay, missed }: OperatingPoint) => {
      const y = chargedDelay.mean;
      if (y === null) return [];
      const text = [name, budget(x), `delay ${formatSteps(y, stepMs)}`, `${formatShare(missed.mean ?? 0)} missed`];
      return { x, y, yInterval: [chargedDelay.low!, chargedDelay.high!], text, mark };
    });
  const drawn = ranking.filter(({ name }) => Object.hasOwn(curves, name));
  const detectors = drawn.filter(({ baseline }) => !baseline).slice(0, MAX_SERIES);
  const series: (ScatterSeries & LegendItem)[] = [
    ...detectors.map(
      ({ name }, index) =>
        ({
          label: name,
          color: seriesColor(index),
          mark: 'dot',
          joined: 'line',
          points: pointsOf(name, 'dot'),
        }) as const,
    ),
    ...drawn
      .filter(({ baseline }) => baseline)
      .map(({ name }, index) => {
        const mark = index === 0 ? 'ring' : 'cross';
        return { label: name, color: 'muted', mark, joined: 'line', points: pointsOf(name, mark) } as const;
      }),
  ];
  const limit = bound.map(({ falseAlarmEvery: x, delay: y }) => ({
    x,
    y,
    text: ['information bound', budget(x), `delay ${formatSteps(y, stepMs)}`],
  }));
  if (limit.length > 0)
    series.push({ label: 'information bound', color: 'text', mark: 'dashed', joined: 'dashed', points: limit });
  return series;
}
