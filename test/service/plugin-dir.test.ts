import { describe, expect, test } from 'vitest';
import { createMemoryEnvironment, getReport, runCommand } from '../../testkit/test-environment.ts';

const createServers = (name, fields = {}) => ({ mcpServers: { [name]: { command: 'node', args: [name], ...fields } } });
const createTrust = (directory) => ({ projects: { [directory]: { hasTrustDialogAccepted: true } } });

function createEnvironment(values) {
  const files = Object.entries({ 'home/.claude.json': createTrust('{{ROOT}}/project'), ...values });
  return createMemoryEnvironment({
    id: 'session',
    files: Object.fromEntries(files.map(([path, value]) => [path, JSON.stringify(value)])),
  });
}

describe('--plugin-dir', () => {
  const userConfig = { key: { type: 'string', title: 'Key', description: 'The key.', required: true } };
  const configurablePlugin = {
    'project/dev/.claude-plugin/plugin.json': {
      name: 'kit',
      userConfig,
      ...createServers('dev', { env: { KEY: '${user_config.key}' } }),
    },
  };

  test('--plugin-option supplies a required option', async () => {
    const argv = ['doctor', '--headless', '--plugin-dir', 'dev', '--plugin-option', 'key=a=b'];
    const { servers } = await getReport(createEnvironment(configurablePlugin), ...argv);
    expect(servers).toMatchObject([{ name: 'plugin:kit:dev', state: 'active' }]);
  });

  test('fails on a missing option, and names the flag that sets it', async () => {
    const { code, stdout } = await runCommand(createEnvironment(configurablePlugin), ['doctor', '--plugin-dir', 'dev']);
    expect([code, stdout]).toEqual([1, expect.stringContaining('to --plugin-option')]);
    expect(stdout).not.toContain('in /plugin');
  });

  test.for([
    [['--plugin-dir', 'absent'], '"absent" is not a directory'],
    [['--plugin-dir', 'dev', '--plugin-option', 'other=1'], 'declares "other"'],
    [['--plugin-dir', 'dev', '--plugin-option', 'key'], 'NAME=VALUE'],
  ])('rejects %j', async ([argv, expectedText]) => {
    const { code, stderr } = await runCommand(createEnvironment(configurablePlugin), ['doctor', ...argv]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(expectedText)]);
  });
});
