// TLS, proxies and compression, all on loopback.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { matchesNoProxy } from '../../src/probe/no-proxy.ts';
import { getReport } from '../../testkit/test-environment.ts';
import { createProbeEnvironment, createValidTool, listenOnLoopback, startHttpServer } from '../support/live.ts';
import { skipWithout } from '../support/requirements.ts';

const RESULT = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'a', version: '1' },
  tools: [createValidTool('a')],
};

function createMcpListener(headers = {}, encode = (body) => body) {
  return async (request, response) => {
    const { id } = JSON.parse((await text(request)) || '{}');
    response.writeHead(id ? 200 : 202, { 'content-type': 'application/json', ...headers });
    response.end(encode(JSON.stringify({ jsonrpc: '2.0', id, result: RESULT })));
  };
}

async function probeEntry(context, entry, env = {}, ...args) {
  return (await getReport(createProbeEnvironment(context, { entry }, { env }), 'probe', ...args)).servers[0].probe;
}

async function startTunnelProxy(context, onConnect) {
  const proxy = createServer().on('connect', ({ url }, socket) => {
    context.onTestFinished(() => void socket.destroy());
    onConnect(
      socket.on('error', () => {}),
      url,
    );
  });
  return `127.0.0.1:${await listenOnLoopback(context, proxy)}`;
}

