import type { ClientProfile } from '../../model/client-profile.ts';
import type {
  ConfigFile,
  Draft,
  Entry,
  EntryError,
  FileKind,
  ManagedProblem,
  Plugin,
  Scope,
  ServerDefinition,
  Verdict,
} from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import type { Json, JsonArray, Property } from '../../syntax/document.ts';
import { getHeadSpan, getObject, getProperties, getProperty, getString } from '../../syntax/json.ts';
import { isReliable } from '../../syntax/syntax-errors.ts';
import { findClosestMatch } from '../../util/closest-match.ts';
import { type ReadOptions, readConfig } from './config-file.ts';
import { isServerLike, readEntry } from './entry.ts';
import { findReservedName } from './names.ts';
import { SERVERS_KEY_ALIASES } from './other-clients.ts';
import { findOtherToolKind } from './other-tool-files.ts';
import { findServerMapVersionViolations } from './version-violations.ts';

export const SERVERS_KEY = 'mcpServers';

const SERVERS_KEY_NAMES = [SERVERS_KEY, ...SERVERS_KEY_ALIASES];

export function isServersKeyAlias(key: string): boolean {
  return SERVERS_KEY_NAMES.includes(key) || findClosestMatch(key, [SERVERS_KEY]) !== undefined;
}

/** Returns the server map of `root`: `mcpServers`, or else the object that the author most likely intended. */
export function findServerMap(root: Json | undefined): Json | undefined {
  const standardMap = getProperty(root, SERVERS_KEY);
  if (standardMap) return standardMap;
  const aliasMap = getProperties(root).find(
    (property) => property.type === 'object' && isServersKeyAlias(property.key.value) && !isServerLike(property),
  );
  if (aliasMap) return getObject(aliasMap, 'servers') ?? getObject(aliasMap, SERVERS_KEY) ?? aliasMap;
  return getProperties(root).some(isServerLike) ? root : undefined;
}

function isNestedServerMap(node: Property): boolean {
  return (
    node.type === 'object' &&
    !isServerLike(node) &&
    isServersKeyAlias(node.key.value) &&
    getProperties(node).every(({ type }) => type === 'object')
  );
}

const lacksCommand = (error: EntryError): boolean => error.reason === 'invalid-field' && error.missing === 'command';

function findManagedEntryError(node: Property, entry: Entry, errors: readonly EntryError[]): EntryError | undefined {
  const { transport, url, fields } = entry;
  const createError = (problem: ManagedProblem, at: Json | Property['key']): EntryError => ({
    reason: 'refused-as-managed',
    problem,
    at: getHeadSpan(at),
  });
  const forbidden = getProperties(node).find(({ key }) =>
    ['command', 'args', 'env', 'headersHelper'].includes(key.value),
  );
  const variable = fields.find((field) => field.node.value.includes('${'));
  if (!/^[\w-]+$/.test(node.key.value)) return createError('name', node.key);
  if (forbidden) return createError('field', forbidden.key);
  if (transport === 'ws' || getString(node, 'type')?.value === 'stdio' || errors.some(lacksCommand))
    return createError('type', getProperty(node, 'type') ?? node.key);
  if (variable) return createError('variable', variable.node);
  return url && !/^\s*https:\/\/./i.test(url.value) ? createError('url', url) : undefined;
}

function isSchemeCaseError(error: EntryError): boolean {
  if (error.reason !== 'invalid-field' || error.node.key?.value !== 'authServerMetadataUrl') return false;
  return new RegExp(error.expected.pattern, 'i').test(String(error.node.value));
}

