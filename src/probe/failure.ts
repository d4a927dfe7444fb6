import type { Failure, FailureCause } from '../model/connection.ts';

/** `detail` is the path of the invalid field. */
export type InvalidField = Required<Pick<Failure, 'detail' | 'expected'>>;

/** Propagates a `Failure` through promises and through the SDK's transports, which rethrow errors from `fetch`. */
export class ProbeError extends Error {
  override readonly name = 'ProbeError';
  readonly failure: Failure;

  constructor(cause: FailureCause, details: Omit<Failure, 'cause'> = {}) {
    super(cause);
    this.failure = { cause, ...details };
  }
}

/** Compares `name`, since each bundle has its own copy of the class. */
export function isProbeError(error: unknown): error is ProbeError {
  return error instanceof Error && error.name === 'ProbeError';
}

/** Rethrows any other `error`, which is a bug or the caller's abort reason. */
export function toFailure(error: unknown): Failure {
  if (isProbeError(error)) return error.failure;
  throw error;
}

const NETWORK_CAUSES: readonly (readonly [RegExp, FailureCause])[] = [
  [/^ECONNREFUSED$/, 'connection-refused'],
  [/^(?:ECONNRESET|EPIPE)$/, 'connection-reset'],
  [/^(?:ENOTFOUND|EAI_)/, 'dns'],
  [/^EPROTO$|SSL|TLS|CERT|SIGNATURE/, 'tls'],
  [/^HPE_|^WS_ERR_/, 'not-mcp'],
];

/** Keeps only the error code, since the message contains the URL. */
export function toNetworkError(error: unknown): ProbeError {
  if (isProbeError(error)) return error;
  const { code } = error as NodeJS.ErrnoException;
  return new ProbeError(NETWORK_CAUSES.find(([codes]) => codes.test(code ?? ''))?.[1] ?? 'network', { detail: code });
}

/** Rejects with `ProbeError('timeout')` if `promise` is still pending after `timeoutMs`. */
export function withTimeout<Result>(timeoutMs: number, promise: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout;
  const timeout = new Promise<never>((_resolve, reject) => {
    // `taskkill` blocks the event loop, so a response that arrived meanwhile is read before the rejection.
    timer = setTimeout(() => setImmediate(reject, new ProbeError('timeout')), Math.max(timeoutMs, 0));
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}
