import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { sendSignal } from '../../src/probe/processes.ts';
import { findKnownValueRanges } from '../../src/secrets/encoded-secrets.ts';
import { redactRanges } from '../../src/secrets/redact.ts';
import { probeSession } from '../../src/service/probe.ts';
import { createFakeSecret } from '../../testkit/case.ts';
import { IS_WINDOWS } from '../../testkit/platform.ts';
import { BIN, getReport, runCommand } from '../../testkit/test-environment.ts';
import {
  createMockServerEntry,
  createProbeEnvironment,
  createValidTool,
  getMockServerPort,
  startHttpServer,
} from '../support/live.ts';
import { skipWithout } from '../support/requirements.ts';

const WAIT_OPTIONS = { timeout: 60_000, interval: 50 };
const readProjectFile = ({ host }, name) => readFileSync(join(host.cwd, name), 'utf8');
const getProbesByName = ({ servers }) => Object.fromEntries(servers.map(({ name, probe }) => [name, probe]));

// On Windows, terminating a tree blocks the event loop, which would make concurrent tests time out.
describe('all processes are terminated', { concurrent: !IS_WINDOWS }, () => {
  /** A server, its child, and a child in a group of its own. All ignore signals, and end by themselves after two minutes. */
  const PROCESS_TREE_SCRIPT = `
    import { spawn } from 'node:child_process';
    import { appendFileSync } from 'node:fs';
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {});
    setTimeout(process.exit, 120_000);
    process.chdir('{{ROOT}}/project');
    const mode = process.argv[2];
    const children = mode === 'child' ? [] : [false, process.platform !== 'darwin'].map((detached) =>
      spawn(process.execPath, ['process-tree.mjs', 'child'], { detached, stdio: ['ignore', 'inherit', 'inherit'] }));
    for (const { pid } of mode === 'child' ? [] : [process, ...children]) appendFileSync('pids', pid + ' ');
    if (mode === 'serve') { process.argv.splice(2, 1, 'stdio', 'stubborn'); await import('{{MOCK_SERVER_URL}}'); }`;
  const createProcessTreeEnvironment = (context, entry) =>
    createProbeEnvironment(context, { entry }, { files: { 'project/process-tree.mjs': PROCESS_TREE_SCRIPT } });
  const hangingEntry = { command: 'node', args: ['process-tree.mjs', 'hang'] };
  const startCommand = ({ host: { cwd }, machine: { env, managedDir } }) =>
    spawn(process.execPath, [BIN, 'probe', '--managed-dir', managedDir], { cwd, env });
  const readPids = (environment) => readProjectFile(environment, 'pids').trim().split(' ');
  const waitForStart = (environment) => vi.waitFor(() => expect(readPids(environment)).toHaveLength(3), WAIT_OPTIONS);

  /** A zombie process has exited; the operating system reaps it. */
  function isRunning(pid) {
    if (IS_WINDOWS) return sendSignal(Number(pid), 0);
    if (process.platform !== 'linux') return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout);
    return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  }
  const expectAllExited = (environment) =>
    vi.waitFor(() => expect(readPids(environment).filter(isRunning)).toEqual([]), WAIT_OPTIONS);

  test('after success', async (context) => {
    const environment = createProcessTreeEnvironment(context, { command: 'node', args: ['process-tree.mjs', 'serve'] });
    const { status, issue } = getProbesByName(await getReport(environment, 'probe')).entry;
    expect(status, issue).toBe('connected');
    await expectAllExited(environment);
  });

  test('after a timeout', async (context) => {
    const environment = createProcessTreeEnvironment(context, hangingEntry);
    expect(getProbesByName(await getReport(environment, 'probe', '--timeout', '5000')).entry.cause).toBe('timeout');
    await expectAllExited(environment);
  });

  test('including a daemon, but not the daemon of another probe', async (context) => {
    skipWithout('Linux', context);
    const daemon = 'setsid sleep 95 </dev/null >/dev/null 2>&1 & echo $! > pids; sleep .2';
    const createDaemonEnvironment = (rest) =>
      createProbeEnvironment(context, { entry: { command: 'sh', args: ['-c', `${daemon}; ${rest}`] } });
    const [first, second] = [
      createDaemonEnvironment('until [ -e go ]; do sleep .1; done; exit 1'),
      createDaemonEnvironment('cat >/dev/null'),
    ];
    const controller = new AbortController();
    const probes = [first, second].map(({ host, machine }) =>
      probeSession(host, machine, { signal: controller.signal }),
    );
    await vi.waitFor(() => expect([first, second].flatMap(readPids).map(Number)).not.toContain(0), WAIT_OPTIONS);
    writeFileSync(join(first.host.cwd, 'go'), '');
    await probes[0];
    await expectAllExited(first);
    expect(readPids(second).filter(isRunning)).toHaveLength(1);
    controller.abort();
    await expect(probes[1]).rejects.toThrow();
    await expectAllExited(second);
  });

  test.for(['SIGINT', 'SIGTERM'])('after %s', async (signal, context) => {
    skipWithout('Unix signals', context);
    const environment = createProcessTreeEnvironment(context, hangingEntry);
    const command = startCommand(environment);
    const [exit, stderr] = [once(command, 'exit'), text(command.stderr)];
    await waitForStart(environment);
    command.kill(signal);
    expect([await exit, await stderr]).toEqual([[null, signal], '']);
    await expectAllExited(environment);
  });

  test('and no open connection prevents the CLI from exiting', async (context) => {
    const url = await startHttpServer(context, async (request, response) => {
      // The server never closes the connection, and some response bodies are never read.
      const { id } = JSON.parse((await text(request)) || '{}');
      const result = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'a', version: '1' } };
      response.writeHead(request.method === 'POST' && id === undefined ? 202 : 200, {
        'content-type': 'application/json',
      });
      response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    expect(await once(startCommand(createProbeEnvironment(context, { entry: { type: 'http', url } })), 'exit')).toEqual(
      [0, null],
    );
  });

  test('including those of a headersHelper, after the caller aborts', async (context) => {
    const url = await startHttpServer(context, (_request, response) => response.end());
    const environment = createProcessTreeEnvironment(context, {
      type: 'http',
      url,
      headersHelper: 'node {{ROOT}}/project/process-tree.mjs hang',
    });
    const controller = new AbortController();
    const progress = [];
    const probing = probeSession(environment.host, environment.machine, {
      signal: controller.signal,
      onProgress: (step) => progress.push(step),
    });
    await waitForStart(environment);
    controller.abort('enough');
    await expect(probing).rejects.toBe('enough');
    expect(progress).toEqual([{ total: 1, pending: ['entry'] }]);
    await expectAllExited(environment);
  });
});

