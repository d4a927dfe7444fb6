// Patterns for secrets, their names and placeholders. `credentials.ts` reports with them, and `redact.ts` redacts.
import { memoizeLast } from '../util/memoize.ts';

const TOKEN_FORMATS: readonly (readonly [issuer: string, pattern: string])[] = [
  ['an Anthropic key', String.raw`sk-ant-[\w-]{20,}`],
  ['an API key', String.raw`sk-(?:proj-|svcacct-|or-v1-)[\w-]{20,}|sk-[A-Za-z0-9]{20,}`],
  ['a GitHub token', String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}`],
  ['a GitLab token', String.raw`glpat-[\w-]{20,}`],
  ['a Slack token', String.raw`x(?:ox[abcdeprs]|app)-[\w-]{16,}`],
  ['a Supabase token', String.raw`sbp_\w{30,}|sb_secret_[\w-]{20,}`],
  ['a Stripe key', '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}'],
  ['an AWS access key', String.raw`A[KS]IA[A-Z0-9]{16}\b`],
  ['a Google key', String.raw`AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{30,}`],
  ['a Notion token', '(?:ntn|secret)_[A-Za-z0-9]{40,}'],
  ['a Context7 key', String.raw`ctx7sk-[\w-]{20,}`],
  ['an Atlassian token', String.raw`ATATT[\w=-]{30,}`],
  ['a Sentry token', String.raw`sntry[su]_[\w+/=]{30,}`],
  ['an API key', String.raw`(?:tvly|pplx|xai|fc)-(?:dev-|prod-)?[A-Za-z0-9]{28,}|figd_[\w-]{30,}`],
  ['an API key', '(?:npm|hf|gsk|r8|lin_api|dop_v1|apify_api|shpat|phx|napi)_[A-Za-z0-9]{30,}'],
  ['a JSON web token', String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`],
  ['a private key', String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*[\w+/][\w+/=\s\\]{30,}`],
  [
    'a webhook address',
    String.raw`(?:https://)?(?:hooks\.slack\.com/services/[\w/]{30,}|discord\.com/api/webhooks/\d+/[\w-]{30,})`,
  ],
  ['a Zapier key', String.raw`(?<=zapier\.com/(?:api/)?mcp/(?:s/)?)[\w=%-]{24,}`],
];

/** Credentials that their issuer marks with a prefix. Each format is one group. */
export const KNOWN_TOKEN = new RegExp(
  `(?<![\\w-])(?:${TOKEN_FORMATS.map(([, format]) => `(${format})`).join('|')})`,
  'g',
);

export function getTokenIssuer(match: RegExpMatchArray): string {
  return TOKEN_FORMATS[match.indexOf(match[0], 1) - 1]?.[0] ?? 'a credential';
}

/** `scheme://user:password@host`. The password runs to the last `@`, since people do not encode theirs. The user may be an email address. */
export const URL_PASSWORD =
  /(:\/\/[^\s/:@]*(?:@[\w.-]{1,80}(?=:[^\s/@]{1,256}@))?:)(?!\d+[/?]|-)(\S{1,256})@([\w.${}[\]-]*)/g;

