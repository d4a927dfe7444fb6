import type { Json, Range, Token } from '../syntax/document.ts';
import { getArrayItems, getItemIndex, getString } from '../syntax/json.ts';
import { findReferences } from '../syntax/references.ts';
import { findAllMatches } from '../util/matches.ts';
import { isLocalHost } from '../util/url.ts';
import {
  findArgumentPassword,
  findCommandLinePasswords,
  findUserInfoPasswords,
  hasPasswordFlag,
  hasUserInfo,
} from './positional-passwords.ts';
import {
  AUTH_SCHEME,
  getNameConfidence,
  getTokenIssuer,
  isHighEntropy,
  isPlaceholder,
  KNOWN_TOKEN,
  LABEL,
  mayContainRandomText,
  namesSecret,
  readLoneFlagValue,
  SECRET_HINT,
} from './secret-patterns.ts';
import { findUnnamedTokens } from './unnamed-tokens.ts';

/** A literal credential in a text. */
export interface Credential {
  readonly start: number;
  readonly end: number;
  /** A noun phrase for messages: "a GitHub token". */
  readonly kind: string;
  readonly isPassword?: boolean;
  /** False for short or human-chosen values, which may be development defaults. */
  readonly isCertain: boolean;
  /** The key, flag or parameter whose value it is. */
  readonly label: string | undefined;
}

const createPatternMatcher =
  (...patterns: RegExp[]): ((text: string) => boolean) =>
  (text) =>
    patterns.some((pattern) => pattern.test(text));

/** Whether a value is a common default or test value. */
export const isDummyValue = createPatternMatcher(
  /^(?:true|false|yes|no|on|off|none|null|auto|default|required|optional|oauth2?|bearer|basic|todo|tbd|\d{1,7})$/i,
  /^(?:pass|passwd|pwd|password|secret|token|key|admin|root|guest|user|local|dev)$/i,
  /^(?:postgres|mysql|redis|neo4j|minioadmin|ollama|lm-studio)$/i,
  /(?:^|[\W_])(?:my)?(?:test|dummy|fake|mock|example|sample|unused|not.(?:needed|required|used))(?:[\W_]|$)/i,
);

