// Negotiates a protocol revision as Claude Code does: `server/discover` first, then `initialize`.

import { LEGACY_PROTOCOLS, MODERN_PROTOCOL } from '../claude-code/versions/protocol.ts';
import type { Observations, ServerInfo } from '../model/connection.ts';
import { version } from '../package.ts';
import { asPlainObject, type PlainObject } from '../util/json-object.ts';
import { truncateEnd } from './capture.ts';
import { isProbeError, ProbeError, toFailure, withTimeout } from './failure.ts';
import { findInvalidDiscoveryField, findInvalidInitializeField } from './response-validation.ts';
import { type Rpc, UNSUPPORTED_VERSION } from './rpc.ts';

const CLIENT_INFO = { name: 'mcpvet', version };
/** The capabilities of Claude Code, since some servers list a tool only if the client has a capability. */
const CAPABILITIES = { roots: {}, elicitation: { form: {}, url: {} } };
const MODERN_PARAMS = {
  _meta: {
    'io.modelcontextprotocol/protocolVersion': MODERN_PROTOCOL,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    'io.modelcontextprotocol/clientCapabilities': CAPABILITIES,
  },
};

export interface NegotiatedConnection {
  readonly rpc: Rpc;
  readonly protocol: string;
  readonly capabilities: PlainObject;
  readonly instructions: unknown;
  readonly serverInfo: ServerInfo | undefined;
  /** The parameters that every request must include. */
  readonly params: PlainObject;
}

function parseServerInfo(value: unknown): ServerInfo | undefined {
  const { name, version: serverVersion } = asPlainObject(value) ?? {};
  return typeof name === 'string' && typeof serverVersion === 'string'
    ? { name: truncateEnd(name), version: truncateEnd(serverVersion) }
    : undefined;
}

/** Returns `undefined` if the response does not list `MODERN_PROTOCOL`. */
async function requestDiscovery(rpc: Rpc): Promise<NegotiatedConnection | undefined> {
  rpc.setProtocolVersion?.(MODERN_PROTOCOL);
  const result = await rpc.request('server/discover', MODERN_PARAMS);
  const { supportedVersions, capabilities, instructions, serverInfo, _meta } = result;
  if (![supportedVersions].flat().includes(MODERN_PROTOCOL)) return undefined;
  const invalidField = findInvalidDiscoveryField(result);
  if (invalidField) throw new ProbeError('initialize-invalid', { ...invalidField, request: 'server/discover' });
  return {
    rpc,
    protocol: MODERN_PROTOCOL,
    capabilities: asPlainObject(capabilities) ?? {},
    instructions,
    serverInfo: parseServerInfo(asPlainObject(_meta)?.['io.modelcontextprotocol/serverInfo'] ?? serverInfo),
    params: MODERN_PARAMS,
  };
}

async function requestInitialize(rpc: Rpc): Promise<NegotiatedConnection> {
  rpc.setProtocolVersion?.(undefined);
  const params = { protocolVersion: LEGACY_PROTOCOLS[0], capabilities: CAPABILITIES, clientInfo: CLIENT_INFO };
  const result = await rpc.request('initialize', params);
  const invalidField = findInvalidInitializeField(result);
  if (invalidField) throw new ProbeError('initialize-invalid', invalidField);
  const { serverInfo, instructions } = result;
  const [protocol, capabilities] = [String(result.protocolVersion), asPlainObject(result.capabilities) ?? {}];
  if (!LEGACY_PROTOCOLS.some((supported) => supported === protocol))
    throw new ProbeError('protocol-version', { detail: truncateEnd(protocol) });
  rpc.setProtocolVersion?.(protocol);
  await rpc.notify('notifications/initialized');
  return { rpc, protocol, capabilities, instructions, serverInfo: parseServerInfo(serverInfo), params: {} };
}

/** Without `discoverTimeoutMs`, sends only `initialize`. The caller applies the overall timeout. */
export async function negotiateProtocol(
  rpc: Rpc,
  discoverTimeoutMs: number | undefined,
  { notes }: Observations,
): Promise<NegotiatedConnection> {
  await rpc.start();
  if (discoverTimeoutMs === undefined) return requestInitialize(rpc);

  const discovery = requestDiscovery(rpc);
  let hasDiscoveryTimedOut = false;
  let invalidDiscoveryError: unknown;
  try {
    const negotiated = await withTimeout(discoverTimeoutMs, discovery);
    if (negotiated) return negotiated;
  } catch (error) {
    const { cause, detail = '' } = toFailure(error);
    if (cause === 'protocol-version' && !LEGACY_PROTOCOLS.some((supported) => detail.includes(supported))) throw error;
    hasDiscoveryTimedOut = cause === 'timeout';
    if (cause === 'initialize-invalid') invalidDiscoveryError = error;
  }
  if (hasDiscoveryTimedOut) {
    notes.add('discover-timeout');
    // A late response means that the server was only slow to start.
    const clearTimeoutNote = (): boolean => notes.delete('discover-timeout');
    discovery.then(
      clearTimeoutNote,
      (error) => isProbeError(error) && error.failure.rpcCode !== undefined && clearTimeoutNote(),
    );
  }
  try {
    return await requestInitialize(rpc);
  } catch (error) {
    // A server that rejects `initialize` supports only discovery, so its invalid discovery result is the cause.
    if (invalidDiscoveryError && toFailure(error).rpcCode !== undefined) throw invalidDiscoveryError;
    if (!hasDiscoveryTimedOut || toFailure(error).rpcCode !== UNSUPPORTED_VERSION) throw error;
    // The server has started and supports only the modern revision, so Claude Code retries discovery.
    const negotiated = await withTimeout(discoverTimeoutMs, requestDiscovery(rpc)).catch((retryError: unknown) => {
      throw toFailure(retryError).cause === 'timeout' ? new ProbeError('discover-timeout') : retryError;
    });
    if (!negotiated) throw error;
    return negotiated;
  }
}
