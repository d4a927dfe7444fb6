// Reads the servers of a plugin from its `.mcp.json`, its manifest or its marketplace entry.

import { getChildPath, hasEntryIgnoringCase, isWithin } from '../../host/host.ts';
import type { ConfigFile, Draft, MarketplaceEntry, Plugin, ServerDefinition } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import type { Json, JsonString } from '../../syntax/document.ts';
import { getProperty, isString, toNodeArray } from '../../syntax/json.ts';
import { isReliable } from '../../syntax/syntax-errors.ts';
import { readConfig } from '../config/config-file.ts';
import { addServers, readUnreadFile, SERVERS_KEY } from '../config/server-map.ts';
import { addBundleServer } from './bundle.ts';
import { PLUGIN_DIRECTORY } from './marketplace.ts';

export interface ServerSources {
  /** Undefined if only the marketplace entry is available. */
  readonly root: string | undefined;
  readonly marketplaceEntry?: MarketplaceEntry | undefined;
  readonly isRepositoryRoot?: boolean;
}

interface ReadContext {
  readonly workspace: WorkspaceDraft;
  readonly plugin: Draft<Plugin>;
  readonly hasDirectory: boolean;
  /** Cache of parsed files. A manifest can reference a file twice, or reference the default file. */
  readonly serversByPath: Map<string, ServerDefinition[] | undefined>;
}

const BUNDLE_PATH = /^(?:\.\/|https?:\/\/).*\.(?:mcpb|dxt)$/;
const JSON_PATH = /^\.\/.*\.json$/;

/** Returns the servers in the file at `path`, or undefined if it does not exist. The `mcpServers` key is optional. */
function readMcpFile(
  workspace: WorkspaceDraft,
  plugin: Plugin,
  path: string,
  alsoProject: boolean,
): ServerDefinition[] | undefined {
  const file = readConfig(workspace, 'plugin-mcp', path, { directory: plugin.root, plugin, alsoProject });
  const root = file?.document.root;
  if (!file || !root) return file && [];
  const wrapped = getProperty(root, SERVERS_KEY);
  const map = wrapped && wrapped.type !== 'null' ? wrapped : root;
  const isMap = map.type === 'object' || map.type === 'array';
  if (!isMap && isReliable(root)) file.errors.push({ reason: 'no-server-map' });
  return isMap || map === wrapped ? addServers(workspace, file, map, 'plugin') : [];
}

function readCachedMcpFile(
  { workspace, plugin, serversByPath }: ReadContext,
  path: string,
  alsoProject = false,
): ServerDefinition[] | undefined {
  if (!serversByPath.has(path)) serversByPath.set(path, readMcpFile(workspace, plugin, path, alsoProject));
  return serversByPath.get(path);
}

/** A malformed path is still resolved, so that the servers in the intended file can be reported. */
function readReferencedFile(context: ReadContext, file: Draft<ConfigFile>, node: JsonString): ServerDefinition[] {
  const { workspace, plugin, hasDirectory, serversByPath } = context;
  const isBundle = BUNDLE_PATH.test(node.value);
  if (!hasDirectory || (isBundle && !node.value.startsWith('./'))) return [];
  const path = workspace.host.path.resolve(plugin.root, node.value.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, '.'));
  const isInside = isWithin(workspace.host, plugin.root, path);
  if (isBundle) {
    if (isInside && !serversByPath.has(path))
      serversByPath.set(path, addBundleServer(workspace, plugin, file, node, path));
    return serversByPath.get(path) ?? [];
  }
  // `check` never reads outside the plugin, because the path can name any file on the machine.
  const isAllowed = isInside || (plugin.installation !== undefined && !workspace.profile.rejectsPluginPathOutsideRoot);
  const servers = isAllowed && path.endsWith('.json') ? readCachedMcpFile(context, path) : undefined;
  if (!JSON_PATH.test(node.value)) plugin.errors.push({ reason: 'path-form', node });
  else if (!servers) plugin.errors.push({ reason: isAllowed ? 'path-missing' : 'path-outside', node });
  return servers ?? [];
}

/** `mcpServers` is an object, a path, or an array of these. */
function readDeclaration(
  context: ReadContext,
  file: Draft<ConfigFile>,
  declaration: Json | undefined,
): ServerDefinition[] {
  const { workspace, plugin } = context;
  return toNodeArray(declaration).flatMap((source) =>
    isString(source)
      ? readReferencedFile(context, file, source)
      : addServers(workspace, file, source, 'plugin', undefined, plugin),
  );
}

function readMisplacedMcpFiles({ workspace, plugin, serversByPath }: ReadContext): void {
  const { host } = workspace;
  const directory = getChildPath(host, plugin.root, PLUGIN_DIRECTORY);
  for (const { name } of host.list(directory)) {
    const path = getChildPath(host, directory, name);
    if (/^\.?mcp.*\.json$/.test(name) && !serversByPath.has(path))
      readUnreadFile(workspace, 'unread', path, 'plugin', { directory: plugin.root, plugin });
  }
}

/** Returns the servers of `plugin` in ascending precedence. With a `manifest`, those of the marketplace entry are ignored. */
export function readPluginServers(
  workspace: WorkspaceDraft,
  plugin: Draft<Plugin>,
  manifest: Draft<ConfigFile> | undefined,
  sources: ServerSources,
): ServerDefinition[] {
  const { root, marketplaceEntry, isRepositoryRoot } = sources;
  const context: ReadContext = { workspace, plugin, hasDirectory: Boolean(root), serversByPath: new Map() };
  const defaultServers =
    (root &&
      hasEntryIgnoringCase(workspace.host, root, '.mcp.json') &&
      readCachedMcpFile(context, getChildPath(workspace.host, root, '.mcp.json'), isRepositoryRoot)) ||
    [];
  const marketplaceDeclaration = getProperty(marketplaceEntry?.node, SERVERS_KEY);
  const [file, declaration] = manifest
    ? [manifest, getProperty(manifest.document.root, SERVERS_KEY)]
    : [marketplaceEntry?.file, marketplaceDeclaration];
  const invalidServers =
    manifest && marketplaceEntry?.hasBadServer
      ? readDeclaration(context, marketplaceEntry.file, marketplaceDeclaration)
      : [];
  if (marketplaceDeclaration && !declaration && defaultServers.length + invalidServers.length === 0)
    plugin.errors.push({ reason: 'listing-ignored', node: marketplaceDeclaration });
  const declaredServers = file ? readDeclaration(context, file, declaration) : [];
  if (manifest) readMisplacedMcpFiles(context);
  // A file that is referenced twice has the precedence of its last reference.
  return [...new Set([...invalidServers, ...defaultServers, ...declaredServers].reverse())].reverse();
}
