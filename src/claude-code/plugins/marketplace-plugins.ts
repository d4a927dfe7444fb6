// Loads the plugins that are installed from a marketplace.

import { isWithin } from '../../host/host.ts';
import type { ConfigFile, Draft, MarketplaceEntry, Verdict } from '../../model/config.ts';
import { createWorkspace, type Session, type WorkspaceDraft } from '../../model/workspace.ts';
import { getStartSpan, type Json } from '../../syntax/document.ts';
import { getProperties, getProperty, getString, toNodeArray } from '../../syntax/json.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { isEquivalentProjectKey, toProjectKey } from '../workspace/session-paths.ts';
import { createInstallation, createShadowedVerdict, type PluginEnabledFlags, readStateFile } from './installation.ts';
import { getMarketplaceEntryNodes, readMarketplace, readMarketplaceEntry } from './marketplace.ts';
import { loadPlugin } from './plugin.ts';
import { findPluginLoadError } from './plugin-verdicts.ts';

/** The directory of a plugin, whether it is in the plugin cache, and whether Claude Code finds it there. */
interface ResolvedLocation {
  readonly root: string | undefined;
  readonly isCached: boolean;
  readonly isFound: boolean;
}

/** Returns the normalized path in the property `key`, which can have a trailing slash, or forward slashes on Windows. */
function readPath({ host }: WorkspaceDraft, node: Json | undefined, key: string): string | undefined {
  const path = getString(node, key)?.value;
  return path && host.path.resolve(host.cwd, path);
}

/** `known` is the marketplace's entry in `known_marketplaces.json`. */
function readKnownMarketplace(workspace: WorkspaceDraft, known: Json | undefined): Draft<ConfigFile> | undefined {
  const location =
    readPath(workspace, known, 'installLocation') ?? readPath(workspace, getProperty(known, 'source'), 'path');
  if (!location) return undefined;
  if (!location.endsWith('.json')) return readMarketplace(workspace, location);
  return readMarketplace(workspace, workspace.host.path.resolve(location, '..', '..'), location);
}

/** Returns a lookup of a marketplace's entry and of the directory that caches it. A seed directory takes precedence. */
function readKnownMarketplaces(
  workspace: WorkspaceDraft,
  session: Session,
): (name: string) => { known: Json | undefined; pluginDirectory: string } {
  const { path, cwd } = workspace.host;
  const seeds = session.variables.get('CLAUDE_CODE_PLUGIN_SEED_DIR')?.value.split(path.delimiter).filter(Boolean) ?? [];
  const sources = [...seeds.map((seed) => path.resolve(cwd, seed)), session.pluginDirectory].map((directory) => ({
    directory,
    root: readStateFile(workspace, directory, 'known_marketplaces.json'),
  }));
  return (name) => {
    const source = sources.find(({ root }) => getProperty(root, name));
    return { known: getProperty(source?.root, name), pluginDirectory: source?.directory ?? session.pluginDirectory };
  };
}

function isLocalMarketplace(known: Json | undefined): boolean {
  return ['directory', 'file'].includes(getString(getProperty(known, 'source'), 'source')?.value ?? '');
}

function isInvalid({ errors, hasBadServer }: MarketplaceEntry): boolean {
  return hasBadServer || errors.some(({ reason }) => reason === 'listing-shape');
}

/** Of several entries with one name, the first applies. */
const indexEntriesByName = memoizeWeakly(
  (marketplace: ConfigFile) =>
    new Map(
      getMarketplaceEntryNodes(marketplace)
        .reverse()
        .map((node) => [getString(node, 'name')?.value, node]),
    ),
);

function findMarketplaceEntry(
  workspace: WorkspaceDraft,
  marketplace: Draft<ConfigFile> | undefined,
  name: string,
): MarketplaceEntry | undefined {
  const node = marketplace && indexEntriesByName(marketplace).get(name);
  return marketplace && node && readMarketplaceEntry(workspace, marketplace, node);
}

function isForThisProject({ host, profile }: WorkspaceDraft, session: Session, record: Json): boolean {
  const project = getString(record, 'projectPath')?.value;
  const projectKeys = [
    toProjectKey(host, session.cwd),
    ...(profile.loadsPluginsInWorktrees ? [session.projectKey] : []),
  ];
  return (
    project === undefined || projectKeys.some((key) => isEquivalentProjectKey(host, key, toProjectKey(host, project)))
  );
}

/** Returns the cache directory of the plugin version that the marketplace currently lists. */
function getCurrentCachePath(
  { host, profile }: WorkspaceDraft,
  cacheDirectory: string,
  { name, directory, node }: MarketplaceEntry,
): string | undefined {
  // Uses a separate workspace, because the session loads nothing from the marketplace directory.
  const listedPlugin = loadPlugin(createWorkspace(host, profile), { root: directory });
  const manifest = findPluginLoadError(listedPlugin) ? undefined : listedPlugin.manifest?.document.root;
  const version = (getString(manifest, 'version') ?? getString(node, 'version'))?.value;
  return version && host.path.join(cacheDirectory, name, version);
}

