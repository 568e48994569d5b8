import { complete } from '../../language/complete';
import { actionsAt } from '../../language/fixes';
import { hints } from '../../language/hints';
import { hover } from '../../language/hover';
import { lenses } from '../../language/lenses';
import { outline } from '../../language/outline';
import type { VariantResult } from '../../results/result';
import type { ScenarioInput } from '../../runner/run';
import type { Diagnostic } from '../../scenario/diagnostic';

type AtOffset = ScenarioInput & { offset: number };

/** These run in the analysis thread. */
export const languageMethods = {
  complete: ({ text, offset, access }: AtOffset) => complete(text, offset, access),
  hover: ({ text, offset, access }: AtOffset) => hover(text, offset, access),
  hints: ({ text, access }: ScenarioInput) => hints(text, access),
  actions: ({
    text,
    start,
    end,
    diagnostics,
  }: {
    text: string;
    start: number;
    end: number;
    diagnostics: Diagnostic[];
  }) => actionsAt(text, start, end, diagnostics),
  lenses: ({ text, results }: { text: string; results: VariantResult[] }) => lenses(text, results),
  outline,
};
