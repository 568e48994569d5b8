import js from '@eslint/js';
import { builtinModules } from 'node:module';
import ts from 'typescript-eslint';

/** Which other layers each layer may import. docs/architecture.md gives the reasons. */
const LAYERS = {
  core: [],
  results: ['core'],
  sources: ['core'],
  scenario: ['core', 'sources'],
  language: ['core', 'results', 'sources', 'scenario'],
  api: ['core', 'results', 'sources', 'scenario', 'runner'],
  runner: ['core', 'results', 'sources', 'scenario'],
  watch: ['core', 'results', 'sources', 'scenario', 'runner', 'protocol'],
  protocol: ['core', 'results'],
  store: ['core', 'results', 'sources', 'scenario', 'runner', 'protocol'],
  fit: ['core', 'sources', 'scenario'],
  cli: ['core', 'results', 'sources', 'scenario', 'runner', 'watch', 'protocol', 'store', 'fit'],
  extension: ['core', 'results', 'sources', 'scenario', 'language', 'runner', 'watch', 'protocol', 'store', 'fit'],
};
const WITHOUT_NODE = new Set(['core', 'results', 'protocol', 'webview']);

function boundary(layer, files, allowed) {
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(src/)?(${others.join('|')})(/|$)`, message: `Not a layer below ${layer}.` }];
  if (layer !== 'extension') patterns.push({ regex: '^vscode$', message: 'Only the extension knows the editor.' });
  if (WITHOUT_NODE.has(layer)) {
    patterns.push({ regex: `^(node:.*|${builtinModules.join('|')})$`, message: `${layer} does no I/O.` });
  }
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default ts.config(
  { ignores: ['dist', 'out', '.vscode-test'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: false, console: false, URL: false, setTimeout: false, fetch: false } },
  },
  {
    files: ['src/**', 'webview/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  Object.entries(LAYERS).map(([layer, allowed]) => boundary(layer, [`src/${layer}/**`], allowed)),
  boundary('webview', ['webview/**/*.{ts,tsx}'], ['protocol', 'results']),
);
