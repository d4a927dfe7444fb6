// Connects to a server and negotiates the protocol, with the same retries and fallbacks as Claude Code.

import { getVariable } from '../claude-code/config/variables.ts';
import { isAuthenticationFailure } from '../claude-code/connection/classification.ts';
import { DISCOVER_TIMEOUT_MS } from '../claude-code/versions/protocol.ts';
import type { Server } from '../model/config.ts';
import type { Failure, Observations } from '../model/connection.ts';
import type { Workspace } from '../model/workspace.ts';
import { getUptimeMs } from './clock.ts';
import { ProbeError, toFailure, withTimeout } from './failure.ts';
import { type NegotiatedConnection, negotiateProtocol } from './handshake.ts';
import { createHttpTransport, createSseTransport, createWebSocketTransport } from './network.ts';
import type { Remote } from './remote.ts';
import { createRpc, type TransportFactory } from './rpc.ts';
import { createStdioTransport } from './stdio.ts';

export interface ConnectionContext {
  readonly workspace: Workspace;
  readonly server: Server;
  readonly observations: Observations;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/**
 * Runs one handshake on a new transport, and closes it on failure. With `discoveryTransport`, tries discovery first.
 */
type AttemptHandshake = (
  createTransport: TransportFactory,
  discoveryTransport?: 'stdio' | 'http',
) => Promise<NegotiatedConnection>;

function usesDiscovery(workspace: Workspace, transport: 'stdio' | 'http'): boolean {
  if (!workspace.profile[transport === 'stdio' ? 'discoversOverStdio' : 'discoversOverHttp']) return false;
  const readVariable = (name: string): string | undefined => getVariable(workspace, name)?.value.trim();
  return readVariable('MCP_PROTOCOL_NEGOTIATION') !== 'legacy' && readVariable('MCP_SDK_GENERATION') !== 'v1';
}

/** All attempts share one deadline. */
function createAttempt({ workspace, observations, timeoutMs, signal }: ConnectionContext): AttemptHandshake {
  const deadline = getUptimeMs() + timeoutMs;
  return async (createTransport, discoveryTransport) => {
    const discoverTimeoutMs =
      discoveryTransport && usesDiscovery(workspace, discoveryTransport)
        ? Math.min(DISCOVER_TIMEOUT_MS[discoveryTransport], timeoutMs / 3)
        : undefined;
    const rpc = createRpc(createTransport, workspace.host.cwd, signal);
    try {
      return await withTimeout(deadline - getUptimeMs(), negotiateProtocol(rpc, discoverTimeoutMs, observations));
    } catch (error) {
      await rpc.close();
      const failure = toFailure(error);
      throw new ProbeError(failure.cause, { request: rpc.getLastMethod(), ...failure });
    }
  };
}

function isBadlyFramed({ nonProtocolOutput = '', partialLine = '' }: Observations): boolean {
  return /"jsonrpc"|^Content-Length:/im.test(`${nonProtocolOutput}${partialLine}`);
}

async function connectStdio(
  { workspace, server, observations }: ConnectionContext,
  attemptHandshake: AttemptHandshake,
): Promise<NegotiatedConnection> {
  const createTransport = createStdioTransport(workspace, server, observations);
  try {
    return await attemptHandshake(createTransport, 'stdio');
  } catch (error) {
    const { cause, request } = toFailure(error);
    if (cause === 'timeout' && isBadlyFramed(observations)) throw new ProbeError('bad-framing', { request });
    if (cause !== 'exited' || !usesDiscovery(workspace, 'stdio')) throw error;
  }
  const negotiated = await attemptHandshake(createTransport);
  observations.notes.add('discover-crash');
  return negotiated;
}

/** Whether `httpStatus` means that the server rejects the transport rather than the credentials. */
function suggestsOtherTransport({ httpStatus }: Failure, { profile }: Workspace): boolean {
  return profile.connection.sseFallbackStatuses.some((status) => status === httpStatus);
}

async function connectHttp(
  workspace: Workspace,
  remote: Remote,
  attemptHandshake: AttemptHandshake,
): Promise<NegotiatedConnection> {
  try {
    return await attemptHandshake(createHttpTransport(remote), 'http');
  } catch (error) {
    if (!suggestsOtherTransport(toFailure(error), workspace)) throw error;
    const negotiated = await attemptHandshake(createSseTransport(remote)).catch((retryError: unknown) => {
      const failure = toFailure(retryError);
      const isSseServer =
        isAuthenticationFailure(failure) || failure.rpcCode !== undefined || failure.cause === 'endpoint-origin';
      throw isSseServer ? retryError : error;
    });
    if (!workspace.profile.fallsBackToSse) {
      await negotiated.rpc.close();
      throw new ProbeError('wrong-transport');
    }
    remote.observations.usedSseFallback = true;
    return negotiated;
  }
}

/** Claude Code has no fallback for `sse` and `ws`. The probe tries HTTP only to identify the cause. */
async function connectStream(
  workspace: Workspace,
  remote: Remote,
  createTransport: TransportFactory,
  attemptHandshake: AttemptHandshake,
): Promise<NegotiatedConnection> {
  try {
    return await attemptHandshake(createTransport);
  } catch (error) {
    if (!suggestsOtherTransport(toFailure(error), workspace)) throw error;
    const url = new URL(remote.url.href.replace(/^ws/, 'http'));
    const httpConnection = await attemptHandshake(createHttpTransport({ ...remote, url }), 'http').catch(
      (retryError: unknown) => void toFailure(retryError),
    );
    await httpConnection?.rpc.close();
    throw httpConnection ? new ProbeError('wrong-transport') : error;
  }
}

/** `remote` is absent for a stdio server. */
export function connectServer(
  connectionContext: ConnectionContext,
  remote: Remote | undefined,
): Promise<NegotiatedConnection> {
  const attemptHandshake = createAttempt(connectionContext);
  const { transport } = connectionContext.server.entry;
  if (!remote) return connectStdio(connectionContext, attemptHandshake);
  if (transport === 'http') return connectHttp(connectionContext.workspace, remote, attemptHandshake);
  return connectStream(
    connectionContext.workspace,
    remote,
    transport === 'sse' ? createSseTransport(remote) : createWebSocketTransport(remote),
    attemptHandshake,
  );
}
