import ignore, { type Ignore } from 'ignore';
import { createLiteralLookup, type Literals } from '../util/lookup.ts';
import { memoize } from '../util/memoize.ts';

/** Compiles text in `.gitignore` syntax. */
function compilePatterns(text: string, ignoreCase = false): Ignore {
  return ignore({ ignorecase: ignoreCase, allowRelativePaths: true }).add(text);
}

/** The result of the patterns for `path` alone. `Ignore.test` would return that of an ignored parent directory. */
function testEntry(patterns: Ignore, path: string): ReturnType<Ignore['test']> {
  const result = patterns.test(path);
  if (!result.ignored) return result;
  const parents = path.replace(/\/$/, '').split('/').slice(0, -1);
  if (parents.length === 0 || !patterns.ignores(`${parents.join('/')}/`)) return result;
  const negations = parents.map((_, index) => `!/${'?*/'.repeat(index + 1)}`);
  return compilePatterns('').add(patterns).add(negations).test(path);
}

/** Matches the whole of `text` as a condition of `includeIf` does: a trailing `/` stands for `/**`. */
export function matchesCondition(pattern: string, text: string, ignoreCase = false): boolean {
  const normalize = (value: string): string => value.split('/').filter(Boolean).join('/');
  const anchored = `/${normalize(pattern.replace(/\/$/, '/**'))}`;
  return normalize(text) !== '' && testEntry(compilePatterns(anchored, ignoreCase), normalize(text)).ignored;
}

/** A wildcard, a bracket expression, an escape, or a character whose case mapping is not that of ASCII. */
const NON_LITERAL = /^[^[]*\]|\[.*\]|\[.*|\\.?|[*?]|[^ -~]/s;

const listLines = (text: string): string[] => text.split(/\r?\n/).filter((line) => line && !line.startsWith('#'));
const listSegments = (line: string): string[] =>
  line
    .replace(/^\uFEFF?!?/, '')
    .replace(/(?<![ \r])[ \r]+$/, '')
    .split('/')
    .filter(Boolean);
const toLiterals = (pattern: string): Literals => toPathText(pattern).split(NON_LITERAL);

/** Returns the text in which to search for the literals of a pattern. `path` has forward slashes. */
export const toPathText = (path: string): string => `/${path.toLowerCase()}/`;

/** Returns the substrings of `toPathText(path)` for every `path` that the one pattern `line` matches. */
export function listPatternLiterals(line: string): Literals {
  return toLiterals(listSegments(line).join('/'));
}

/**
 * Compiles text in `.gitignore` syntax. The result tells whether the last pattern that matches a relative path ignores
 * it, regardless of its parents, and is undefined if none matches. The path of a directory ends with `/`.
 */
export function createEntryMatcher(text: string, ignoreCase = false): (path: string) => boolean | undefined {
  const findLines = createLiteralLookup(listLines(text).reverse(), (line) => [listPatternLiterals(line)]);
  const compileLine = memoize((line: string) => compilePatterns(line, ignoreCase));
  return memoize((path: string) => {
    const line = findLines(toPathText(path)).find((candidate) => {
      const { ignored, unignored } = testEntry(compileLine(candidate), path);
      return ignored || unignored;
    });
    return line === undefined ? undefined : testEntry(compileLine(line), path).ignored;
  });
}

/** Returns a prefilter that accepts every name that the last segment of a pattern in `text` can match. */
export function createNameFilter(text: string): (name: string) => boolean {
  const findLines = createLiteralLookup(listLines(text), (line) => [toLiterals(listSegments(line).at(-1) ?? '')]);
  return memoize((name: string) => findLines(toPathText(name)).find(Boolean) !== undefined);
}
