import type { VNode } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { countOf } from '../../src/results/format';
import { keyResults, resultAt, resultInfo, resultPaths } from '../../src/results/paths';
import type { VariantResult } from '../../src/results/result';
import { ChartFigure } from '../charts/chart-figure';
import type { Palette } from '../charts/palette';
import { scatterDrawing } from '../charts/scatter';
import { useChoices } from '../choices';
import { Select } from '../controls/pickers';
import { Section } from '../controls/section';
import { some } from '../words';
import { sweepPlot } from './sweep-series';
import type { VariantsProps } from './variants-section';

export function SweepSection({ folded, ...props }: VariantsProps & { folded: boolean }): VNode {
  const swept = Object.keys(props.variants[0].sweep).length > 0;
  return (
    <Section title={swept ? 'Sweep' : 'Trade-offs'} folded={folded || !swept}>
      <Sweep {...props} />
    </Section>
  );
}

function Sweep({ variants, chosen }: VariantsProps): VNode {
  const [choices, choose] = useChoices();
  const { parameters, results, defaults } = useMemo(() => plottable(variants), [variants]);
  const x = [...parameters, ...results].find((path) => path === choices.sweepX) ?? defaults.x;
  const y = results.find((path) => path === choices.sweepY) ?? defaults.y;
  const plot = useMemo(
    () => sweepPlot(variants, { x, y, isParameter: parameters.includes(x) }, chosen, (variant) => choose({ variant })),
    [variants, x, y, parameters, chosen, choose],
  );
  const draw = useCallback((palette: Palette) => scatterDrawing(plot.series, plot.x, plot.y, palette), [plot]);
  const resultOptions = results.map((value) => ({ value, label: resultInfo(value).label }));
  const against = parameters.includes(x) ? x : resultInfo(x).label;
  return (
    <div>
      <div class="toolbar axes">
        <Select label="Plot" options={resultOptions} value={y} onChange={(sweepY) => choose({ sweepY })} />
        <Select
          label="against"
          options={[...parameters.map((value) => ({ value, label: value })), ...resultOptions]}
          value={x}
          onChange={(sweepX) => choose({ sweepX })}
        />
      </div>
      <ChartFigure
        title={resultInfo(y).label}
        note={`against ${against}`}
        description={`${resultInfo(y).label} against ${against}, for ${countOf(variants.length - plot.absent, 'variant')}.${plot.best.length > 0 ? ` Best: ${some(plot.best)}.` : ''}`}
        legend={plot.legend}
        size="tall"
        draw={draw}
      />
      {plot.absent > 0 && (
        <p class="note">
          Not drawn: {countOf(plot.absent, 'variant')}{' '}
          {y.endsWith('.delay90') ? 'in which more than one change in ten was missed' : 'without this result'}.
        </p>
      )}
    </div>
  );
}

function plottable(variants: VariantResult[]): {
  parameters: string[];
  results: string[];
  defaults: { x: string; y: string };
} {
  const parameters = [...new Set(variants.flatMap(({ sweep }) => Object.keys(sweep)))];
  // A sweep's points have the same results as one another, and there may be a thousand of them.
  const kinds = [...new Map(variants.map((variant) => [variant.name, variant])).values()];
  const measured = (path: string): boolean =>
    variants.some((variant) => typeof resultAt(variant, path)?.mean === 'number');
  const key = keyResults(variants).map(({ path }) => path);
  const results = [...new Set([...key, ...kinds.flatMap((variant) => resultPaths(variant))])].filter(measured);
  // A sweep over the drift asks how soon each size of change is caught.
  const drill = parameters[0]?.startsWith('drift.') && variants[0].source !== 'environment';
  const y = (drill && results.find((path) => path.endsWith('.delay90'))) || results[0];
  return {
    parameters,
    results,
    defaults: { y, x: parameters[0] ?? results.find((path) => path !== y && path !== 'regret') ?? y },
  };
}
