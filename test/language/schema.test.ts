import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { jsonSchema } from '../../src/language/json-schema';
import { reference } from '../../src/language/reference';
import { PROJECT } from '../support/editor-tools';
import { BANDIT, errorsIn, ON_FILE, STREAM, useFolder } from '../support/writing';

const read = (...path: string[]): string => readFileSync(join(PROJECT, ...path), 'utf8');

describe('the JSON Schema', () => {
  const access = useFolder();
  let accepts: (text: string) => boolean;
  before(() => {
    const validate = new Ajv({ strictTypes: false }).compile(JSON.parse(JSON.stringify(jsonSchema())));
    accepts = (text) => validate(parse(text));
  });

  it('is the one that is shipped', () => {
    assert.equal(read('dist/driftlab.schema.json'), JSON.stringify(jsonSchema()));
  });

  it('accepts every example', () => {
    const names = readdirSync(join(PROJECT, 'examples'), { recursive: true, encoding: 'utf8' });
    const examples = names.filter((name) => name.endsWith('.drift.yaml'));
    assert.notEqual(examples.length, 0);
    assert.deepEqual(
      examples.filter((name) => !accepts(read('examples', name))),
      [],
    );
  });

  const CASES: [what: string, text: string, valid: boolean][] = [
    ['a duration for a number of steps', `stepEvery: 5m\nsteps: 30d\n${STREAM}`, true],
    ['a time for a drift on data', `${ON_FILE}drift:\n  - { at: 2025-01-02 00:00, scale: { orders: 0.9 } }`, true],
    ['an empty section', `${STREAM}detectors:\n`, true],
    ['an unknown key', `stps: 5\n${STREAM}`, false],
    ['an unknown type', BANDIT.replace('linucb', 'lincb'), false],
    ["another type's parameter", BANDIT.replace('linucb', 'random, alpha: 1'), false],
    ['a rate over 1', BANDIT.replace('0.05', '5'), false],
    ['a word for a number of steps', `steps: many\n${STREAM}`, false],
    ['a bandit with no policy', BANDIT.replace(/policy.*/, ''), false],
    ['two sources', STREAM + ON_FILE, false],
    ['no source', 'steps: 5', false],
  ];
  for (const [what, text, valid] of CASES) {
    it(`${valid ? 'accepts' : 'refuses'} ${what}, as the editor does`, async () => {
      assert.equal(accepts(text), valid);
      assert.equal((await errorsIn(text, access)).length === 0, valid);
    });
  }
});

describe('docs/reference.md', () => {
  it('is current', () => {
    assert.ok(read('docs/reference.md').replaceAll('\r\n', '\n') === reference(), 'Run "npm run docs".');
  });
});
