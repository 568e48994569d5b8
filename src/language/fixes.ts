import { isMap, type Node, type Pair } from 'yaml';
import { DEFAULT_BUDGET } from '../core/budget';
import type { Diagnostic } from '../scenario/diagnostic';
import type { ScenarioDocument } from '../scenario/document';
import { nodeAt, pairOf, removeKey, setKey, type TextEdit } from '../scenario/threshold-edits';
import { flowText } from '../scenario/yaml-text';
import { Draft } from './draft';
import { placeOf } from './place';

export interface Action {
  title: string;
  /** Absent where the action is to calibrate, which takes a run. */
  edit?: TextEdit;
  /** The diagnostic that it cures. */
  cures?: Diagnostic;
}

/** What can be done about the text from `start` to `end`. `diagnostics` are those of the whole text. */
export function actionsAt(text: string, start: number, end: number, diagnostics: readonly Diagnostic[]): Action[] {
  const draft = new Draft(text);
  if (draft.document.value === undefined) return [];
  const touched = diagnostics.filter(({ range }) => range.start.offset <= end && start <= range.end.offset);
  return [
    ...touched.flatMap((cures) => repair(draft.document, cures).map((action) => ({ ...action, cures }))),
    ...thresholdActions(draft, start, end, touched),
  ];
}

function repair(document: ScenarioDocument, { fix, path, range, code }: Diagnostic): Action[] {
  if (fix?.kind === 'replace') {
    // A wrong type's repair is YAML already. Any other is a name, which may need quotes.
    const text = code === 'wrong-type' ? fix.text : flowText(fix.text);
    return [{ title: `Change to ${text}`, edit: { start: range.start.offset, end: range.end.offset, text } }];
  }
  const map = nodeAt(document, fix?.kind === 'add' ? path : path.slice(0, -1));
  if (fix === undefined || !isMap(map)) return [];
  if (fix.kind === 'add') {
    const title = `Add ${fix.key}${fix.value === null ? '' : `: ${flowText(fix.value)}`}`;
    return [{ title, edit: setKey(document, map, fix.key, fix.value) }];
  }
  const pair = pairOf(map, path.at(-1)!);
  return pair ? [{ title: `Remove ${path.at(-1)}`, edit: removeKey(document, map, pair) }] : [];
}

/** A threshold can become a budget, and a budget can be calibrated. */
function thresholdActions(draft: Draft, start: number, end: number, touched: readonly Diagnostic[]): Action[] {
  const { document } = draft;
  const words = draft.words(({ value }) => /(^|\.)(threshold|falseAlarmEvery)$/.test(String(value)));
  return words.flatMap(({ path, isKey, node, parent }): Action[] => {
    const pair = parent as Pair<Node, Node>;
    if (!isKey || end < node.range![0] || start > (pair.value ?? node).range![1]) return [];
    const place = placeOf(draft.value(), path);
    const map = nodeAt(document, path.slice(0, -1));
    if (place?.schema === undefined || !isMap(map) || !['detectors', 'falseAlarmEvery'].includes(String(place.path[0])))
      return [];
    if (place.path.at(-1) === 'falseAlarmEvery') return [{ title: 'Calibrate now, and write the thresholds in' }];
    const budgetKey = String(node.value).replace(/threshold$/, 'falseAlarmEvery');
    if (place.path.length !== 3 || path[0] === 'sweep' || pairOf(map, budgetKey)) return [];
    const cures = touched.find((each) => each.code === 'constant-alarms' && each.path.join() === path.join());
    const budget = `Replace the threshold by a budget: one false alarm in ${DEFAULT_BUDGET.toLocaleString('en-US')} steps`;
    const canShare = place.scenario.falseAlarmEvery !== undefined && node.value === 'threshold';
    return [
      ...(canShare
        ? [
            {
              title: 'Remove the threshold, to share the scenario’s budget',
              edit: removeKey(document, map, pair),
              cures,
            },
          ]
        : []),
      { title: budget, edit: setKey(document, map, budgetKey, DEFAULT_BUDGET, String(node.value)), cures },
    ];
  });
}
