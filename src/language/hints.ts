import { analyseWith } from '../scenario/analyse';
import { quickInspector } from '../scenario/inspector';
import type { Access } from '../sources/source';

/** A remark at the end of a line. */
export interface Hint {
  /** From 1. */
  line: number;
  label: string;
  sentence: string;
}

/** On each drift, about how soon any detector could catch it. */
export async function hints(text: string, access: Access): Promise<Hint[]> {
  const analysis = await analyseWith(text, quickInspector(access), {});
  return analysis.hints.map(({ range, brief, message }) => ({
    line: range.start.line,
    label: `takes about ${brief} to catch`,
    sentence: message,
  }));
}
