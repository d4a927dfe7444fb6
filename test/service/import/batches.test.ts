import { expect, test } from 'vitest';
import { defineRule } from '../../../src/engine/rule.ts';
import { fixDrafts } from '../../../src/service/import/draft.ts';
import { createFakeSecret } from '../../../testkit/case.ts';
import { createMemoryEnvironment } from '../../../testkit/test-environment.ts';
import { importValue } from '../../support/import.ts';

const withKey = (value, env = {}) => ({ command: 'tool', env: { ...env, API_KEY: value } });

test('each of many servers keeps its own entry, name and variable', async () => {
  const indexes = Array.from({ length: 150 }, (_, index) => index);
  const entries = indexes.map((index) => [`s ${index}`, withKey(createFakeSecret(32, `${index}`), { N: `${index}` })]);
  const { servers } = await importValue({ mcpServers: Object.fromEntries(entries) });
  expect(Object.entries(servers)).toEqual(
    indexes.map((index) => [
      `s-${index}`,
      withKey(index === 0 ? '${API_KEY}' : `\${S_${index}_API_KEY}`, { N: `${index}` }),
    ]),
  );
});

test('the first server gets the plain variable name, even if its secret needs a second pass', async () => {
  const { servers } = await importValue({
    servers: {
      first: withKey(createFakeSecret(32, 'first'), { REGION: '${input:region}' }),
      second: withKey(createFakeSecret(32, 'second')),
    },
  });
  expect([servers.first.env.API_KEY, servers.second.env.API_KEY]).toEqual(['${API_KEY}', '${SECOND_API_KEY}']);
});

test('a removed default is attributed to the first server that had one', async () => {
  const withDefault = (seed) => withKey(`\${API_KEY:-${createFakeSecret(32, seed)}}`);
  const { stderr } = await importValue({ mcpServers: { first: withDefault('a'), second: withDefault('b') } });
  expect(stderr).toContain('API_KEY: the default extracted from "env.API_KEY" of "first"');
});

test('an exception in a rule is reported for each draft that causes it', () => {
  const rule = defineRule({
    id: 'throws',
    category: 'security',
    severity: 'error',
    summary: 'Throws',
    server({ name }) {
      if (name !== 'b') throw new RangeError('too deep');
    },
  });
  const drafts = ['a', 'b', 'c'].map((name) => ({ name, json: '{"command":"tool"}' }));
  const results = fixDrafts(createMemoryEnvironment({ files: {} }).host, drafts, [rule]);
  expect(Array.from(results, ({ after }) => after.findings.length)).toEqual([1, 0, 1]);
});
