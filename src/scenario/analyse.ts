import { LIMITS } from '../core/limits';
import { error, type Problem } from '../core/problem';
import type { Access } from '../sources/source';
import type { Diagnostic } from './diagnostic';
import { ScenarioDocument } from './document';
import { boundRemarks, constantAlarms, type Remark } from './foresight';
import { asWritten, expandGrid } from './grid';
import { quickInspector, type Inspector } from './inspector';
import type { Plan, PlannedVariant } from './plan';
import { planVariant, type PlanOptions } from './plan-variant';
import { identityOf, Report } from './report';
import { keepWrittenOrder } from './written-order';

/** Trying thresholds takes a few milliseconds a variant, so only the first are tried. */
const VARIANTS_TRIED = 4;

export interface Analysis {
  /** Errors and warnings, in the order of the text. */
  diagnostics: Diagnostic[];
  /** What is worth showing beside the text and is no fault: how soon each drift could be caught. */
  hints: (Diagnostic & Remark)[];
  /** Absent when there is an error, or when checking needs code that may not be run yet. */
  plan?: Plan;
}

/** Checks a scenario as the editor and `check` do. */
export async function analyse(text: string, access: Access): Promise<Analysis> {
  return analyseWith(text, quickInspector(access), {}, true);
}

/** With `tryThresholds`, it also warns of those that would alarm constantly. */
export async function analyseWith(
  text: string,
  inspector: Inspector,
  options: PlanOptions,
  tryThresholds = false,
): Promise<Analysis> {
  const document = new ScenarioDocument(text);
  if (document.value === undefined) return { diagnostics: document.syntaxErrors, hints: [] };
  const problems = keepWrittenOrder(document, document.value);
  const { cells, problems: inGrid } = expandGrid(document.value);
  problems.push(...new Map(inGrid.map((problem) => [identityOf(problem), problem])).values());
  const report = new Report();
  const tried = tryThresholds ? cells.slice(0, VARIANTS_TRIED) : [];
  const remembering = remember(inspector);
  const variants: PlannedVariant[] = [];
  const hints: Problem[] = [];
  for (const [index, cell] of cells.entries()) {
    const { variant, problems: found } = await planVariant(cell, remembering, options);
    report.add(cell, found, cells);
    if (variant === undefined && report.size > LIMITS.problems) break;
    if (variant === undefined) continue;
    variants.push(variant);
    const remarks = boundRemarks(variant);
    if (index === 0)
      hints.push(
        ...remarks.filter(({ severity }) => severity === 'info').map((hint) => asWritten(hint, cell.overrides)),
      );
    report.add(
      cell,
      remarks.filter(({ severity }) => severity !== 'info'),
      cells,
    );
    if (index < tried.length) report.add(cell, constantAlarms(variant), tried);
  }
  const runs = variants.reduce((sum, { experiment }) => sum + experiment.replicates, 0);
  if (runs > LIMITS.runs) {
    problems.push(
      error(
        'too-many-runs',
        ['replicates'],
        `This makes ${runs} runs in all, and the limit is ${LIMITS.runs}. Use fewer replicates or variants.`,
      ),
    );
  }
  const diagnostics = [...problems, ...report.problems()]
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .slice(0, LIMITS.problems)
    .map((problem) => document.locate(problem))
    .sort((a, b) => a.range.start.offset - b.range.start.offset);
  const sound = variants.length === cells.length && diagnostics.every(({ severity }) => severity !== 'error');
  const name = document.value.name ?? undefined;
  return {
    diagnostics,
    hints: hints.map((hint) => document.locate(hint)),
    plan: sound ? { name: name?.toString(), variants } : undefined,
  };
}

/** Variants mostly share their data and modules. */
function remember(inspector: Inspector): Inspector {
  const answers = new Map<string, Promise<unknown>>();
  const once = <T>(question: unknown, ask: () => Promise<T>): Promise<T> => {
    const key = JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, ask());
    return answers.get(key) as Promise<T>;
  };
  return {
    data: (spec) => once(spec, () => inspector.data(spec)),
    module: (...question) => once(question, () => inspector.module(...question)),
  };
}
