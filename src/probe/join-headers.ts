import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { NameValuePair } from '../claude-code/connection/spawn-options.ts';
import { ProbeError } from './failure.ts';

/** Joins headers whose names differ only in letter case, as `fetch` does. */
export function joinHeaders(pairs: readonly NameValuePair[]): Map<string, string> {
  const headers = new Map<string, string>();
  for (const [name, value] of pairs) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value.trim());
    } catch {
      throw new ProbeError('invalid-header', { detail: name });
    }
    const previousValue = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), previousValue === undefined ? value.trim() : `${previousValue}, ${value.trim()}`);
  }
  return headers;
}
