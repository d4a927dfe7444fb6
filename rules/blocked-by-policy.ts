import { getEffectivePolicy } from '../src/claude-code/workspace/managed-policy.ts';
import { getSiblingSettings } from '../src/claude-code/workspace/visibility.ts';
import { defineRule, type Problem } from '../src/engine/rule.ts';
import type { PolicyEntry, Server, Settings } from '../src/model/config.ts';
import type { ManagedPolicy, Workspace } from '../src/model/workspace.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { Document } from '../src/syntax/document.ts';
import { getHeadSpan } from '../src/syntax/json.ts';
import { memoizeWeakly } from '../src/util/memoize.ts';
import { formatServerName } from './support/messages.ts';
import { explainDifference, explainMismatch, findSimilarEntries } from './support/policy-near-matches.ts';

const POLICY_HELP = 'change that setting, or contact its owner; `claude mcp list` does not show blocked servers';

const CAUSES: Readonly<Record<string, readonly [cause: string, label: string]>> = {
  denied: ['is on a denylist', 'denied here'],
  'not-allowed': ['is not on the allowlist', 'the allowlist'],
  'managed-only': ['is not in managed-mcp.json', 'only servers in this file are allowed'],
  'plugins-only': ['is not from a plugin', 'only plugins are allowed'],
};

const getSettingsByDocument = memoizeWeakly(
  ({ settings }: Workspace) =>
    new Map<Document | undefined, Settings>(settings.map((item) => [item.file.document, item])),
);

function findNearMatch(workspace: Workspace, server: Server): Problem | undefined {
  const decidingSettings = getSettingsByDocument(workspace).get(server.verdict.cause?.document);
  const isManagedOnly =
    decidingSettings?.level === 'managed' && decidingSettings.values.has('allowManagedMcpServersOnly');
  for (const settings of decidingSettings ? getSiblingSettings(workspace, decidingSettings) : []) {
    if (isManagedOnly && settings.level !== 'managed') continue;
    const entry = findSimilarEntries(settings, server, false).find((other) => explainMismatch(other, server));
    const [explanation, help] = (entry && explainMismatch(entry, server)) ?? [];
    if (!entry || !explanation || !help) continue;
    const message = `this entry does not allow ${quoteText(server.name)}, because ${explanation}, so Claude Code blocks the server`;
    return {
      at: getHeadSpan(entry.node),
      severity: 'error',
      message,
      help,
      server,
      related: [{ at: server.key, label: 'the server' }],
    };
  }
  return undefined;
}

/** The policy belongs to an administrator, so the finding is on the server, with the nearest allowlist entry. */
function describeManagedBlock(workspace: Workspace, policy: ManagedPolicy, server: Server, problem: Problem): Problem {
  const help = "change or remove the server, or ask the policy's owner to allow it";
  if (server.verdict.state !== 'blocked') {
    const message = `${formatServerName(server)} is on the allowlist only if its variables expand to an allowed value`;
    return { ...problem, message, help: 'write the allowed value in place of the variable' };
  }
  const { sources = [] } = getEffectivePolicy(workspace, policy, server).allowlist ?? {};
  const explainEntry = (entry: PolicyEntry): string | undefined =>
    explainMismatch(entry, server)?.[0] ?? explainDifference(entry, server);
  for (const settings of server.verdict.reason === 'not-allowed' ? sources : []) {
    const entry = findSimilarEntries(settings, server, true).find(explainEntry);
    if (!entry) continue;
    const message = `${problem.message}; one entry nearly matches, but ${explainEntry(entry)}`;
    return {
      ...problem,
      severity: 'error',
      message,
      help,
      related: [{ at: getHeadSpan(entry.node), label: 'near match' }],
    };
  }
  return { ...problem, severity: 'error', help };
}

export default defineRule({
  id: 'blocked-by-policy',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A policy blocks a server',
  modes: ['files', 'session'],
  server(server, { workspace, report }) {
    const { reason = '', cause } = server.verdict;
    const description = CAUSES[reason];
    if (!description || !cause) return;
    const [explanation, label] = description;
    const problem = {
      at: server.key,
      message: `${formatServerName(server)} ${explanation}, so Claude Code blocks it`,
      help: POLICY_HELP,
      related: [{ at: cause, label }],
    };
    const { managedPolicy } = workspace;
    if (managedPolicy && server.scope !== 'managed')
      report(describeManagedBlock(workspace, managedPolicy, server, problem));
    else report((reason === 'not-allowed' && findNearMatch(workspace, server)) || problem);
  },
});
