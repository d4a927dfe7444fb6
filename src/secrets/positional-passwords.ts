// Finds the passwords that only their position identifies, regardless of their value.
import type { Json, Range, Token } from '../syntax/document.ts';
import { getArrayItems, getItemIndex, getString } from '../syntax/json.ts';
import { splitShellWords } from '../syntax/shell.ts';
import { findAllMatches } from '../util/matches.ts';
import { memoizeWeakly } from '../util/memoize.ts';
import { findPasswordPositions, PASSWORD_FLAG_HINT } from './password-arguments.ts';
import { findLiteralRanges } from './redact.ts';
import { URL_PASSWORD } from './secret-patterns.ts';

/** `user:password@tcp(host)`, with the groups of `URL_PASSWORD`. */
const DSN_PASSWORD = /^(\w+:)([^\s/@]+)@tcp\(([\w.-]*)/g;
/** Oracle's `user/password@host:port`, likewise. */
const ORACLE_PASSWORD = /((?:^|[\s=:])\w{1,64}\/)([^\s/@]{1,256})@(?:\/\/)?([\w.-]+)(?=:\d{2,5}[/:])/g;
/** Oracle's JDBC URL, in which an alias or a descriptor can follow the `@`, likewise. */
const ORACLE_JDBC_PASSWORD = /(jdbc:oracle:\w{1,8}:\w{1,64}\/)([^\s@]{1,256})@(?:\/\/)?([\w.-]*)/g;
/** Oracle's `user/password@ALIAS`, likewise. A package or repository has a version or `HEAD` there. */
const ORACLE_ALIAS_PASSWORD =
  /((?:^|[\s=:])\w{1,64}\/)(?=[^\s/@]*\d)([^\s/@]{6,256})@(?!HEAD\b)([A-Z]{2}\w*)(?![\w./-])/g;
/** A URL password that `URL_PASSWORD` takes for a port or a default value: `user:12/ab@host`, `user:-ab@host`. */
const AMBIGUOUS_URL_PASSWORD =
  /(:\/\/(?!localhost:)[\w-]{1,80}:)((?:-|\d+[/?])[^\s/@=]{1,256})@([a-z][\w-]*(?:\.[\w-]+)+)/g;
const PASSWORD_FORMATS = [
  URL_PASSWORD,
  AMBIGUOUS_URL_PASSWORD,
  DSN_PASSWORD,
  ORACLE_JDBC_PASSWORD,
  ORACLE_PASSWORD,
  ORACLE_ALIAS_PASSWORD,
];

export const hasUserInfo = (text: string): boolean => text.includes('@') && /:\/\/|@tcp\(|:\d|@[A-Z]|jdbc:/.test(text);

export const hasPasswordFlag = (text: string): boolean => text.includes(' -') && PASSWORD_FLAG_HINT.test(text);

/** Finds the passwords before `@host` in URLs and data source names. */
export function findUserInfoPasswords(text: string): (Range & { readonly host: string })[] {
  if (!hasUserInfo(text)) return [];
  return PASSWORD_FORMATS.flatMap((format) => findAllMatches(format, text)).map(
    ({ 1: prefix = '', 2: password = '', 3: host = '', index }) => ({
      start: index + prefix.length,
      end: index + prefix.length + password.length,
      host,
    }),
  );
}

/** Maps the index of each element of `argv` that contains a password to its range in that element, without quotes. */
function findPasswordsInArgv(argv: readonly string[]): Map<number, Range> {
  const passwords = new Map<number, Range>();
  for (const { index, offset } of findPasswordPositions(argv)) {
    const text = (argv[index] ?? '').slice(offset);
    const password = text.replace(/^(["'])(.*)\1$/s, '$2');
    const start = offset + (text.length - password.length) / 2;
    if (!/^\$\w+$|^\$\(|^`/.test(password)) passwords.set(index, { start, end: start + password.length });
  }
  return passwords;
}

export function findCommandLinePasswords(text: string): Range[] {
  if (!hasPasswordFlag(text)) return [];
  const words = splitShellWords(text);
  return [...findPasswordsInArgv(words.map((word) => word.text))].flatMap(([index, password]) => {
    const offset = words[index]?.start ?? 0;
    const start = offset + password.start;
    // `:*` ends the prefix in a permission rule.
    const end = offset + password.end - (text.startsWith(':*)', offset + password.end - 2) ? 2 : 0);
    return end > start ? [{ start, end }] : [];
  });
}

const findPasswordsInArray = memoizeWeakly((array: Json): ReadonlyMap<number, Range> => {
  const command = getString(array.parent, 'command')?.value ?? '';
  return findPasswordsInArgv([
    command,
    ...getArrayItems(array).map(({ value }) => (typeof value === 'string' ? value : '')),
  ]);
});

/** Finds the password in an array element that the program and the other elements identify: `sshpass -p PASSWORD`. */
export function findArgumentPassword(token: Token): Range | undefined {
  if (token.type !== 'string' || token.parent?.type !== 'array') return undefined;
  const index = getItemIndex(token);
  const previous = index > 0 ? token.parent.value[index - 1] : undefined;
  const mayBePassword =
    PASSWORD_FLAG_HINT.test(token.value) || (previous?.type === 'string' && PASSWORD_FLAG_HINT.test(previous.value));
  return mayBePassword ? findPasswordsInArray(token.parent).get(index + 1) : undefined;
}

/** Returns the literal text at each password position of `node`, including defaults that `literal-secret` ignores. */
export function findPositionalPasswords(node: Token & { readonly value: string }): Range[] {
  const { value } = node;
  return findCommandLinePasswords(value)
    .concat(findArgumentPassword(node) ?? [], findUserInfoPasswords(value))
    .flatMap(({ start, end }) => findLiteralRanges(value.slice(start, end), start));
}
