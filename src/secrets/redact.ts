import type { Range } from '../syntax/document.ts';
import { applyEdits, replaceRange } from '../syntax/edits.ts';
import { findReferences, VARIABLE } from '../syntax/references.ts';
import { findAllMatches } from '../util/matches.ts';
import { findUnlistedInQuotation } from './allowlist.ts';
import { findKnownValueRanges } from './encoded-secrets.ts';
import {
  AUTH_SCHEME,
  isGeneratedToken,
  isHighEntropy,
  isPlaceholder,
  KNOWN_TOKEN,
  LABEL,
  mayContainRandomText,
  mentionsSecret,
  readLoneFlagValue,
  URL_PASSWORD,
} from './secret-patterns.ts';

export const MASK = '***';
const MAX_EXCERPT_LENGTH = 200;

/** Returns the ranges of `value` except variable references, an authorization scheme and placeholders. */
export function findLiteralRanges(value: string, offset = 0): Range[] {
  const ranges: Range[] = [];
  let start = AUTH_SCHEME.exec(value)?.[0].length ?? 0;
  const addLiteralBefore = (end: number): void => {
    while (start < end && /[\s"'}]/.test(value[start] ?? '')) start++;
    let last = end;
    while (last > start && /[\s"'}]/.test(value[last - 1] ?? '')) last--;
    const literal = value.slice(start, last);
    if (!/^[:/@;]?$/.test(literal) && !isPlaceholder(literal))
      ranges.push({ start: offset + start, end: offset + last });
  };
  for (const match of findAllMatches(VARIABLE, value)) {
    addLiteralBefore(match.index);
    start = match.index + match[0].length;
  }
  addLiteralBefore(value.length);
  return ranges;
}

const LABELED_VALUE = /\\?"[^"]*"?|'[^']*'?|(?:(?:Bearer|Basic|Token) +)?(?:[^\s&"]|&(?![\w.-]{1,64}=|&))*/iy;

/** Each search in `findCandidateRanges` requires one of these. */
const CANDIDATE_HINT = /[@=:]|[\w-]{12}|(?:^|\s)-|bearer |basic /i;

/** Returns every range of `text` that could be a secret, including false positives. The ranges may overlap. */
export function findCandidateRanges(text: string, isRandom: typeof isHighEntropy = isHighEntropy): Range[] {
  const ranges: Range[] = [];
  if (!CANDIDATE_HINT.test(text)) return ranges;
  const addLiteral = (start: number, value: string): void => {
    for (const range of findLiteralRanges(value, start)) ranges.push(range);
  };
  const addMatch = (match: RegExpExecArray): number =>
    ranges.push({ start: match.index, end: match.index + match[0].length });

  // Each search has a cheap prefilter, since most text contains no secret.
  if (/[\w-]{12}/.test(text)) for (const match of findAllMatches(KNOWN_TOKEN, text)) addMatch(match);
  if (mayContainRandomText(text) && /[A-Za-z\d]{12}/.test(text)) {
    for (const match of findAllMatches(/[\w+-]{12,}=*/g, text)) if (isRandom(match[0], 12)) addMatch(match);
  }
  if (text.includes('@')) {
    for (const match of findAllMatches(URL_PASSWORD, text))
      addLiteral(match.index + (match[1]?.length ?? 0), match[2] ?? '');
    for (const match of findAllMatches(/(?<=:\/\/)[^\s/:@]{12,}(?=@)|(?<=^\w+:)[^\s/@]+(?=@)/g, text))
      addLiteral(match.index, match[0]);
  }
  if (/[=:]|(?:^|\s)-/.test(text) && (/[?&#]/.test(text) || mentionsSecret(text))) {
    let consumedOffset = 0;
    for (const match of findAllMatches(LABEL, text)) {
      const isQuery = /[?&#]/.test(text[match.index - 1] ?? '');
      const start = match.index + match[0].length;
      if (start < consumedOffset || !(isQuery || mentionsSecret(match[1] ?? match[2] ?? ''))) continue;
      LABELED_VALUE.lastIndex = start;
      const value = readLoneFlagValue(match, text) ?? LABELED_VALUE.exec(text)?.[0] ?? '';
      addLiteral(start, value);
      consumedOffset = start + value.length;
    }
  }
  for (const { name, fallback, end } of findReferences(text))
    if (fallback && mentionsSecret(name)) addLiteral(end - 1 - fallback.length, fallback);
  if (/bearer |basic /i.test(text)) {
    for (const match of findAllMatches(/\b(?:[Bb]earer|Basic) +[^\s"']{6,}/g, text)) addLiteral(match.index, match[0]);
  }
  return ranges;
}

export function mergeRanges(ranges: readonly Range[]): Range[] {
  if (ranges.length < 2) return [...ranges];
  const merged: Range[] = [];
  for (const range of ranges.toSorted((left, right) => left.start - right.start)) {
    const last = merged.at(-1);
    if (last && range.start <= last.end)
      merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, range.end) };
    else merged.push(range);
  }
  return merged;
}

/** Replaces each range with `MASK`. */
export function redactRanges(text: string, ranges: readonly Range[]): string {
  if (ranges.length === 0) return text;
  return applyEdits(
    text,
    mergeRanges(ranges).map((range) => replaceRange(range, MASK)),
  );
}

/** Like `findCandidateRanges`, but a long number or camelCase name is not a candidate. */
export function findSecretRanges(text: string): Range[] {
  return findCandidateRanges(text, isGeneratedToken);
}

/** Redacts `knownValues` in any encoding, and all other secret candidates. */
export function redactText(text: string, knownValues: readonly string[] = []): string {
  const ranges = findSecretRanges(text);
  return redactRanges(text, knownValues.length > 0 ? ranges.concat(findKnownValueRanges(text, knownValues)) : ranges);
}

/** Control characters, and those that are invisible or change the direction of text. */
export const UNPRINTABLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it matches control characters
  /[\0-\x1f\x7f-\xa0\xad\u061c\u180e\u200b-\u200f\u2028-\u202f\u2060-\u206f\ufeff\ufff9-\ufffb]|\udb40[\udc00-\udc7f]/g;

export function escapeUnicode(characters: string): string {
  return characters.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Escapes `text` for a single line of a terminal or log. */
export function escapeControls(text: string): string {
  // A replacement is several times slower than a test, even without a match.
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(UNPRINTABLE, (character) => (character === '\n' ? '\\n' : escapeUnicode(character)));
}

/** Escapes control characters in redacted text, and truncates it to `limit` characters. */
export function toPrintable(text: string, limit: number = MAX_EXCERPT_LENGTH): string {
  const escaped = escapeControls(text);
  return escaped.length > limit ? `${escaped.slice(0, limit)}…` : escaped;
}

/** Redacts, escapes and truncates untrusted `text`. Truncation is last, since a partial secret may not be detected. */
export function sanitizeExcerpt(
  text: string,
  knownValues?: readonly string[],
  limit: number = MAX_EXCERPT_LENGTH,
): string {
  return toPrintable(redactText(text, knownValues), limit);
}

export function quoteText(text: string): string {
  // Most names are a few short words, in which there is nothing to redact or escape.
  if (/^(?:[A-Za-z]{1,11}|\d{1,5})(?:[_.-](?:[a-z]{1,7}|\d{1,5}))?$/.test(text)) return `"${text}"`;
  const omissions = mergeRanges(findUnlistedInQuotation(text)).map((range) => replaceRange(range, '…'));
  return `"${sanitizeExcerpt(applyEdits(text, omissions))}"`;
}