/** `name=value`, `name: value` or `--name value` inside a longer text. Groups: name and separator; the value follows. */
export const LABEL =
  /(?<![\w.-])(?:(-{1,2}[\w.-]{1,64}) +(?!-)|([\w.-]{1,64})(?:\\?["']? *=|\\?["']:|: |(?<=^[\w-]+):(?!\/)) *)/g;

/** The value in an argument that is one `name=value`, given the text after `=`. It includes spaces, unless a flag or operator follows. */
export function readAssignedValue(text: string): string {
  const [, first = '', rest = ''] = /^(\S*)(.*)/.exec(text) ?? [];
  const endsAtWhitespace = isHighEntropy(first, 12) || first.endsWith('}') || /\s(?:--?[A-Za-z]|[|&;<>])/.test(rest);
  return endsAtWhitespace ? first : first + rest;
}

/** The value after `label`, a match of `LABEL`, if all of `text` is one `--name=value`. */
export function readLoneFlagValue(label: RegExpExecArray, text: string): string | undefined {
  return label.index === 0 && /^-[\w.-]+=$/.test(label[0]) ? readAssignedValue(text.slice(label[0].length)) : undefined;
}

export const AUTH_SCHEME = /^(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Sentry-Bearer) +/i;

const SECRET_WORD =
  /(?:token|secret|password|passwd|passphrase|(?:api|access|private|app|secret|auth|master|license)key|(?:ssh|db|pg|sql|smtp|mail|ftp|redis|admin|root|user|key|store)(?:pass|pwd?))$|^(?:keys?|sessionstring|pass|pwd?|pat|jwt|auth|authorization|bearer|cookies?|credentials?|creds|sig|signature)$/;
const METADATA_WORD =
  /^(?:path|file|dir|url|uri|id|name|type|mode|method|provider|endpoint|host|domain|server|port|user|username|email|header|prefix|env|var|variable|limit|budget|ttl|timeout|expiry|scopes?|audience|issuer|enabled|required|format|algorithm|version|region|arn|store|source|strategy|command|helper|address|sock|tenant|realm|hash|fingerprint)$/;
const NON_SECRET_QUALIFIER =
  /^(?:public|publishable|project|space|issue|partition|primary|sort|cache|idempotency|host|no|max)$/;

const splitNameWords = memoizeLast(
  (name: string): readonly string[] =>
    name
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .replace(/session.string/, 'sessionstring')
      .match(/[a-z]+/g) ?? [],
);

/** Matches every name that satisfies `mentionsSecret`. */
export const SECRET_HINT = /key|token|secret|pass|pw|pat|jwt|auth|bearer|cookie|cred|sig|session/i;

/** Whether the value of `name` may be secret. Prefers false positives. */
export function mentionsSecret(name: string): boolean {
  return SECRET_HINT.test(name) && splitNameWords(name).some((word) => SECRET_WORD.test(word));
}

/** Whether the name is that of a secret itself: `API_KEY`, but not `API_KEY_FILE` or `PROJECT_KEY`. */
export function namesSecret(name: string): boolean {
  if (!mentionsSecret(name)) return false;
  const words = splitNameWords(name);
  return !METADATA_WORD.test(words.at(-1) ?? '') && !NON_SECRET_QUALIFIER.test(words.at(-2) ?? '');
}

const IDENTIFIER_WORD =
  /^(?:\w*ids?|ref|sha|digest|checksum|integrity|commit|rev|project|org|organization|workspace|account|team|folder|sheet|spreadsheet|document|page|base|database|bucket|channel|model|client|app|wallet|contract|mint)$/;

/** Whether `name` denotes an identifier or a public key, whose value looks generated but is not secret. */
export function namesPublicValue(name: string): boolean {
  const words = splitNameWords(name);
  const lastWord = words.at(-1) ?? '';
  if (words.some((word) => /^(?:pub|pubkey|public|publishable|anon)$/.test(word))) return true;
  return (
    IDENTIFIER_WORD.test(lastWord) || METADATA_WORD.test(lastWord) || NON_SECRET_QUALIFIER.test(words.at(-2) ?? '')
  );
}

const HIGH_CONFIDENCE_NAME =
  /(?:token|secret|pass(?:word|wd|phrase)?|(?:db|sql)pwd?|\b(?:pwd?|pat|authorization)|(?:api|access|private|secret) ?key)$/;
/** Words that may follow without changing what is named. `base` and `b` are what is left of BASE64 and B64. */
const QUALIFIER = /(?: (?:prod|production|staging|dev|value|readonly|ro|rw|admin|base|b)){1,3}$/;
const BOOLEAN_FLAG = /^--(?:no|use|with|without|require|enable|disable|allow|skip)-/;

/**
 * Returns the confidence that `name` labels a secret: high for `API_KEY`, medium for `--auth`, low for `TOKEN_CACHE`.
 */
export function getNameConfidence(name: string): 'high' | 'medium' | 'low' {
  if (BOOLEAN_FLAG.test(name)) return 'low';
  const words = splitNameWords(name).join(' ').replace(QUALIFIER, '');
  if (HIGH_CONFIDENCE_NAME.test(words)) return 'high';
  return SECRET_WORD.test(words.slice(words.lastIndexOf(' ') + 1)) ? 'medium' : 'low';
}

/** It starts at the first hyphen, since a search for the leading digits backtracks in every hexadecimal string. */
const UUID = /-(?<=[\da-f]{8}-)(?:[\da-f]{4}-){3}[\da-f]{12}/i;

function hasDistinctCharacters(text: string, count: number): boolean {
  let distinct = '';
  for (let index = 0; index < text.length && distinct.length < count; index++)
    if (!distinct.includes(text.charAt(index))) distinct += text.charAt(index);
  return distinct.length === count;
}

const isRandomSegment = memoizeLast((segment: string): boolean => {
  if ((/^[A-Z]?[a-z]+$/.test(segment) && !/[^aeiouy]{6}/i.test(segment)) || !hasDistinctCharacters(segment, 6))
    return false;
  const chunks = segment.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (segment.length < chunks.length * 3.2) return true;
  const words = chunks.filter((chunk) => chunk.length > 2 && /[aeiouy]/i.test(chunk) && !/[^aeiouy]{6}/i.test(chunk));
  return words.join('').length < segment.length * 0.65;
});

const LONG_RUN = /(?<![A-Za-z\d])[A-Za-z\d]{8}/;
/** A digit or a capital letter inside a word, or six consonants. */
const IRREGULAR_WORD = /[A-Za-z\d][A-Z\d]|\d[a-z]|[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{6}/;

/** A prefilter that is true if any part of `text` has high entropy for a length of 8 or more. Most prose and paths fail it. */
export function mayContainRandomText(text: string): boolean {
  return LONG_RUN.test(text) && IRREGULAR_WORD.test(text);
}

/** Whether `text` contains a UUID, or a randomly generated run of at least `length` characters. */
export function isHighEntropy(text: string, length: number): boolean {
  if (text.length < length) return false;
  return (
    UUID.test(text) ||
    text.split(/[^A-Za-z\d]+/).some((segment) => segment.length >= length && isRandomSegment(segment))
  );
}

/** A number of at most 64 bits, or words in camelCase with at most one short number: `convertHtmlToPdf`. */
function isOrdinarySegment(segment: string): boolean {
  if (/^\d{1,20}$/.test(segment)) return true;
  if (!/^[A-Z]?[a-z]+(?:[A-Z][a-z]+)*(?:[A-Z]?\d{1,3}(?:[A-Z][a-z]+)*)?$/.test(segment)) return false;
  const words = segment.match(/[A-Z]?[a-z]+/g) ?? [];
  const isWord = (word: string): boolean => word.length <= 5 || !/[^aeiouy]{5}/i.test(word);
  const pronounceableCount = words.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{4}/i.test(word)).length;
  return (
    words.length > 1 &&
    segment.length >= words.length * 3.2 &&
    words.every(isWord) &&
    pronounceableCount * 2 >= words.length
  );
}

/** Like `isHighEntropy`, for text that no name marks as secret: numbers and camelCase names do not count. */
export function isGeneratedToken(text: string, length: number): boolean {
  if (!isHighEntropy(text, length)) return false;
  return (
    UUID.test(text) ||
    text.split(/[^A-Za-z\d]+/).some((segment) => isHighEntropy(segment, length) && !isOrdinarySegment(segment))
  );
}

/** Whether `word` has letters and a digit or symbol, as a chosen password has, and is no path or variable reference. */
export function isPasswordLike(word: string): boolean {
  return word.length >= 6 && /\p{L}/u.test(word) && /[\d!#^&]/.test(word) && !/[/\\{]|^[$%]/.test(word);
}

const PLACEHOLDER = [
  /^[\w-]{0,24}?(?<![A-Za-z\d])your(?:[_-][A-Za-z]|api|key|token|secret|pass|user|name|domain|project|org|client|access)[\w-]*$/i,
  /^[\w -]{0,24}?\byour (?:[\w-]+ ){0,4}\w*(?:key|token|secret|password|id|url|name|path|email)$/i,
  /^[A-Za-z][\w -]*[ _-]here$/i,
  /^(?:replace|insert|paste|enter)[ _-](?:me|this|with|api|token|key)\b[\w -]*$|^replace_\w+$/i,
  /^<[A-Za-z][\w -]*>$|^\[[A-Z][A-Z _-]*\]$/,
  /^(?:[A-Za-z]{2,8}[_-]){0,3}(?:\.{3}|…|x{3,}|X{3,}|\*{3,})$/,
  /^(?:change[ _-]?me|redacted|placeholder)$/i,
  /^(?:TODO|TBD)$/,
];

/** Whether `text` is a placeholder for a real value: `YOUR_API_KEY`, `<token>`, `sk-...`. */
export function isPlaceholder(text: string): boolean {
  return (
    text.length < 80 &&
    PLACEHOLDER.some((pattern) => pattern.test(text)) &&
    (/x{8}/i.test(text) || !isHighEntropy(text, 10))
  );
}
