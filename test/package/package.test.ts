import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listFiles, PackageManager } from '@vscode/vsce';
import { transformSync } from 'esbuild';
import { folderWith } from '../support/cli';
import { scratchFolder } from '../support/data';
import { PROJECT } from '../support/editor-tools';
import { output } from '../support/package';
import { samplesOf } from '../support/samples';

const EXAMPLE = 'examples/metric-log.drift.yaml';

function exec(cwd: string, command: string, ...args: string[]): string {
  // Under `npm test`, npm's own variables would point an install back at the checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local_prefix)/.test(name));
  const env = { ...Object.fromEntries(inherited), DRIFTLAB_CACHE: scratchFolder(), npm_config_prefer_offline: 'true' };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** The checkout, with nothing built or installed. */
function copyOfSources(): string {
  const copy = scratchFolder();
  const filter = (path) => !/^(node_modules|dist|out|\.git|\.vscode-test)$|\.(vsix|tgz)$/.test(relative(PROJECT, path));
  cpSync(PROJECT, copy, { recursive: true, filter });
  return copy;
}

const SOURCES = {
  'the tarball from npm pack'() {
    const copy = copyOfSources();
    symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));
    const name = exec(copy, 'npm', 'pack', '--silent').trim();
    rmSync(join(copy, 'node_modules'));
    return join(copy, name);
  },
  'a git URL'() {
    const copy = copyOfSources();
    const git = (...args) => exec(copy, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args);
    git('init');
    git('add', '--all');
    git('commit', '--no-gpg-sign', '--message', 'Sources');
    return `git+${pathToFileURL(copy)}`;
  },
};

for (const [name, source] of Object.entries(SOURCES)) {
  describe(`an install from ${name}`, function () {
    this.timeout(600_000);
    const example = `node_modules/driftlab/${EXAMPLE}`;
    const { files } = samplesOf('api.md');
    const typed = { ...files, ...samplesOf('extending.md').files };
    let folder: string;
    const node = (...args) => exec(folder, process.execPath, ...args);

    before(() => {
      const mistake = "import { createDetector } from 'driftlab';\n// @ts-expect-error\ncreateDetector({ k: 1 });";
      folder = folderWith({ ...typed, 'mistake.ts': mistake, 'package.json': '{}' });
      exec(folder, 'npm', 'install', '--no-audit', '--no-fund', source());
    });

    it('runs an example by CLI, by require and by import, as the checkout does', () => {
      const expected = output(PROJECT, 'run', EXAMPLE, '--json');
      const print = `.run('${example}').then((result) => console.log(JSON.stringify(result, null, 2)))`;
      assert.equal(exec(folder, 'node_modules/.bin/driftlab', 'run', example, '--json', '--out', 'out'), expected);
      assert.equal(node('-e', `require('driftlab')${print}`), expected);
      assert.equal(node('--input-type=module', '-e', `(await import('driftlab'))${print}`), expected);
    });

    it('has the schema and the queue, and neither sources nor the extension', () => {
      const dist = join(folder, 'node_modules/driftlab/dist');
      assert.equal(node('-p', "typeof require('driftlab/schema.json').properties.policy"), 'object\n');
      assert.equal(node('-p', 'typeof require(process.argv[1]).serveQueue', join(dist, 'queue.js')), 'function\n');
      assert.deepEqual([existsSync(join(dist, '../src')), /extension/.test(readdirSync(dist).join())], [false, false]);
    });

    if (name === 'a git URL') return;

    it('has types that accept the manual’s samples, and refuse a mistake', () => {
      const scripts = [...Object.keys(typed).filter((file) => /ts$/.test(file)), 'mistake.ts'];
      const options = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'nodenext', '--target', 'es2022'];
      assert.equal(node(join(PROJECT, 'node_modules/typescript/bin/tsc'), ...options, ...scripts), '');
    });

    for (const [file, code] of Object.entries(files).filter(([file]) => file.endsWith('.mts'))) {
      it(`prints what the manual’s ${file} says`, () => {
        const said = /console\.log.*\/\/ (.*)/.exec(code)[1];
        assert.equal(node('--input-type=module', '-e', transformSync(code, { loader: 'ts' }).code), `${said}\n`);
      });
    }
  });
}

describe('the .vsix', () => {
  it('holds nothing of the queue', async () => {
    const files = await listFiles({ cwd: PROJECT, packageManager: PackageManager.None });
    const scripts = files.filter((file) => file.endsWith('.js'));
    assert.ok(scripts.includes('dist/worker.js'));
    for (const file of scripts)
      assert.ok(
        !/bullmq|ioredis/.test(readFileSync(join(PROJECT, file), 'utf8').replace(/bullmq"?: ?"[^"]*"/, '')),
        file,
      );
  });
});
