// Finds the allowlist entry that was probably meant to allow a blocked server.

import { getEndpointKind } from '../../src/claude-code/config/policy.ts';
import {
  formatUrlText,
  getOriginPattern,
  listUrlLiterals,
  matchesUrlOrigin,
} from '../../src/claude-code/config/url-pattern.ts';
import type { PolicyEntry, Server, Settings } from '../../src/model/config.ts';
import { quoteText } from '../../src/secrets/redact.ts';
import { findReferences } from '../../src/syntax/references.ts';
import { isEqualNormalized, normalizeWord } from '../../src/util/closest-match.ts';
import { type Candidates, createLiteralLookup, delimitText, type Literals } from '../../src/util/lookup.ts';
import { memoizeWeakly } from '../../src/util/memoize.ts';
import { parseUrl } from '../../src/util/url.ts';

/** Limits the size of the index. Commands that have this many equal operands are compared one by one. */
const MAX_INDEXED_OPERANDS = 8;

function normalizeUrl(text: string): string | undefined {
  const parsed = parseUrl(text);
  return parsed && parsed.origin + parsed.pathname.replace(/\/\*?$/, '');
}

/** Returns the arguments that are not options, without their versions. */
function listOperands(args: readonly string[]): string[] {
  return args.filter((word) => !word.startsWith('-')).map((word) => word.replace(/(?<=.)(?:@|==|:)[^/]*$/, ''));
}

type Mismatch = readonly [explanation: string, help: string];

const UNAVAILABLE_VARIABLE: Mismatch = [
  'an allowlist expands variables only from the shell environment and managed settings',
  'set the variable in one of those, or write its value in the entry',
];

/** Explains why the allowlist `entry` does not match `server`, if it is a near match. */
export function explainMismatch(entry: PolicyEntry, server: Server): Mismatch | undefined {
  const { command, args, url } = server.entry;
  const endpointHelp = `allow it by "${getEndpointKind(server)}"`;
  const endpoint = [command ?? url, ...args].map((node) => node?.value);
  const allowed = entry.by === 'serverCommand' ? entry.words : [entry.node.value];
  const hasSamePrefix =
    entry.by === getEndpointKind(server) && allowed.every((argument, index) => argument === endpoint[index]);
  // In an agent, the variable itself is the error, and unexpanded-variable reports it.
  if (
    hasSamePrefix &&
    allowed.length === endpoint.length &&
    allowed.some((argument) => findReferences(argument).length > 0)
  )
    return server.scope === 'agent' ? undefined : UNAVAILABLE_VARIABLE;
  if (entry.by === 'serverCommand') {
    const isPrefix = hasSamePrefix && allowed.some((argument, index) => index > 0 && !argument.startsWith('-'));
    return isPrefix ? ['"serverCommand" must list every argument', 'add the remaining arguments'] : undefined;
  }
  if (entry.by === 'serverUrl') {
    const isSameUrl =
      url !== undefined &&
      normalizeUrl(url.value) !== undefined &&
      normalizeUrl(url.value) === normalizeUrl(entry.node.value);
    return isSameUrl
      ? [
          'the URLs differ by a trailing slash or a query string',
          'write the URL exactly, or end the pattern with * and no slash before it',
        ]
      : undefined;
  }
  const name = entry.node.value;
  if (name === server.name)
    return [`"serverName" is ignored when the allowlist has a "${getEndpointKind(server)}" entry`, endpointHelp];
  if (server.plugin && (name === server.key.value || isEqualNormalized(name, server.name.replaceAll(':', '_'))))
    return ['"serverName" never matches a plugin server', endpointHelp];
  return isEqualNormalized(name, server.name)
    ? ['names must match exactly', `write ${quoteText(server.name)}`]
    : undefined;
}

/** Explains how `entry` differs from `server`, if it has the same host, or the same command and package. */
export function explainDifference(entry: PolicyEntry, { entry: { command, args, url } }: Server): string | undefined {
  if (entry.by === 'serverUrl')
    return url && matchesUrlOrigin(entry.node.value, url.value) ? 'it allows another path on this host' : undefined;
  if (entry.by !== 'serverCommand' || entry.words[0] !== command?.value) return undefined;
  const [allowed, actual] = [listOperands(entry.words.slice(1)), listOperands(args.map(({ value }) => value))];
  const length = Math.min(allowed.length, actual.length);
  return length > 0 && allowed.slice(0, length).every((word, index) => word === actual[index])
    ? 'a command must have the same version and arguments'
    : undefined;
}

/** Returns `command` with none, one, and so on up to all of the indexed operands in `args`. */
function listCommandPrefixes([command = '', ...args]: readonly string[]): string[] {
  const words = [command, ...listOperands(args).slice(0, MAX_INDEXED_OPERANDS)];
  return words.map((_, index) => words.slice(0, index + 1).join(' '));
}

/** A command is similar if the operands of one are a prefix of those of the other. */
function listEntryLiterals(entry: PolicyEntry): Literals[] {
  if (entry.by === 'serverCommand') {
    const prefixes = listCommandPrefixes(entry.words);
    return [`command ${prefixes.at(-1)}`, ...prefixes.slice(1).map((prefix) => `prefix ${prefix}`)].map((key) => [
      delimitText(key),
    ]);
  }
  const { value } = entry.node;
  if (entry.by === 'serverName') return [[delimitText(`name ${normalizeWord(value)}`)]];
  return [[delimitText(`url ${normalizeUrl(value) ?? value}`)], ...listUrlLiterals(getOriginPattern(value))];
}

const getEntryLookup = memoizeWeakly(({ allowed = [] }: Settings) => createLiteralLookup(allowed, listEntryLiterals));

/** Returns the allowlist entries that `explainMismatch` and, if `includesDifferences`, `explainDifference` can explain. */
export function findSimilarEntries(
  settings: Settings,
  { name, key, entry: { command, args, url } }: Server,
  includesDifferences: boolean,
): Candidates<PolicyEntry> {
  const prefixes = command ? listCommandPrefixes([command, ...args].map(({ value }) => value)) : [];
  const keys = [
    ...[name, key.value, name.replaceAll(':', '_')].map((text) => `name ${normalizeWord(text)}`),
    ...prefixes.map((prefix) => `command ${prefix}`),
    ...(includesDifferences ? [`prefix ${prefixes.at(-1)}`] : []),
    ...(url ? [`url ${normalizeUrl(url.value) ?? url.value}`] : []),
  ];
  const urlText = url && includesDifferences ? formatUrlText(url.value) : '';
  return getEntryLookup(settings)(keys.map(delimitText).join('') + urlText);
}
