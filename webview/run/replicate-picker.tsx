import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { VariantResult } from '../../src/results/result';
import { useChoices } from '../choices';
import { Segments } from '../controls/pickers';

interface Props {
  result: VariantResult;
  replicate: number;
  /** Whether the mean is on show; undefined where there is none. */
  mean?: boolean;
  /** Whether replicates other than the first can be had. */
  others: boolean;
}

export function ReplicatePicker({ result: { replicates, worstReplicate }, replicate, mean, others }: Props): VNode {
  const [, choose] = useChoices();
  // Set only when it changes, so that a redraw does not undo what is being typed.
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.valueAsNumber = replicate + 1;
  }, [replicate, others]);

  function typed(field: HTMLInputElement): void {
    field.valueAsNumber = Math.max(1, Math.min(replicates, Math.round(field.valueAsNumber || 1)));
    choose({ replicate: field.valueAsNumber - 1, mean: false });
  }

  const options = [
    { value: true, label: 'Mean' },
    { value: false, label: others ? 'Replicate' : 'Replicate 1' },
  ];
  return (
    <>
      {mean !== undefined && (
        <Segments label="Show" options={options} value={mean} onChange={(value) => choose({ mean: value })} />
      )}
      {others && (
        <>
          {mean === undefined && <span aria-hidden="true">Replicate</span>}
          <input
            type="number"
            aria-label="Replicate number"
            min={1}
            max={replicates}
            ref={input}
            onChange={({ currentTarget }) => typed(currentTarget)}
          />
          <button
            class="plain"
            title="The replicate that went worst"
            onClick={() => choose({ replicate: worstReplicate, mean: false })}
          >
            Worst
          </button>
        </>
      )}
    </>
  );
}
