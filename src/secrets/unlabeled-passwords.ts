// Finds words that have the form of a human-chosen password, where no name or position identifies one.
import type { JsonString, Range } from '../syntax/document.ts';
import { findAllMatches } from '../util/matches.ts';
import { findUnlistedRanges } from './unlisted-values.ts';

/** A word with a number appended, except the versioned name of a runtime or an encoding. */
const WORD_WITH_NUMBER =
  /^(?!python|pypy|postgres|windows|ubuntu|debian|alpine|dotnet|openjdk)[A-Za-z]{6,}\d{2,}[!@#$%*?]*$/i;
const WORD_WITH_EXCLAMATION = /^(?=.{8})[A-Za-z\d]+![A-Za-z\d!]*$/;
/** Matches every text that contains one of the two kinds of words above. */
const PASSWORD_WORD_HINT = /[A-Za-z]{6}\d\d|!/;
/** Trailing symbols are part of a word, unless they are delimiters such as the `@` before a host. */
const WORD = /[\w!.-]{8,}(?:[@#$%*?]+(?![^\s"']))?/g;

export function findPasswordWordsInText(text: string, offset = 0): Range[] {
  return findAllMatches(WORD, text)
    .filter(([word]) => WORD_WITH_NUMBER.test(word) || WORD_WITH_EXCLAMATION.test(word))
    .map(({ 0: word, index }) => ({ start: offset + index, end: offset + index + word.length }));
}

/** Returns the password-like words in the parts of `node` that are not on the allowlist. */
export function findPasswordWords(node: JsonString): Range[] {
  if (!PASSWORD_WORD_HINT.test(node.value)) return [];
  return findUnlistedRanges(node).flatMap(({ start, end }) =>
    findPasswordWordsInText(node.value.slice(start, end), start),
  );
}
