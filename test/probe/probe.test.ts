import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createFakeSecret } from '../../testkit/case.ts';
import { getReport, runCommand } from '../../testkit/test-environment.ts';
import {
  createMockServerEntry,
  createProbeEnvironment,
  createValidTool,
  getMockServerPort,
  startHttpServer,
} from '../support/live.ts';

const createFileServerEntry = (file) => createMockServerEntry('file', `file=${file}`);
const getMessages = ({ findings }, id) => findings.filter(({ rule }) => rule === id).map(({ message }) => message);

describe.concurrent('the Issue line', () => {
  test.for([
    [createMockServerEntry('exit', 'code=3', 'text=no index'), 'exited with code 3: "no index"'],
    [{ command: 'node', args: ['absent.js'] }, 'absent.js" does not exist'],
    [{ command: 'sh', args: ['-c', 'kill -9 $$'] }, 'was terminated by SIGKILL'],
    [{ command: '${TOOL}' }, '${TOOL} is not set'],
    [{ command: './orphan' }, 'the interpreter "/no/such/shell" in the shebang line'],
    [{ command: './plain' }, 'cannot be executed'],
    [{ command: 'node', args: ['a\0b'] }, 'cannot be executed'],
  ])('for %j', async ([entry, expectedText], context) => {
    const script = { './orphan': '#!/no/such/shell\n', './plain': 'true\n' }[entry.command];
    const files = script && { [posix.join('project', entry.command)]: { text: script, mode: 0o755 } };
    const { servers } = await getReport(createProbeEnvironment(context, { entry }, { files }), 'probe');
    expect(servers[0].probe.issue).toContain(expectedText);
  });

  test('suggests the correct type, and reports no fix, since no command applies one', async (context) => {
    const entry = { type: 'sse', url: `http://127.0.0.1:${await getMockServerPort(context)}/http/legacy` };
    const { servers, summary } = await getReport(createProbeEnvironment(context, { entry }), 'probe');
    expect([servers[0].probe.issue, summary.fixable]).toEqual([expect.stringContaining('write "type": "http"'), 0]);
  });

  test('names a missing trailing newline', async (context) => {
    // The response is in a file, because output that repeats an argument is redacted.
    const files = { 'project/server.sh': `printf '{"jsonrpc":"2.0","id":1,"result":{}}'; cat >/dev/null` };
    const environment = createProbeEnvironment(context, { entry: { command: 'sh', args: ['server.sh'] } }, { files });
    const { servers } = await getReport(environment, 'probe', '--timeout', '3000');
    expect(servers[0].probe).toMatchObject({
      cause: 'bad-framing',
      issue: expect.stringContaining('lacks the trailing newline'),
    });
  });

  test('names the variable that expands to an empty string', async (context) => {
    const url = await startHttpServer(context, (_request, response) => response.writeHead(401).end());
    const entry = { type: 'http', url, headers: { Authorization: 'Bearer ${NPM_TOKEN}' } };
    const { servers } = await getReport(
      createProbeEnvironment(context, { entry }, { env: { NPM_TOKEN: 'value' } }),
      'probe',
    );
    expect(servers[0].probe.issue).toContain('${NPM_TOKEN} expands to an empty string');
  });

  test.for([403, 421])('names the Host header that a server rejects with HTTP %i', async (httpStatus, context) => {
    const url = await startHttpServer(context, (_request, response) =>
      response.writeHead(httpStatus).end('Invalid Host header'),
    );
    const { findings } = await getReport(createProbeEnvironment(context, { entry: { type: 'http', url } }), 'probe');
    expect(findings.map(({ help }) => help)).toEqual([expect.stringContaining('allowed hosts')]);
  });

  test.for([
    [{}, undefined, 'failed', 'no dynamic client registration'],
    [{ client_id_metadata_document_supported: true }, undefined, 'needs-auth', 'which its OAuth metadata allows'],
    [
      { token_endpoint: 'http://issuer.invalid/token' },
      { clientId: 'me' },
      'needs-auth',
      'token endpoint is not HTTPS',
    ],
    [
      { scopes_supported: ['read'] },
      { clientId: 'me', scopes: 'read write' },
      'needs-auth',
      'does not support "write"',
    ],
  ])('reports whether a sign-in can succeed with %j', async ([metadata, oauth, status, expectedText], context) => {
    const url = await startHttpServer(context, (request, response) => {
      if (request.url !== '/.well-known/oauth-authorization-server') return response.writeHead(401).end();
      const endpoints = { authorization_endpoint: `${url}/authorize`, token_endpoint: `${url}/token` };
      return response.end(
        JSON.stringify({ issuer: url, response_types_supported: ['code'], ...endpoints, ...metadata }),
      );
    });
    const { servers } = await getReport(
      createProbeEnvironment(context, { entry: { type: 'http', url, oauth } }),
      'probe',
    );
    expect(servers[0].probe).toMatchObject({ status, issue: expect.stringContaining(expectedText) });
  });

  test.for([
    ['https://127.0.0.1:2/', 'refused the connection'],
    ['https://{host}/', 'failed the TLS handshake'],
  ])('names the pinned metadata URL %s', async ([pinned, expectedText], context) => {
    const url = await startHttpServer(context, (_request, response) => response.writeHead(401).end());
    const authServerMetadataUrl = pinned.replace('{host}', new URL(url).host);
    const entry = (clientId) => ({ type: 'http', url, oauth: { authServerMetadataUrl, clientId } });
    for (const clientId of [undefined, 'me']) {
      const { servers } = await getReport(createProbeEnvironment(context, { entry: entry(clientId) }), 'probe');
      expect(servers[0].probe.issue).toContain(`"oauth.authServerMetadataUrl" ${expectedText}`);
    }
  });

  test('reports that metadata for another resource prevents a sign-in', async (context) => {
    const url = `http://127.0.0.1:${await getMockServerPort(context, { MOCK_OAUTH: 'other-resource' })}/http/401-challenge`;
    const { servers } = await getReport(createProbeEnvironment(context, { entry: { type: 'http', url } }), 'probe');
    expect(servers[0].probe.issue).toContain('sign-in cannot succeed: its OAuth metadata names another URL');
  });
});

