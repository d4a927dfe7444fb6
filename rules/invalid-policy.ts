import { getManagedFlag, POLICY_KEYS } from '../src/claude-code/config/policy.ts';
import { hasScheme } from '../src/claude-code/config/url-pattern.ts';
import { getFilesInDirectory, getSiblingSettings, getVisibleServers } from '../src/claude-code/workspace/visibility.ts';
import { type Context, defineRule, type Problem } from '../src/engine/rule.ts';
import type { PolicyEntry, PolicyError, Settings } from '../src/model/config.ts';
import { formatSchema } from '../src/model/schema-validation.ts';
import type { Workspace } from '../src/model/workspace.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { getStartSpan } from '../src/syntax/document.ts';
import { getHeadSpan, getProperties } from '../src/syntax/json.ts';
import { findClosestMatch, isEqualNormalized, normalizeWord } from '../src/util/closest-match.ts';
import { formatList } from '../src/util/format.ts';
import { createKeyLookup } from '../src/util/lookup.ts';
import { memoizeWeakly } from '../src/util/memoize.ts';
import { formatViolation } from './support/messages.ts';

const MANAGED_ONLY_KEYS = ['allowManagedMcpServersOnly', 'strictPluginOnlyCustomization'];
const POLICY_SETTING_KEYS = ['allowedMcpServers', 'deniedMcpServers', ...MANAGED_ONLY_KEYS];
const OTHER_MCP_SETTING_KEY =
  /^(?:(?:en|dis)abled(?:Mcpjson|Mcp)Servers|enableAllProjectMcpServers|allowAllClaudeAiMcps|allowClaudeInChromeWithManagedMcp)$/;
const POLICY_LIKE_KEY =
  /^(?:allow|den[yi]|block|disallow|disable(?!d)|restrict|forbid|only|whitelist|blacklist)\w*mcp|^mcp\w*(?:allow|deny|block|white|black|policy)/i;

const formatEffect = (isDenylist: boolean): string => (isDenylist ? 'so it blocks nothing' : 'so it allows nothing');

function describePolicyError(error: PolicyError, { level }: Settings): Omit<Problem, 'at'> {
  const isDenylist = error.list === 'deniedMcpServers';
  const droppedEffect = `Claude Code ignores it, ${formatEffect(isDenylist)}`;
  const entryHelp = `write an object with exactly one of ${formatList(
    POLICY_KEYS.map((key) => `"${key}"`),
    'or',
  )}`;
  switch (error.reason) {
    case 'not-a-list': {
      const effect = !isDenylist && level === 'managed' ? 'blocks every server' : 'ignores it and blocks nothing';
      return {
        message: `"${error.list}" is not an array, so Claude Code ${effect}`,
        help: 'write an array of entries, such as [{"serverName": "docs"}]',
      };
    }
    case 'shape':
      return {
        message: `${formatViolation(error)}; ${droppedEffect}`,
        help: error.node.key ? `make it ${formatSchema(error.expected)}` : entryHelp,
      };
    case 'not-one-key':
      return { message: `this entry does not have exactly one known key; ${droppedEffect}`, help: entryHelp };
    case 'name':
      return {
        message: `a name in an allowlist can contain only letters, digits, - and _; ${droppedEffect}`,
        help: 'allow the server by "serverCommand" or "serverUrl"',
      };
  }
}

const getServerLookup = memoizeWeakly(({ file }: Settings) =>
  memoizeWeakly((workspace: Workspace) =>
    createKeyLookup(getVisibleServers(workspace, file), ({ name, key }) => [name, key.value].map(normalizeWord)),
  ),
);

