// The evidence that the probe gives to the diagnosis layer, and the fields that the report has for a failure.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, test } from 'vitest';
import { createFakeSecret } from '../../testkit/case.ts';
import { getReport } from '../../testkit/test-environment.ts';
import { createMockServerEntry, createProbeEnvironment, startHttpServer } from '../support/live.ts';
import { skipWithout } from '../support/requirements.ts';

const createScript = (body) => ({ text: `#!/bin/sh\n${body}\n`, mode: 0o755 });

async function probeEntry(context, entry, options = {}, ...args) {
  const environment = createProbeEnvironment(context, { entry }, options);
  const report = await getReport(environment, 'probe', ...args);
  const finding = report.findings.find(({ rule }) => rule === 'connection-failed');
  return { environment, report, finding, probe: report.servers[0].probe };
}

test('a connected server has serverInfo, and no stderr or command', async (context) => {
  const { probe } = await probeEntry(context, createMockServerEntry('legacy'));
  expect(probe.serverInfo).toEqual({ name: expect.any(String), version: expect.any(String) });
  expect([probe.diagnosis, probe.stderr, probe.command]).toEqual([undefined, undefined, undefined]);
});

describe.concurrent('a stdio server that fails', () => {
  test('is diagnosed from files whose path comes from a variable', async (context) => {
    const files = { 'home/tool/package.json': '{"scripts":{"build":"tsc"}}' };
    const entry = { command: 'node', args: ['${TOOL_DIRECTORY}/dist/index.js'] };
    const { probe, finding } = await probeEntry(context, entry, {
      files,
      env: { TOOL_DIRECTORY: '{{ROOT}}/home/tool' },
    });
    expect(probe.diagnosis).toBe('build-missing');
    expect(finding.message).toContain(`"${join('${TOOL_DIRECTORY}', 'dist', 'index.js')}" does not exist`);
  });

  test('has one error if its command is not found', async (context) => {
    const { report } = await probeEntry(context, { command: 'absent-program' });
    expect(report.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule)).toEqual([
      'connection-failed',
    ]);
  });

  test('names an unset variable that the error quotes', async (context) => {
    const { finding } = await probeEntry(context, { command: 'node', args: ['${TOOL_DIRECTORY}/index.js'] });
    expect(finding.help).toBe('set TOOL_DIRECTORY');
  });

  test.for([
    ['cjs', 'const a = ;', 'compile-error', /server\.cjs:1\b/],
    ['mjs', 'const a = ;', 'compile-error', /"(?:[A-Z]:)?\/\w.*server\.mjs:1\b/],
    ['cjs', 'require("absent")', 'dependency-missing', /"absent" is not installed in ".*tool"/],
    ['mjs', 'import "absent"', 'dependency-missing', /"absent" is not installed in ".*tool"/],
    ['mjs', 'import "./helper"', 'module-format', /imports "helper" without the file extension/],
  ])('is diagnosed from the paths that Node.js prints for a .%s file with %s', async (row, context) => {
    const [extension, script, diagnosis, expectedMessage] = row;
    const files = {
      'project/tool/package.json': '{"dependencies":{"absent":"1"}}',
      'project/tool/helper.js': '',
      [`project/tool/server.${extension}`]: script,
    };
    const entry = { command: 'node', args: [`tool/server.${extension}`] };
    const { probe, finding } = await probeEntry(context, entry, { files });
    expect([probe.diagnosis, finding.message]).toEqual([diagnosis, expect.stringMatching(expectedMessage)]);
  });
});

