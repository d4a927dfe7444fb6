import { matchesGlob } from '../../util/glob.ts';
import { delimitText, type Literals } from '../../util/lookup.ts';
import { memoizeLast } from '../../util/memoize.ts';
import { parseUrl } from '../../util/url.ts';

const PATTERN = /^([^:/]+):\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/?#:]*)(?::([^/?#]*))?([^#]*)/;
const DEFAULT_PORTS: Readonly<Record<string, string>> = { 'http:': '80', 'ws:': '80', 'https:': '443', 'wss:': '443' };

/** Each entry of a list is matched against the same URL. */
const parseServerUrl = memoizeLast(parseUrl);
const normalizeHost = (host: string): string => host.toLowerCase().replace(/\.$/, '');
const withoutSlash = (path: string): string => path.replace(/\/$/, '');
const getPort = (url: URL): string => url.port || (DEFAULT_PORTS[url.protocol] ?? '');

/** Normalizes the path and query of a pattern like those of a URL: percent-encoded, with `..` resolved. */
const normalizePath = memoizeLast((path: string): string => {
  const parsed = parseUrl(`http://host${path}`);
  return parsed ? parsed.pathname + parsed.search : path;
});

export function hasScheme(pattern: string): boolean {
  return pattern === '*' || PATTERN.test(pattern);
}

/** Whether the `serverUrl` `pattern` matches `text`. `matchesVariants` also ignores a trailing slash and an added query. */
export function matchesUrl(pattern: string, text: string, matchesVariants: boolean): boolean {
  const url = parseServerUrl(text);
  if (!url || pattern === '*' || pattern === text) return matchesGlob(pattern, text);
  const [, scheme = '', host = '', port, rest = ''] = PATTERN.exec(pattern) ?? [];
  if (
    !matchesGlob(`${scheme.toLowerCase()}:`, url.protocol) ||
    !matchesGlob(normalizeHost(host), normalizeHost(url.hostname))
  )
    return false;
  const matchesPort = port ? matchesGlob(port, getPort(url)) : url.port === '' || host.includes('*');
  if (!matchesPort) return false;
  if (rest === '') return true;
  const path = normalizePath(rest);
  if (matchesGlob(path, url.pathname + url.search)) return true;
  return (
    matchesVariants && (matchesGlob(path, url.pathname) || matchesGlob(withoutSlash(path), withoutSlash(url.pathname)))
  );
}

/** Returns `pattern` without its path and query. */
export function getOriginPattern(pattern: string): string {
  return pattern.slice(0, pattern.length - (PATTERN.exec(pattern)?.[4]?.length ?? 0));
}

/** Whether `pattern` matches the scheme, host and port of `url`. */
export function matchesUrlOrigin(pattern: string, url: string): boolean {
  return matchesUrl(getOriginPattern(pattern), url, false);
}

/** If `pattern` matches `url`, then `formatUrlText(url)` contains all literals of one of the returned alternatives. */
export function listUrlLiterals(pattern: string): Literals[] {
  const [, , host, port, rest] = PATTERN.exec(pattern) ?? [];
  const parts = [
    delimitText(normalizeHost(host ?? '')),
    port ? delimitText(port) : '',
    rest ? withoutSlash(normalizePath(rest)) : '',
  ];
  const literals = delimitText(pattern).split('*');
  return pattern === '*' ? [[]] : [literals, parts.flatMap((part) => part.split('*'))];
}

/** Returns the text in which to search for the literals of a pattern: `text` itself, and its normalized parts. */
export function formatUrlText(text: string): string {
  const url = parseServerUrl(text);
  const parts = url ? [normalizeHost(url.hostname), getPort(url), url.pathname + url.search] : [];
  return [text, ...parts].map(delimitText).join('');
}