describe.concurrent('with a private certificate authority', () => {
  async function startTlsServer(context, listener) {
    skipWithout('openssl', context);
    const { root } = createProbeEnvironment(context, {});
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key -out cert';
    // Without `-config`, OpenSSL requires a system file that a Windows installation can lack.
    writeFileSync(join(root, 'config'), '[req]\ndistinguished_name = name\n[name]\n');
    const subject = '-config config -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    await promisify(execFile)('openssl', `${request} ${subject}`.split(' '), { cwd: root });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(root, name)));
    const port = await listenOnLoopback(context, createTlsServer({ key, cert }, listener));
    return { port, url: `https://127.0.0.1:${port}`, caEnv: { NODE_EXTRA_CA_CERTS: join(root, 'cert') } };
  }

  test('HTTPS works once the authority is trusted', async (context) => {
    const { url, caEnv } = await startTlsServer(context, createMcpListener());
    const entry = { type: 'http', url };
    expect((await probeEntry(context, entry)).issue).toContain('NODE_EXTRA_CA_CERTS');
    expect(await probeEntry(context, entry, caEnv)).toMatchObject({ status: 'connected', toolCount: 1 });
  });

  test.for([
    [undefined, 'ok'],
    ['bundled', 'tls'],
  ])('the system store is used unless CLAUDE_CODE_CERT_STORE is %s (%s)', async ([store, cause], context) => {
    const { url, caEnv } = await startTlsServer(context, createMcpListener());
    const env = { SSL_CERT_FILE: caEnv.NODE_EXTRA_CA_CERTS, ...(store && { CLAUDE_CODE_CERT_STORE: store }) };
    expect((await probeEntry(context, { type: 'http', url }, env)).cause).toBe(cause);
  });

  test('HTTPS works through a tunnel, and a certificate error is not attributed to the proxy', async (context) => {
    const { port, url, caEnv } = await startTlsServer(context, createMcpListener());
    const targets = new Set();
    const HTTPS_PROXY = await startTunnelProxy(context, (socket, target) => {
      targets.add(target);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    const entry = { type: 'http', url };
    expect((await probeEntry(context, entry, { ...caEnv, HTTPS_PROXY })).status).toBe('connected');
    expect(targets).toEqual(new Set([`127.0.0.1:${port}`]));
    expect((await probeEntry(context, entry, { HTTPS_PROXY })).issue).not.toMatch(/proxy/i);
  });

  test.for([
    ['/absent', 'returned HTTP 404'],
    ['/page', 'returned something other than OAuth metadata'],
  ])('names the pinned metadata URL %s', async ([path, expectedText], context) => {
    const statuses = { '/': 401, '/page': 200 };
    const { url, caEnv } = await startTlsServer(context, (request, response) =>
      response.writeHead(statuses[request.url] ?? 404).end(),
    );
    const entry = { type: 'http', url, oauth: { authServerMetadataUrl: url + path } };
    expect((await probeEntry(context, entry, caEnv)).issue).toContain(`"oauth.authServerMetadataUrl" ${expectedText}`);
  });
});

test.for([
  ['http://[::1]:8000', '::1', true],
  ['http://[::1]:8000', '[::1]:8000', true],
  ['http://[::1]', '::1/128', true],
  ['http://10.1.2.3', 'a, 10.0.0.0/8', true],
  ['http://11.1.2.3', '10.0.0.0/8', false],
  ['http://10.1.2.3', '10.0.0.0/33 ::/0 10.*', false],
  ['http://a.example.test', '*.example.test', true],
  ['http://notexample.test', 'example.test', false],
  ['http://127.0.0.1', 'localhost', false],
  ['ws://example.test', 'example.test:80', true],
])('%s with NO_PROXY=%s bypasses the proxy: %s', ([url, noProxy, expected]) => {
  expect(matchesNoProxy(new URL(url), noProxy)).toBe(expected);
});

test.for([
  [['HTTP_PROXY', 'HTTPS_PROXY'], 'HTTPS_PROXY'],
  [['ALL_PROXY', 'HTTP_PROXY'], 'HTTP_PROXY'],
  [['ALL_PROXY'], 'ALL_PROXY'],
])('of %j, an http URL uses %s', async ([names, expectedName], context) => {
  const proxyUrl = await startHttpServer(context, (_request, response) => response.writeHead(502).end());
  const env = Object.fromEntries(names.map((name) => [name, proxyUrl]));
  const { issue } = await probeEntry(context, { type: 'http', url: 'http://127.0.0.1:2/mcp' }, env);
  expect(issue).toMatch(new RegExp(`proxy in ${expectedName} .*NO_PROXY`));
});

describe.concurrent('a failing proxy is named', () => {
  test.for([
    ['https', 'http', 403, 'proxy-refused'],
    ['https', 'http', 502, 'proxy-refused'],
    ['https', 'http', 302, 'proxy-refused'],
    ['wss', 'http', 403, 'proxy-refused'],
    ['https', 'http', 'nothing', 'timeout'],
    ['https', 'socks5', 'nothing', 'invalid-proxy'],
    ['https', 'https', 'nothing', 'tls'],
    ['http', 'https', 'nothing', 'tls'],
  ])('%s through %s, which responds with %s', async ([scheme, proxyScheme, status, cause], context) => {
    const proxy = await startTunnelProxy(
      context,
      (socket) => status === 'nothing' || socket.end(`HTTP/1.1 ${status} No\r\n\r\n`),
    );
    const entry = { type: scheme === 'wss' ? 'ws' : 'http', url: `${scheme}://127.0.0.1:2/mcp` };
    const variable = scheme === 'http' ? 'http_proxy' : 'HTTPS_PROXY';
    const timeout = cause === 'timeout' ? '1000' : '30000';
    const probe = await probeEntry(context, entry, { [variable]: `${proxyScheme}://${proxy}` }, '--timeout', timeout);
    expect(probe).toMatchObject({
      status: 'failed',
      cause,
      issue: expect.stringContaining(`the proxy in ${variable}`),
    });
    expect(probe.issue).not.toContain('"url"');
  });

  test('as a possible source of a plain HTTP response', async (context) => {
    const HTTP_PROXY = await startHttpServer(context, (_request, response) => response.writeHead(502).end());
    const { issue } = await probeEntry(context, { type: 'http', url: 'http://127.0.0.1:2/mcp' }, { HTTP_PROXY });
    expect(issue).toContain('it or the proxy in HTTP_PROXY returned HTTP 502');
  });
});

test.for([
  ['gzip', gzipSync, 'ok'],
  ['br', brotliCompressSync, 'ok'],
  ['gzip', (body) => gzipSync(body.padEnd(17 * 2 ** 20)), 'message-too-large'],
])(
  'a response encoded with %s is decompressed up to the size limit (%#)',
  async ([encoding, compress, cause], context) => {
    const url = await startHttpServer(context, createMcpListener({ 'content-encoding': encoding }, compress));
    expect((await probeEntry(context, { type: 'http', url, headers: { 'Accept-Encoding': encoding } })).cause).toBe(
      cause,
    );
  },
);
