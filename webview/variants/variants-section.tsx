import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { keyResults, resultAt, type ResultInfo } from '../../src/results/paths';
import type { VariantResult } from '../../src/results/result';
import type { RunView } from '../../src/results/series';
import { useChoices, type Choices } from '../choices';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { Section } from '../controls/section';
import { Cell, differencesOf, resultTitle } from './cells';
import { variantOverlay } from './overlay';
import { OverlayChart } from './overlay-chart';

export interface VariantsProps {
  variants: VariantResult[];
  chosen: number;
}

type TableProps = VariantsProps & { results: ResultInfo[] };

/** Up to this many variants fit side by side in a panel, which a dozen results would not. */
const MOST_SIDE_BY_SIDE = 4;
const ROWS_AT_FIRST = 12;

export function VariantsSection({ view, chosen }: { view: RunView; chosen: number }): VNode {
  const { variants } = view.result;
  const overlay = useMemo(() => variantOverlay(view, chosen), [view, chosen]);
  const results = useMemo(() => keyResults(variants), [variants]);
  const against = new Set(variants.flatMap((variant) => differencesOf(variant)?.against ?? []));
  const Layout = variants.length <= Math.min(MOST_SIDE_BY_SIDE, results.length) ? VariantColumns : VariantRows;
  return (
    <Section title="Variants">
      {overlay && <OverlayChart lane={overlay} result={variants[chosen]} />}
      <Layout {...{ variants, chosen, results }} />
      {against.size > 0 && (
        <p class="note">
          Under each figure is its paired difference from{' '}
          {against.size === 1 ? [...against][0] : `${variants[0].name} at the same point of the sweep, or at the first`}
          : ✓&nbsp;better, ✕&nbsp;worse, ≈&nbsp;a tie within the 95% interval.
        </p>
      )}
    </Section>
  );
}

function VariantColumns({ variants, chosen, results }: TableProps): VNode {
  return (
    <Table label="Variants" class="variants side-by-side">
      <thead>
        <tr>
          <td />
          {variants.map((variant, index) => (
            <th aria-current={index === chosen}>
              <Name variant={variant} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {results.map((info) => (
          <tr>
            <th scope="row">{resultTitle(info, variants[0].stepMs)}</th>
            {variants.map((variant) => (
              <Cell variant={variant} info={info} />
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function VariantRows({ variants, chosen, results }: TableProps): VNode {
  const [{ sort }, choose] = useChoices();
  const sorted = useMemo(() => sortedBy(variants, sort), [variants, sort]);
  const [rows, more] = useCapped(sorted, ROWS_AT_FIRST);
  if (!rows.includes(variants[chosen])) rows.push(variants[chosen]);

  /** Best first, then worst first, then the file's order again. */
  function sortBy({ path, better }: ResultInfo): void {
    const best = better === 'higher';
    if (sort?.path !== path) choose({ sort: { path, descending: best } });
    else choose({ sort: sort.descending === best ? { path, descending: !best } : undefined });
  }

  return (
    <>
      <Table label="Variants" class="variants">
        <thead>
          <tr>
            <th class="text">Variant</th>
            {results.map((info) => (
              <th aria-sort={sort?.path === info.path ? (sort.descending ? 'descending' : 'ascending') : undefined}>
                <button title={`Sort by ${info.path}`} onClick={() => sortBy(info)}>
                  {resultTitle(info, variants[0].stepMs)}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((variant) => (
            <tr key={variant.label} aria-current={variant === variants[chosen]}>
              <th scope="row">
                <Name variant={variant} />
              </th>
              {results.map((info) => (
                <Cell variant={variant} info={info} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
    </>
  );
}

function Name({ variant: { label, expectations } }: { variant: VariantResult }): VNode {
  const [, choose] = useChoices();
  return (
    <button class="link" title="Show this variant" onClick={() => choose({ variant: label })}>
      {label}
      {expectations.some(({ passed }) => !passed) && (
        <small>
          <span class="bad">fails expect</span>
        </small>
      )}
    </button>
  );
}

/** Variants without the result come last, either way. */
function sortedBy(variants: VariantResult[], sort: Choices['sort']): VariantResult[] {
  if (!sort) return variants;
  const sign = sort.descending ? -1 : 1;
  const key = (variant: VariantResult): number =>
    sign * (resultAt(variant, sort.path)?.mean ?? sign * Number.MAX_VALUE);
  return variants.toSorted((a, b) => key(a) - key(b));
}
