import { isNameList } from '../src/claude-code/config/tool-pattern-syntax.ts';
import { getVisibleName, getVisibleServers, hasUnknownServers } from '../src/claude-code/workspace/visibility.ts';
import { createUnsafeFix, defineRule, type Severity } from '../src/engine/rule.ts';
import type { ConfigFile, PatternUse } from '../src/model/config.ts';
import type { Workspace } from '../src/model/workspace.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { replaceInString } from '../src/syntax/edits.ts';
import { getValueSpan } from '../src/syntax/json.ts';
import { memoizeWeakly } from '../src/util/memoize.ts';
import { findDeadAlternatives } from './support/patterns/dead-alternatives.ts';
import { findMisplacedPatterns } from './support/patterns/misplaced.ts';
import type { VisibleServer } from './support/patterns/servers.ts';

const EFFECTS: Readonly<Record<PatternUse, readonly [effect: string, severity: Severity]>> = {
  matcher: ['the hook never runs for it', 'error'],
  'hook-condition': ['the hook never runs', 'error'],
  deny: ['it denies nothing', 'error'],
  ask: ['Claude Code does not prompt', 'error'],
  'agent-disallowed': ['the agent keeps the tools', 'error'],
  'hook-server': ['the hook is skipped and the tool call proceeds', 'warning'],
  allow: ['it allows nothing', 'warning'],
  'allowed-tools': ['it allows nothing', 'warning'],
  'agent-tools': ['the agent does not get the tools', 'warning'],
};

/** A rule for a built-in tool, such as `Bash(git status)`. Most entries of a long permission list have this form. */
const BUILT_IN_RULE = /^(?!MCP|Mcp|Bash\(mcp__)[A-Z]\w*\(/;

/** A built-in tool without a specifier, such as `Read`. Most items of a tool list have this form. */
const BUILT_IN_NAME = /^(?![Mm][Cc][Pp])[A-Z][A-Za-z]*$/;

const countSeparators = (list: string): number => list.split(/[, ]/).length - 1;

const getServerCache = memoizeWeakly((_workspace: Workspace) => new Map<unknown, readonly VisibleServer[]>());

/** Returns a value that is equal for files that see the same servers under the same names. */
function getVisibilityKey({ session }: Workspace, file: ConfigFile): unknown {
  if (session && !file.plugin?.installation?.disabledVerdict) return file.plugin ? 'plugin' : 'other';
  // The agents, skills and hooks of one plugin or directory see the same servers.
  return file.kind === 'agent' || file.servers.length === 0 ? (file.plugin ?? file.directory) : file;
}

function listVisibleServers(workspace: Workspace, file: ConfigFile): VisibleServer[] {
  const visible: VisibleServer[] = [];
  // If some servers could not be read, a near match of a visible name may be the name of one of them.
  for (const server of hasUnknownServers(workspace, file) ? [] : getVisibleServers(workspace, file)) {
    const { name, plugin } = server;
    if (plugin?.installation?.disabledVerdict && plugin !== file.plugin) continue;
    const key = server.key.value;
    const visibleName = getVisibleName(file, server);
    visible.push({ key, name });
    if (visibleName !== name) visible.push({ key, name: visibleName });
  }
  return visible;
}

function getCachedVisibleServers(workspace: Workspace, file: ConfigFile): readonly VisibleServer[] {
  const key = getVisibilityKey(workspace, file);
  const cache = getServerCache(workspace);
  const servers = cache.get(key) ?? listVisibleServers(workspace, file);
  cache.set(key, servers);
  return servers;
}

export default defineRule({
  id: 'dead-tool-pattern',
  category: 'security',
  severity: 'error',
  summary: 'A hook matcher, permission rule or tool list entry can never match',
  modes: ['files', 'session'],
  hasFix: true,
  file(file, { report }) {
    for (const problem of findMisplacedPatterns(file)) report(problem);
  },
  pattern({ use, text: pattern, node, offset, file }, { workspace, report }) {
    if (use !== 'matcher' && BUILT_IN_RULE.test(pattern)) return;
    if (use !== 'hook-server' && BUILT_IN_NAME.test(pattern)) return;
    const [effect, severity] = EFFECTS[use];
    const alternatives = findDeadAlternatives(use, pattern, getCachedVisibleServers(workspace, file));
    if (alternatives.length === 0) return;
    const separatorCount = use === 'matcher' && isNameList(pattern) ? countSeparators(pattern) : 0;
    for (const {
      offset: relativeOffset,
      text,
      explanation,
      suggestion,
      help = 'correct the pattern',
      isUnknown,
    } of alternatives) {
      // In `check`, an unknown server may have user scope. In `doctor`, it may be a connector or belong to another project.
      if (isUnknown && (!workspace.session || file.plugin)) continue;
      const [start, end] = [offset + relativeOffset, offset + relativeOffset + text.length];
      // `.*` would turn a name list into a regular expression, in which commas and spaces are not separators.
      const breaksList = suggestion?.includes('*') && separatorCount > countSeparators(text);
      report({
        at: getValueSpan(node, start, end),
        cause: `${use} ${explanation}`,
        severity: isUnknown ? 'info' : severity,
        message: `${quoteText(text)} matches no tool, because ${explanation}, so ${effect}`,
        help: suggestion
          ? `write ${quoteText(suggestion)}${breaksList ? ', and separate the names with | and no spaces' : ''}`
          : help,
        fix:
          suggestion && !breaksList
            ? createUnsafeFix(`write ${quoteText(suggestion)}`, replaceInString(node, start, end, suggestion))
            : undefined,
      });
    }
  },
});