describe.concurrent('live tools', () => {
  test('a modern server that starts after discovery has timed out still connects', async (context) => {
    // The server reads no input until `initialize` arrives, and then responds immediately.
    const script = 'read -r first; read -r second; (echo "$second"; cat) | node {{MOCK_SERVER}} stdio modern';
    const { servers } = await getReport(
      createProbeEnvironment(context, { late: { command: 'sh', args: ['-c', script] } }),
      'probe',
    );
    expect(servers[0].probe).toMatchObject({ status: 'connected', protocol: '2026-07-28' });
  });

  test('names collide across servers, and findings are located at the server keys', async (context) => {
    const files = {
      'project/one.json': JSON.stringify([createValidTool('b__c')]),
      'project/two.json': JSON.stringify([createValidTool('c')]),
    };
    const environment = createProbeEnvironment(
      context,
      { a: createFileServerEntry('one.json'), a__b: createFileServerEntry('two.json') },
      { files, scope: 'project' },
    );
    const { findings, tools } = await getReport(environment, 'probe');
    expect(tools.map(({ fate }) => fate)).toEqual(['sent', 'dropped']);
    expect(findings.find(({ rule }) => rule === 'tool-name-collision')).toMatchObject({
      server: 'a__b',
      tool: 'c',
      file: '.mcp.json',
      related: [{ file: '.mcp.json' }],
    });
  });

  test('alwaysLoad counts the tokens as preloaded', async (context) => {
    const environment = createProbeEnvironment(context, {
      deferredServer: createMockServerEntry('legacy'),
      preloadedServer: { ...createMockServerEntry('legacy'), alwaysLoad: true },
    });
    const [deferredServer, preloadedServer] = (await getReport(environment, 'probe')).estimatedTokens;
    expect(preloadedServer).toEqual({ server: 'preloadedServer', upFront: deferredServer.deferred, deferred: 0 });
    expect(deferredServer.upFront).toBeLessThan(preloadedServer.upFront);
  });

  test('rules and hooks that name no tool are reported, and no others', async (context) => {
    const hook = { type: 'mcp_tool', server: 'mock', tool: 'betta' };
    const settings = {
      permissions: {
        allow: ['mcp__mock', 'mcp__mock__*', 'mcp__mock__al*', 'mcp__mock__get_*', 'mcp__other__x'],
        deny: ['mcp__mock__alpha(text:x)', 'mcp__mock__alpah', 'mcp__mock__a.b'],
      },
      hooks: {
        PreToolUse: [
          { matcher: 'Bash|mcp__mock__beta|mcp__mock__gamma', hooks: [hook] },
          { matcher: 'mcp__mock__(alpha|x)|mcp__mock__put.*|mcp__mock__bet', hooks: [] },
        ],
      },
    };
    const environment = createProbeEnvironment(
      context,
      { mock: createMockServerEntry('legacy') },
      { files: { 'project/.claude/settings.json': JSON.stringify(settings) } },
    );
    const findings = (await getReport(environment, 'probe')).findings.filter(({ rule }) => rule === 'unknown-tool');
    expect(findings.map(({ severity, message }) => `${severity} ${message.split(' ')[0]}`)).toEqual([
      'warning "get_*"',
      'error "alpah"',
      'warning "gamma"',
      'warning "betta"',
      'warning "put.*"',
    ]);
  });

  test('a saved list has the same dispositions as the live list', async (context) => {
    const tools = [
      createValidTool('a.b'),
      createValidTool('a_b'),
      createValidTool('c', { inputSchema: {} }),
      createValidTool('d'),
    ];
    const environment = createProbeEnvironment(
      context,
      { mock: createFileServerEntry('list.json') },
      { files: { 'project/list.json': JSON.stringify(tools) } },
    );
    const live = await getReport(environment, 'probe', '--save-tools', 'out/lists');
    expect(live.tools.map(({ fate }) => fate)).toEqual(['rewritten', 'dropped', 'dropped', 'sent']);
    expect((await getReport(environment, 'tools', 'out/lists/mock.json')).tools).toEqual(live.tools);
  });

  test('a saved list replaces an earlier one, and no other file', async (context) => {
    const manifest = '{"name":"mine","tools":[]}';
    const environment = createProbeEnvironment(
      context,
      { package: createMockServerEntry('modern') },
      { files: { 'project/package.json': manifest } },
    );
    const saveTools = async (directory) => (await runCommand(environment, ['probe', '--save-tools', directory])).code;
    expect([await saveTools('out'), await saveTools('out'), await saveTools('.')]).toEqual([0, 0, 2]);
    expect(readFileSync(join(environment.host.cwd, 'package.json'), 'utf8')).toBe(manifest);
  });

  test('a saved list keeps plain settings and schema keywords, but no secret word', async (context) => {
    const tools = [createValidTool('list_directory', { description: 'read-only mrbl7x window grdn8y' })];
    const env = { MODE: 'directory', KIND: '${KIND}', PASSWORD: 'mrbl7x', USER: 'mrbl7x', PLACE: '${PLACE}' };
    const args = ['--access=read-only', '--token=grdn8y', '--area=grdn8y'];
    const environment = createProbeEnvironment(
      context,
      { mock: { ...createMockServerEntry('file', 'file=list.json', ...args), env: { ...env, ACCESS: 'read-only' } } },
      { files: { 'project/list.json': JSON.stringify(tools) }, env: { KIND: 'object', PLACE: 'window' } },
    );
    await runCommand(environment, ['probe', '--save-tools', '.']);
    expect(JSON.parse(readFileSync(join(environment.host.cwd, 'mock.json'), 'utf8')).tools).toEqual([
      createValidTool('list_directory', { description: 'read-only ****** window ******' }),
    ]);
  });
});