/** Claude Code loads the plugins of a remote marketplace only from the cache, with or without an install record. */
function findCachedPlugin(
  workspace: WorkspaceDraft,
  session: Session,
  cacheDirectory: string,
  marketplaceEntry: MarketplaceEntry | undefined,
  records: readonly Json[],
): ResolvedLocation {
  const { host } = workspace;
  const record = records.find((candidate) => isForThisProject(workspace, session, candidate));
  const installPath = readPath(workspace, record ?? records[0], 'installPath');
  const cachePath =
    installPath ?? (marketplaceEntry && getCurrentCachePath(workspace, cacheDirectory, marketplaceEntry));
  if (!cachePath || !host.stat(cachePath))
    return { root: marketplaceEntry?.directory, isCached: false, isFound: false };
  const isSeeded = !isWithin(host, session.pluginDirectory, cacheDirectory);
  const isFound =
    marketplaceEntry !== undefined &&
    (record !== undefined ||
      (records.length === 0 &&
        !isInvalid(marketplaceEntry) &&
        (isSeeded || workspace.profile.loadsPluginsWithoutInstallRecord)));
  return { root: host.path.resolve(host.cwd, cachePath), isCached: true, isFound };
}

function getDisabledVerdict(
  enabledFlag: Json | undefined,
  marketplace: Draft<ConfigFile> | undefined,
  isFound: boolean,
): Verdict | undefined {
  if (enabledFlag?.value !== true) return { state: 'blocked', reason: 'plugin-off', cause: enabledFlag?.key };
  if (marketplace?.errors.length)
    return { state: 'blocked', reason: 'broken-plugin', cause: getStartSpan(marketplace.document) };
  return isFound ? undefined : { state: 'blocked', reason: 'plugin-missing', cause: enabledFlag.key };
}

export function loadMarketplacePlugins(
  workspace: WorkspaceDraft,
  session: Session,
  enabledFlags: PluginEnabledFlags,
): void {
  const findKnownMarketplace = readKnownMarketplaces(workspace, session);
  const installed = getProperty(readStateFile(workspace, session.pluginDirectory, 'installed_plugins.json'), 'plugins');
  const overridingPlugins = new Map(
    workspace.plugins
      .filter(({ installation }) => !installation?.disabledVerdict)
      .map((plugin) => [plugin.name, plugin]),
  );
  const marketplaces = new Map<string, Draft<ConfigFile> | undefined>();

  for (const id of new Set([...enabledFlags.keys(), ...getProperties(installed).map(({ key }) => key.value)])) {
    const [name = '', marketplaceName = ''] = id.split('@');
    const enabledFlag = enabledFlags.get(id);
    const { known, pluginDirectory } = findKnownMarketplace(marketplaceName);
    const isLocal = isLocalMarketplace(known);
    // A disabled plugin still reserves its name if it is installed or is in a local marketplace.
    const needsMarketplace = enabledFlag !== undefined && (enabledFlag.value === true || isLocal);
    if (needsMarketplace && !marketplaces.has(marketplaceName))
      marketplaces.set(marketplaceName, readKnownMarketplace(workspace, known));
    const marketplace = needsMarketplace ? marketplaces.get(marketplaceName) : undefined;
    const marketplaceEntry = findMarketplaceEntry(workspace, marketplace, name);
    const cached = findCachedPlugin(
      workspace,
      session,
      workspace.host.path.join(pluginDirectory, 'cache', marketplaceName),
      marketplaceEntry,
      toNodeArray(getProperty(installed, id)),
    );
    // A plugin of a local marketplace loads from its source directory, unless its entry is invalid and it is cached.
    const loadsFromSource = marketplaceEntry && isLocal && !(cached.isCached && isInvalid(marketplaceEntry));
    const { root, isCached, isFound } = loadsFromSource
      ? { root: marketplaceEntry.directory, isCached: false, isFound: true }
      : cached;
    if (!root) continue;
    const overriding = overridingPlugins.get(name);
    const disabledVerdict =
      getDisabledVerdict(enabledFlag, marketplace, isFound) ?? (overriding && createShadowedVerdict(overriding));
    loadPlugin(workspace, {
      root,
      // Errors in the marketplace entry have no effect once the plugin is cached.
      marketplaceEntry:
        marketplaceEntry && isCached ? { ...marketplaceEntry, errors: [], hasBadServer: false } : marketplaceEntry,
      installation: createInstallation(workspace, session, id, disabledVerdict),
    });
  }
}
