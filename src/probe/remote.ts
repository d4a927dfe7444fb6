import type { Agent } from 'node:http';
import type { Observations } from '../model/connection.ts';

export interface Remote {
  /** Has no username or password; those are sent in the Authorization header. */
  readonly url: URL;
  /** Keyed by lowercase header name. */
  readonly headers: ReadonlyMap<string, string>;
  readonly observations: Observations;
  /** Aborts every request. */
  readonly signal: AbortSignal;
  createAgent(url: URL): Agent | undefined;
}