/** Explains why `entry`, which Claude Code accepts as valid, cannot match any server. */
function explainUnmatchableEntry(
  entry: PolicyEntry,
  isDenylist: boolean,
  settings: Settings,
  { workspace }: Context,
): readonly [problem: string, help: string] | undefined {
  if (entry.by === 'serverCommand') {
    if (entry.words.includes('*'))
      return ['"serverCommand" does not support wildcards', 'list the command and every argument exactly'];
    return entry.words.length === 1 && /^[\w.-]+ /.test(entry.words[0] ?? '')
      ? ['"serverCommand" contains a whole command line in one item', 'make each argument a separate array item']
      : undefined;
  }
  const text = entry.node.value;
  if (entry.by === 'serverUrl')
    return hasScheme(text) || text.startsWith('${')
      ? undefined
      : ['this pattern has no scheme', 'start it with https:// or *://'];
  if (text.includes('*')) return ['"serverName" does not support wildcards', 'list each name, or use "serverUrl": "*"'];
  if (!isDenylist) return undefined;
  const servers = getServerLookup(settings)(workspace)([normalizeWord(text)]);
  if (servers.find(({ name }) => name === text)) return undefined;
  const suggestion = servers.find(({ name, key }) => key.value === text || isEqualNormalized(name, text));
  return suggestion && [`no server has exactly the name ${quoteText(text)}`, `write ${quoteText(suggestion.name)}`];
}

function checkKeys(settings: Settings, { workspace, report }: Context): void {
  const isManaged = settings.level === 'managed';
  for (const { key, value } of getProperties(settings.file.document.root)) {
    const name = key.value;
    if (MANAGED_ONLY_KEYS.includes(name) && !isManaged && value !== false) {
      report({
        at: key,
        message: `"${name}" applies only in managed settings, so here it restricts nothing`,
        help: 'move it to managed-settings.json',
      });
    }
    if (POLICY_SETTING_KEYS.includes(name) || OTHER_MCP_SETTING_KEY.test(name) || /json/i.test(name)) continue;
    const suggestion = /mcp|plugin/i.test(name) ? findClosestMatch(name, POLICY_SETTING_KEYS) : undefined;
    if (!suggestion && !POLICY_LIKE_KEY.test(name.replace(/[_-]/g, ''))) continue;
    const help = suggestion
      ? `did you mean "${suggestion}"?`
      : 'use "allowedMcpServers", "deniedMcpServers" or managed-mcp.json';
    report({ at: key, message: `${quoteText(name)} is not a setting, so it restricts nothing`, help });
  }
  const managedOnlyFlag = isManaged ? getManagedFlag([settings], 'allowManagedMcpServersOnly') : undefined;
  if (
    managedOnlyFlag?.key &&
    !getFilesInDirectory(workspace, settings.file.directory).some(({ kind }) => kind === 'managed-mcp') &&
    !getSiblingSettings(workspace, settings).some(({ level, allowed }) => level === 'managed' && allowed)
  ) {
    report({
      at: managedOnlyFlag.key,
      message: 'there is no managed "allowedMcpServers", so this allows every server',
      help: 'add "allowedMcpServers"; an empty array blocks all servers',
    });
  }
}

export default defineRule({
  id: 'invalid-policy',
  category: 'security',
  severity: 'error',
  summary: 'An allowlist, denylist or restriction is invalid or has no effect',
  modes: ['files', 'session'],
  settings(settings, context) {
    for (const error of settings.policyErrors)
      context.report({ at: getHeadSpan(error.node), ...describePolicyError(error, settings) });
    for (const [entries, isDenylist] of [
      [settings.allowed ?? [], false],
      [settings.denied, true],
    ] as const) {
      for (const entry of entries) {
        const [problem, help] = explainUnmatchableEntry(entry, isDenylist, settings, context) ?? [];
        if (problem && help)
          context.report({ at: getHeadSpan(entry.node), message: `${problem}, ${formatEffect(isDenylist)}`, help });
      }
    }
    checkKeys(settings, context);
  },
  workspace({ session }, { report }) {
    if (session?.startupError?.reason === 'sideload-disabled')
      report({
        at: session.startupError.at,
        message: 'this setting forbids --mcp-config and --plugin-dir, so Claude Code refuses to start with them',
        help: 'remove the flag, or ask your administrator',
      });
    if (session?.startupError?.reason !== 'flag-with-managed-file') return;
    report({
      at: getStartSpan(session.startupError.at.document),
      message:
        'this file has exclusive control of MCP servers, so Claude Code refuses to start with --mcp-config servers or --strict-mcp-config',
      help: 'remove the flag, or ask the administrator to add the server here',
    });
  },
});
