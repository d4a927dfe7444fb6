import { expect, test } from 'vitest';
import { RULES } from '../../rules/index.ts';
import { checkRepository } from '../../src/service/check.ts';
import { createProjectCase } from '../../testkit/case.ts';
import { createMemoryEnvironment } from '../../testkit/test-environment.ts';
import { createCaseEnvironment, RULES_WITH_CASES, readRuleCases } from '../support/rule-cases.ts';

test('no serverFilter changes a finding of any rule case', () => {
  const unfilteredRules = RULES.map((rule) => ({ ...rule, serverFilter: undefined }));
  for (const ruleCase of RULES_WITH_CASES.flatMap(({ id }) => readRuleCases(id))) {
    const [filtered, unfiltered] = [RULES, unfilteredRules].map((rules) => {
      const { findings } = checkRepository(createCaseEnvironment(ruleCase).host, { rules });
      return findings.map(({ rule, at, message }) => `${rule} ${at.start} ${message}`);
    });
    expect(filtered, ruleCase.about).toEqual(unfiltered);
  }
});

test('a serverFilter has no state between tests', () => {
  expect(RULES.filter(({ serverFilter }) => serverFilter?.global || serverFilter?.sticky)).toEqual([]);
});

test('a rule visits only the servers that match its serverFilter', () => {
  const visitedNames: string[] = [];
  const rule = {
    ...RULES[0],
    modes: undefined,
    serverFilter: /notes/,
    server: ({ name }) => void visitedNames.push(name),
  };
  const { host } = createMemoryEnvironment(createProjectCase({ a: { command: 'docs' }, b: { command: 'notes' } }));
  checkRepository(host, { rules: [rule] });
  expect(visitedNames).toEqual(['b']);
});
