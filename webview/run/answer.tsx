import type { VNode } from 'preact';
import { drillVerdict } from '../../src/results/drill';
import { headline } from '../../src/results/headline';
import type { VariantResult } from '../../src/results/result';
import { runVerdict, verdict } from '../../src/results/verdict';
import { Reveal } from '../controls/buttons';

export interface VariantProps {
  result: VariantResult;
  /** Its place in the run. */
  variant: number;
}

export function Verdict({ result }: { result: VariantResult }): VNode {
  const { text, tone } = verdict(result);
  return <p class={`verdict ${tone}`}>{text}</p>;
}

/** What a drill found, or which variant wins where they can be ranked. */
export function RunVerdict({ variants }: { variants: VariantResult[] }): VNode | null {
  const text = drillVerdict(variants) ?? runVerdict(variants);
  return text === undefined ? null : <p class="overall">{text}</p>;
}

/** One sentence and a few figures. */
export function Answer({ result, variant }: VariantProps): VNode {
  return (
    <div class="answer">
      <Verdict result={result} />
      <div class="figures">
        {headline(result).map(({ label, value, detail, tone, path }) => (
          <Reveal class={`figure ${tone}`} variant={variant} path={path}>
            <span class="label">{label}</span>
            <span class="value">
              {value.split(/ (?=±)/).map((part, index) =>
                index === 0 ? (
                  part
                ) : (
                  <>
                    {' '}
                    <small>{part}</small>
                  </>
                ),
              )}
            </span>
            {detail?.split('; ').map((line) => (
              <span class="note">{line}</span>
            ))}
          </Reveal>
        ))}
      </div>
    </div>
  );
}
