import { expect, test } from 'vitest';
import { findInvalidInitializeField } from '../../src/probe/response-validation.ts';
import { findSchemaIssue } from '../../src/probe/schema-issue.ts';

const RESULT = {
  _meta: { progressToken: 1, 'io.modelcontextprotocol/related-task': { taskId: 'a' } },
  protocolVersion: '2025-06-18',
  instructions: 'a',
  capabilities: {
    experimental: { a: {} },
    extensions: { a: {} },
    logging: {},
    completions: {},
    prompts: { listChanged: true },
    resources: { subscribe: true, listChanged: true },
    tools: { listChanged: true },
    tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
  },
  serverInfo: {
    name: 'a',
    title: 'a',
    version: '1',
    websiteUrl: 'a',
    description: 'a',
    icons: [{ src: 'a', mimeType: 'a', sizes: ['a'], theme: 'dark' }],
  },
};
const REPLACEMENTS = [undefined, null, true, 1.5, 'text', [], {}];

/** Returns each copy of `value` in which one nested value is replaced. */
function listMutations(value) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, child]) =>
    [...REPLACEMENTS, ...listMutations(child)].map((item) => Object.assign(structuredClone(value), { [key]: item })),
  );
}

test("the generated validator accepts no result that the SDK's schema rejects", () => {
  const results = [RESULT, ...listMutations(RESULT)].map((result) => JSON.parse(JSON.stringify(result)));
  expect(findSchemaIssue(RESULT)).toBeUndefined();
  expect(results.map(findInvalidInitializeField)).toEqual(results.map(findSchemaIssue));
});
