import { getToolPrefix, isBuiltInServer, normalizeName } from '../../../src/claude-code/config/names.ts';
import type { PatternUse } from '../../../src/model/config.ts';
import { quoteText } from '../../../src/secrets/redact.ts';
import { createClosestMatchFinder } from '../../../src/util/closest-match.ts';
import { createKeyLookup, createLiteralLookup } from '../../../src/util/lookup.ts';
import { memoizeWeakly } from '../../../src/util/memoize.ts';

export interface PatternDiagnosis {
  readonly explanation: string;
  /** The replacement text. If it is absent, `help` is shown. */
  readonly suggestion?: string | undefined;
  readonly help?: string | undefined;
  /** The server is not visible from this file. It may be defined in another scope. */
  readonly isUnknown?: boolean;
}

/** A server that the patterns of one file can refer to. */
export interface VisibleServer {
  /** The key in the file that defines it. */
  readonly key: string;
  /** The key, or `plugin:<plugin>:<key>`. */
  readonly name: string;
}

export const INVALID_CHARACTERS_REASON = 'tool names contain only letters, digits, - and _';

/** Returns the pattern that matches all tools of `server`, if `use` supports one. */
export function formatServerWildcard(use: PatternUse, server: string): string | undefined {
  if (use === 'hook-condition') return undefined;
  return use === 'matcher' ? `mcp__${server}__.*` : `mcp__${server}`;
}

