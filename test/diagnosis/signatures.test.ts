import { describe, expect, test } from 'vitest';
import { createContext } from '../../src/diagnosis/context.ts';
import { matchSignature } from '../../src/diagnosis/diagnose.ts';
import { DIAGNOSIS_CODES, diagnoseFailure } from '../../src/diagnosis/index.ts';
import { FINAL_SIGNATURES, GENERAL_SIGNATURES, SPECIFIC_SIGNATURES } from '../../src/diagnosis/signatures/index.ts';
import { loadFixtures, toEvidence } from './fixtures.ts';

const fixtures = loadFixtures();

describe('fixtures', () => {
  for (const fixture of fixtures) {
    test(fixture.id, () => {
      const { code, cause, nextStep } = diagnoseFailure(toEvidence(fixture));
      expect(code).toBe(fixture.expectedCode);
      expect(`${cause}\n${nextStep}`).toMatchSnapshot();
    });
  }

  test('every signature diagnoses at least one fixture', () => {
    const matched = new Set(fixtures.map((fixture) => matchSignature(createContext(toEvidence(fixture)))?.signature));
    const unmatched = [...SPECIFIC_SIGNATURES, ...GENERAL_SIGNATURES, ...FINAL_SIGNATURES]
      .filter((signature) => !matched.has(signature))
      .map(({ code, patterns }) => `${code} ${patterns?.[0] ?? ''}`);
    expect(unmatched).toEqual([]);
  });

  test('every diagnosis code is expected by at least one fixture', () => {
    expect(new Set(fixtures.map(({ expectedCode }) => expectedCode))).toEqual(new Set(DIAGNOSIS_CODES));
  });
});
