import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_PROFILE } from '../../src/claude-code/versions/profiles.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { createFakeSecret, createProjectCase, REPOSITORY } from '../../testkit/case.ts';
import { createMemoryEnvironment, getReport, runCommand } from '../../testkit/test-environment.ts';
import { createTestEnvironment, runBuiltCli, runInShell } from '../support/disk.ts';

const CLEAN = createProjectCase({ docs: { type: 'http', url: 'https://example.com/mcp' } });
const WITH_WARNING = createProjectCase({ docs: { command: 'docs', disabled: true } });
const WITH_ERROR = createProjectCase({ docs: { url: 'https://example.com/mcp' } });
const WITH_INFO = createProjectCase({ docs: { type: 'sse', url: 'https://example.com/sse' } });

test.each([
  [CLEAN, [], 0],
  [WITH_WARNING, [], 0],
  [WITH_WARNING, ['--strict'], 1],
  [WITH_INFO, ['--strict'], 0],
  [WITH_ERROR, [], 1],
  [WITH_ERROR, ['--format', 'json', 'check'], 1],
])('exit code %#', async (spec, argv, code) => {
  expect((await runCommand(createMemoryEnvironment(spec), argv)).code).toBe(code);
});

test('prints only a summary when there are no findings or no config files', async () => {
  expect((await runCommand(createMemoryEnvironment(CLEAN), [])).stdout).toBe(
    'Checked 1 file and 1 server: no problems.\n',
  );
  expect((await runCommand(createMemoryEnvironment({ files: {} }), [])).stdout).toBe(
    'No MCP configuration found, so nothing was checked.\nTo include your personal servers, run `mcpvet doctor`.\n',
  );
});

test('counts info findings, and prints them with --verbose', async () => {
  expect((await runCommand(createMemoryEnvironment(WITH_INFO), [])).stdout).toBe(
    'Checked 1 file and 1 server: no problems (1 info; see --verbose).\n',
  );
  expect((await runCommand(createMemoryEnvironment(WITH_INFO), ['--verbose'])).stdout).toContain(
    'info[deprecated-sse]',
  );
});

test.each([
  [['docter'], '"docter" is neither a command nor a path; did you mean doctor?'],
  [['check', 'missing/'], '"missing/" does not exist'],
  [['--fromat', 'json'], 'check has no option --fromat; did you mean --format?'],
  [['doctor', '--update-baseline'], 'doctor has no option --update-baseline; it is an option of check'],
  [['--format', 'xml'], '--format must be text, json, sarif, github, gitlab or markdown, not "xml"'],
  [['--format'], '--format requires a value'],
  [['explain'], 'explain requires the argument <name>; see `mcpvet help explain`'],
  [['doctor', 'docs'], 'unexpected argument "docs"; see `mcpvet help doctor`'],
  [['explain', 'url-without-typ'], 'no server or rule is named "url-without-typ"; did you mean "url-without-type"?'],
  [['doctor', '--setting-sources', 'managed'], '--setting-sources accepts user, project and local, not "managed"'],
  [['--stdin-filename', '.mcp.json', '--fix'], '--fix cannot be used with stdin; use --diff'],
])('rejects %j', async (argv, message) => {
  expect(await runCommand(createMemoryEnvironment(CLEAN), argv)).toEqual({
    code: 2,
    stdout: '',
    stderr: `mcpvet: ${message}\n`,
  });
});

test.each(COMMANDS)('the help of $name has its options and examples', async ({ name, options, examples }) => {
  const { stdout, code } = await runCommand(createMemoryEnvironment(CLEAN), [name, '--help']);
  expect(code).toBe(0);
  for (const option of Object.keys(options)) expect(stdout).toContain(`--${option}`);
  expect(stdout.replace(/\s+/g, ' ')).toContain(`Examples: # ${examples[0][1]} ${examples[0][0]}`);
});

test('--version prints the Claude Code version', async () => {
  expect((await runCommand(createMemoryEnvironment(CLEAN), ['--version'])).stdout).toContain(
    `Claude Code ${DEFAULT_PROFILE.version}`,
  );
});

test('rules lists a rule, and explain prints its page', async () => {
  expect((await runCommand(createMemoryEnvironment(CLEAN), ['rules'])).stdout).toMatch(
    /^ {2}url-without-type +error +fix +An entry/m,
  );
  expect(
    (
      await runCommand(createMemoryEnvironment(CLEAN), ['explain', 'url-without-type', '--format', 'json']).then(
        ({ stdout }) => JSON.parse(stdout),
      )
    ).page,
  ).toBe(readFileSync(join(REPOSITORY, 'rules/url-without-type.md'), 'utf8'));
});

test.each([
  ['mcpvet do', 'doctor'],
  ['mcpvet check --unsa', '--unsafe-fixes'],
  ['mcpvet check --format sa', 'sarif'],
])('bash completes "%s"', (line, word) => {
  const script = `COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _mcpvet_yargs_completions; echo "\${COMPREPLY[@]}"`;
  expect(runInShell(createTestEnvironment(CLEAN), `eval "$(mcpvet completion)"; ${script}`).stdout).toBe(`${word}\n`);
});

test.each([
  [{ FORCE_COLOR: '1' }, true],
  [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  [{ FORCE_COLOR: 'false' }, false],
  [{}, false],
])('color with %j', (env, hasColor) => {
  expect(runBuiltCli(createTestEnvironment({ ...WITH_ERROR, env })).stdout.includes('\x1b[')).toBe(hasColor);
});

const MANY_ERRORS = createProjectCase(
  Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`s${index}`, { url: 'https://example.com' }])),
);

test('a closed pipe prints no error and keeps the exit code', () => {
  const { stdout, stderr } = runInShell(
    createTestEnvironment(MANY_ERRORS),
    'mcpvet | head -n 1; echo "${PIPESTATUS[0]}"',
  );
  expect([stdout.split('\n').at(-2), stderr]).toEqual(['1', '']);
});

test('a slow pipe reader receives the complete report', () => {
  const { stdout } = runInShell(createTestEnvironment(MANY_ERRORS), 'mcpvet --format json | (sleep 1; cat)');
  expect(JSON.parse(stdout).findings).toHaveLength(3000);
});

test('an internal error prints the stack frames, but not the exception message', async () => {
  const secret = createFakeSecret(8).toLowerCase();
  const environment = createMemoryEnvironment(CLEAN);
  const list = () => {
    throw new TypeError(`cannot use ${secret}\n    at ${secret}`);
  };
  const { code, stderr } = await runCommand({ ...environment, host: { ...environment.host, list } }, []);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^mcpvet: internal error \(TypeError\)\. This is a bug.*\n {4}at /);
  expect(stderr).not.toContain(secret);
});

test('locates a missing bracket in the middle of a file by indentation', async () => {
  const text = JSON.stringify({ mcpServers: { a: { command: 'x' }, b: { command: 'y' } } }, null, 2).replace('},', ',');
  const { findings } = await getReport(createMemoryEnvironment({ files: { 'project/.mcp.json': text } }), 'check');
  expect(findings.map(({ rule, related }) => [rule, related[0].line])).toEqual([['invalid-json', 3]]);
});