describe.concurrent('a shell script that fails', () => {
  beforeEach((context) => skipWithout('a Unix shell', context));

  test('has its whole stderr, redacted and escaped', async (context) => {
    const password = createFakeSecret(16, 'stderr');
    const files = {
      'project/serve': createScript(String.raw`printf 'first\n\033[2Jlogin %s\n' "$PASSWORD" >&2; exit 1`),
    };
    const { probe } = await probeEntry(context, { command: './serve', env: { PASSWORD: password } }, { files });
    expect(probe).toMatchObject({ cause: 'exited', stderr: 'first\n\\u001b[2Jlogin ${PASSWORD}' });
  });

  test('has a command that passes the same arguments and environment, and contains no secret', async (context) => {
    const [token, key, inherited] = ['token', 'key', 'inherited'].map((seed) => createFakeSecret(24, seed));
    const entry = {
      command: './serve',
      args: ['--token', token, '--directory=${DATA}/notes', '${LEVEL:-debug}', '', "./it's $(here)"],
      env: { API_KEY: key, FORWARDED: '${SOURCE}' },
    };
    const env = { DATA: '/var/my data', SOURCE: inherited };
    const script = String.raw`printf '%s\n' "$@" "$API_KEY" "$FORWARDED" | tee received >/dev/null; [ -z "$REPLAY" ] || cat received; exit 1`;
    const { probe, environment, report } = await probeEntry(context, entry, {
      env,
      files: { 'project/serve': createScript(script) },
    });
    for (const secret of [token, key, inherited]) expect(JSON.stringify(report)).not.toContain(secret);
    const positions = Object.fromEntries(entry.args.map((argument, index) => [`ARG_${index + 1}`, argument]));
    const { stdout } = spawnSync('sh', ['-c', probe.command], {
      cwd: environment.host.cwd,
      env: { ...env, ...positions, PATH: process.env.PATH, API_KEY: key, REPLAY: '1' },
      encoding: 'utf8',
    });
    expect(stdout.split('\n'), probe.command).toEqual([
      ...['--token', token, '--directory=/var/my data/notes', 'debug', '', "./it's $(here)"],
      ...[key, inherited, ''],
    ]);
  });

  const passphrase = ['correct', 'horse', 'battery'].join('');
  const printVariable = { 'project/serve': createScript('echo "Error: cannot log in with $DATABASE" >&2; exit 1') };
  const printArguments = { 'project/serve': createScript('echo "Error: rejected $*" >&2; exit 1') };

  test.for([
    ['/usr/bin/env', [`DATABASE=${passphrase}`, './serve']],
    ['/usr/bin/env', ['-u', 'OTHER', 'DATABASE=plumjam', './serve']],
    ['/bin/sh', ['-c', `DATABASE=${passphrase} ./serve`]],
    ['/bin/sh', ['-c', "export DATABASE='plum jam'; exec ./serve"]],
  ])('has no value that %s %j assigns', async ([command, args], context) => {
    const { probe, report } = await probeEntry(context, { command, args }, { files: printVariable });
    expect(probe.stderr).toBe('Error: cannot log in with ${DATABASE}');
    expect(JSON.stringify(report)).not.toMatch(/horse|plum/);
  });

  test.for([
    [['fail', '-p', passphrase], 'fail -p ***'],
    [['fail', '-p', 'plumjam'], 'fail -p ***'],
    [[`--login=${passphrase}`], '--login=***'],
    [['generate-config', passphrase], 'generate-config ***'],
    [['migrate', '-p', '8080'], 'migrate -p 8080'],
  ])('has no password candidate of the arguments %j', async ([args, expected], context) => {
    const { probe } = await probeEntry(context, { command: './serve', args }, { files: printArguments });
    expect(probe.stderr).toBe(`Error: rejected ${expected}`);
  });

  test.for([
    [{ args: ['-p', passphrase] }, /ARG_2: set it to argument 2 of the entry/],
    [{ env: { API_KEY: passphrase } }, /API_KEY: set it to this env value of the entry/],
  ])('has a command that names the unset variable for %j', async ([fields, expected], context) => {
    const { probe } = await probeEntry(context, { command: './serve', ...fields }, { files: printArguments });
    expect(spawnSync('/bin/sh', ['-c', probe.command], { env: {}, encoding: 'utf8' }).stderr).toMatch(expected);
  });

  test('is diagnosed with the version of its runtime', async (context) => {
    const script = `[ "$1" = --version ] && echo v12.22.0 && exit; echo "SyntaxError: Unexpected token '?'" >&2; exit 1`;
    const { finding } = await probeEntry(
      context,
      { command: './node' },
      { files: { 'project/node': createScript(script) } },
    );
    expect(finding.message).toContain('Node.js 12.22.0 is older');
  });

  test('is not run with --version if it is not a runtime', async (context) => {
    const files = { 'project/serve': createScript('[ "$1" = --version ] && touch asked; exit 1') };
    const { probe, environment } = await probeEntry(context, { command: './serve' }, { files });
    expect([probe.cause, existsSync(join(environment.host.cwd, 'asked'))]).toEqual(['exited', false]);
  });

  test.for([
    ['echo "Listening on http://localhost:8000/mcp" >&2', 'timeout', 'http-server'],
    [String.raw`printf 'Content-Length: 2\r\n\r\n{}'`, 'bad-framing', 'content-length-framing'],
    [`echo '{"id":1,"result":{}}'`, 'timeout', 'not-json-rpc'],
  ])('to respond after %s', async ([script, cause, diagnosis], context) => {
    const files = { 'project/serve': createScript(`${script}; cat >/dev/null`) };
    const { probe } = await probeEntry(context, { command: './serve' }, { files }, '--timeout', '3000');
    expect(probe).toMatchObject({ cause, diagnosis });
  });
});

describe.concurrent('an HTTP error', () => {
  const result = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'a', version: '1' },
  };

  test.for([
    ['initialize', 503, 'returned HTTP 503 for initialize'],
    ['notifications/initialized', 400, 'responds to notifications/initialized with HTTP 400'],
    ['tools/list', 500, 'tools/list failed with HTTP 500'],
  ])('names the request %s, and is not explained with local files', async ([failing, status, message], context) => {
    const url = await startHttpServer(context, async (request, response) => {
      const { id, method } = JSON.parse((await text(request)) || '{}');
      if (method === failing) response.writeHead(status).end("ENOENT: no such file or directory, open '/srv/a.json'");
      else if (!method) response.writeHead(405).end();
      else
        response
          .writeHead(id ? 200 : 202, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    const { finding } = await probeEntry(context, { type: 'http', url });
    expect(finding.message).toContain(message);
  });
});
