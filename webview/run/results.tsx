import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { drillOf } from '../../src/results/drill';
import type { RunView } from '../../src/results/series';
import { useChoices } from '../choices';
import { Segments, Select } from '../controls/pickers';
import { useHost } from '../host';
import { DrillSection } from '../variants/drill-section';
import { SweepSection } from '../variants/sweep-section';
import { VariantsSection } from '../variants/variants-section';
import { AllResults } from './all-results';
import { Answer, RunVerdict } from './answer';
import { DataSection } from './data-report';
import { Detectors } from './detectors';
import { Expectations, FailedExpectations } from './expectations';
import { Guardrails } from './guardrails';
import { MoneySection } from './money';
import { Ranking } from './ranking';
import { RunTimeline } from './run-timeline';

/** As many variants' names as fit side by side in a narrow panel. */
const MOST_SEGMENTS = 4;
const SEGMENT_CHARACTERS = 32;

/** The answer first, then the evidence, then the detail. */
export function Results({
  view,
  variant,
  replicate,
  finished,
}: {
  view: RunView;
  variant: number;
  replicate: number;
  finished: boolean;
}): VNode {
  const host = useHost();
  const [, choose] = useChoices();
  const { variants } = view.result;
  const result = variants[variant];
  const short =
    variants.length <= MOST_SEGMENTS && variants.map(({ label }) => label).join('').length <= SEGMENT_CHARACTERS;
  const Picker = short ? Segments : Select;
  const source = useMemo(() => (host && finished ? { host, run: view } : undefined), [host, finished, view]);
  const drill = useMemo(() => drillOf(variants), [variants]);
  // Kept apart from the charts, so that a zoom does not build the tables again.
  const [above, below] = useMemo(
    () => [
      <>
        {finished && <FailedExpectations variants={variants} />}
        <RunVerdict variants={variants} />
        {variants.length > 1 && (
          <Picker
            label="Variant"
            options={variants.map(({ label }) => ({ value: label, label }))}
            value={result.label}
            onChange={(label) => choose({ variant: label })}
          />
        )}
        <Answer result={result} variant={variant} />
        {result.money && <MoneySection money={result.money} variant={variant} />}
        {drill && <DrillSection drill={drill} chosen={result} />}
        {variants.length > 1 && <VariantsSection view={view} chosen={variant} />}
        {variants.length > 1 && <SweepSection variants={variants} chosen={variant} folded={drill !== undefined} />}
        {result.comparison && <Ranking comparison={result.comparison} stepMs={result.stepMs} variant={variant} />}
      </>,
      <>
        <Detectors result={result} variant={variant} />
        <Guardrails result={result} variant={variant} />
        {result.data && <DataSection report={result.data} lags={result.lags} stepMs={result.stepMs} />}
        <Expectations result={result} variant={variant} />
        <AllResults result={result} />
      </>,
    ],
    [view, variant, finished],
  );
  return (
    <>
      {above}
      <RunTimeline {...{ view, variant, replicate, source }} />
      {below}
    </>
  );
}