/** `mcp_docs_search`, `mcp:docs`, `MCP(docs)`, `MCP__docs`. */
const WRONG_PREFIX = /^mcp(?:__?|[:(.-])/i;
const NAME_FORMAT_REASON = 'MCP tools are named mcp__<server>__<tool>';

/** Whether `pattern`, in which a dot matches any character, equals `name`. */
function matchesWithDots(pattern: string, name: string): boolean {
  const matchesCharacter = (character: string, index: number): boolean =>
    character === pattern[index] || pattern[index] === '.';
  return name.length === pattern.length && [...name].every(matchesCharacter);
}

/** Names that differ only in digits, such as `db1` and `db2`, are different servers and not typos. */
const stripDigits = (name: string): string => name.replace(/\d/g, '');

/** Returns the names of `servers` as they appear in tool names. */
const getNormalizedNames = memoizeWeakly(
  (servers: readonly VisibleServer[]): ReadonlySet<string> => new Set(servers.map(({ name }) => normalizeName(name))),
);

/** Whether the first `__` of a tool name can be part of the server name `name`. */
const isAmbiguousName = (name: string): boolean => /__|_$/.test(name);

/** Returns searches of `servers` whose cost does not grow with their number. */
export const getServerSearch = memoizeWeakly((servers: readonly VisibleServer[]) => {
  const names = [...getNormalizedNames(servers)];
  const findServers = createLiteralLookup(servers, ({ name, key }) => [[normalizeName(name)], [normalizeName(key)]]);
  return {
    /** The servers whose name or key can occur in `text`. */
    findMentioned: (text: string) => findServers(normalizeName(text)),
    /** The normalized names that contain `__` or end with `_`, by the part before that. */
    findAmbiguousNames: createKeyLookup(names.filter(isAmbiguousName), (name) => `${name}_`.split('__', 1)),
    findClosestNormalizedName: createClosestMatchFinder(names),
    findClosestName: createClosestMatchFinder(servers.map(({ name }) => name)),
  };
});

/** Whether `text`, whose server part is `server`, refers to one of `servers`. A server name can contain `__`. */
function refersToServer(text: string, server: string, servers: readonly VisibleServer[], isRegex: boolean): boolean {
  const names = getNormalizedNames(servers);
  if (names.has(server)) return true;
  const { findMentioned, findAmbiguousNames } = getServerSearch(servers);
  return Boolean(
    findMentioned(`${text}__`).find(({ name }) => `${text}__`.includes(getToolPrefix(name))) ||
      findAmbiguousNames(`${server}__`.split('__', 1)).find((name) => `${name}_`.startsWith(`${server}__`)) ||
      (isRegex && server.includes('.') && [...names].some((name) => matchesWithDots(server, name))),
  );
}

/** `server` is the part of `text` between `mcp__` and the next `__`. */
export function diagnoseServer(
  text: string,
  server: string,
  servers: readonly VisibleServer[],
  isRegex: boolean,
): PatternDiagnosis | undefined {
  if (refersToServer(text, server, servers, isRegex) || isBuiltInServer(server)) return undefined;
  const names = getNormalizedNames(servers);
  const { findMentioned, findClosestNormalizedName } = getServerSearch(servers);
  const replaceServer = (name: string): string => text.replace(`mcp__${server}`, () => `mcp__${normalizeName(name)}`);
  const normalized = normalizeName(server.replaceAll('\\', ''));
  const pluginServer = findMentioned(normalized).find(
    ({ name, key }) => name !== key && normalizeName(key) === normalized,
  );
  if (pluginServer) {
    const explanation = `the tool names of the plugin server ${quoteText(pluginServer.key)} include the plugin name`;
    return { explanation, suggestion: replaceServer(pluginServer.name) };
  }
  const [, owner = '', tool] = /^([\w-]+)[:/.]([\w-]+)$/.exec(server) ?? [];
  if (names.has(owner) && !names.has(normalized))
    return { explanation: NAME_FORMAT_REASON, suggestion: replaceServer(`${owner}__${tool}`) };
  const asMatched = isRegex ? server.replaceAll('.', '_').replaceAll('\\-', '-') : server;
  if (normalized !== asMatched)
    return { explanation: INVALID_CHARACTERS_REASON, suggestion: replaceServer(normalized) };
  const closestName = findClosestNormalizedName(server);
  if (closestName && stripDigits(closestName) !== stripDigits(server))
    return {
      explanation: `the server's tools are named mcp__${closestName}__<tool>`,
      suggestion: replaceServer(closestName),
    };
  return {
    explanation: `no server here is named ${quoteText(server)}`,
    help: 'correct the name, or delete it',
    isUnknown: true,
  };
}

/** Diagnoses `text`, which lacks the `mcp__` prefix. That is an error only if it names one of `servers`. */
export function diagnosePrefix(
  use: PatternUse,
  text: string,
  servers: readonly VisibleServer[],
): PatternDiagnosis | undefined {
  const rest = text.replace(WRONG_PREFIX, '').replace(/\)$/, '');
  const hasPrefix = WRONG_PREFIX.test(text);
  // Built-in tool names start with an uppercase letter.
  if (!hasPrefix && /^[A-Z]/.test(text)) return undefined;
  const separator = hasPrefix ? /^(?:$|__?|[:.])/ : /^(?:$|__)/;
  const findMatchedName = ({ name, key }: VisibleServer): string | undefined =>
    [name, key].find((candidate) => rest.startsWith(candidate) && separator.test(rest.slice(candidate.length)));
  const server = getServerSearch(servers).findMentioned(rest).find(findMatchedName);
  if (!server) return undefined;
  const name = normalizeName(server.name);
  const tool = rest.slice(findMatchedName(server)?.length).replace(separator, '');
  return {
    explanation: NAME_FORMAT_REASON,
    suggestion: tool ? `mcp__${name}__${tool}` : formatServerWildcard(use, name),
  };
}

/** Diagnoses the `server` field of an `mcp_tool` hook, which must be the configured name, not the normalized one. */
export function diagnoseHookServer(text: string, servers: readonly VisibleServer[]): PatternDiagnosis | undefined {
  const { findMentioned, findClosestName } = getServerSearch(servers);
  if (findMentioned(text).find(({ name }) => name === text) || isBuiltInServer(text)) return undefined;
  const unprefixed = text.replace(/^mcp__/, '');
  const isIntendedServer = ({ name, key }: VisibleServer): boolean =>
    key === unprefixed || normalizeName(name) === normalizeName(unprefixed) || name === `plugin:${unprefixed}`;
  const suggestion = findMentioned(`plugin:${unprefixed}`).find(isIntendedServer)?.name ?? findClosestName(unprefixed);
  return {
    explanation: `no server is named ${quoteText(text)}`,
    suggestion,
    help: 'correct the name',
    isUnknown: suggestion === undefined,
  };
}
