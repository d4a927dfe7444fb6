// Streamable HTTP and legacy SSE, on the SDK's transports.
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isProbeError, ProbeError, withTimeout } from './failure.ts';
import { createFetch } from './fetch.ts';
import type { Remote } from './remote.ts';
import type { TransportFactory } from './rpc.ts';

const RESUMPTION_DELAY_MS = 1000;
const SESSION_TERMINATION_TIMEOUT_MS = 500;

/** The SDK's own errors concern a body that it cannot parse, and quote that body, so they are replaced. */
function throwProbeError(error: unknown): never {
  throw isProbeError(error) ? error : new ProbeError('not-mcp');
}

/**
 * The server sets the delay before a stream is resumed. On close, the SDK clears only its most recent timer, so another
 * could keep the process alive. While a response is pending, its timeout does that instead.
 */
function unrefResumptionTimers(transport: StreamableHTTPClientTransport): void {
  let timer: NodeJS.Timeout | undefined;
  Object.defineProperty(transport, '_reconnectionTimeout', {
    get: () => timer,
    set(value: NodeJS.Timeout | undefined) {
      timer = value?.unref();
    },
  });
}

export function createHttpTransport(remote: Remote): TransportFactory {
  return ({ message, end }) => {
    const transport = new StreamableHTTPClientTransport(remote.url, {
      fetch: createFetch(remote, end),
      reconnectionOptions: {
        maxRetries: 2,
        initialReconnectionDelay: RESUMPTION_DELAY_MS,
        maxReconnectionDelay: RESUMPTION_DELAY_MS,
        reconnectionDelayGrowFactor: 1,
      },
    });
    transport.onmessage = message;
    unrefResumptionTimers(transport);
    return {
      start: () => transport.start(),
      send: (outgoing) => transport.send(outgoing as JSONRPCMessage).catch(throwProbeError),
      setProtocolVersion: (version) => transport.setProtocolVersion(version ?? ''),
      async close() {
        // Releases the server's session. A failure here does not affect the connection status.
        await withTimeout(SESSION_TERMINATION_TIMEOUT_MS, transport.terminateSession()).catch(() => {});
        await transport.close();
      },
    };
  };
}

export function createSseTransport(remote: Remote): TransportFactory {
  return ({ message, end }) => {
    const fetch = createFetch(remote, end);
    const transport = new SSEClientTransport(remote.url, {
      fetch,
      eventSourceInit: {
        // The event source keeps only an error's message, so the error is forwarded from here.
        fetch: (url, init) =>
          fetch(url, init).catch((error: unknown) => {
            end(error);
            throw error;
          }),
      },
    });
    transport.onmessage = message;
    transport.onerror = (error) => {
      if (error instanceof SseError) end(new ProbeError(error.code ? 'not-mcp' : 'connection-reset'));
    };
    return {
      start: () =>
        transport.start().catch((error: unknown) => {
          throw new ProbeError(error instanceof SseError ? 'not-mcp' : 'endpoint-origin');
        }),
      send: (outgoing) => transport.send(outgoing as JSONRPCMessage).catch(throwProbeError),
      setProtocolVersion: (version) => transport.setProtocolVersion(version ?? ''),
      close: () => transport.close(),
    };
  };
}
