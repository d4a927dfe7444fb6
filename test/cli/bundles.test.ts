// The contract under "Bundles" in docs/architecture.md.
import { expect, test } from 'vitest';
import { createProjectCase } from '../../testkit/case.ts';
import { createTestEnvironment, LOG_BUNDLE_READS, runBuiltCli } from '../support/disk.ts';

test('check of a plain .mcp.json loads no deferred bundle', () => {
  const { files } = createProjectCase({ docs: { url: 'https://example.com/mcp' }, notes: { command: 'notes' } });
  const environment = createTestEnvironment({ files: { ...files, 'log.cjs': LOG_BUNDLE_READS } });
  expect(runBuiltCli(environment, [], { nodeOptions: ['--require', '../log.cjs'] }).stderr).toBe('launch\ncli\n');
});

test.each([
  ['An MCP server for Claude Code, configured in `.mcp.json`.', 'launch\ncli\n'],
  ['Run `claude mcp add notes -- notes-mcp`.', 'launch\ncli\nsnippets\n'],
])('the Markdown parser is loaded only for a snippet candidate: %s', (text, expectedBundles) => {
  const { files } = createProjectCase({ notes: { command: 'notes' } }, { 'project/README.md': text });
  const environment = createTestEnvironment({ files: { ...files, 'log.cjs': LOG_BUNDLE_READS } });
  expect(runBuiltCli(environment, [], { nodeOptions: ['--require', '../log.cjs'] }).stderr).toBe(expectedBundles);
});

test('probe of a stdio server that connects loads neither the network code nor the diagnosis', () => {
  const server = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const result = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'notes', version: '1' } };
    const { id } = JSON.parse(line);
    if (id) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`;
  const environment = createTestEnvironment({ files: { 'project/server.cjs': server, 'log.cjs': LOG_BUNDLE_READS } });
  const args = ['probe', '--', process.execPath, 'server.cjs'];
  const { stdout, stderr } = runBuiltCli(environment, args, { nodeOptions: ['--require', '../log.cjs'] });
  expect(stdout).toContain('1 of 1 server connected');
  expect(stderr).toMatch(/^launch\nprobe\n/);
  expect(stderr).not.toMatch(/network|schema-issue|diagnosis/);
});

test.each([
  ...['doctor', 'import', 'init', 'lsp', 'probe', 'tools'].map((command) => [command, command]),
  ['explain', 'doctor'],
  ['--diff', 'fix'],
])('%s loads the bundle %s in place of the CLI', (command, expectedBundle) => {
  const environment = createTestEnvironment({ files: { 'project/.keep': '', 'log.cjs': LOG_BUNDLE_READS } });
  const { stderr } = runBuiltCli(environment, [command, '--version'], { nodeOptions: ['--require', '../log.cjs'] });
  expect(stderr).toBe(`launch\n${expectedBundle}\n`);
});
