import type { Budget } from '../results/result';
import { ScenarioDocument } from '../scenario/document';
import { BASE } from '../scenario/grid';
import type { PlannedVariant } from '../scenario/plan';
import { mappingAt, setKey, type TextEdit } from '../scenario/threshold-edits';
import { startsWith } from '../scenario/tree';

export interface FoundThreshold {
  variant: string;
  detector: string;
  threshold: number;
  budget: Budget;
  stepMs?: number;
  /** Whether `edits` puts it into the file. One that differs along a sweep has no place there. */
  written: boolean;
}

export interface Calibrated {
  thresholds: FoundThreshold[];
  edits: TextEdit[];
}

export interface VariantThresholds {
  variant: PlannedVariant;
  found: { detector: string; threshold: number; budget: Budget }[];
}

/** Edits after which every variant runs with the same thresholds as before, with no calibration. */
export function writeThresholds(text: string, all: readonly VariantThresholds[]): Calibrated {
  const document = new ScenarioDocument(text);
  const edits: TextEdit[] = [];
  const written = new Set<string>();
  for (const detector of new Set(all.flatMap(({ found }) => found.map((each) => each.detector)))) {
    const planned = editsFor(document, detector, all);
    if (planned === undefined) continue;
    edits.push(...planned);
    written.add(detector);
  }
  // A shared budget is split among the detectors that have no threshold, so writing only some would loosen the others.
  const complete = all.every(({ found }) => found.every(({ detector }) => written.has(detector)));
  const keep = complete || document.value?.falseAlarmEvery === undefined;
  return {
    thresholds: all.flatMap(({ variant, found }) =>
      found.map((each) => ({
        variant: variant.label,
        ...each,
        stepMs: variant.experiment.stepMs,
        written: keep && written.has(each.detector),
      })),
    ),
    edits: keep ? edits : [],
  };
}

function editsFor(
  document: ScenarioDocument,
  detector: string,
  all: readonly VariantThresholds[],
): TextEdit[] | undefined {
  const path = ['detectors', detector];
  const edits: TextEdit[] = [];
  let inherited: number | undefined;
  for (const name of new Set(all.map(({ variant }) => variant.name))) {
    const cells = all.filter(({ variant }) => variant.name === name);
    const values = new Set(cells.map(({ found }) => found.find((each) => each.detector === detector)?.threshold));
    const [threshold] = values;
    if (values.size > 1) return undefined;
    if (threshold === undefined) continue;
    const own = cells[0].variant.overrides;
    const definer = own.findLast(({ target }) => startsWith(path, target));
    const budgeter = own.findLast(
      ({ target }) => startsWith(target, [...path, 'falseAlarmEvery']) || startsWith(target, [...path, 'threshold']),
    );
    if (definer?.key[0] === 'sweep' || budgeter?.key[0] === 'sweep') return undefined;
    const inPlace = definer
      ? [...definer.value, ...path.slice(definer.target.length)]
      : name === BASE
        ? path
        : undefined;
    if (name === BASE) inherited = threshold;
    else if (!definer && !budgeter && threshold === inherited) continue;
    const map = mappingAt(document, inPlace && !budgeter ? inPlace : ['variants', name]);
    if (map === undefined) return undefined;
    const prefix = inPlace && !budgeter ? '' : `detectors.${detector}.`;
    edits.push(setKey(document, map, `${prefix}threshold`, threshold, `${prefix}falseAlarmEvery`));
  }
  return edits;
}
