import { AUTH_SCHEME, isPlaceholder } from '../../src/secrets/secret-patterns.ts';

/** A prefilter that matches every placeholder. */
export const PLACEHOLDER_HINT =
  /you|here|replace|insert|paste|enter|[<[…]|\.\.\.|xxx|\*\*\*|change|todo|tbd|redacted|placeholder|path|user_?name/i;
const PLACEHOLDER_PATH =
  /(?:^|[/\\=])(?:absolute[/\\_-])?path[/\\_-]to[/\\_-]|[/\\](?:Users|home)[/\\](?:user_?name|you)[/\\]/i;
const PLACEHOLDER_SUBSTRING =
  /(?<![\w-])(?:YOUR[_-][A-Z][A-Z\d_-]{1,60}|your[_-](?:[a-z][a-z\d]*[_-]){0,3}(?:key|token|id|domain|org|project|password|username|host|instance|subdomain|company)\b)|(?<=^|[=/:@ ])<[A-Za-z][A-Za-z _-]{1,40}>(?=$|[/:@.&])/;

/** Whether `value` is or contains a placeholder, such as `YOUR_API_KEY`. */
export function containsPlaceholder(value: string): boolean {
  if (!PLACEHOLDER_HINT.test(value)) return false;
  return (
    isPlaceholder(value.replace(AUTH_SCHEME, '').replace(/^-{0,2}[\w-]+=/, '')) ||
    PLACEHOLDER_PATH.test(value) ||
    PLACEHOLDER_SUBSTRING.test(value)
  );
}