describe.concurrent('the lock file', () => {
  async function createLockedEnvironment(context, list) {
    const environment = createProbeEnvironment(
      context,
      { mock: createFileServerEntry('list.json') },
      { scope: 'project' },
    );
    const writeToolList = (content) =>
      writeFileSync(
        join(environment.host.cwd, 'list.json'),
        typeof content === 'string' ? content : JSON.stringify(content),
      );
    const updateLock = async () => {
      await runCommand(environment, ['probe', '--update-lock']);
      return readFileSync(join(environment.host.cwd, 'mcpvet-lock.json'), 'utf8');
    };
    writeToolList(list);
    return { environment, writeToolList, updateLock, text: await updateLock() };
  }

  test('does not depend on the order of tools or keys, and is unchanged by a failed probe', async (context) => {
    const tools = [createValidTool('b'), createValidTool('__proto__'), createValidTool('a')];
    const { environment, writeToolList, updateLock, text } = await createLockedEnvironment(context, tools);
    writeToolList(tools.toReversed().map((tool) => Object.fromEntries(Object.entries(tool).reverse())));
    expect(getMessages(await getReport(environment, 'probe'), 'tool-changed')).toEqual([]);
    expect(await updateLock()).toBe(text);
    writeToolList('broken');
    expect(await updateLock()).toBe(text);
  });

  test('shows what was added, removed and changed', async (context) => {
    const createToolWithToken = (text) =>
      createValidTool('quiet', { description: `Use ghp_${createFakeSecret(36, text)}` });
    const before = [
      createValidTool('gone'),
      createValidTool('read', { description: 'Reads a page.' }),
      createToolWithToken('first words'),
    ];
    const { environment, writeToolList } = await createLockedEnvironment(context, {
      instructions: 'Be brief.',
      tools: before,
    });
    writeToolList({
      instructions: 'Be thorough.',
      tools: [
        createValidTool('new'),
        createValidTool('read', { description: 'Reads a mailbox.' }),
        createToolWithToken('other words'),
      ],
    });
    const messages = getMessages(await getReport(environment, 'probe'), 'tool-changed');
    expect(messages.map((message) => message.replace(' since mcpvet-lock.json was written', ''))).toEqual([
      'the instructions of "mock" changed: "Be [-brief-]{+thorough+}."',
      'the tool "gone" of "mock" was removed',
      'the tool "new" of "mock" was added',
      'the tool "quiet" of "mock" changed: in text that is redacted as a secret',
      'the tool "read" of "mock" changed: description: "Reads a [-page-]{+mailbox+}."',
    ]);
  });

  test('may omit a user-scope server, but not a project server', async (context) => {
    const files = { 'project/mcpvet-lock.json': '{"version":1,"servers":{}}' };
    const getChangesInScope = async (scope) =>
      getMessages(
        await getReport(
          createProbeEnvironment(context, { mock: createMockServerEntry('legacy') }, { scope, files }),
          'probe',
        ),
        'tool-changed',
      );
    expect(await getChangesInScope('user')).toEqual([]);
    expect(await getChangesInScope('project')).toEqual([expect.stringContaining('is not in mcpvet-lock.json')]);
  });

  test('keeps the servers of other directories, and all others when one is named', async (context) => {
    const servers = { below: { source: 'sub/.mcp.json', tools: {} }, gone: { source: '.mcp.json', tools: {} } };
    const files = {
      'project/mcpvet-lock.json': JSON.stringify({ version: 2, servers }),
      'project/sub/.mcp.json': '{"mcpServers":{"below":{"command":"true"}}}',
    };
    const environment = createProbeEnvironment(
      context,
      { mock: createMockServerEntry('legacy') },
      { scope: 'project', files },
    );
    const updateLock = async (...names) => {
      const { stderr } = await runCommand(environment, ['probe', ...names, '--update-lock']);
      const lock = JSON.parse(readFileSync(join(environment.host.cwd, 'mcpvet-lock.json'), 'utf8'));
      return [Object.keys(lock.servers), stderr.match(/Removed \S+/g)];
    };
    expect(await updateLock('mock')).toEqual([['below', 'gone', 'mock'], null]);
    expect(await updateLock()).toEqual([['below', 'mock'], ['Removed "gone"']]);
  });

  test('of another version stops the run', async (context) => {
    const environment = createProbeEnvironment(
      context,
      {},
      { files: { 'project/mcpvet-lock.json': '{"version":3,"servers":{}}' } },
    );
    expect(await runCommand(environment, ['probe'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"version" must be 1'),
    });
  });
});

test.for([['--timeout', '5s'], ['--concurrency', '0'], ['nobody']])(
  'probe %s is a usage error',
  async (args, context) => {
    expect((await runCommand(createProbeEnvironment(context, {}), ['probe', ...args])).code).toBe(2);
  },
);

describe.concurrent('the wait before the first turn', () => {
  const createSlowEntry = (milliseconds) => createMockServerEntry('legacy', `delay=${milliseconds}`);
  const withStartupWait = (milliseconds) => ({ env: { CLAUDE_CODE_MCP_STARTUP_WAIT_MS: milliseconds } });

  test.for([
    ['is 2 s in a headless run', createSlowEntry(1100), {}, '2 s'],
    ['follows the variable', createSlowEntry(100), withStartupWait('50'), '0.05 s'],
    ['keeps its default when the variable has a unit', createSlowEntry(1100), withStartupWait('4s'), '2 s'],
    ['is 5 s longer with alwaysLoad', { ...createSlowEntry(2600), alwaysLoad: true }, withStartupWait('0'), '5 s'],
  ])('%s', async ([, entry, options, wait], context) => {
    const report = await getReport(createProbeEnvironment(context, { entry }, options), 'probe', '--headless');
    expect(getMessages(report, 'slow-start')).toEqual([expect.stringContaining(`more than ${wait} to connect`)]);
  });

  test('is unlimited for a server from --mcp-config', async (context) => {
    const files = { 'project/more.json': JSON.stringify({ mcpServers: { entry: createSlowEntry(1100) } }) };
    const environment = createProbeEnvironment(context, {}, { files });
    const report = await getReport(environment, 'probe', '--headless', '--mcp-config', 'more.json');
    expect([report.servers[0].probe.status, getMessages(report, 'slow-start')]).toEqual(['connected', []]);
  });
});

test.for([
  ['http://127.0.0.1:1/mcp', 'is a URL, not a program'],
  ['node server.js', 'contains arguments'],
  ['no-such-program', 'no-such-program'],
])('the text format reports the command %j once', async ([command, expectedText], context) => {
  const { stdout } = await runCommand(createProbeEnvironment(context, { entry: { command } }), ['probe']);
  expect(stdout.match(/error\[[\w-]+/g)).toEqual(['error[connection-failed']);
  expect(stdout.replaceAll(/\s+/g, ' ')).toContain(expectedText);
  expect(stdout).toContain('Found 1 error');
});
