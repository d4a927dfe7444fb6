import { describe, expect, test } from 'vitest';
import { expandEndpoint } from '../../src/claude-code/config/variables.ts';
import { loadSession } from '../../src/claude-code/workspace/load-session.ts';
import { readCases } from '../../testkit/case.ts';
import type { InteractiveCase } from '../../testkit/conformance.ts';
import { createMemoryEnvironment, runCommand } from '../../testkit/test-environment.ts';
import { readVersionCases } from '../../testkit/version-recordings.ts';

const baseCases = readCases<InteractiveCase>('client/interactive');

/** The servers that an old version starts and then replaces, which docs/versions.md lists as not modeled. */
const REPLACED_LABELS = {
  '2.1.196 approval/approved': ['user'],
  '2.1.196 variables/managed-file': ['local-${ZONE}', 'project-${REGION}'],
};

/** Returns `spec` with the change that accepting the trust dialog makes to `~/.claude.json`. */
function withTrust(spec) {
  const config = JSON.parse(spec.files['home/.claude.json']);
  const key = '{{ROOT}}/project';
  const projects = { ...config.projects, [key]: { ...config.projects?.[key], hasTrustDialogAccepted: true } };
  return { ...spec, files: { ...spec.files, 'home/.claude.json': JSON.stringify({ ...config, projects }) } };
}

function loadCase(spec, settings?) {
  const { host, machine } = createMemoryEnvironment(spec);
  return loadSession(host, { ...machine, clientVersion: spec.observed.client, settings: JSON.stringify(settings) });
}

async function getDoctorText(spec) {
  const { stdout } = await runCommand(createMemoryEnvironment(spec), [
    'doctor',
    '--client-version',
    spec.observed.client,
  ]);
  return stdout.replaceAll(/\s+/g, ' ');
}

describe.each([...baseCases, ...readVersionCases<InteractiveCase>('interactive')])('$observed.client $id', (spec) => {
  const { dialogs, offered = [], started, startedBeforeTrust, exited = false } = spec.observed;

  test('the model predicts the trust dialog, before which no server starts', () => {
    const { isTrusted, inheritsTrust } = loadCase(spec).session;
    expect(!isTrusted && !inheritsTrust).toBe(dialogs.includes('trust'));
    expect([startedBeforeTrust, exited]).toEqual([undefined, spec.declinesTrust === true]);
  });

  test('the model predicts the offered servers, and the arguments of those that start', () => {
    if (spec.declinesTrust) return expect(started).toEqual([]);
    const trusted = dialogs.includes('trust') ? withTrust(spec) : spec;
    const pending = loadCase(trusted).servers.filter(
      ({ verdict }) => verdict.state === 'pending-approval' || verdict.reason === 'unapproved',
    );
    expect(pending.map(({ name }) => name).sort()).toEqual(offered);

    const workspace = loadCase(trusted, { enabledMcpjsonServers: spec.approvesServers ? offered : [] });
    const labels = workspace.servers
      .filter(({ verdict }) => verdict.state === 'active')
      .map((server) => expandEndpoint(workspace, server)[1].split('/ran.')[1]);
    const replacedLabels = REPLACED_LABELS[`${spec.observed.client} ${spec.id}`] ?? [];
    expect([...labels, ...replacedLabels].sort()).toEqual(started);
  });
});

test.each([
  ['trust/parent-without-git', 'a trusted parent directory suppresses the trust dialog', 'is not set'],
  ['trust/parent-above-repository', 'run `claude` here and accept the trust dialog', 'suppresses'],
  ['trust/accepted', '3 of 3 servers can start, after you accept the trust dialog.', 'will load'],
  ['variables/untrusted', 'receives it only after this directory is trusted', 'is not set'],
  ['variables/managed-file', 'a managed server does not expand this', 'headless'],
])('doctor describes the recording %s', async (id, expectedText, contradictedText) => {
  const text = await getDoctorText(baseCases.find((spec) => spec.id === id));
  expect(text).toContain(expectedText);
  expect(text).not.toContain(contradictedText);
});
