// The expected results are those of Claude Code 2.1.361.
import { expect, test } from 'vitest';
import type { Document, Json } from '../../src/syntax/document.ts';
import { parseFrontMatter } from '../../src/syntax/front-matter.ts';
import { getProperty, toValue } from '../../src/syntax/json.ts';
import { createMemoryEnvironment, getReport, runCommand } from '../../testkit/test-environment.ts';

const parseYaml = (yaml: string): Document => parseFrontMatter('a.md', yaml, 0, yaml.length);
const repeatItem = (item: string, count: number): string => `[${Array(count).fill(item).join(', ')}]`;
const createAgent = (yaml: string): Record<string, string> => ({
  'project/.claude/agents/a.md': `---\nname: a\ndescription: d\n${yaml}\n---\n`,
});

test.each([
  ['the last anchor of a name', 'a: &x 1\nb: &x 2\nresult: *x', 2],
  ['an alias as a key', 'a: &x k\nresult:\n  *x : 1', { k: 1 }],
  [
    'explicit keys override merged keys',
    'a: &x {k: 1, l: 1, m: 1}\nresult: {k: 2, <<: *x, l: 2}',
    { k: 2, l: 2, m: 1 },
  ],
  ['the first of an array of merges takes precedence', 'result: {<<: [{k: 1}, text, {k: 2, l: 2}]}', { k: 1, l: 2 }],
  ['the first of two merge keys takes precedence', 'result: {<<: {k: 1}, <<: {k: 2}}', { k: 1 }],
  ['a quoted merge key, nested', 'a: &x {<<: {k: 1}}\nresult: {"<<": *x}', { k: 1 }],
  ['a top-level value that only looks like an alias', 'a: *text\nresult: 1', 1],
  ['many aliases', `a: &x v\nb: ${repeatItem('*x', 1001)}\nresult: *x`, 'v'],
])('%s', (_name, yaml, expected) => {
  const { root, syntaxErrors, replaced } = parseYaml(yaml);
  expect([toValue(getProperty(root, 'result') as Json), syntaxErrors, replaced]).toEqual([expected, [], []]);
});

const EXPONENTIAL = Array.from(
  { length: 30 },
  (_, index) => `a${index + 1}: &a${index + 1} {<<: ${repeatItem(`*a${index}`, 5)}}`,
);

test.each([
  ['an unresolved alias', 'a:\n  b: *x', 'yaml'],
  ['a top-level anchor next to a value that needs quotes', 'a: &x v\nb: c: d\ne:\n  f: *x', 'yaml'],
  ['a cycle', 'a: &x\n  b: *x', 'yaml-alias-limit'],
  ['exponential expansion', ['a0: &a0 {k: v}', ...EXPONENTIAL].join('\n'), 'yaml-alias-limit'],
  ['too many aliases', `a: &x v\nb: ${repeatItem('*x', 1025)}`, 'yaml-alias-limit'],
])('%s is an error', (_name, yaml, kind) => {
  expect(parseYaml(yaml).syntaxErrors.map((error) => error.kind)).toEqual([kind]);
});

test('a finding in an aliased entry points at the alias', async () => {
  const files = createAgent(
    'remote: &remote {url: "https://example.com"}\nmcpServers:\n  - a: {<<: {command: server}}\n  - b: {<<: *remote}',
  );
  expect((await getReport(createMemoryEnvironment({ files }), 'check')).findings).toMatchObject([
    { rule: 'url-without-type', server: 'b', line: 7 },
  ]);
});

test('a secret behind an alias is reported and not printed', async () => {
  const yaml =
    'mcpServers:\n  - a:\n      x: &value {{SECRET:32}}\n      command: server\n      env: {API_KEY: *value}';
  const environment = createMemoryEnvironment({ files: createAgent(yaml) });
  const { stdout } = await runCommand(environment, ['check']);
  expect(stdout).toContain('literal-secret');
  for (const secret of environment.secrets) expect(stdout).not.toContain(secret);
});

test('an agent in a symlinked directory is read once, also through a cycle', async () => {
  const files = {
    'project/team/a.md': '---\nname: a\ndescription: d\nmcpServers:\n  - b: {url: "https://example.com"}\n---\n',
    'project/team/cycle': { symlink: '.' },
    'project/.claude/agents/team': { symlink: '../../team' },
  };
  expect((await getReport(createMemoryEnvironment({ files }), 'check')).findings).toMatchObject([
    { rule: 'url-without-type', file: '.claude/agents/team/a.md' },
  ]);
});

const AGENT = '---\nname: a\ndescription: d\nmcpServers:\n  - b: {command: server}\n---\nBody\n';

test.each([
  ['is not at the start of the file', `\n${AGENT}`],
  ['is not closed', AGENT.replace('---\nBody', 'Body')],
  ['only a carriage return', AGENT.replaceAll('\n', '\r')],
  ['UTF-16', { base64: Buffer.from(`\uFEFF${AGENT}`, 'utf-16le').toString('base64') }],
])('an agent whose front matter is not recognized has the finding: %s', async (expectedMessage, content) => {
  const environment = createMemoryEnvironment({ files: { 'project/.claude/agents/a.md': content } });
  expect((await getReport(environment, 'check')).findings).toMatchObject([
    { rule: 'invalid-json', message: expect.stringContaining(expectedMessage) },
  ]);
});

test.each([
  ['an example in a guide', `# Agents\n\n${AGENT}`],
  ['an agent without servers', '\n---\nname: a\ndescription: Uses MCP\n---\n'],
])('%s is not reported as malformed front matter', async (_name, content) => {
  const environment = createMemoryEnvironment({ files: { 'project/.claude/agents/a.md': content } });
  expect((await getReport(environment, 'check')).findings).toEqual([]);
});

test('a secret in malformed front matter is reported and not printed', async () => {
  const content = `\n${AGENT.replace('server}', 'server, env: {API_KEY: {{SECRET:32}} }}')}`;
  const environment = createMemoryEnvironment({ files: { 'project/.claude/agents/a.md': content } });
  const { stdout } = await runCommand(environment, ['check']);
  expect(stdout).toContain('literal-secret');
  for (const secret of environment.secrets) expect(stdout).not.toContain(secret);
});
