// The conventions by which users and other clients mark a server as disabled. Claude Code ignores all of them.

import type { Json, JsonKey } from '../../syntax/document.ts';
import { getArrayItems, getProperties, getProperty, isString } from '../../syntax/json.ts';
import { memoizeWeakly } from '../../util/memoize.ts';

const DISABLING_FLAG = /^\W*_*(?:x-|is[_-]?)?(?:disabled?|inactive|deactivated|off|paused|skip|ignored?)$/i;
const ENABLING_FLAG = /^\W*_*(?:x-|is[_-]?)?(?:enabled?|active|activated|auto[_-]?start)$/i;
const FALSE_VALUE = /^(?:false|no|off|0|null|)$/i;
const NOTE_KEY = /^(?:[^A-Za-z\d]|comments?$|notes?$|description$|status$|state$)/i;
const DISABLED_WORD = /(?<![a-z])(?:disabled|inactive|unused|backup|deprecated)|(?<![a-z])(?:old|off|bak)(?![a-z])/;
const DISABLED_WORD_HINT = /disabled|inactive|unused|backup|deprecated|old|off|bak/i;
const DISABLED_LIST_KEY = /disabled|excluded?|inactive/i;

/** Whether `text` has a word such as `disabled` or `old`, in any naming convention. */
function hasDisabledWord(text: string): boolean {
  return DISABLED_WORD_HINT.test(text) && DISABLED_WORD.test(text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase());
}

/** JSON has no comments, so people alter a key instead: `//mcpServers`, `_command`, `xcommand`, `servers_old`. */
export function isCommentedOutKey({ value }: JsonKey): boolean {
  const hasPrefix = !/^[A-WYZa-wyz]/.test(value) && /^(?:[^\p{L}\d\s@]|[xX][-_]|[xX]+(?:mcp|command|url))/u.test(value);
  return hasPrefix || value.endsWith('_') || value.endsWith('~') || hasDisabledWord(value);
}

/** Whether `key` names a flag that enables or disables an entry. */
export function isEnabledFlag(key: string): boolean {
  return DISABLING_FLAG.test(key) || ENABLING_FLAG.test(key);
}

/** In any other object, such as `env` or `sandbox`, a flag does not apply to the server itself. */
const METADATA_KEY = /^[\W_]*(?:meta(?:data)?|options|settings|config|state|status)$/i;

/** Most entries have no other scalar key, so they need none of the patterns. */
const LAUNCH_KEYS = ['type', 'command', 'url'];

function hasDisablingFlag(object: Json | undefined): boolean {
  return getProperties(object).some(
    ({ key, value }) => (key.value === 'enabled' && value === false) || (key.value === 'disabled' && value === true),
  );
}

/** Returns the key of the property by which `entry` marks itself as disabled, such as `"enabled": false`. */
export function findDisablingProperty(entry: Json | undefined): JsonKey | undefined {
  return getProperties(entry).find(({ key, type, value }) => {
    if (type === 'object') return METADATA_KEY.test(key.value) && hasDisablingFlag(getProperty(entry, key.value));
    if (type === 'array' || LAUNCH_KEYS.includes(key.value)) return false;
    if (DISABLING_FLAG.test(key.value)) return !FALSE_VALUE.test(String(value));
    if (ENABLING_FLAG.test(key.value)) return FALSE_VALUE.test(String(value));
    if (/^(?:status|state)$/i.test(key.value) && /^(?:off|paused|stopped)$/i.test(String(value))) return true;
    // A description such as "Lists inactive users" is about the tools.
    if (
      key.value === 'description' &&
      /[a-z] (?:disabled|inactive) (?!by|for|until|because|since|due)[a-z]/.test(String(value))
    )
      return false;
    return NOTE_KEY.test(key.value) && /\b(?:disabled|inactive|do not (?:use|enable))\b/i.test(String(value));
  })?.key;
}

/** The names in arrays or objects such as `disabledMcpServers` and `mcp.excluded`, each with the key of its array. */
const getDisabledNames = memoizeWeakly((root: Json): ReadonlyMap<string, JsonKey> => {
  const lists = getProperties(root)
    .flatMap((property) => (property.key.value === 'mcp' ? getProperties(property) : property))
    .filter(({ key }) => DISABLED_LIST_KEY.test(key.value));
  const listNames = (list: Json): string[] => [
    ...getArrayItems(list).flatMap((item) => (isString(item) ? item.value : [])),
    ...getProperties(list).flatMap(({ key, value }) => (value === false ? [] : key.value)),
  ];
  return new Map(lists.flatMap((list) => listNames(list).map((name) => [name, list.key])));
});

/** Returns the key that marks `entry` as disabled or commented out: in the entry, on its path, or of a top-level array. */
export function findDisabledMarker(entry: Json): JsonKey | undefined {
  for (let node: Json | undefined = entry; node?.key; node = node.parent) {
    const isProjectPath = node.parent?.key?.value === 'projects';
    if (!isProjectPath && isCommentedOutKey(node.key)) return node.key;
  }
  const { root } = entry.document;
  return findDisablingProperty(entry) ?? (root && getDisabledNames(root).get(entry.key?.value ?? ''));
}
