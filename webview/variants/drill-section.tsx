import type { VNode } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { describeChange, type Drill, type DrillPoint } from '../../src/results/drill';
import { formatShare, formatSteps } from '../../src/results/format';
import { lineOf } from '../../src/results/frontier';
import type { VariantResult } from '../../src/results/result';
import { ChartFigure } from '../charts/chart-figure';
import type { LegendItem } from '../charts/legend';
import { MAX_SERIES, seriesColor, type Palette } from '../charts/palette';
import { scatterDrawing, spansDecades, type ScatterSeries } from '../charts/scatter';
import { useChoices } from '../choices';
import { Section } from '../controls/section';
import { some } from '../words';
import { timeUnitFor } from './sweep-series';

/** How small a change the alarm catches, against the time that it is given. */
export function DrillSection({ drill, chosen }: { drill: Drill; chosen: VariantResult }): VNode {
  const [, choose] = useChoices();
  const caught = useMemo(() => drill.points.filter(({ within }) => within !== null), [drill]);
  const missed = drill.points.filter(({ within }) => within === null);
  const noun = drill.points.every(({ change }) => change < 0) ? 'drop' : 'change';
  const [unit, unitMs] = timeUnitFor(Math.max(...caught.map(({ within, variant }) => within! * variant.stepMs!)));

  const series = useMemo(() => {
    const bothWays = new Set(caught.map(({ change }) => Math.sign(change))).size > 1;
    const labelOf = ({ variant, change }: DrillPoint): string =>
      lineOf(variant, drill.path) + (bothWays ? (change < 0 ? ', drops' : ', rises') : '');
    const lines = [...Map.groupBy(caught, labelOf)];
    return lines.map(([label, points], index): ScatterSeries & LegendItem => ({
      label,
      color: seriesColor(lines.length <= MAX_SERIES ? index : 0),
      mark: 'dot',
      joined: 'line',
      points: points.map((point) => ({
        x: point.within! * (unitMs ? point.variant.stepMs! / unitMs : 1),
        y: Math.abs(point.change),
        mark: 'dot',
        emphasis: point.variant === chosen,
        text: [point.variant.label, describe(point)],
        onClick: () => choose({ variant: point.variant.label }),
      })),
    }));
  }, [drill, caught, unitMs, chosen, choose]);
  const draw = useCallback(
    (palette: Palette) => {
      const logarithmic = (axis: 'x' | 'y'): boolean =>
        spansDecades(
          series.flatMap(({ points }) => points.map((point) => point[axis])),
          10,
        );
      const x = { title: `Time since the ${noun} (${unit ?? 'steps'})`, logarithmic: logarithmic('x') };
      const y = { title: `Size of the ${noun}`, logarithmic: logarithmic('y'), format: formatShare };
      return scatterDrawing(series, x, y, palette);
    },
    [series, noun, unit],
  );

  return (
    <Section title="Drill">
      {caught.length > 0 && (
        <ChartFigure
          title={`Smallest ${noun} caught`}
          note="9 times in 10"
          description={caught.map(describe).join('; ')}
          legend={series.length > 1 && series.length <= MAX_SERIES ? series : []}
          size="tall"
          draw={draw}
        />
      )}
      {missed.length > 0 && (
        <p class="note">
          Missed more than once in ten, or no better than chance: {some(missed.map(({ variant }) => variant.label))}.
        </p>
      )}
    </Section>
  );
}

function describe({ change, within, variant }: DrillPoint): string {
  return `${describeChange(change)} within ${formatSteps(within, variant.stepMs)}`;
}
