import { componentBehind } from '../core/component';
import { under, type Problem } from '../core/problem';
import { parseWith } from './issues';
import { scenarioSchema, type Scenario } from './schema';
import { walk } from './schema-walk';
import { isTree, valueAt, type Tree } from './tree';

export const SOURCE_KEYS = ['environment', 'stream', 'data'] as const;

export interface ParsedScenario {
  /** Absent when its source is at fault. Otherwise the parts at fault are left out, so the rest can still be checked. */
  scenario?: Scenario;
  problems: Problem[];
}

export function parseScenario(raw: Tree): ParsedScenario {
  const { value, problems } = parseWith(scenarioSchema, raw);
  if (value !== undefined) return { scenario: value, problems: componentProblems(value) };
  for (const { code, path, fix } of problems) {
    const parent = valueAt(raw, path.slice(0, -1));
    if (code === 'unknown-key' && isTree(parent)) {
      if (fix?.kind === 'replace') parent[fix.text] = parent[path.at(-1)!];
      delete parent[path.at(-1)!];
    }
  }
  for (const { path } of parseWith(scenarioSchema, raw).problems) {
    const [section, entry] = path;
    if (SOURCE_KEYS.some((key) => key === section)) return { problems };
    if (entry === undefined || !['drift', 'detectors', 'guardrails', 'expect'].includes(section as string))
      delete raw[section];
    else if (section === 'drift') (raw.drift as Tree)[entry] = { set: {} };
    else delete (raw[section] as Tree | undefined)?.[entry];
  }
  const { value: rest } = parseWith(scenarioSchema, raw);
  return { scenario: rest, problems: [...problems, ...(rest ? componentProblems(rest) : [])] };
}

/** What each component's own `check` finds. */
export function componentProblems(scenario: Partial<Scenario>): Problem[] {
  const problems: Problem[] = [];
  walk(scenarioSchema, scenario, (schema, value, path) => {
    problems.push(...under(path, componentBehind(schema)?.check?.(value as Tree) ?? []));
  });
  return problems;
}
