// The `permissions.deny` rules that remove a tool from what the model gets.

import type { ToolPattern } from '../../model/config.ts';
import type { Tool } from '../../model/tool.ts';
import type { Workspace } from '../../model/workspace.ts';
import { createLiteralLookup } from '../../util/lookup.ts';
import { getFullToolName } from '../config/names.ts';
import { matchesTool, parseToolName } from '../config/tool-pattern-syntax.ts';
import { sanitizeText } from './text.ts';

/** A rule with parentheses denies some calls, and leaves the tool available. */
export function listRemovingRules({ session, patterns, profile }: Workspace): ToolPattern[] {
  const settings =
    session?.settings.filter(
      ({ values, file }) =>
        values.has('permissions') || (file.errors.length > 0 && profile.appliesDenyRulesOfInvalidSettings),
    ) ?? [];
  const isManagedOnly = session?.settings.some(
    ({ level, values }) => level === 'managed' && values.get('allowManagedPermissionRulesOnly')?.value === true,
  );
  const files = new Set(settings.filter(({ level }) => !isManagedOnly || level === 'managed').map(({ file }) => file));
  return patterns.filter(
    ({ use, file, text }) => use === 'deny' && files.has(file) && parseToolName(text).content === undefined,
  );
}

/** Drops each of `tools` that one of `rules` matches, and records the first such rule. */
export function applyDenyRules(tools: readonly Tool[], rules: readonly ToolPattern[]): void {
  const candidates = rules.filter(({ text }) => text.startsWith('mcp__') || text.includes('*'));
  const findRules = createLiteralLookup(candidates, ({ text }) => [text.split('*')]);
  for (const tool of candidates.length > 0 ? tools : []) {
    const { serverName } = tool.list;
    const name = sanitizeText(tool.name?.value ?? '');
    tool.deniedBy = findRules(getFullToolName(serverName, name)).find(({ text }) =>
      matchesTool('deny', text, serverName, name),
    );
    if (!tool.deniedBy) continue;
    tool.fate = 'dropped';
    tool.reason = 'denied';
  }
}