function readServer(profile: ClientProfile, node: Property, scope: Scope): Pick<ServerDefinition, 'entry' | 'errors'> {
  const { entry, errors: schemaErrors } = readEntry(node);
  const entryErrors =
    schemaErrors.some(isSchemeCaseError) && !profile.requiresLowerCaseMetadataScheme
      ? schemaErrors.filter((error) => !isSchemeCaseError(error))
      : schemaErrors;
  if (entryErrors.length > 0 && isNestedServerMap(node)) return { entry, errors: [{ reason: 'nested-wrapper' }] };
  const managedError =
    node.parent?.key?.value === 'managedMcpServers' ? findManagedEntryError(node, entry, entryErrors) : undefined;
  // A "command" is also invalid here, so a missing one is not reported.
  const errors = managedError ? [...entryErrors.filter((error) => !lacksCommand(error)), managedError] : entryErrors;
  const reserved = scope === 'plugin' ? undefined : findReservedName(profile, node.key.value);
  if (reserved) errors.push({ reason: 'reserved-name', reserved });
  if (scope !== 'agent') return { entry, errors };
  // In an agent's front matter only headers are expanded.
  const fields = entry.fields.map((field) => (field.role === 'header' ? field : { ...field, references: [] }));
  return { entry: { ...entry, fields }, errors };
}

/** In a plugin's file, an array is accepted as a map whose keys are the indexes. */
function toIndexedProperties(list: JsonArray): Property[] {
  return list.value.map((item, index) => ({
    ...item,
    key: { ...item, type: 'key', value: String(index), end: item.start + 1 },
  }));
}

/** Adds each entry of a map as a server. `locationVerdict` is given if Claude Code does not read the map. */
export function addServers(
  workspace: WorkspaceDraft,
  file: Draft<ConfigFile>,
  map: Json,
  scope: Scope,
  locationVerdict?: Verdict,
  plugin: Plugin | undefined = file.plugin,
): ServerDefinition[] {
  const isFlat = map === file.document.root;
  const added: ServerDefinition[] = [];
  file.serverMaps.push(map);
  for (const node of file.kind === 'plugin-mcp' && map.type === 'array'
    ? toIndexedProperties(map)
    : getProperties(map)) {
    // A top-level map can also contain `$schema` and similar keys, and outside a plugin any key.
    const isNonServerKey = isFlat && (file.kind === 'plugin-mcp' ? node.type !== 'object' : !isServerLike(node));
    if (isNonServerKey || !isReliable(node)) continue;
    const { key } = node;
    const { entry, errors } = readServer(workspace.profile, node, scope);
    const name = plugin ? `plugin:${plugin.name}:${key.value}` : key.value;
    const server = { name, key, node, scope, file, plugin, entry, errors, locationVerdict };
    added.push(server);
    file.servers.push(server);
    workspace.servers.push(server);
  }
  return added;
}

/** Reads a file whose servers must be under `mcpServers`. */
export function readServerFile(
  workspace: WorkspaceDraft,
  kind: FileKind,
  path: string,
  scope: Scope,
  options: ReadOptions,
): ConfigFile | undefined {
  const file = readConfig(workspace, kind, path, options);
  const root = file?.document.root;
  if (!file || !root) return file;
  const map = findServerMap(root);
  if (
    !getObject(root, SERVERS_KEY) &&
    isReliable(root) &&
    file.document.syntaxErrors.every(({ kind }) => kind !== 'extra-text' && kind !== 'fragment')
  ) {
    file.errors.push({ reason: 'no-server-map' });
  }
  for (const violation of map && kind === 'project' ? findServerMapVersionViolations(workspace.profile, map) : [])
    file.errors.push({ reason: 'wrong-shape', ...violation });
  if (map) addServers(workspace, file, map, scope);
  return file;
}

export const UNREAD_VERDICT: Verdict = { state: 'skipped', reason: 'unread-place' };

/** Reads a file that Claude Code ignores. Another client's entries have a different schema and are not validated. */
export function readUnreadFile(
  workspace: WorkspaceDraft,
  kind: 'unread' | 'foreign',
  path: string,
  scope: Scope,
  options: ReadOptions,
): void {
  const file = readConfig(workspace, kind, path, { ...options, onlyIf: /"(?:mcpServers|servers|command|url)"/ });
  const map = findServerMap(file?.document.root);
  if (!file || !map) return;
  if (kind === 'unread') file.kind = findOtherToolKind(workspace.host, file, map) ?? kind;
  if (file.kind === 'unread') addServers(workspace, file, map, scope, UNREAD_VERDICT);
  else file.serverMaps.push(map);
}
