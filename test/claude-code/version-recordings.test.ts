import { expect, test } from 'vitest';
import { getServerArgv, getServerSpawnOptions } from '../../src/claude-code/connection/spawn-options.ts';
import { loadSession } from '../../src/claude-code/workspace/load-session.ts';
import { NEWEST_VERSION, OLDEST_VERSION } from '../../src/model/client-behaviors.ts';
import { readCases } from '../../testkit/case.ts';
import { findHeadlessMismatches, findLoadingMismatches } from '../../testkit/conformance.ts';
import { createMemoryEnvironment, getReport, MEMORY_ROOT } from '../../testkit/test-environment.ts';
import { listRecordedVersions, readVersionCases } from '../../testkit/version-recordings.ts';
import { createProbeEnvironment, createValidTool, getMockServerPort } from '../support/live.ts';

/** The differences that docs/versions.md lists as not modeled. Each must still mismatch, so that this list stays current. */
const UNMODELED = ['2.1.196 entries/type-claudeai-proxy'];

test('the recordings span the modeled range', () => {
  const versions = listRecordedVersions();
  expect([versions[0], versions.at(-1)]).toEqual([OLDEST_VERSION, NEWEST_VERSION]);
});

test.each(readVersionCases('loading'))('doctor agrees with claude mcp list $version: $id', async (spec) => {
  const mismatches = await findLoadingMismatches(spec);
  if (UNMODELED.includes(`${spec.version} ${spec.id}`)) expect(mismatches).not.toEqual([]);
  else expect(mismatches).toEqual([]);
});

test.each(readVersionCases('headless'))('doctor --headless agrees with claude -p $version: $id', async (spec) => {
  expect(await findHeadlessMismatches(spec)).toEqual([]);
});

test.each(readVersionCases('headless').filter(({ id }) => id === 'versions/credential-variables'))(
  'credential-variable reports the variables that were empty on $version',
  async (spec) => {
    // Each label has the values that one server received, after a hyphen each.
    const values = spec.observed.started.flatMap((label) => label.split('-').slice(1));
    const { findings } = await getReport(createMemoryEnvironment(spec), 'doctor', '--client-version', spec.version);
    const reported = findings.filter(({ rule }) => rule === 'credential-variable');
    expect(
      ['MY_TOKEN', 'DB_PASS', 'OTEL_ZOO'].map((name) => reported.some(({ message }) => message.includes(name))),
    ).toEqual(values.map((value) => value === ''));
  },
);

test.each(
  [...readCases('client/headless'), ...readVersionCases('headless')].filter(
    ({ id, observed }) => id.startsWith('client-variables/') && observed.launched,
  ),
)('a server gets the arguments and variables recorded on $observed.client: $id', (spec) => {
  const { host, machine } = createMemoryEnvironment(spec);
  const workspace = loadSession(host, { ...machine, headless: true, clientVersion: spec.observed.client });
  const argv = getServerArgv(workspace, workspace.servers[0]);
  const { env } = getServerSpawnOptions(workspace, workspace.servers[0]);
  expect(argv.slice(argv.indexOf(`${MEMORY_ROOT}/spy.cjs`) + 1)).toEqual(spec.observed.launched.args);
  expect(Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('T_')))).toEqual(
    spec.observed.launched.env,
  );
  expect(env).toHaveProperty('PATH');
});

test.each(readVersionCases('tools'))(
  'tools agrees with $version: $id',
  async ({ version, tool, earlier = [], env, via, observed }) => {
    // A saved list has no transport, so the header checks of an HTTP case cannot drop a tool.
    const list = { tools: [createValidTool('first'), ...earlier, tool] };
    const environment = createMemoryEnvironment({
      env: { ENABLE_TOOL_SEARCH: 'false', ...env },
      files: { 'project/zoo.json': JSON.stringify(list) },
    });
    const { tools, findings } = await getReport(environment, 'tools', 'zoo.json', '--client-version', version);
    if (observed.fate === 'list-rejected') expect(tools.map(({ fate }) => fate)).toEqual(tools.map(() => 'dropped'));
    else if (via === 'http-modern')
      expect(findings.some(({ rule }) => rule === 'tool-invalid-meta')).toBe(observed.reason === 'x-mcp-header');
    else
      expect([tools[0].fate, tools.at(-1).fate, tools.at(-1).reason]).toEqual(['sent', observed.fate, observed.reason]);
    if (observed.deferred !== undefined) expect(tools.at(-1).deferred).toBe(observed.deferred);
  },
);

test.concurrent.for(readVersionCases('probe'))('probe agrees with $version: $id', async (spec, context) => {
  const { status, alsoRight, toolCount } = spec.observed;
  const port = spec.server.type ? await getMockServerPort(context, spec.mockServerEnv) : undefined;
  const environment = createProbeEnvironment(context, { zoo: spec.server }, { ...spec, port });
  const [{ probe }] = (await getReport(environment, 'probe', '--client-version', spec.version)).servers;
  expect([status, alsoRight]).toContain(probe.status);
  if (toolCount !== undefined) expect(probe.toolCount).toBe(toolCount);
});
