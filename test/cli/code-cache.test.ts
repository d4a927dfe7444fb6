import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProjectCase, REPOSITORY } from '../../testkit/case.ts';
import { BIN } from '../../testkit/test-environment.ts';
import { createTestEnvironment, runNode } from '../support/disk.ts';
import { skipWithout } from '../support/requirements.ts';

function createCacheEnvironment(env = {}) {
  const environment = createTestEnvironment({
    ...createProjectCase({ notes: { command: 'notes' } }, { 'temporary/.keep': '' }),
    env: { TMPDIR: '{{ROOT}}/temporary', LOCALAPPDATA: '{{ROOT}}/temporary', ...env },
  });
  const directory = join(environment.root, 'temporary', `mcpvet-cache-${process.getuid?.() ?? 'user'}`);
  return {
    root: environment.root,
    directory,
    runCheck: (bin = BIN) => runNode(environment, bin),
    listCacheFiles: () => readdirSync(directory).map((name) => join(directory, name)),
  };
}

const CLEAN_RESULT = { status: 0, stdout: expect.stringContaining('no problems'), stderr: '' };

test('the package contains no V8 code', () => {
  const names = readdirSync(join(REPOSITORY, 'dist'));
  expect(names.filter((name) => !/\.(?:c?js|txt)$|^types$/.test(name))).toEqual([]);
});

test('the first run writes the cache, and V8 accepts it in the second', () => {
  const { runCheck, listCacheFiles } = createCacheEnvironment();
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  const paths = listCacheFiles();
  expect(paths).toHaveLength(1);
  const { mtimeMs } = statSync(paths[0]);
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  expect(statSync(paths[0]).mtimeMs).toBe(mtimeMs);
});

test('only the user can access the cache', () => {
  skipWithout('Unix file modes');
  const { runCheck, directory, listCacheFiles } = createCacheEnvironment();
  runCheck();
  expect([directory, ...listCacheFiles()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('a directory that other users can write to is not used', () => {
  skipWithout('Unix file modes');
  const { runCheck, directory, listCacheFiles } = createCacheEnvironment();
  mkdirSync(directory);
  chmodSync(directory, 0o777);
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  expect(listCacheFiles()).toEqual([]);
});

test('a symlink in place of the directory is not followed', () => {
  skipWithout('symlinks');
  const { runCheck, root, directory, listCacheFiles } = createCacheEnvironment();
  mkdirSync(join(root, 'target'), { mode: 0o700 });
  symlinkSync(join(root, 'target'), directory);
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  expect(listCacheFiles()).toEqual([]);
});

test.each([
  ['MCPVET_NO_CACHE is set', { MCPVET_NO_CACHE: '1' }],
  ['the parent directory is missing', { TMPDIR: '{{ROOT}}/temporary/no', LOCALAPPDATA: '{{ROOT}}/temporary/no' }],
])('runs without a cache if %s', (_title, env) => {
  const { runCheck, root } = createCacheEnvironment(env);
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  expect(readdirSync(join(root, 'temporary'))).toEqual(['.keep']);
});

test.each(['', 'not V8 code'])('replaces a cache file with the content %j', (content) => {
  const { runCheck, listCacheFiles } = createCacheEnvironment();
  runCheck();
  const [path] = listCacheFiles();
  writeFileSync(path, content);
  expect([runCheck(), runCheck()]).toMatchObject([CLEAN_RESULT, CLEAN_RESULT]);
  expect(statSync(path).size).toBeGreaterThan(content.length);
});

test('the cache is not used for a bundle that has changed', () => {
  const { runCheck, root } = createCacheEnvironment();
  for (const name of ['bin', 'dist']) cpSync(join(REPOSITORY, name), join(root, name), { recursive: true });
  const [bin, bundle] = [join(root, 'bin/mcpvet.cjs'), join(root, 'dist/cli.cjs')];
  runCheck(bin);
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('no problems', 'NO PROBLEMS'));
  expect(runCheck(bin).stdout).toContain('NO PROBLEMS');
});

test('keeps at most 100 files', () => {
  const { runCheck, directory, listCacheFiles } = createCacheEnvironment();
  mkdirSync(directory, { mode: 0o700 });
  for (let index = 0; index < 105; index++) writeFileSync(join(directory, `old-${index}`), '');
  runCheck();
  expect(listCacheFiles()).toHaveLength(100);
  expect(listCacheFiles()).toContainEqual(expect.stringContaining('cli.cjs'));
});

test('a large input changes a V8 flag silently, and its cache files are reused', () => {
  const { runCheck, root, listCacheFiles } = createCacheEnvironment();
  mkdirSync(join(root, 'project/.claude'));
  writeFileSync(join(root, 'project/.claude/settings.json'), `{}${' '.repeat(300_000)}`);
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  const paths = listCacheFiles();
  expect(paths).toContainEqual(expect.stringMatching(/settings-schema.*--no-turbo-inlining$/));
  expect(runCheck()).toMatchObject(CLEAN_RESULT);
  expect(listCacheFiles()).toEqual(paths);
});
