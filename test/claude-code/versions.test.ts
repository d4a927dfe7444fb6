import { describe, expect, test } from 'vitest';
import { defineRule } from '../../src/engine/rule.ts';
import { BEHAVIOR_CHANGES, NEWEST_VERSION, OLDEST_VERSION } from '../../src/model/client-behaviors.ts';
import { checkRepository } from '../../src/service/check.ts';
import { compareVersions } from '../../src/util/version.ts';
import { createProjectCase } from '../../testkit/case.ts';
import { createMemoryEnvironment, getReport, runCommand } from '../../testkit/test-environment.ts';
import { createProbeEnvironment, createValidTool } from '../support/live.ts';

const createManifest = (name = '@anthropic-ai/claude-code') => JSON.stringify({ name, version: '2.1.250' });
const PACKAGE = 'lib/node_modules/@anthropic-ai/claude-code';
const linkExecutable = (target) => ({ 'bin/claude': { symlink: `{{ROOT}}/${target}` }, [target]: 'binary' });

test('the behaviors are in version order and inside the modeled range', () => {
  const versions = [OLDEST_VERSION, ...Object.values(BEHAVIOR_CHANGES).map(([version]) => version), NEWEST_VERSION];
  expect(versions).toEqual(versions.toSorted(compareVersions));
});

describe('version detection', () => {
  const state = {
    'home/.claude.json': '{"lastReleaseNotesSeen": "2.1.250", "projects": {"/a": {"lastVersionBase": "2.1.99"}}}',
  };
  test.each([
    ['npm', { ...linkExecutable(`${PACKAGE}/bin/claude.exe`), [`${PACKAGE}/package.json`]: createManifest() }],
    ['npm', { 'bin/claude': 'shim', 'bin/node_modules/@anthropic-ai/claude-code/package.json': createManifest() }],
    ['native', linkExecutable('home/.local/share/claude/versions/2.1.250')],
    ['homebrew', linkExecutable('brew/Caskroom/claude-code@latest/2.1.250/claude')],
    ['state', { 'bin/claude': 'wrapper', ...state }],
  ])('finds the version from the source %s (%#)', async (source, files) => {
    const report = await getReport(createMemoryEnvironment({ files, env: { PATH: '{{ROOT}}/bin' } }), 'doctor');
    expect(report).toMatchObject({ client: '2.1.250', clientVersion: { version: '2.1.250', source } });
  });

  test.each([
    ['another package', '{{ROOT}}/bin', { 'bin/claude': 'script', 'package.json': createManifest('other') }],
    ['a relative PATH entry', '.', { 'project/claude': 'script', 'project/package.json': createManifest() }],
  ])('ignores %s', async (_name, PATH, files) => {
    const { clientVersion } = await getReport(createMemoryEnvironment({ files, env: { PATH } }), 'doctor');
    expect(clientVersion).toEqual({ version: NEWEST_VERSION, source: 'default' });
  });

  test('is overridden by --client-version, and does not apply to check', async () => {
    const environment = createMemoryEnvironment({ files: state });
    expect((await runCommand(environment, ['doctor', '--client-version', '2.1.300'])).stdout).toContain(
      'Claude Code 2.1.300 (from --client-version)',
    );
    expect((await getReport(environment, 'check')).client).toBe(NEWEST_VERSION);
  });
});

test.each([
  ['2.0.5', OLDEST_VERSION],
  ['3.0.0', NEWEST_VERSION],
])('version %s is modeled as %s, with one line on stderr', async (version, expected) => {
  const { stdout, stderr } = await runCommand(createMemoryEnvironment(createProjectCase({})), [
    'check',
    '--format',
    'json',
    '--client-version',
    version,
  ]);
  expect(JSON.parse(stdout).client).toBe(expected);
  expect(stderr).toMatch(new RegExp(`^[^\n]*used ${expected} for ${version}\\.\n$`));
});

test.each(['latest', '2.1', 'v2.1.250'])('--client-version %s is a usage error', async (version) => {
  const result = await runCommand(createMemoryEnvironment({ files: {} }), ['doctor', '--client-version', version]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('takes a version such as') });
});

