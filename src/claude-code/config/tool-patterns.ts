import type { ConfigFile, PatternUse, Settings } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import type { Json, JsonString } from '../../syntax/document.ts';
import { getArrayItems, getProperties, getProperty, getString, isString, toNodeArray } from '../../syntax/json.ts';
import { isReliable } from '../../syntax/syntax-errors.ts';
import { findAllMatches } from '../../util/matches.ts';
import { isUnsupportedParameterRule, isValidPermissionRule } from './permission-rules.ts';

/** The hook events whose matcher is tested against a tool's name. */
export const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'PermissionDenied'];
export const PERMISSION_LISTS = ['allow', 'ask', 'deny'] as const;
/** Items of a front-matter list are separated by commas and spaces, except inside parentheses. */
const LIST_ITEM = /(?:[^\s,(]|\([^)]*\)?)+/g;

function addPattern(
  { patterns }: WorkspaceDraft,
  file: ConfigFile,
  use: PatternUse,
  node: JsonString | undefined,
): void {
  if (node && isReliable(node)) patterns.push({ use, text: node.value, node, offset: 0, file });
}

export function addPermissionPatterns(
  workspace: WorkspaceDraft,
  file: ConfigFile,
  permissions: Json | undefined,
): void {
  for (const use of PERMISSION_LISTS) {
    for (const rule of getArrayItems(getProperty(permissions, use)).filter(isString))
      addPattern(workspace, file, use, rule);
  }
}

export function findInvalidPermissionRules({ values, file }: Settings): Json[] {
  return PERMISSION_LISTS.flatMap((list) =>
    getArrayItems(getProperty(values.get('permissions'), list)).filter(
      (rule) =>
        !isString(rule) ||
        !isValidPermissionRule(rule.value, list) ||
        isUnsupportedParameterRule(file.profile, rule.value),
    ),
  );
}

export function addHookPatterns(workspace: WorkspaceDraft, file: ConfigFile, hooks: Json | undefined): void {
  for (const event of getProperties(hooks)) {
    const isToolEvent = TOOL_EVENTS.includes(event.key.value);
    for (const group of getArrayItems(event)) {
      if (isToolEvent) addPattern(workspace, file, 'matcher', getString(group, 'matcher'));
      for (const hook of getArrayItems(getProperty(group, 'hooks'))) {
        if (isToolEvent) addPattern(workspace, file, 'hook-condition', getString(hook, 'if'));
        if (getProperty(hook, 'type')?.value === 'mcp_tool')
          addPattern(workspace, file, 'hook-server', getString(hook, 'server'));
      }
    }
  }
}

export function addListPatterns(
  { patterns }: WorkspaceDraft,
  file: ConfigFile,
  use: PatternUse,
  list: Json | undefined,
): void {
  for (const node of toNodeArray(list).filter(isString)) {
    for (const { 0: text, index } of findAllMatches(LIST_ITEM, node.value))
      patterns.push({ use, text, node, offset: index, file });
  }
}