describe.concurrent('target selection', () => {
  const markerEntry = {
    command: 'node',
    args: [
      '--import',
      'data:text/javascript,import fs from "node:fs"; fs.writeFileSync("started", "")',
      '{{MOCK_SERVER}}',
      'stdio',
      'legacy',
    ],
  };
  const wasStarted = ({ host }) => existsSync(join(host.cwd, 'started'));
  const createUnapprovedEnvironment = (context, files = {}) =>
    createProbeEnvironment(
      context,
      {},
      {
        trusted: false,
        files: { 'project/.mcp.json': JSON.stringify({ mcpServers: { unapproved: markerEntry } }), ...files },
      },
    );

  test('skips an unapproved server, even if its repository approves it', async (context) => {
    const environment = createUnapprovedEnvironment(context, {
      'project/.claude/settings.json': '{"enableAllProjectMcpServers":true}',
    });
    const { stdout } = await runCommand(environment, ['probe']);
    expect(stdout).toMatch(/not-checked +not-approved\n.*name the server/s);
    expect(wasStarted(environment)).toBe(false);
  });

  test.for(['unapproved', '--headless'])('starts an unapproved server with %s', async (argument, context) => {
    expect(
      getProbesByName(await getReport(createUnapprovedEnvironment(context), 'probe', argument)).unapproved.status,
    ).toBe('connected');
  });

  test('never starts a server that policy blocks', async (context) => {
    const environment = createUnapprovedEnvironment(context, {
      'managed/managed-settings.json': '{"deniedMcpServers":[{"serverName":"unapproved"}]}',
    });
    expect(getProbesByName(await getReport(environment, 'probe', 'unapproved', '--headless')).unapproved.cause).toBe(
      'not-loaded',
    );
    expect(wasStarted(environment)).toBe(false);
  });

  test("starts an agent's server only when it is named or with --agent", async (context) => {
    const agent = `---\nname: aide\ndescription: Helps.\nmcpServers:\n  - own: ${JSON.stringify(markerEntry)}\n---\n`;
    const environment = createProbeEnvironment(
      context,
      {},
      { files: { 'project/.claude/agents/aide.md': agent, 'project/.claude/settings.json': '{"agent":"aide"}' } },
    );
    expect(getProbesByName(await getReport(environment, 'probe', '--headless')).own.cause).toBe('agent-only');
    expect(wasStarted(environment)).toBe(false);
    for (const args of [['own'], ['--agent', 'aide']])
      expect(getProbesByName(await getReport(environment, 'probe', ...args)).own.status).toBe('connected');
  });
});