describe('minClientVersion', () => {
  const createEnvironment = (servers, files = {}, config = {}) =>
    createMemoryEnvironment(
      createProjectCase(servers, {
        'project/mcpvet.json': JSON.stringify({ minClientVersion: OLDEST_VERSION, ...config }),
        ...files,
      }),
    );
  const listMessages = async (environment, ...argv) =>
    (await getReport(environment, ...argv)).findings.map(({ message }) => message);
  const stringApproval = { 'project/.claude/settings.json': '{"disabledMcpjsonServers": "a"}' };

  test('analyzes a configuration that depends on no behavior once', () => {
    const versions = [];
    const rule = defineRule({
      id: 'spy',
      category: 'load',
      severity: 'info',
      summary: '',
      workspace: ({ profile }) => versions.push(profile.version),
    });
    checkRepository(createEnvironment({ a: { command: 'a' } }).host, { rules: [rule] });
    expect(versions).toEqual([NEWEST_VERSION]);
  });

  test.each([
    ['reuses the loaded files if only a rule reads a behavior', (workspace) => workspace.profile, 1],
    ['loads the files again if a rule reads a behavior through a file', (workspace) => workspace.files[0].profile, 2],
  ])('%s', (_name, getProfile, loadCount) => {
    const [loads, values] = [new Set(), []];
    const rule = defineRule({
      id: 'spy',
      category: 'load',
      severity: 'info',
      summary: '',
      workspace(workspace) {
        loads.add(workspace.files[0]);
        values.push(getProfile(workspace).fallsBackToSse);
      },
    });
    checkRepository(createEnvironment({ a: { command: 'a' } }).host, { rules: [rule] });
    expect([loads.size, values]).toEqual([loadCount, [true, false]]);
  });

  test('reports a problem once, with the first version that works', async () => {
    const messages = await listMessages(createEnvironment({ a: { command: 'a' } }, stringApproval), 'check');
    expect(messages).toEqual([
      expect.stringMatching(/^before version 2\.1\.299, "disabledMcpjsonServers" must be an array/),
    ]);
  });

  test('does not repeat a problem that the newest version has', async () => {
    const messages = await listMessages(createEnvironment({ 'remote-devices': { command: 'a' }, b: {} }), 'check');
    expect(messages.filter((message) => message.startsWith('before'))).toEqual([]);
    expect(messages).toHaveLength(2);
  });

  test('omits advice that is wrong for a version in the range', async () => {
    const environment = createEnvironment({ a: { type: 'sse', url: 'https://example.com/sse' } });
    expect(await listMessages(environment, 'check')).toEqual([]);
    expect(await listMessages(environment, 'check', '--client-version', '2.1.265')).toHaveLength(1);
  });

  test('counts a suppression as used if an older version needs it', async () => {
    const suppress = [{ rule: 'invalid-settings', reason: 'migration' }];
    expect(
      await listMessages(createEnvironment({ a: { command: 'a' } }, stringApproval, { suppress }), 'check'),
    ).toEqual([]);
  });

  test('applies to tools', async () => {
    const list = JSON.stringify({ tools: [createValidTool('a', { title: null })], nextCursor: null });
    const messages = await listMessages(createEnvironment({}, { 'project/list.json': list }), 'tools', 'list.json');
    expect(messages).toEqual(Array(2).fill(expect.stringMatching(/^before version 2\.1\.349, .* every tool/)));
  });
});

test('probe withholds a credential that the modeled version would pass', async (context) => {
  const script = 'console.error("received:" + process.argv[1].length); process.exit(1)';
  const server = { command: 'node', args: ['-e', script, '${MCP_CLIENT_SECRET}'] };
  const environment = createProbeEnvironment(context, { server }, { env: { MCP_CLIENT_SECRET: '{{SECRET:24}}' } });
  const { servers } = await getReport(environment, 'probe', '--client-version', '2.1.250');
  expect(servers[0].probe.issue).toContain('received:0');
});

test('doctor does not advise setting a variable that the modeled version would leak', async () => {
  const server = { type: 'http', url: 'https://example.com/mcp', headers: { 'X-Key': '${NPM_TOKEN}' } };
  const environment = createMemoryEnvironment(createProjectCase({ server }));
  const { findings } = await getReport(environment, 'doctor', '--client-version', '2.1.250');
  expect(findings.map(({ rule }) => rule)).toEqual(['credential-leak']);
});
