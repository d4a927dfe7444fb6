import { InitializeResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { PlainObject } from '../util/json-object.ts';
import { truncateEnd } from './capture.ts';
import type { InvalidField } from './failure.ts';

function formatExpectedType(type: string): string {
  return type === 'object' || type === 'record' ? 'an object' : `${type === 'array' ? 'an' : 'a'} ${type}`;
}

/** Returns the first field of the `initialize` result that the SDK's schema rejects. */
export function findSchemaIssue(result: PlainObject): InvalidField | undefined {
  const [issue] = InitializeResultSchema.safeParse(result).error?.issues ?? [];
  if (!issue) return undefined;
  // The SDK checks some capabilities with a custom predicate, which accepts only objects.
  const expected =
    issue.code === 'invalid_type' || issue.code === 'custom'
      ? formatExpectedType(issue.code === 'custom' ? 'object' : issue.expected)
      : 'valid under the MCP schema';
  return { detail: truncateEnd(issue.path.join('.')), expected };
}
