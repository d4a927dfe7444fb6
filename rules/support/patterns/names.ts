// Diagnoses one tool name: a permission rule, a tool list item, a hook's `if`, or an item of a non-regex matcher.

import { parseToolName, type ToolName } from '../../../src/claude-code/config/tool-pattern-syntax.ts';
import type { PatternUse } from '../../../src/model/config.ts';
import {
  diagnosePrefix,
  diagnoseServer,
  formatServerWildcard,
  getServerSearch,
  INVALID_CHARACTERS_REASON,
  type PatternDiagnosis,
  type VisibleServer,
} from './servers.ts';

const MULTIPLE_NAMES = /^mcp__[^(]*(?:[,|]|\s[A-Z])|^\s*[^\s(][^(]*[\s,|]mcp__/;
const TOOL_IN_BASH_RULE = /^Bash\((mcp__[\w-]+)(?::?\*| \*)?\)$/;
const ALL_SERVERS = /^mcp__\*(?:__\*)?$/;

/** The first `__` of a tool name is not the separator if the server name contains `__` or ends with `_`. */
function splitToolName(text: string, servers: readonly VisibleServer[]): ToolName {
  const { name, server, tool, content } = parseToolName(text);
  // With a longer server name, `tool` includes its separator or the end of it.
  if (!tool?.startsWith('_') && !tool?.includes('__')) return { name, server, tool, content };
  const longerName = getServerSearch(servers)
    .findAmbiguousNames([server])
    .find((candidate) => candidate.length > server.length && name.startsWith(`mcp__${candidate}__`));
  return longerName
    ? { name, server: longerName, tool: name.slice(`mcp__${longerName}__`.length), content }
    : { name, server, tool, content };
}

function acceptsContent(use: PatternUse, { name, tool, content }: ToolName): boolean {
  if (content === undefined || use === 'agent-tools' || use === 'agent-disallowed') return true;
  if (use === 'deny' || use === 'ask') return Boolean(tool) && !name.includes('*') && /^\w+:/.test(content);
  return use !== 'allow' && (content === '' || content === '*');
}

function diagnoseWildcard(use: PatternUse, { name, server, tool }: ToolName): PatternDiagnosis | undefined {
  if (use === 'hook-condition')
    return { explanation: '"if" takes one full tool name, with no wildcard', help: 'use "matcher" for several tools' };
  if (name.includes('.*'))
    return {
      explanation: 'it is not a regular expression and only * is a wildcard',
      suggestion: name.replaceAll('.*', '*'),
    };
  if (name.endsWith(':*'))
    return { explanation: ':* works only in Bash rules', suggestion: name.slice(0, -2) + (tool ? '' : '__*') };
  if (use === 'deny' || use === 'ask' || (use === 'agent-disallowed' && ALL_SERVERS.test(name))) return undefined;
  if (server.includes('*')) {
    const stem = server.replace(/_?\*$/, '');
    const suggestion = stem && !stem.includes('*') && !tool ? `mcp__${stem}__*` : undefined;
    return { explanation: '* is a wildcard here only after mcp__<server>__', suggestion, help: 'name each server' };
  }
  return use.startsWith('agent') && tool !== '*'
    ? { explanation: 'an agent supports * only for all tools of a server', help: 'name each tool' }
    : undefined;
}

function diagnoseTool(use: PatternUse, text: string, { name, server, tool }: ToolName): PatternDiagnosis | undefined {
  const help = 'write the full name of a tool';
  if (!tool && use === 'matcher') {
    const suggestion = server ? formatServerWildcard(use, server) : 'mcp__.*';
    return { explanation: 'a matcher without a regular expression must be the full name of a tool', suggestion };
  }
  if (tool === '' || server === '' || (!tool && use === 'hook-condition'))
    return {
      explanation: 'it names no tool',
      suggestion: server ? formatServerWildcard(use, server) : undefined,
      help,
    };
  const normalizedTool = tool?.replace(/[^\w*-]/g, '_');
  return tool === normalizedTool
    ? undefined
    : {
        explanation: INVALID_CHARACTERS_REASON,
        suggestion: text.replace(name, () => `mcp__${server}__${normalizedTool}`),
      };
}

export function diagnoseName(
  use: PatternUse,
  text: string,
  servers: readonly VisibleServer[],
): PatternDiagnosis | undefined {
  const wrappedName = TOOL_IN_BASH_RULE.exec(text)?.[1];
  // A name without a tool or a known server could be a program.
  const wrappedTool = wrappedName === undefined ? undefined : parseToolName(wrappedName);
  const isServerName = (server: string): boolean =>
    getServerSearch(servers)
      .findMentioned(server)
      .find(({ name }) => name === server) !== undefined;
  if (wrappedName && wrappedTool && (wrappedTool.tool !== undefined || isServerName(wrappedTool.server)))
    return { explanation: 'Bash(...) matches only shell commands', suggestion: wrappedName.replace(/__$/, '__*') };
  if (MULTIPLE_NAMES.test(text)) {
    return use === 'matcher'
      ? { explanation: 'a space does not separate names', help: 'put | between the names' }
      : { explanation: 'an entry must contain exactly one name', help: 'write a separate entry for each name' };
  }
  if (!text.trimStart().startsWith('mcp__')) return diagnosePrefix(use, text, servers);
  if (text !== text.trim()) return { explanation: 'it has leading or trailing whitespace', suggestion: text.trim() };
  const parts = splitToolName(text, servers);
  if (!acceptsContent(use, parts)) {
    const explanation = 'an MCP rule does not support this argument in parentheses';
    // Removing the parentheses would make an allow rule broader than intended.
    return use.startsWith('allow') && !/^\*?$/.test(parts.content ?? '')
      ? { explanation, help: 'check the input in a PreToolUse hook; without the parentheses, every call is allowed' }
      : { explanation, suggestion: parts.name };
  }
  const wildcardDiagnosis = parts.name.includes('*') ? diagnoseWildcard(use, parts) : undefined;
  if (wildcardDiagnosis || parts.server.includes('*')) return wildcardDiagnosis;
  const serverDiagnosis = diagnoseServer(text, parts.server, servers, false);
  // A syntax error takes precedence over an unknown server, because it applies to any server.
  return serverDiagnosis && !serverDiagnosis.isUnknown
    ? serverDiagnosis
    : (diagnoseTool(use, text, parts) ?? serverDiagnosis);
}
