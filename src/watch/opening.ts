import type { Spec } from '../core/component';
import { ProblemError } from '../core/problem';
import type { Access, DataDefinition } from '../sources/source';
import { Journal } from './journal';
import { digest, type JournalState, type Saved } from './saved';

/** Failures of a first read that time may mend. Any other is a mistake in the scenario. */
const PASSING = ['unreachable', 'no-rows'];
/** Keys of `data` that leave the rows as they are. */
const INCIDENTAL = ['from', 'to', 'settle', 'timeout', 'retries', 'changes', 'exclude'];

/** Where a scenario's rows come from. */
export interface Origin {
  text: string;
  data: Spec;
  source: DataDefinition;
  access: Access;
}

/** The saved journal if it holds the rows that the scenario asks for, or else a new one of its history, or why neither. */
export async function openJournal(
  { text, data, source, access }: Origin,
  saved: Saved,
  signal: AbortSignal,
): Promise<{ journal: Journal; kept: JournalState } | { silence: string }> {
  const dataKey = digest(
    Object.entries(data)
      .filter(([key]) => !INCIDENTAL.includes(key))
      .sort(),
  );
  const scenarioKey = digest(text);
  const kept = saved.state.journal;
  if (kept?.dataKey === dataKey) {
    if (kept.scenarioKey !== scenarioKey) Object.assign(kept, { scenarioKey, liveFrom: kept.handled });
    return { journal: new Journal({ ...kept.studied, file: saved.pathOf(kept.studied.file) }, kept.mark), kept };
  }
  saved.removeOldJournals();
  try {
    const history = await source.history(data, access, saved.newJournal(), signal);
    const { rows, columns, report } = history;
    // Two rows give the length of a step, and the first values give the series.
    if (rows < 2 || columns.every(({ name }) => report.missing[name] === rows))
      return { silence: 'Waiting for the first values.' };
    const journal = new Journal(history, 0);
    return {
      journal,
      kept: { dataKey, scenarioKey, studied: journal.savedSpool, mark: 0, handled: rows, liveFrom: rows, heard: [] },
    };
  } catch (cause) {
    if (cause instanceof ProblemError && PASSING.includes(cause.problem.code)) return { silence: cause.message };
    throw cause;
  }
}
