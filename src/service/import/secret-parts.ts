// Reports redact every value in `env` and `headers`. An imported file must still work, so such a value is kept if it
// is clearly a setting, and replaced by a variable otherwise.

import type { Entry, Field } from '../../model/config.ts';
import { findCodeInterpreter, getInvocation, isShell, isWellKnownProgram } from '../../model/launcher-arguments.ts';
import { findCredentialsInNode, getLabel } from '../../secrets/credentials.ts';
import { findPositionalPasswords } from '../../secrets/positional-passwords.ts';
import { findCandidateRanges, findLiteralRanges, mergeRanges } from '../../secrets/redact.ts';
import { findSensitiveRanges } from '../../secrets/redact-document.ts';
import {
  AUTH_SCHEME,
  isHighEntropy,
  isPlaceholder,
  namesSecret,
  readAssignedValue,
} from '../../secrets/secret-patterns.ts';
import { findPasswordWords } from '../../secrets/unlabeled-passwords.ts';
import type { JsonString, Range } from '../../syntax/document.ts';
import { SHELL_VARIABLE } from '../../syntax/references.ts';

export interface SecretPart extends Range {
  /** The key, flag or parameter whose value it is. */
  readonly label: string;
}

const URL_VALUE = /^(?:[\w-]+=)?[\w+.:-]{1,40}:\/\/\S*$/;
const PATH = /^(?:[\w-]+=)?(?:(?:\.{1,2}|~|\$\{[^}]*\}|[A-Za-z]:)[\\/]|\/[\w.@ -]+\/)|^[\w./-]+\.(?:json|pem|ya?ml)$/;
const BOOLEAN_OR_SCHEME = /^(?:true|false|yes|no|on|off|none|auto|[01]|oauth2?|bearer|basic|\W{1,2})$/i;
const LABEL_BEFORE = /(?:^|[\s?&#;,{"'])(-{0,2}[A-Za-z][\w.-]*)["']?(?:\s*[=:]\s*| +)["']?(?:[A-Za-z]+ )?$/;
/** An image digest or a commit pins a version, though it looks like a token. */
const PIN_BEFORE = /(?:@sha256:|(?:\.git|\bgithub(?:\.com\/|:)[\w./-]+)[@#]|\/(?:archive|commit|tree)\/)$/;
const NUMBER = /^-?\d{1,20}(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const PACKAGE_SPEC = /^(?:npm|jsr|pypi):/;
/** No word, path or package name mixes all of these. */
const STRONG_PASSWORD = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!#$%^&*])[^\s/\\{}=]{8,200}$/;
/** What can precede an unlabeled password: a password flag or no flag, a user name, or the `#` of a URL. */
const BEFORE_PASSWORD = /(?:^|(?<!(?:^|\s)-(?![pPwakt]\s)[\w-]+)\s["']?|<<<["']?|^[\w.-]+:|^(?!.*git)https?:\/\/\S*#)$/;
const SHELL_VARIABLES = new RegExp(SHELL_VARIABLE.source, 'g');
/** The delimiters of a value in a connection string or option list, and in a command line. */
const NEXT_SETTING = /[;,][A-Za-z][a-z]{2,20}[A-Za-z _]{0,20}=/;
const NEXT_WORD = /[\s;|&]/;
/** A value without literal text, such as `Bearer ${API_TOKEN}`. The words of the name are too short to be a token. */
const PLAIN_REFERENCE = /^(?:Bearer )?\$\{[A-Z]{1,10}(?:_(?:[A-Z]{1,10}|\d{1,5})){0,8}(?::-\.)?\}$/;
const CONTEXT_LENGTH = 120;

/** Words, short numbers and tags such as `s3`, with ordinary punctuation between them. */
function isOrdinaryText(text: string): boolean {
  const isOrdinaryWord = (word: string): boolean =>
    /^(?:\d{0,8}|[A-Za-z\d]{1,5})$/.test(word) || (/^\p{L}+$/u.test(word) && !isHighEntropy(word, 10));
  return !isHighEntropy(text, 12) && text.split(/[\s/\\:.,;_@=+*?&|~()[\]{}<>"'-]+/).every(isOrdinaryWord);
}

function findLabel(node: JsonString, { start, end }: Range): string {
  const { value } = node;
  const [prefix, nodeLabel] = [value.slice(Math.max(start - CONTEXT_LENGTH, 0), start), getLabel(node) ?? ''];
  const isUserInfo = value[end] === '@' && /:(?:\/\/)?$/.test(prefix) && !PACKAGE_SPEC.test(value);
  if (isUserInfo || (/^(?:-u|--user)$/.test(nodeLabel) && /^[A-Za-z][\w.@-]*:$/.test(prefix))) return 'password';
  if (namesSecret(nodeLabel)) return nodeLabel;
  const label = LABEL_BEFORE.exec(prefix)?.[1] ?? nodeLabel;
  if (/^Bearer$/i.test(label)) return 'token';
  // The label becomes a variable name, so it must not contain a secret, as `-pHunter2` does.
  return label === node.key?.value || isOrdinaryText(label) ? label : '';
}

function isSecret({ value }: JsonString, { start, end, label }: SecretPart): boolean {
  const text = value.slice(start, end);
  if (/^[\da-f]+$/.test(text) && PIN_BEFORE.test(value.slice(Math.max(start - CONTEXT_LENGTH, 0), start))) return false;
  if (BOOLEAN_OR_SCHEME.test(text)) return false;
  if (NUMBER.test(value)) return namesSecret(label);
  if (PATH.test(value) || PATH.test(text)) return isHighEntropy(text, 12);
  return namesSecret(label) || !isOrdinaryText(text.replace(SHELL_VARIABLES, ''));
}

function findHighEntropyWords(code: string): Range[] {
  return [...code.matchAll(/[\w+-]{12,}/g)]
    .filter(([word]) => isHighEntropy(word, 12))
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
}

/** Extends a range to the whole word, since a token with `/` or `.` is detected only segment by segment. */
function extendToWord(value: string, { start, end }: Range): Range {
  let [wordStart, wordEnd] = [start, end];
  while (/[\w+/.~-]/.test(value[wordStart - 1] ?? '')) wordStart--;
  while (/[\w+/.~=-]/.test(value[wordEnd] ?? '')) wordEnd++;
  return { start: wordStart, end: wordEnd };
}

/** In `--password=a&b c`, the value includes the punctuation and spaces. */
function findAssignedSecret(value: string): Range[] {
  const assignment = /^[\w-]+=/.exec(value)?.[0] ?? '';
  return namesSecret(assignment)
    ? findLiteralRanges(readAssignedValue(value.slice(assignment.length)), assignment.length)
    : [];
}

/**
 * Ends a range at the next delimiter. Redaction may cover more than the secret, but extraction would lose that text.
 */
function truncateAtDelimiter(value: string, { start, end }: Range, isCommand: boolean): Range[] {
  const isDelimited = start === 0 || value[end] === '@' || /["']/.test(value[start - 1] ?? '');
  const length = isDelimited
    ? -1
    : value.slice(start, end + CONTEXT_LENGTH).search(isCommand ? NEXT_WORD : NEXT_SETTING);
  return length === 0 ? [] : [{ start, end: length < 0 ? end : Math.min(start + length, end) }];
}

/** Finds a placeholder for a secret, or an unlabeled strong password. */
function findPlaceholderOrPassword(node: JsonString): Range[] {
  const { value } = node;
  const start = (/^[\w-]+=/.exec(value) ?? AUTH_SCHEME.exec(value))?.[0].length ?? 0;
  const range = { start, end: value.length };
  const isSecretPlaceholder = isPlaceholder(value.slice(start)) && namesSecret(findLabel(node, range));
  return isSecretPlaceholder || STRONG_PASSWORD.test(value.slice(start)) ? [range] : [];
}

/** Finds password-like words, except the value of an unrelated flag, a path segment and the package that a launcher runs. */
function findUnlabeledPasswords(entry: Entry, { node, role }: Field): Range[] {
  if (role === 'env' || role === 'header') return [];
  const invocation = getInvocation(entry);
  const firstOperand = invocation?.args.find(({ value }) => !/^(?:-|(?:run|exec|dlx)$)/.test(value));
  const isProgram =
    node === invocation?.command || (node === firstOperand && isWellKnownProgram(invocation?.program ?? ''));
  const isOtherValue = isProgram || !/^(?:-[pPwakt]|--login)?$/.test(getLabel(node) ?? '');
  return findPasswordWords(node).filter(({ start, end }) => {
    const prefix = node.value.slice(Math.max(start - CONTEXT_LENGTH, 0), start);
    if (node.value[end] === '@')
      return /[:/]$/.test(prefix) && /^@(?![\d^~]|latest\b|main\b|HEAD\b)/.test(node.value.slice(end, end + 8));
    if (/[/\\:]/.test(node.value[end] ?? '') || (isOtherValue && !/[\s#<]/.test(prefix))) return false;
    return BEFORE_PASSWORD.test(prefix);
  });
}

/**
 * Returns the ranges of `field` that may be secret. In inline code, names and `=` are ignored and only the format
 * counts.
 */
export function findSecretParts(entry: Entry, field: Field): SecretPart[] {
  const { node, role } = field;
  if (PLAIN_REFERENCE.test(node.value)) return [];
  const interpreter = findCodeInterpreter(entry, node);
  const isCode = interpreter !== undefined;
  const isShellCode = isCode && (isShell(interpreter) || /^(?:cmd|pwsh|powershell|ssh|wsl)$/.test(interpreter));
  const { value } = node;
  const passwords = findPositionalPasswords(node).map((range) => ({ ...range, isPassword: true }));
  const credentials = [...findCredentialsInNode(node), ...passwords];
  const withLabel = (range: Range): SecretPart => {
    const label = findLabel(node, range);
    const isPassword = credentials.some(({ start, isPassword }) => start === range.start && isPassword);
    return { start: range.start, end: range.end, label: isPassword && !namesSecret(label) ? 'password' : label };
  };
  // In a command line, a labeled value ends at a pipe.
  const detected =
    role === 'command' ? credentials.flatMap((range) => truncateAtDelimiter(value, range, true)) : credentials;
  const unlabeled = isCode && !isShellCode ? [] : findUnlabeledPasswords(entry, field);
  const filterSecrets = (ranges: readonly Range[]): Range[] =>
    mergeRanges(ranges.flatMap((range) => truncateAtDelimiter(value, range, role === 'command'))).filter((range) =>
      isSecret(node, withLabel(range)),
    );
  const candidates = filterSecrets(isCode ? findHighEntropyWords(value) : findCandidateRanges(value));
  if (URL_VALUE.test(value)) return mergeRanges([...detected, ...unlabeled, ...candidates]).map(withLabel);
  const isPath = PATH.test(value);
  const words: Range[] = [];
  for (const range of candidates) {
    if (range.end > (words.at(-1)?.end ?? 0)) words.push(isPath ? range : extendToWord(value, range));
  }
  const contextualRanges = isCode
    ? []
    : [
        ...filterSecrets([...findSensitiveRanges(node), ...findAssignedSecret(value)]),
        ...findPlaceholderOrPassword(node),
      ];
  return mergeRanges([...detected, ...unlabeled, ...words, ...contextualRanges]).map(withLabel);
}
