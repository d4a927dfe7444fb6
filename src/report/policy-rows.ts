// The policy decisions of a report.

import { findAllowingEntries } from '../claude-code/config/policy.ts';
import { getEffectivePolicy } from '../claude-code/workspace/managed-policy.ts';
import type { Analysis } from '../engine/analysis.ts';
import type { PolicyEntry, Server } from '../model/config.ts';
import { redactValue } from '../secrets/redact-document.ts';
import { type Document, getPositionAt, type Span } from '../syntax/document.ts';
import { isString, toNodeArray } from '../syntax/json.ts';
import { memoize } from '../util/memoize.ts';
import type { PolicyDecision, ReportPolicy, ReportPolicyEntry } from './report.ts';

const SETTING_NAMES: Readonly<Record<string, string>> = {
  'not-allowed': 'not in allowedMcpServers',
  'managed-only': 'not in managed-mcp.json',
  'plugins-only': 'strictPluginOnlyCustomization',
};

function formatEntry({ by, node }: PolicyEntry): string {
  return [by, ...toNodeArray(node).filter(isString).map(redactValue)].join(' ');
}

export function toPolicyReport(
  { workspace, servers }: Analysis,
  getFileName: (document: Document) => string,
  sanitize: (text: string) => string,
): ReportPolicy | undefined {
  const { managedPolicy } = workspace;
  if (!managedPolicy) return undefined;
  const toLocation = ({ document, start }: Span): { file: string; line: number } => ({
    file: getFileName(document),
    line: getPositionAt(document, start).line,
  });
  const toEntry = (text: string, at: Span): ReportPolicyEntry => ({ text: sanitize(text), ...toLocation(at) });
  const toListEntry = memoize((entry: PolicyEntry) => toEntry(formatEntry(entry), entry.node));
  const unmatched = new Set(managedPolicy.settings.flatMap(({ allowed = [] }) => allowed));
  const deniedByNode = new Map<Span, PolicyEntry>(
    [...workspace.settings, ...managedPolicy.settings].flatMap(({ denied }) =>
      denied.map((entry) => [entry.node, entry]),
    ),
  );

  function toDecision(server: Server): PolicyDecision[] {
    const { name, key, scope, verdict } = server;
    if (!managedPolicy || scope === 'managed' || (verdict.step && verdict.step !== 'policy')) return [];
    const policy = getEffectivePolicy(workspace, managedPolicy, server);
    const allowing = findAllowingEntries(workspace, policy, server);
    for (const entry of allowing) unmatched.delete(entry);
    const { cause, reason = '', state } = verdict;
    const deciding = cause ? deniedByNode.get(cause) : allowing[0];
    const entry = deciding ? toListEntry(deciding) : cause && toEntry(SETTING_NAMES[reason] ?? reason, cause);
    const decision = !cause ? 'allowed' : state === 'blocked' ? 'blocked' : 'undetermined';
    return [{ name: sanitize(name), ...toLocation(key), decision, entry }];
  }

  const decisions = servers.flatMap(toDecision);
  return {
    servers: decisions,
    unmatchedEntries: Array.from(unmatched, toListEntry),
  };
}
