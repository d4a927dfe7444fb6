// Permission rules and hook matchers that name a probed server, but none of its tools.

import { createContext, Script } from 'node:vm';
import type { ToolPattern } from '../../model/config.ts';
import type { UnmatchedPattern } from '../../model/connection.ts';
import type { Tool, ToolList } from '../../model/tool.ts';
import type { Workspace } from '../../model/workspace.ts';
import { getString } from '../../syntax/json.ts';
import { createLiteralLookup } from '../../util/lookup.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { getToolPrefix, normalizeName } from '../config/names.ts';
import { compileMatcher, isNameList, matchesTool, parsePattern, parseToolName } from '../config/tool-pattern-syntax.ts';
import { sanitizeText } from './text.ts';

const MATCHER_TIMEOUT_MS = 250;
/** After this many matchers time out, the rest are not evaluated. */
const MAX_SLOW_MATCHERS = 4;

/** Includes denied tools, since the rule that removes a tool does match it. */
function getValidTools({ tools }: ToolList): Tool[] {
  return tools.filter(({ fate, deniedBy }) => fate !== 'dropped' || deniedBy);
}

/** Returns the names of the valid tools as they appear in a full tool name. */
const getToolNames = memoizeWeakly(
  (list: ToolList): ReadonlySet<string> =>
    new Set(getValidTools(list).map(({ name }) => normalizeName(sanitizeText(name?.value ?? '')))),
);

const getServerNameLookup = memoizeWeakly(({ servers }: Workspace) =>
  createLiteralLookup([...new Set(servers.map(({ name }) => name))], (name) => [[getToolPrefix(name)]]),
);

function checkPattern(workspace: Workspace, pattern: ToolPattern, lists: readonly ToolList[]): UnmatchedPattern[] {
  const { use, node, text } = pattern;
  if (use === 'hook-server') {
    const [list, tool] = [lists.find(({ serverName }) => serverName === text), getString(node.parent, 'tool')];
    if (!list || !tool || list.tools.some(({ name }) => name?.value === tool.value)) return [];
    return [{ kind: 'no-such-tool', pattern, list, node: tool, start: 0, text: tool.value }];
  }
  const { syntax, alternatives } = parsePattern(use, text);
  return alternatives.flatMap(({ text: part, offset }): UnmatchedPattern[] => {
    const isNamed = (server: string): boolean => part.replace(/^\^/, '').startsWith(getToolPrefix(server));
    const names = getServerNameLookup(workspace)(part).filter(isNamed);
    const list = names.length === 1 ? lists.find(({ serverName }) => serverName === names[0]) : undefined;
    if (!list) return [];
    const prefix = getToolPrefix(list.serverName);
    const start = part.indexOf(prefix) + prefix.length;
    const isRegex = syntax !== 'name';
    const tool = isRegex ? part.slice(start) : parseToolName(part).name.slice(start);
    // In a regular expression, a plain name also matches as a substring.
    const matchesName = (name: string): boolean =>
      matchesTool(use, isRegex ? `(?:${part})` : part, list.serverName, name);
    // `dead-tool-pattern` reports a pattern that can never match.
    const canMatch = isRegex
      ? syntax === 'regex' && compileMatcher(part) && !/[\s,]/.test(part)
      : tool && matchesName(tool.replaceAll('*', 'x'));
    if (!canMatch) return [];
    const toolNames = getToolNames(list);
    if (isRegex || tool.includes('*') ? [...toolNames].some(matchesName) : toolNames.has(tool)) return [];
    return [{ kind: 'no-such-tool', pattern, list, node, start: pattern.offset + offset + start, text: tool }];
  });
}

export function findUnmatchedPatterns(workspace: Workspace, allLists: readonly ToolList[]): UnmatchedPattern[] {
  const lists = allLists.filter((list) => !list.isPartial && getValidTools(list).length > 0);
  const patterns = workspace.patterns.filter(({ use, text }) => use === 'hook-server' || text.includes('mcp__'));
  if (lists.length === 0 || patterns.length === 0) return [];
  // A repository's regular expression can backtrack indefinitely, and only a `vm` timeout can interrupt it.
  const [script, context] = [new Script('run()'), createContext()];
  let slowMatcherCount = 0;
  return patterns.flatMap((pattern): UnmatchedPattern[] => {
    const run = (): UnmatchedPattern[] => checkPattern(workspace, pattern, lists);
    if (pattern.use !== 'matcher' || isNameList(pattern.text)) return run();
    if (slowMatcherCount === MAX_SLOW_MATCHERS) return [{ kind: 'not-run', pattern }];
    try {
      return script.runInContext(Object.assign(context, { run }), { timeout: MATCHER_TIMEOUT_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      slowMatcherCount++;
      return [{ kind: 'too-slow', pattern }];
    }
  });
}
