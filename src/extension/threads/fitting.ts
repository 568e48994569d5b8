import { ProblemError } from '../../core/problem';
import { fitScenario } from '../../fit';
import type { ColumnChoices } from '../../fit/roles';
import { openRecords } from '../../sources/files';
import type { Access } from '../../sources/source';

export type Role = keyof ColumnChoices;

export interface FitRequest {
  file: string;
  access: Access;
  columns: ColumnChoices;
}

/** A scenario, or the columns that the user must name first, each with those that it could be. */
export type FitOutcome = { text: string } | { ask: { role: Role; among: string[] }[] };

/** The problems that naming a column cures. */
const CURES: Record<string, Role[] | undefined> = {
  'no-count': ['count'],
  'no-exposure': ['of'],
  'not-a-rate': ['count', 'of'],
  'too-many-arms': ['arm'],
};

export async function fit({ file, access, columns }: FitRequest, signal: AbortSignal): Promise<FitOutcome> {
  try {
    return { text: await fitScenario(file, access, { ...columns, signal }) };
  } catch (error) {
    const roles = error instanceof ProblemError ? CURES[error.problem.code] : undefined;
    if (!roles || roles.every((role) => role in columns)) throw error;
    const { headers, metrics, timeColumn } = await openRecords({ path: file }, access, signal);
    if (metrics.length === 0) throw error;
    const labels = headers.filter((name) => name !== timeColumn);
    return { ask: roles.map((role) => ({ role, among: role === 'arm' ? labels : metrics })) };
  }
}