/** Whether a value refers to a secret: a variable in any syntax, a file, or an entry of a secret store. */
const isSecretReference = createPatternMatcher(
  /\$[{(]|^\$[A-Za-z_][A-Za-z\d]*_\w+$|^\$[A-Z]+$|^%\w+%$|\{\{|^\{\w+(?::\w+)?\}$|^[A-Z]+(?:_[A-Z\d]+)+$/,
  /^(?:\.{0,2}|~)\/[\w.-]+(?:\/|$)|^[A-Z]:[\\/]|\.(?:json|pem|key|p8|p12|txt|ya?ml|env)$|^id_[a-z]+\d*$/,
  /^\w+:\/\/|^(?:arn|env|file|keychain|keyring|vault):|^projects\/[^/]+\/secrets\//,
  // A lookup key that ends with a shell variable: `cache/$USER_ID`.
  /^(?:[a-z][a-z_-]{0,15}[/:])+\$[A-Z]{2,}_\w+$/,
);

/** Bounds the cost of the overlap test. Redaction does not depend on this search alone. */
const MAX_PER_VALUE = 100;

/** Publishable keys, which are meant for client-side code. */
const PUBLISHABLE = /^(?:pk_(?:live|test)_|phc_|sb_publishable_|pk\.eyJ|pk-lf-)/;
/** The claims of Supabase's anonymous key, and of the keys that every local Supabase has. */
const PUBLIC_CLAIM = /"role": ?"anon"|"iss": ?"supabase-demo"/;
const WORD_OR_NUMBER = /^(?:(?:[a-z]{1,14}|[A-Z]{1,14}|(?:[A-Z][a-z]{2,13}){1,3})\d{0,4}|\d{1,4})$/;
/** In a connection string, a value runs to its closing brace or to the next semicolon, and may contain spaces. */
const CONNECTION_PASSWORD = /(?<=;\s?)(password|pwd) ?= ?(?:\{([^{}]{1,256})(?=\})|([^;"'{]{1,256})(?=;|$))/gi;
const COOKIE_VALUE = /([\w.-]{1,64})=([^\s;"']+)/g;
/** A license key that is a word and a number. A license name (`Apache-2.0`) or a consent (`accept`) has another form. */
const LICENSE_ASSIGNMENT = /\b(\w{0,40}LICEN[SC]E)=([A-Za-z]{6,}\d{2,})(?![\w.-])/g;
/** A JSON object in Base64 or in percent-encoding. */
const ENCODED_JSON = /(?<![\w.+-])(?:eyJ[\w+/%-]{16,}={0,2}(?![\w.+/%-])|%7B%22[^\s&"']{16,})/gi;
/** `https://token@host`. The key of a Sentry DSN, 32 hexadecimal digits before a numeric project id, is public. */
const URL_TOKEN = /(?<=:\/\/)(?![\da-f]{32}@[\w.:-]{1,260}(?:\/[\w-]{1,64})?\/\d+(?![\w/]))[\w-]{20,}(?=@)/g;
/** `/name:value`, the flag syntax of Windows programs. */
const WINDOWS_SWITCH = /(?<![^\s"'(])\/([A-Za-z][\w-]{0,63}):(?![/\\])("[^"]*"|[^\s"|&]+)/g;
const LABELED_VALUE = /^["']?(?:(?:Bearer|Basic|Token) +)?[^\s&;|,"']*/i;

/** A reference with no default that could be a credential. */
const BARE_REFERENCE = /\$\{\w+(?::-\.?)?\}/g;

/** Every known token has at least 20 characters, including 8 consecutive alphanumeric ones. */
const mayContainKnownToken = (text: string): boolean => text.length >= 20 && mayContainRandomText(text);

const isDocumentationToken = createPatternMatcher(/x{6}|X{6}|EXAMPLE|[_-](?:example|your|YOUR)/);

function isPublic(value: string): boolean {
  if (!value.startsWith('eyJ')) return PUBLISHABLE.test(value);
  return PUBLIC_CLAIM.test(Buffer.from(value.split('.')[1] ?? '', 'base64url').toString());
}

function isRealValue(value: string): boolean {
  if (!/[\p{L}\d]/u.test(value) || isPlaceholder(value) || isPublic(value)) return false;
  // One Base64 key in 64 starts with a slash, as a path does.
  if (isSecretReference(value)) return /^[A-Za-z\d/+]{40,}=*$/.test(value) && isHighEntropy(value, 16);
  return isHighEntropy(value, 16) || !isDummyValue(value);
}

function isStrongSecret(value: string): boolean {
  if (value.length < 10 || /\s/.test(value)) return false;
  return (
    isHighEntropy(value, 12) ||
    !value.split(/[_.:/-]/).every((segment) => WORD_OR_NUMBER.test(segment) || isDummyValue(segment))
  );
}

/** Three words or more, unless they are the groups of four of an application password. */
function isProse(value: string): boolean {
  return /\s\S+\s/.test(value) && !/^\w{4}(?: \w{4}){3,5}$/.test(value);
}

/** The lower the confidence of `name`, the more entropy `value` needs. */
function matchesNameConfidence(value: string, name: string): boolean {
  const confidence = getNameConfidence(name);
  return confidence === 'high' || (confidence === 'medium' ? isStrongSecret(value) : isHighEntropy(value, 16));
}

/** Flags that take a name and a value as two arguments: `--headers X-API-Key value`. */
const PAIR_FLAG = /^(?:-[eH]|--(?:env|headers?|set|set-?env))$/;

function isPairValue(siblings: readonly Json[], index: number): boolean {
  const flag = String(siblings[index - 2]?.value);
  if (!PAIR_FLAG.test(flag)) return false;
  const value = String(siblings[index]?.value);
  // In `docker run -e API_KEY image`, the word after the name is not its value.
  const isPair = /^(?:-H|--header)/.test(flag) || (isHighEntropy(value, 16) && !/[/:]/.test(value));
  return isPair && !value.startsWith('-');
}

/** Returns the label of `token`: its key, or the flag or header name that precedes it in an array. */
export function getLabel(token: Token): string | undefined {
  if (token.type === 'key' || token.key) return token.key?.value;
  const siblings = getArrayItems(token.parent);
  const index = getItemIndex(token);
  const previous = index > 0 ? siblings[index - 1] : undefined;
  if (previous?.type !== 'string') return undefined;
  if (index > 1 && /^\w[\w-]*:?$/.test(previous.value) && isPairValue(siblings, index)) return previous.value;
  const isFlagValue = /^--?[\w.-]+$/.test(previous.value);
  return isFlagValue && !/^--?[a-z][a-z-]*(?:=|$)/.test(String(token.value)) ? previous.value : undefined;
}

/** Finds the credentials that their format alone identifies. */
export function findKnownTokens(text: string, label?: string): Credential[] {
  if (!mayContainKnownToken(text)) return [];
  return findAllMatches(KNOWN_TOKEN, text)
    .filter(([token]) => isHighEntropy(token, 8) && !isPublic(token) && !isDocumentationToken(token))
    .map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      kind: getTokenIssuer(match),
      isCertain: true,
      label,
    }));
}

/** A prefilter that accepts every `text` in which `findCredentials` can find a credential. `prefix` is its label. */
function mayContainCredential(text: string, prefix: string): boolean {
  const literal = text.includes('${') ? text.replace(BARE_REFERENCE, '') : text;
  if (literal === '' || literal === 'Bearer ') return false;
  if (mayContainKnownToken(literal) || hasUserInfo(text) || hasPasswordFlag(text)) return true;
  return SECRET_HINT.test(literal) || SECRET_HINT.test(prefix) || literal.includes('LICEN');
}

/** Returns the credential at a password position of `text`, unless it is a placeholder, reference or common default. */
function toPasswordCredential(text: string, { start, end }: Range): Credential | undefined {
  const password = text.slice(start, end);
  if (!isRealValue(password)) return undefined;
  return { start, end, kind: 'a password', isPassword: true, isCertain: isHighEntropy(password, 16), label: undefined };
}

function decodeJson(encoded: string): string {
  const text = encoded.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  return text.startsWith('{') ? text : Buffer.from(text, 'base64').toString();
}

/** Finds the credentials in `text`, the value of `label`. Of overlapping matches, the more certain one is kept. */
export function findCredentials(text: string, label?: string): Credential[] {
  const credentials = findKnownTokens(text, label);
  const addCredential = (credential: Credential): void => {
    const overlaps = ({ start, end }: Credential): boolean => start < credential.end && credential.start < end;
    if (credentials.length < MAX_PER_VALUE && !credentials.some(overlaps)) credentials.push(credential);
  };
  const addLabeled = (name: string, offset: number, sourceText: string): void => {
    if (/^\S*\s?\$\{/.test(sourceText)) return;
    const unquoted = sourceText.replace(/^[\s"']+/, '').replace(AUTH_SCHEME, '');
    const value = unquoted.trimEnd().replace(/["']$/, '');
    const start = offset + sourceText.length - unquoted.length;
    if (!isRealValue(value) || isProse(value) || !matchesNameConfidence(value, name)) return;
    addCredential({
      start,
      end: start + value.length,
      kind: 'a credential',
      isCertain: isStrongSecret(value),
      label: name,
    });
  };

  for (const range of findUserInfoPasswords(text)) {
    const password = toPasswordCredential(text, range);
    const isLocal = isLocalHost(range.host) && !/^[A-Z]/.test(range.host);
    if (password && (!isLocal || isStrongSecret(text.slice(range.start, range.end))))
      addCredential({ ...password, isCertain: !isLocal });
  }
  for (const { 0: token, index } of hasUserInfo(text) ? findAllMatches(URL_TOKEN, text) : []) {
    if (isHighEntropy(token, 20))
      addCredential({
        start: index,
        end: index + token.length,
        kind: 'a credential',
        isCertain: true,
        label: undefined,
      });
  }
  for (const { name, fallback, end } of findReferences(text)) {
    const secretName = fallback && [name, label].find((candidate) => candidate && namesSecret(candidate));
    if (fallback && secretName) addLabeled(secretName, end - 1 - fallback.length, fallback);
  }
  for (const { 0: match, 1: name = '', 2: braced, 3: bare, index } of findAllMatches(CONNECTION_PASSWORD, text)) {
    const value = braced ?? bare ?? '';
    // In shell code, a program or flag follows the value.
    if (braced || (!/\s(?:-|\S+\s)/.test(value) && /^[\w ]+=[^\s;]+;/.test(text)))
      addLabeled(name, index + match.length - value.length, value);
  }
  const isCookie = /cookies?$/i.test(label ?? '') || /^cookie:/i.test(text);
  for (const { 1: name = '', 2: value = '', index } of isCookie ? findAllMatches(COOKIE_VALUE, text) : []) {
    const start = index + name.length + 1;
    if (isHighEntropy(value, 16))
      addCredential({ start, end: start + value.length, kind: 'a credential', isCertain: true, label: name });
  }
  for (const { 1: name = '', 2: value = '', index } of findAllMatches(LICENSE_ASSIGNMENT, text)) {
    const start = index + name.length + 1;
    addCredential({ start, end: start + value.length, kind: 'a credential', isCertain: false, label: name });
  }
  let consumedOffset = 0;
  for (const match of /=|:[^/-]|(?:^| )-/.test(text) ? findAllMatches(LABEL, text) : []) {
    const name = match[1] ?? match[2] ?? '';
    // A label inside the last value is part of that value.
    if (match.index < consumedOffset || !namesSecret(name)) continue;
    const start = match.index + match[0].length;
    const value = readLoneFlagValue(match, text) ?? LABELED_VALUE.exec(text.slice(start, start + 4096))?.[0] ?? '';
    addLabeled(name, start, value);
    consumedOffset = start + value.length;
  }
  if (label && (namesSecret(label) || /^Bearer /.test(text))) addLabeled(label, 0, text);
  for (const { 1: name = '', 2: value = '', index } of findAllMatches(WINDOWS_SWITCH, text))
    if (namesSecret(name)) addLabeled(name, index + name.length + 2, value);
  for (const range of findCommandLinePasswords(text)) {
    const password = toPasswordCredential(text, range);
    if (password) addCredential(password);
  }
  if (!mayContainKnownToken(text)) return credentials;
  for (const { 0: encoded, index } of findAllMatches(ENCODED_JSON, text)) {
    if (findCredentials(decodeJson(encoded)).some(({ isCertain }) => isCertain))
      addCredential({
        start: index,
        end: index + encoded.length,
        kind: 'an encoded credential',
        isCertain: true,
        label: undefined,
      });
  }
  for (const token of findUnnamedTokens(text, label)) {
    const value = text.slice(token.start, token.end);
    if (!value.startsWith('eyJ') && isRealValue(value) && !isDocumentationToken(value))
      addCredential({ ...token, kind: 'a credential' });
  }
  return credentials;
}

/**
 * In `{ "name": "API_KEY", "value": "..." }` and `{ "auth": { "value": "..." } }`, the label is not the value's key.
 */
function findOuterLabel({ key, parent }: Token): string | undefined {
  if (key?.value !== 'value' && key?.value !== 'default') return undefined;
  if (parent?.type === 'object' && parent.value.get('password')?.value === true) return 'password';
  return (getString(parent, 'name') ?? getString(parent, 'key') ?? getString(parent, 'id') ?? parent?.key)?.value;
}

/** Finds the credentials in a string of a document, given its key, the preceding arguments and the program. */
export function findCredentialsInNode(node: Token & { readonly value: string }): Credential[] {
  const range = findArgumentPassword(node);
  const password = range && toPasswordCredential(node.value, range);
  if (password) {
    const knownTokens = findKnownTokens(node.value);
    return knownTokens.length > 0 ? knownTokens : [password];
  }
  const arrayKey = node.parent?.type === 'array' ? node.parent.key?.value : undefined;
  const label =
    findOuterLabel(node) ??
    getLabel(node) ??
    (arrayKey !== 'args' && isHighEntropy(node.value, 12) ? arrayKey : undefined);
  return mayContainCredential(node.value, label ?? '') ? findCredentials(node.value, label) : [];
}