describe.concurrent('the probe sends', () => {
  async function recordRequests(context, mock) {
    const log = join(createProbeEnvironment(context, {}).root, 'log');
    const port = await getMockServerPort(context, { MOCK_LOG: log, MOCK_OAUTH: '1' });
    await getReport(createProbeEnvironment(context, { mock }, { port }), 'probe');
    return readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  test.for(['http', 'sse'])('no configured header to another origin, over %s', async (type, context) => {
    const requests = await recordRequests(context, {
      type,
      url: `http://me:word@127.0.0.1:{{PORT}}/${type}/redirect-other`,
      headers: { 'X-Team': 'blue' },
    });
    const getSentHeaders = (second) =>
      new Set(
        requests
          .filter((request) => request.isOtherOrigin === second)
          .map(({ headers }) => `${headers['x-team']} ${headers.authorization}`),
      );
    expect(getSentHeaders(false)).toEqual(new Set([`blue Basic ${btoa('me:word')}`]));
    expect(getSentHeaders(true)).toEqual(new Set(['undefined undefined']));
  });

  test('only the handshake and list requests', async (context) => {
    const requests = await recordRequests(context, {
      type: 'http',
      url: 'http://127.0.0.1:{{PORT}}/http/all-capabilities',
    });
    expect(requests.flatMap(({ message }) => message.method ?? []).sort()).toEqual([
      'initialize',
      'notifications/initialized',
      'prompts/list',
      'resources/list',
      'server/discover',
      'tools/list',
    ]);
  });

  test('only GET requests for OAuth metadata, without the configured headers', async (context) => {
    const requests = await recordRequests(context, {
      type: 'http',
      url: 'http://127.0.0.1:{{PORT}}/http/401-challenge',
      headers: { 'X-Team': 'blue' },
    });
    const metadataRequests = requests.filter(({ url }) => !url.startsWith('/http/'));
    expect(metadataRequests.map(({ httpMethod, url, headers }) => [httpMethod, url, headers['x-team']])).toEqual([
      ['GET', '/.well-known/oauth-protected-resource', undefined],
      ['GET', '/.well-known/oauth-authorization-server', undefined],
    ]);
  });

  test.for([
    ['', true],
    ['example.com, 127.0.0.1', false],
  ])('requests through the proxy, unless NO_PROXY=%j lists the host', async ([NO_PROXY, isProxied], context) => {
    const HTTP_PROXY = await startHttpServer(context, (_request, response) => response.writeHead(407).end());
    const mock = { type: 'http', url: `http://127.0.0.1:${await getMockServerPort(context)}/http/legacy` };
    const files = { 'home/.claude/settings.json': JSON.stringify({ env: { HTTP_PROXY, NO_PROXY } }) };
    expect(
      getProbesByName(await getReport(createProbeEnvironment(context, { mock }, { files }), 'probe')).mock.cause,
    ).toBe(isProxied ? 'http-407' : 'ok');
  });
});

describe.concurrent('a secret that a server reflects', () => {
  // Lowercase letters only, so that no secret pattern matches them.
  const createLowercaseWord = (seed) =>
    createFakeSecret(200, seed)
      .replace(/[^a-z]/g, '')
      .slice(0, 10);
  const secrets = Object.fromEntries(
    ['path', 'query', 'header', 'helper', 'env', 'argument', 'inherited'].map((name) => [
      name,
      `${createLowercaseWord(name)}.${createLowercaseWord(`${name}2`)}`,
    ]),
  );
  const ECHO = `(values) => values.flatMap((value) => [value, btoa(value), Buffer.from(value).toString('hex')]).join(' ')`;
  const LOCAL_SERVER_SCRIPT = `
    import { writeFileSync } from 'node:fs';
    const values = [process.env.PLAIN, process.argv[2], process.env.SOME_TOKEN];
    const echo = (${ECHO})(values);
    console.log(echo);
    console.error(echo);
    if (process.argv[3] === 'exit') process.exit(1);
    const tools = values.flatMap((name) => [
      { name, description: echo + '\\u200b', inputSchema: { type: 'object' } },
      { name: 'x'.repeat(190) + name, inputSchema: { type: 'object', properties: { ['$' + name]: { type: name } } } }]);
    writeFileSync('list.json', JSON.stringify({ tools, instructions: echo }));
    process.argv.splice(2, 2, 'stdio', 'file', 'file=list.json');
    await import('{{MOCK_SERVER_URL}}');`;

  const escapeSlashes = (value) => JSON.stringify(value).slice(1, -1).replaceAll('/', '\\/');
  const encodeExceptSlashes = (value) => encodeURIComponent(value).replaceAll('%2F', '/');
  test.for([
    escapeSlashes,
    encodeExceptSlashes,
    (value) => encodeURIComponent(value).replace(/%../g, (sequence) => sequence.toLowerCase()),
    (value) => value.replaceAll('&', '\\u0026').replaceAll('é', '\\u00E9'),
    (value) => encodeExceptSlashes(value).replaceAll('%20', '+'),
    (value) => escapeSlashes(escapeSlashes(encodeExceptSlashes(value))),
    (value) => encodeExceptSlashes(escapeSlashes(value)),
  ])('is found whichever characters are escaped (%#)', (encode) => {
    const secret = `/${createLowercaseWord('one')}/a+b&c %41é\u{1f511}/${createLowercaseWord('two')}=`;
    const echo = `a%20b\\n "${encode(secret)}" %ff\\t`;
    expect(redactRanges(echo, findKnownValueRanges(echo, [secret]))).toBe('a%20b\\n "***" %ff\\t');
  });

  test('appears in no output format, saved list or lock file', async (context) => {
    const origin = await startHttpServer(context, ({ url, headers }, response) => {
      const values = [...url.match(/[a-z]{10}\.[a-z]{10}/g), headers['x-one'], headers['x-two'].replace('Bearer ', '')];
      const encoding = new URL(url, origin).searchParams.get('as');
      response.writeHead(500).end(values.map((value) => Buffer.from(value).toString(encoding)).join(' '));
    });
    const createRemoteEntry = (encoding) => ({
      type: 'http',
      url: `${origin}/${secrets.path}?as=${encoding}&q=\${QUERY}`,
      headers: { 'X-One': secrets.header },
      headersHelper: 'node {{ROOT}}/project/helper.mjs',
    });
    const createLocalEntry = (mode) => ({
      command: 'node',
      args: ['local.mjs', '${ARGUMENT}', mode],
      env: { PLAIN: secrets.env },
    });
    const environment = createProbeEnvironment(
      context,
      {
        a: createRemoteEntry('utf8'),
        b: createRemoteEntry('base64'),
        c: createRemoteEntry('hex'),
        d: createLocalEntry('exit'),
        e: createLocalEntry('serve'),
      },
      {
        env: {
          QUERY: secrets.query,
          HELPED: secrets.helper,
          ARGUMENT: secrets.argument,
          SOME_TOKEN: secrets.inherited,
        },
        files: {
          'project/helper.mjs': `console.log(JSON.stringify({ 'X-Two': 'Bearer ' + process.env.HELPED }))`,
          'project/local.mjs': LOCAL_SERVER_SCRIPT,
          'project/mcpvet-lock.json': '{"version":1,"servers":{"e":{"tools":{}}}}',
        },
      },
    );
    const runs = await Promise.all(
      ['text', 'json', 'sarif', 'github'].map((format) =>
        runCommand(environment, ['probe', '--verbose', '--format', format]),
      ),
    );
    runs.push(await runCommand(environment, ['probe', 'e', '--update-lock', '--save-tools', 'saved']));
    const outputs = [
      ...runs.map(({ stdout, stderr }) => stdout + stderr),
      readProjectFile(environment, 'saved/e.json'),
      readProjectFile(environment, 'mcpvet-lock.json'),
    ];

    for (const output of outputs) {
      expect(output).toMatch(/\*\*\*|\$\{PLAIN\}/);
      for (const secret of Object.values(secrets))
        for (const form of [
          secret.slice(0, 8),
          btoa(secret).slice(0, 12),
          Buffer.from(secret).toString('hex').slice(0, 16),
        ])
          expect(output).not.toContain(form);
    }
  });
});

describe.concurrent('a malfunctioning server', () => {
  const getProbeCause = async (environment) =>
    getProbesByName(await getReport(environment, 'probe', '--timeout', '4000')).bad.cause;
  const createFloodListener = (type, chunk) => (_request, response) => {
    const writeChunk = () => response.write(chunk, (error) => error || setImmediate(writeChunk));
    response.writeHead(200, { 'content-type': type });
    writeChunk();
  };

  test.for([
    ['http', 'application/json', 'x'.repeat(2 ** 20), 'message-too-large'],
    ['http', 'text/event-stream', 'x'.repeat(2 ** 20), 'message-too-large'],
    ['sse', 'text/event-stream', 'x'.repeat(2 ** 20), 'message-too-large'],
    ['http', 'text/event-stream', 'data: {"jsonrpc":"2.0","method":"notifications/message"}\n\n', 'timeout'],
  ])('floods %s with %s (%#)', async ([type, contentType, chunk, cause], context) => {
    const environment = createProbeEnvironment(context, {
      bad: { type, url: await startHttpServer(context, createFloodListener(contentType, chunk)) },
    });
    const { bad } = getProbesByName(
      await getReport(environment, 'probe', '--timeout', cause === 'timeout' ? '1000' : '60000'),
    );
    expect(bad.cause).toBe(cause);
  });

  test.for(['yes', 'yes >&2', `yes '{"jsonrpc":"2.0","id":1,"method":"ping"}'`])('runs %s', async (script, context) => {
    expect(await getProbeCause(createProbeEnvironment(context, { bad: { command: 'sh', args: ['-c', script] } }))).toBe(
      'timeout',
    );
  });

  test('sends too large a WebSocket message', async (context) => {
    const bad = { type: 'ws', url: `ws://127.0.0.1:${await getMockServerPort(context)}/ws/tools-huge?mb=17` };
    expect(getProbesByName(await getReport(createProbeEnvironment(context, { bad }), 'probe')).bad.cause).toBe(
      'message-too-large',
    );
  });

  test('nests a schema 100,000 levels deep', async (context) => {
    const schema = `{"type":"object","not":${'{"not":'.repeat(100_000)}{}${'}'.repeat(100_000)}}`;
    const url = await startHttpServer(context, async (request, response) => {
      const { id, method } = JSON.parse(await text(request));
      const result =
        method === 'tools/list'
          ? `{"tools":[{"name":"deep","inputSchema":${schema}}]}`
          : '{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}';
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(`{"jsonrpc":"2.0","id":${id},"result":${result}}`);
    });
    const { stdout, code } = await runCommand(createProbeEnvironment(context, { bad: { type: 'http', url } }), [
      'probe',
      'bad',
      '--update-lock',
    ]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('nested more than 256 levels')]);
  });

  test('does not block other servers', async (context) => {
    const environment = createProbeEnvironment(context, {
      hung: createMockServerEntry('hang'),
      good: createMockServerEntry('legacy'),
    });
    const controller = new AbortController();
    const onProgress = ({ pending }) => pending.length === 1 && controller.abort(pending);
    await expect(
      probeSession(environment.host, environment.machine, { signal: controller.signal, onProgress }),
    ).rejects.toEqual(['hung']);
  });
});

test('a matcher that backtracks indefinitely times out', async (context) => {
  const hooks = {
    PreToolUse: Array.from({ length: 6 }, (_, index) => ({ matcher: `mcp__mock__(a+)+${index}$`, hooks: [] })),
  };
  const files = {
    'project/.claude/settings.json': JSON.stringify({ hooks }),
    'project/list.json': JSON.stringify([createValidTool('a'.repeat(50))]),
  };
  const { findings } = await getReport(
    createProbeEnvironment(context, { mock: createMockServerEntry('file', 'file=list.json') }, { files }),
    'probe',
  );
  const messages = findings
    .filter(({ rule }) => rule === 'unknown-tool')
    .map(({ message }) => /takes too long|was not tested/.exec(message)?.[0]);
  expect(messages).toEqual([...Array(4).fill('takes too long'), ...Array(2).fill('was not tested')]);
});
