// Validates the results of the handshake and of list requests, as Claude Code 2.1.361 was observed to do.
import { initializeResult } from '#validators/initialize-result';
import { asPlainObject, type PlainObject } from '../util/json-object.ts';
import type { InvalidField } from './failure.ts';
import { findSchemaIssue } from './schema-issue.ts';

const MESSAGE_KEYS = ['jsonrpc', 'id', 'method', 'params', 'result', 'error'];

/** Claude Code ignores a message with any other key. */
export function hasOnlyMessageKeys(message: PlainObject): boolean {
  return Object.keys(message).every((key) => MESSAGE_KEYS.includes(key));
}

export function findInvalidEnvelopeField({ result, error }: PlainObject): InvalidField | undefined {
  if (error !== undefined) return { detail: 'error', expected: 'absent from a successful response' };
  const meta = asPlainObject(result)?._meta;
  return meta === undefined || asPlainObject(meta) ? undefined : { detail: '_meta', expected: 'an object' };
}

/** Loading the SDK's schemas takes longer than probing a fast server, so a validator generated from them runs first. */
export function findInvalidInitializeField(result: PlainObject): InvalidField | undefined {
  return initializeResult(result) ? undefined : findSchemaIssue(result);
}

/** The result of `server/discover` shares only these fields with that of `initialize`. */
export function findInvalidDiscoveryField({ capabilities, instructions }: PlainObject): InvalidField | undefined {
  const serverInfo = { name: '', version: '' };
  return findInvalidInitializeField({ protocolVersion: '', serverInfo, capabilities, instructions });
}

/** The cache fields are validated only if `isModern`. */
export function findInvalidPageField(result: PlainObject, isModern: boolean): InvalidField | undefined {
  const { nextCursor, resultType = 'complete', cacheScope = 'private', ttlMs = 0 } = result;
  if (typeof (nextCursor ?? '') !== 'string') return { detail: 'nextCursor', expected: 'a string' };
  if (!isModern) return undefined;
  if (resultType !== 'complete') return { detail: 'resultType', expected: '"complete"' };
  if (cacheScope !== 'public' && cacheScope !== 'private')
    return { detail: 'cacheScope', expected: '"public" or "private"' };
  return Number.isSafeInteger(ttlMs) && Number(ttlMs) >= 0
    ? undefined
    : { detail: 'ttlMs', expected: 'a non-negative integer' };
}
