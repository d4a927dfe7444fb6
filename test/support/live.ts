// Helpers for the tests of `probe` and `tools`.
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import type { TestContext } from 'vitest';
import type { Case } from '../../testkit/case.ts';
import { buildMockServerScript, startMockServer } from '../../testkit/start-mock-server.ts';
import { createDiskEnvironment, type TestEnvironment } from '../../testkit/test-environment.ts';
import { skipUnsupportedCase, skipWithout } from './requirements.ts';

/** Tests run concurrently, so each registers cleanup on its own context. */
type CleanupContext = Pick<TestContext, 'onTestFinished' | 'skip'>;

interface ProbeEnvironmentOptions extends Partial<Case> {
  readonly scope?: 'user' | 'local' | 'project';
  readonly trusted?: boolean;
  /** For `{{PORT}}`. */
  readonly port?: number | undefined;
}

/** On Windows a `headersHelper` runs in cmd.exe, so only a plain `node` command is portable. */
function needsUnixShell({ command, headersHelper = 'node ' }: { command?: string; headersHelper?: string }): boolean {
  return command === 'sh' || !headersHelper.startsWith('node ');
}

/** Creates a directory in which `mcpServers` are configured and, in project scope, approved. */
export function createProbeEnvironment(
  context: CleanupContext,
  mcpServers: object,
  options: ProbeEnvironmentOptions = {},
): TestEnvironment {
  const { scope = 'user', trusted = true, port, ...spec } = options;
  const project = { hasTrustDialogAccepted: trusted, ...(scope === 'local' && { mcpServers }) };
  const files = {
    'home/.claude.json': JSON.stringify({
      projects: { '{{ROOT}}/project': project },
      ...(scope === 'user' && { mcpServers }),
    }),
    ...(scope === 'project' && {
      'project/.mcp.json': JSON.stringify({ mcpServers }),
      'home/.claude/settings.json': '{"enableAllProjectMcpServers":true}',
    }),
    ...spec.files,
  };
  if (Object.values(mcpServers).some(needsUnixShell)) skipWithout('a Unix shell', context);
  skipUnsupportedCase({ ...spec, files }, context);
  const mockServerPath = buildMockServerScript();
  const environment = createDiskEnvironment(
    { ...spec, files },
    { MOCK_SERVER: mockServerPath, MOCK_SERVER_URL: pathToFileURL(mockServerPath).href, PORT: String(port) },
  );
  context.onTestFinished(environment.remove);
  return environment;
}

export function createMockServerEntry(...args: string[]): { command: string; args: string[] } {
  return { command: 'node', args: ['{{MOCK_SERVER}}', 'stdio', ...args] };
}

export async function getMockServerPort(
  context: CleanupContext,
  env?: Readonly<Record<string, string>>,
): Promise<number> {
  const { port, stop } = await startMockServer(env);
  context.onTestFinished(stop);
  return port;
}

/** Listens on a free loopback port, and returns the port. */
export async function listenOnLoopback(context: CleanupContext, server: Server): Promise<number> {
  // Concurrent tests can block the event loop for seconds, and an idle connection would close as it is reused.
  server.keepAliveTimeout = 0;
  server.listen(0, '127.0.0.1');
  context.onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

/** Serves `listener` on a free loopback port, and returns the origin. */
export async function startHttpServer(context: CleanupContext, listener: RequestListener): Promise<string> {
  return `http://127.0.0.1:${await listenOnLoopback(context, createServer(listener))}`;
}

export function createValidTool(name: string, fields: object = {}): object {
  return { name, description: 'Fine.', inputSchema: { type: 'object', properties: {} }, ...fields };
}
