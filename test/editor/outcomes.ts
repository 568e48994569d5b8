/** Left in the workspace by the suite inside the extension host, for the Mocha outside it. */
export const OUTCOMES_FILE = 'outcomes.json';

export interface Outcome {
  title: string;
  failure?: string;
}
