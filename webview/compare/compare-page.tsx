import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ComparedRun } from '../../src/protocol';
import { useChoices } from '../choices';
import { Banner, Header } from '../controls/parts';
import { Select } from '../controls/pickers';
import { Section } from '../controls/section';
import { Verdict } from '../run/answer';
import { overlayOf } from '../variants/overlay';
import { OverlayChart } from '../variants/overlay-chart';
import { some, utc } from '../words';
import { ResultChanges } from './result-changes';
import { TextChanges } from './text-changes';

interface Props {
  before: ComparedRun;
  after: ComparedRun;
}

function labelsOf({ view }: ComparedRun): string[] {
  return view.result.variants.map(({ label }) => label);
}

export function ComparePage({ before, after }: Props): VNode {
  const [choices, choose] = useChoices();
  const [old, now] = [labelsOf(before), labelsOf(after)];
  const shared = now.filter((label) => old.includes(label));
  const added = now.filter((label) => !shared.includes(label));
  const removed = old.filter((label) => !shared.includes(label));
  const label = shared.find((other) => other === choices.variant) ?? shared[0];
  // With no variant in common, the first of each is the nearest thing to a pair.
  const [from, to] = label === undefined ? [0, 0] : [old.indexOf(label), now.indexOf(label)];
  const [was, is] = [before.view.result.variants[from], after.view.result.variants[to]];
  const overlay = useMemo(
    () =>
      overlayOf(
        [
          { label: 'before', view: before.view, variant: from },
          { label: 'after', view: after.view, variant: to },
        ],
        'run',
      ),
    [before, after, from, to],
  );
  const names = new Set([before.view.result.name, after.view.result.name]);
  return (
    <>
      <Header
        title={[...names].join(' → ')}
        subtitle={`${utc(before.savedAt).slice(0, 19)} → ${utc(after.savedAt).slice(0, 19)} UTC`}
      />
      {before.dataDigest !== after.dataDigest && (
        <Banner tone="warning" title="The data differs.">
          These runs did not read the same rows.
        </Banner>
      )}
      {before.version !== after.version && (
        <Banner tone="warning" title="The version differs.">
          Driftlab {before.version} ran the first and {after.version} the second.
        </Banner>
      )}
      {shared.length > 1 && (
        <Select
          label="Variant"
          options={shared.map((value) => ({ value, label: value }))}
          value={label}
          onChange={(variant) => choose({ variant })}
        />
      )}
      <p class="note">Before{was.label !== is.label && `: ${was.label}`}</p>
      <Verdict result={was} />
      <p class="note">After{was.label !== is.label && `: ${is.label}`}</p>
      <Verdict result={is} />
      <Section title="What changed in the file">
        <TextChanges before={before.text} after={after.text} />
      </Section>
      <Section title="What changed in the result">
        {overlay && <OverlayChart lane={overlay} result={is} />}
        <ResultChanges before={was} after={is} />
        {added.length > 0 && <p class="note">Only in the later run: {some(added)}.</p>}
        {removed.length > 0 && <p class="note">Only in the earlier run: {some(removed)}.</p>}
      </Section>
    </>
  );
}
