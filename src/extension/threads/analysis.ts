// Answers questions about text while it is typed. Nothing here simulates, so no answer waits behind a run.
import { error, type Path } from '../../core/problem';
import type { ScenarioInput } from '../../runner/run';
import { analyse } from '../../scenario/analyse';
import { ScenarioDocument } from '../../scenario/document';
import { asWritten, expandGrid } from '../../scenario/grid';
import { languageMethods } from '../language/methods';
import { namedFiles } from './named-files';
import { serve } from './serve';

const methods = {
  ...languageMethods,
  diagnose: async ({ text, access }: ScenarioInput) => ({
    diagnostics: (await analyse(text, access)).diagnostics,
    files: namedFiles(text, access.folder),
  }),
  namedFiles: ({ text, access }: ScenarioInput) => namedFiles(text, access.folder),
  /** Where `path` is written for the variant of this label, which may be in its overrides or in the sweep. */
  locate: ({ text, path, label }: { text: string; path: Path; label?: string }) => {
    const document = new ScenarioDocument(text);
    const cell = document.value && expandGrid(document.value).cells.find((cell) => cell.label === label);
    return document.rangeOf(asWritten(error('', path, ''), cell?.overrides ?? []).path);
  },
  dispose: () => {},
};

export type AnalysisMethods = typeof methods;
serve(methods);
