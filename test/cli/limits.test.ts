// Runs the built CLI on pathological input, with a memory limit and the timeout of `runBuiltCli`.
import { truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProjectCase } from '../../testkit/case.ts';
import { createMemoryEnvironment, getReport } from '../../testkit/test-environment.ts';
import { createTestEnvironment, runBuiltCli, runInShell } from '../support/disk.ts';

const createConfigText = (json) => `{"mcpServers": {"a": ${json}, "z": {"url": "https://example.com"}}}`;
const withArgument = (text) => createConfigText(JSON.stringify({ command: 'a', args: [text] }));

function listReportedRules(environment, line = 'check') {
  const { stdout, stderr, status } = runBuiltCli(environment, [...line.split(' '), '--verbose'], {
    nodeOptions: ['--max-old-space-size=384'],
  });
  expect([stderr, status === 0 || status === 1]).toEqual(['', true]);
  return Array.from(stdout.matchAll(/^ *\w+\[([\w-]+)\]/gm), ([, rule]) => rule);
}

test.each([
  [
    '100,000 levels of nesting',
    createConfigText(`{"command": "a", "x": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
    ['unreadable-file', 'url-without-type'],
  ],
  ['100,000 unclosed brackets', '['.repeat(1e5), ['invalid-json', 'unreadable-file']],
  ['200,000 open ${', withArgument('${'.repeat(2e5)), ['unexpanded-variable', 'url-without-type']],
  ['200,000 open defaults', withArgument('${A:-'.repeat(2e5)), ['unexpanded-variable', 'url-without-type']],
  ['200,000 references', withArgument('${A}'.repeat(2e5)), ['url-without-type']],
  ['100,000 labels', withArgument('token='.repeat(1e5)), ['url-without-type']],
  ['100,000 schemes', withArgument(`${'a://b:'.repeat(1e5)}@`), ['url-without-type']],
  ['a million spaces', withArgument(`-${' '.repeat(1e6)}a`), ['url-without-type']],
  ['a word of a million letters', createConfigText(`{"command": "${'ab'.repeat(5e5)}"}`), ['url-without-type']],
  [
    '100,000 arguments',
    createConfigText(JSON.stringify({ command: 'npx', args: Array(1e5).fill('$A_B') })),
    ['unexpanded-variable', 'url-without-type'],
  ],
  [
    '__proto__ as a name and a key',
    '{"mcpServers": {"__proto__": {"command": "a"}, "b": {"__proto__": {"command": "a"}}}}',
    ['reserved-name'],
  ],
])('%s', (_name, text, rules) => {
  expect(listReportedRules(createTestEnvironment({ files: { 'project/.mcp.json': text } }))).toEqual(
    expect.arrayContaining(rules),
  );
});

test.each([
  ['comments', '// a\n'.repeat(1e5)],
  ['unquoted words', 'a '.repeat(1e5)],
])('reports one finding for 100,000 %s', (_name, text) => {
  expect(listReportedRules(createTestEnvironment({ files: { 'project/.mcp.json': text } }))).toEqual(['invalid-json']);
});

test.each(['.mcp.json', '.claude/settings.json', '.claude-plugin/plugin.json'])(
  '%s of 100 MB is rejected without being read',
  (name) => {
    const environment = createTestEnvironment({ files: { [`project/${name}`]: '{}' } });
    truncateSync(environment.path(name), 1e8);
    expect(listReportedRules(environment)).toEqual(['unreadable-file']);
  },
);

test('a ~/.claude.json of 100 MB is read, even if its history is deeply nested', () => {
  const environment = createTestEnvironment({ files: {} });
  const history = `[${'['.repeat(1e5)}${']'.repeat(1e5)}${`, "${'a'.repeat(999)}"`.repeat(1e5)}]`;
  writeFileSync(
    environment.path('../home/.claude.json'),
    `{"history": ${history}, ${createConfigText('{"command": "sh"}').slice(1)}`,
  );
  expect(listReportedRules(environment, 'doctor')).toContain('url-without-type');
});

test.each([
  ['a named pipe', 'mkfifo .mcp.json'],
  ['a symlink to itself', 'ln -s .mcp.json .mcp.json'],
  ['a symlink to a device', 'ln -s /dev/zero .mcp.json'],
  ['a directory', 'mkdir .mcp.json'],
])('%s is a finding', (_name, command) => {
  const environment = createTestEnvironment({ files: {} });
  runInShell(environment, `${command}; mkfifo .gitignore`);
  for (const line of ['check', 'check .mcp.json', 'doctor'])
    expect(listReportedRules(environment, line)).toEqual(['unreadable-file']);
});

test.each([
  ['a named pipe', 'mkfifo'],
  ['a symlink to a device', 'ln -s /dev/zero'],
  ['a directory', 'mkdir'],
])('%s in place of a skill is skipped', (_name, command) => {
  const environment = createTestEnvironment({ files: { 'project/.claude/skills/a/.keep': '' } });
  runInShell(environment, `${command} .claude/skills/a/SKILL.md`);
  expect(listReportedRules(environment, 'check')).toEqual([]);
});

test.each([2 ** 16 - 1, 2 ** 16, 2 ** 16 + 1])('a README of %i bytes is read to its end', (size) => {
  const snippet = '\n\n```sh\nclaude mcp add notes npx -y notes-mcp@1.0.0\n```';
  const environment = createTestEnvironment({ files: { 'project/README.md': snippet.padStart(size, 'a') } });
  expect(listReportedRules(environment, 'check')).toEqual(['invalid-snippet']);
});

test('a file without read permission is a finding', async () => {
  const environment = createMemoryEnvironment(createProjectCase({}));
  const read = (path, limit) => (path.endsWith('.mcp.json') ? 'no-access' : environment.host.read(path, limit));
  expect((await getReport({ ...environment, host: { ...environment.host, read } }, 'check')).findings).toMatchObject([
    { rule: 'unreadable-file', severity: 'error' },
  ]);
});

test('finds and reports paths with spaces and non-Latin characters', async () => {
  const environment = createTestEnvironment({
    files: { 'project/мой проект/日本 #1/.mcp.json': createConfigText('{"command": "a"}') },
  });
  expect((await getReport(environment, 'check', 'мой проект')).findings[0].file).toBe('мой проект/日本 #1/.mcp.json');
});

const saved = JSON.stringify({ mcpServers: { a: { command: 'sh' } } }, null, '\t');

test.each([
  ['CRLF', Buffer.from(saved.replaceAll('\n', '\r\n')), undefined],
  ['a byte order mark', Buffer.from(`\uFEFF${saved}`), undefined],
  ['UTF-16', Buffer.from(`\uFEFF${saved}`, 'utf16le'), /UTF-16/],
  ['UTF-16 without a byte order mark', Buffer.from(saved, 'utf16le'), /UTF-16/],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${saved}`, 'utf16le').swap16(), /UTF-16/],
])('a file saved with %s gets the same verdict as in Claude Code', async (_name, bytes, cause) => {
  const { findings } = await getReport(
    createMemoryEnvironment({ files: { 'project/.mcp.json': { base64: bytes.toString('base64') } } }),
    'check',
  );
  expect(findings.map(({ message }) => message)).toEqual(cause ? [expect.stringMatching(cause)] : []);
});
