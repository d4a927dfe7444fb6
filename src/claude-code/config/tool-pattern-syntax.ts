// The grammar of tool patterns. Matching, diagnosis and the editor all use this parser.

import type { PatternUse } from '../../model/config.ts';
import { matchesGlob } from '../../util/glob.ts';
import { findAllMatches } from '../../util/matches.ts';
import { getFullToolName, getToolPrefix } from './names.ts';

/** `mcp__server__tool(content)`, parsed. */
export interface ToolName {
  /** The text before the parentheses. */
  readonly name: string;
  /** Empty if `name` has no `mcp__` prefix. */
  readonly server: string;
  readonly tool: string | undefined;
  readonly content: string | undefined;
}

export interface ParsedPattern {
  readonly syntax: 'name' | 'regex' | 'invalid-regex';
  /** The parts that match independently, each with its offset in the pattern. */
  readonly alternatives: readonly { readonly text: string; readonly offset: number }[];
}

const WHOLE_TEXT = /^.+$/gs;
const LIST_ITEM = /[\w-](?:[\w -]*[\w-])?/g;
/** Two branches that are joined by ` | ` are one mistake, so they count as one alternative. */
const REGEX_BRANCH = /(?:\\.|\([^()]*\)|\[[^\]]*\]|\s\|\s|[^|])+/g;

/** A matcher of only these characters is a list of exact names. Any other is a regular expression. */
export function isNameList(matcher: string): boolean {
  return /^[\w|, -]+$/.test(matcher);
}

/** Returns undefined if `matcher` is not a valid regular expression, in which case its hooks never run. */
export function compileMatcher(matcher: string): RegExp | undefined {
  try {
    return new RegExp(matcher);
  } catch {
    return undefined;
  }
}

export function parsePattern(use: PatternUse, pattern: string): ParsedPattern {
  const split = (syntax: ParsedPattern['syntax'], part: RegExp): ParsedPattern => ({
    syntax,
    alternatives: findAllMatches(part, pattern).map(({ 0: text, index }) => ({ text, offset: index })),
  });
  if (use !== 'matcher') return split('name', WHOLE_TEXT);
  if (isNameList(pattern)) return split('name', LIST_ITEM);
  return compileMatcher(pattern) ? split('regex', REGEX_BRANCH) : split('invalid-regex', WHOLE_TEXT);
}

/** Splits at the first `__` after the prefix, as Claude Code does, which truncates a server name that contains one. */
export function parseToolName(text: string): ToolName {
  const [, name = text, content] = /^([^(]*)\((.*)\)$/s.exec(text) ?? [];
  const [, server = '', tool] = /^mcp__(.*?)(?:__(.*))?$/s.exec(name) ?? [];
  return { name, server, tool, content };
}

/**
 * Whether `pattern` matches `tool` for some input. Patterns are case-sensitive and are not normalized.
 * A matcher is executed as a regular expression, so do not pass an untrusted one.
 */
export function matchesTool(use: PatternUse, pattern: string, serverName: string, tool: string): boolean {
  const prefix = getToolPrefix(serverName);
  const [server, fullName] = [prefix.slice(0, -2), getFullToolName(serverName, tool)];
  const splitServer = `mcp__${parseToolName(fullName).server}`;
  const { name, content } = parseToolName(pattern);
  const isBare = content === undefined || content === '' || content === '*';
  const namesServer = name === server && server === splitServer;
  const isAllowed = name === fullName || namesServer || (name.startsWith(prefix) && matchesGlob(name, fullName));

  switch (use) {
    case 'matcher':
      if (pattern === '' || pattern === '*') return true;
      return isNameList(pattern)
        ? parsePattern(use, pattern).alternatives.some(({ text }) => text === fullName)
        : compileMatcher(pattern)?.test(fullName) === true;
    case 'hook-condition':
      return isBare && name === fullName;
    case 'hook-server':
      return pattern === serverName;
    case 'allow':
      return content === undefined && isAllowed;
    case 'allowed-tools':
      return isBare && isAllowed;
    case 'ask':
    case 'deny':
      if (content !== undefined) return name === fullName && /^\w+:/.test(content);
      return name === server || name === splitServer || matchesGlob(name, fullName);
    case 'agent-tools':
      return namesServer || ['*', fullName, `${prefix}*`].includes(name);
    case 'agent-disallowed':
      return [fullName, server, `${prefix}*`, splitServer, `${splitServer}__*`, 'mcp__*', 'mcp__*__*'].includes(name);
  }
}
