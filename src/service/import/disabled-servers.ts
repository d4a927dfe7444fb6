// Claude Code ignores disabled flags in an entry, so a disabled server must not be imported.
import { findDisablingProperty, isCommentedOutKey } from '../../claude-code/config/disabled-markers.ts';
import type { Host } from '../../host/host.ts';
import { quoteText } from '../../secrets/redact.ts';
import type { Json, JsonKey } from '../../syntax/document.ts';
import { getJsonPath, getProperties, getProperty, isString, toNodeArray } from '../../syntax/json.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { readSource, type Source } from './source.ts';

/** Gemini CLI's allowlist, in the current and the legacy settings format. */
const ALLOWLIST = /^(?:mcp\.allowed|allowMCPServers|enabled_?(?:mcp_?)?servers)$/i;
const LAUNCH_KEY =
  /^[\W_x]*(?:(?:disabled|old)[_-]?)?(?:command|cmd|(?:server|http|sse)?url)(?:[_-]?(?:disabled|old|off))?[_~]*$/i;
const DENYLIST =
  /^(?:mcp\.)?_?(?:(?:mcp_?)?servers?_?)?(?:disabled?|excluded?|inactive|blocked|denied)[_-]?(?:mcp(?:json)?s?[_-]?)?(?:servers?)?$/i;

/** A comment prefix, or "disabled" as the first or last word. `isCommentedOutKey` would also match `backup` and `x-search`. */
const DISABLED_NAME =
  /^\s*(?:\/\/|\/\*|[#;!]|--|_(?!_\w+__$))|^[\W_]*(?:disabled|inactive)(?![a-z])|(?<![a-z])(?:disabled|inactive)[\W_]*$/i;

/** The state file of `gemini mcp disable`, in the directory of the user's settings. */
const ENABLEMENT_FILE = 'mcp-server-enablement.json';

const normalizeName = (name: string): string => name.trim().toLowerCase();

/** Whether `node` is a top-level array, or map of booleans, that names enabled or disabled servers. */
export function isServerNameList(node: Json): boolean {
  const isFlagMap = node.type === 'object' && getProperties(node).every(({ type }) => type === 'boolean');
  const isList = node.type === 'array' || node.type === 'string' || isFlagMap;
  return isList && [ALLOWLIST, DENYLIST].some((pattern) => pattern.test(getJsonPath(node)));
}

/** Returns a key such as `"_command"`, unless `entry` also has an active `command` or URL. */
function findCommentedOutLaunchKey(entry: Json): JsonKey | undefined {
  const launchKeys = getProperties(entry)
    .filter(({ key, type }) => type !== 'object' && LAUNCH_KEY.test(key.value))
    .map(({ key }) => key);
  return launchKeys.every(isCommentedOutKey) ? launchKeys[0] : undefined;
}

/** Returns a phrase that names the key by which `entry` is disabled, if any. */
export function findEntryDisabledReason(entry: Json): string | undefined {
  const key = findDisablingProperty(entry) ?? findCommentedOutLaunchKey(entry);
  return key && `by ${quoteText(key.value)}`;
}

/** Describes the markers of the objects that contain a server, such as `"_mcpServers"`. Servers share these objects. */
const findContainerMarkers: (node: Json) => readonly string[] = memoizeWeakly((node: Json) => {
  const marker =
    node.key && isCommentedOutKey(node.key) ? `by the key ${quoteText(node.key.value)}` : findEntryDisabledReason(node);
  return [...(marker ? [marker] : []), ...(node.parent ? findContainerMarkers(node.parent) : [])];
});

/** Returns a function that describes why a server of the source is disabled, or returns undefined if it is enabled. */
export function readDisabledReasons(
  host: Host,
  { root, path }: Source,
): (name: string, entry: Json) => string | undefined {
  const lists = [...getProperties(root), ...getProperties(getProperty(root, 'mcp'))]
    .filter(isServerNameList)
    .flatMap((node) => {
      const flaggedKeys = getProperties(node).flatMap(({ key, value }) => (value === true ? key : []));
      const names = new Set(
        [...toNodeArray(node).filter(isString), ...flaggedKeys].map(({ value }) => normalizeName(value)),
      );
      // An empty allowlist allows every server.
      if (names.size === 0) return [];
      return { reason: `by ${quoteText(getJsonPath(node))}`, isDenylist: DENYLIST.test(getJsonPath(node)), names };
    });
  const enablementPath = host.path.join(host.path.dirname(path), ENABLEMENT_FILE);
  if (host.path.basename(path) === 'settings.json' && host.stat(enablementPath)) {
    const disabledEntries = getProperties(readSource(host, enablementPath).root).filter(findEntryDisabledReason);
    lists.push({
      reason: `in ${ENABLEMENT_FILE}`,
      isDenylist: true,
      names: new Set(disabledEntries.map(({ key }) => normalizeName(key.value))),
    });
  }
  return (name, entry) =>
    lists.find(({ isDenylist, names }) => names.has(normalizeName(name)) === isDenylist)?.reason ??
    findEntryDisabledReason(entry) ??
    (entry.key && DISABLED_NAME.test(entry.key.value) ? 'by its name' : undefined) ??
    (entry.parent && findContainerMarkers(entry.parent)[0]);
}
