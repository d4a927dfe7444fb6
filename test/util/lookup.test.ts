// Each index must give the result of the search through the whole list that it replaces.
import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { formatUrlText, listUrlLiterals, matchesUrl } from '../../src/claude-code/config/url-pattern.ts';
import { createEntryMatcher, createNameFilter } from '../../src/host/git-patterns.ts';
import { createClosestMatchFinder, findClosestMatch } from '../../src/util/closest-match.ts';
import { createKeyLookup, createLiteralLookup } from '../../src/util/lookup.ts';

const RUNS = { numRuns: 500, seed: 1 };

const joinParts = (parts: string[], maxLength: number, minLength = 0) =>
  fc.array(fc.constantFrom(...parts), { minLength, maxLength }).map((chosen) => chosen.join(''));
const concatenateChoices = (...choices: string[][]) =>
  fc.tuple(...choices.map((parts) => fc.constantFrom(...parts))).map((chosen) => chosen.join(''));

test('a key lookup returns each item once, in the order of the list', () => {
  const findItems = createKeyLookup(['ab', 'cd', 'ba', 'bb', 'ef'], (item) => [...item]);
  expect(findItems(['b', 'c', 'a']).filter(Boolean)).toEqual(['ab', 'cd', 'ba', 'bb']);
  expect(findItems(['b', 'c']).find((item) => item !== 'ab')).toBe('cd');
  expect(findItems(['x']).find(Boolean)).toBeUndefined();
});

test('a literal lookup omits the items whose rarest literal is absent', () => {
  const patterns = Array.from({ length: 1000 }, (_, index) => `https://*.host${index}.test/*`);
  const findPatterns = createLiteralLookup(patterns, (pattern) => [pattern.split('*')]);
  expect(findPatterns('https://a.host12.test/mcp').filter(Boolean)).toEqual(['https://*.host12.test/*']);
});

test.each([0, 100])('a literal lookup with %i other items includes each whose literals all occur', (otherCount) => {
  const otherItems = Array.from({ length: otherCount }, (_, index) => [`ab${index}`]);
  const items = fc
    .array(fc.array(joinParts(['a', 'b', 'c'], 3), { maxLength: 3 }))
    .map((list) => [...list, ...otherItems]);
  const property = fc.property(items, joinParts(['a', 'b', 'c'], 8), (list, text) => {
    const isMatch = (literals: string[]) => literals.every((literal) => text.includes(literal));
    const candidates = createLiteralLookup(list, (literals) => [literals])(text);
    expect(candidates.filter(isMatch)).toEqual(list.filter(isMatch));
    expect(candidates.find(isMatch)).toBe(list.find(isMatch));
  });
  fc.assert(property, RUNS);
});

test('the closest-match finder agrees with findClosestMatch', () => {
  const word = fc.tuple(fc.constantFrom('', 'server'), joinParts(['a', 'b', 'B', '-', '1'], 6)).map(([a, b]) => a + b);
  const property = fc.property(fc.array(word), word, (candidates, text) => {
    expect(createClosestMatchFinder(candidates)(text)).toBe(findClosestMatch(text, candidates));
  });
  fc.assert(property, RUNS);
});

test('a URL contains the literals of each pattern that matches it', () => {
  const urls = ['https://a.test', 'HTTPS://A.test.:443/x/', 'http://u@a.test:81/x?q', 'https://ü.test/ü', '${URL}/x'];
  const pattern = concatenateChoices(
    ['https://', 'HTTPS://', '*://', 'http://u@', '*', '${URL}'],
    ['a.test', 'A.test.', '*.test', 'a.*', '*', 'ü.test', ''],
    ['', '', ':443', ':8*', ':*'],
    ['', '/', '/x', '/x/', '/*', '/y/../x*', '/ü', '/x?q', '/x#f'],
  );
  const property = fc.property(pattern, (text) => {
    for (const url of [...urls, text].filter((candidate) => matchesUrl(text, candidate, true))) {
      const occurs = (literal: string) => formatUrlText(url).includes(literal);
      expect(listUrlLiterals(text).some((literals) => literals.every(occurs))).toBe(true);
    }
  });
  fc.assert(property, RUNS);
});

test('indexed ignore patterns agree with the patterns compiled together', () => {
  const line = joinParts(['a', 'B', 'É', '*', '**', '?', '/', '!', '[ab]', '[!a]', '\\a', '\\ ', ' ', '#', ']'], 5, 1);
  const paths = ['a', 'b', 'aB', 'é', 'a ', 'a]', 'a/a', 'a/B', 'B/a/a'].flatMap((path) => [path, `${path}/`]);
  const property = fc.property(fc.array(line, { maxLength: 4 }), fc.boolean(), (lines, ignorecase) => {
    const text = lines.join('\n');
    const patterns = ignore({ ignorecase }).add(text);
    const [testEntry, mayMatchName] = [createEntryMatcher(text, ignorecase), createNameFilter(text)];
    for (const path of paths) {
      const segments = path.split('/').filter(Boolean);
      if (segments.length > 1 && patterns.ignores(`${segments.slice(0, -1).join('/')}/`)) continue;
      const { ignored, unignored } = patterns.test(path);
      expect(testEntry(path), path).toBe(ignored || unignored ? ignored : undefined);
      if (ignored) expect(mayMatchName(segments.at(-1) ?? ''), path).toBe(true);
    }
  });
  fc.assert(property, RUNS);
});
