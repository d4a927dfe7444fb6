import { findProjectRoot, findRepository, type IgnoreRules } from '../../host/git.ts';
import {
  createDirectoryFinder,
  type DirectoryEntry,
  getChildPath,
  type Host,
  isWithin,
  iterateAncestors,
  type ReadError,
  readText,
} from '../../host/host.ts';
import { createTrackedFiles } from '../../host/tracked-files.ts';
import type { ClientProfile } from '../../model/client-profile.ts';
import type { MarketplaceEntry, Plugin } from '../../model/config.ts';
import type { Workspace } from '../../model/workspace.ts';
import { createWorkspace, type ManagedPolicy, type WorkspaceDraft } from '../../model/workspace.ts';
import { compareStrings } from '../../util/format.ts';
import { readAgents, readSkills } from '../config/agents.ts';
import { addUnreadableDirectories, withListErrors } from '../config/config-file.ts';
import { readGlobalConfig } from '../config/global-config.ts';
import { readServerFile, readUnreadFile } from '../config/server-map.ts';
import { readManagedSettings, readSettings } from '../config/settings.ts';
import { isMarkdownFile, listMatchingFiles, listReadmes, readDocumentation } from '../documentation/files.ts';
import {
  getMarketplaceEntryNodes,
  PLUGIN_DIRECTORY,
  readMarketplace,
  readMarketplaceEntry,
} from '../plugins/marketplace.ts';
import { loadPlugin } from '../plugins/plugin.ts';
import { DEFAULT_PROFILE } from '../versions/profiles.ts';
import { withCanonicalPaths } from './canonical-paths.ts';
import { readMisplacedConfigs } from './misplaced-configs.ts';
import { resolveRepository } from './resolve-repository.ts';
import { readSecretsOnlyFiles } from './secrets-only-files.ts';
import { CONFIG_DIRECTORIES, containsConfig, type Directories, findConfigDirectories } from './walk.ts';

const hasEntry = (entries: readonly DirectoryEntry[], name: string): boolean =>
  entries.some((entry) => entry.name === name);

/** Returns the ancestors of `directory` that provide its context: its project, plugin and marketplace. */
function listContextDirectories(host: Host, directory: string): string[] {
  const ancestors = [...iterateAncestors(host, directory)];
  const configDirectory = ancestors.slice(0, 4).find((path) => CONFIG_DIRECTORIES.has(host.path.basename(path)));
  const projectDirectory = configDirectory ? host.path.dirname(configDirectory) : directory;
  const projectRoot = findProjectRoot(host, projectDirectory);
  const isInRepository = findRepository(host, projectDirectory) !== undefined;
  return ancestors
    .filter((path) => !CONFIG_DIRECTORIES.has(host.path.basename(path)))
    .filter(
      (path) =>
        isWithin(host, projectRoot, path) || (!isInRepository && host.stat(host.path.join(path, PLUGIN_DIRECTORY))),
    );
}

/** Whether Claude Code is started in `directory`: it is a repository root or, without git, the working directory. */
function isProjectRoot(host: Host, directory: string, entries: readonly DirectoryEntry[]): boolean {
  return hasEntry(entries, '.git') || (directory === host.cwd && !findRepository(host, directory));
}

function loadPlugins(workspace: WorkspaceDraft, directories: Directories): Map<string, Plugin> {
  const { host } = workspace;
  const plugins = new Map<string, Plugin>();
  const addPlugin = (root: string | undefined, marketplaceEntry?: MarketplaceEntry): void => {
    // Several entries of a marketplace can share one directory.
    const isNew = root !== undefined && !plugins.has(root);
    const isRepositoryRoot = isNew && isProjectRoot(host, root, directories.get(root) ?? []);
    const plugin = loadPlugin(workspace, { root: isNew ? root : undefined, marketplaceEntry, isRepositoryRoot });
    if (isNew) plugins.set(root, plugin);
  };
  const pluginDirectories = [...directories]
    .filter(([, entries]) => hasEntry(entries, PLUGIN_DIRECTORY))
    .map(([directory]) => [directory, host.list(getChildPath(host, directory, PLUGIN_DIRECTORY))] as const);
  for (const [directory, entries] of pluginDirectories) {
    const file = hasEntry(entries, 'marketplace.json') ? readMarketplace(workspace, directory) : undefined;
    for (const marketplaceEntry of file
      ? getMarketplaceEntryNodes(file).map((node) => readMarketplaceEntry(workspace, file, node))
      : [])
      addPlugin(marketplaceEntry.directory, marketplaceEntry);
  }
  for (const [directory, entries] of pluginDirectories)
    if (!plugins.has(directory) && hasEntry(entries, 'plugin.json')) addPlugin(directory);
  return plugins;
}

function loadProject(
  workspace: WorkspaceDraft,
  directory: string,
  entries: readonly DirectoryEntry[],
  plugin: Plugin | undefined,
  level: 'user' | 'project',
): void {
  const { host } = workspace;
  const resolvePath = (name: string): string => getChildPath(host, directory, name);
  if (!plugin && hasEntry(entries, '.mcp.json'))
    readServerFile(workspace, 'project', resolvePath('.mcp.json'), 'project', { directory });
  if (hasEntry(entries, 'managed-mcp.json'))
    readServerFile(workspace, 'managed-mcp', resolvePath('managed-mcp.json'), 'managed', { directory });
  if (hasEntry(entries, 'managed-settings.json') || hasEntry(entries, 'managed-settings.d'))
    readManagedSettings(workspace, directory);
  if (hasEntry(entries, '.claude')) {
    for (const { name } of host.list(resolvePath('.claude'))) {
      if (/^settings.*\.json$/.test(name))
        readSettings(
          workspace,
          getChildPath(host, resolvePath('.claude'), name),
          name === 'settings.local.json' ? 'local' : level,
          directory,
        );
    }
    readAgents(workspace, resolvePath('.claude'), { directory });
    readSkills(workspace, resolvePath('.claude'), { directory });
  }
  readMisplacedConfigs(workspace, directory, entries, isProjectRoot(host, directory, entries), plugin);
}

/** Whether `path` is the `.claude.json` of a home directory, and not a project file with that name. */
function isGlobalConfig(host: Host, path: string, isNamed: boolean): boolean {
  if (host.path.basename(path) !== '.claude.json') return false;
  const text = readText(host, path);
  return (
    /"(?:projects|numStartups|userID)"\s*:/.test(text) ||
    (host.read(path, 0) === 'too-large' && text === '') ||
    (isNamed && !findRepository(host, host.path.dirname(path)))
  );
}

/** Reads a named file outside any known config location as `--mcp-config` does. */
function loadStandaloneFile(workspace: WorkspaceDraft, path: string): void {
  const { host } = workspace;
  const [directory, name] = [host.path.dirname(path), host.path.basename(path)];
  if (name === 'claude_desktop_config.json') readUnreadFile(workspace, 'foreign', path, 'project', { directory });
  else if (!name.startsWith('mcpvet')) {
    readServerFile(workspace, 'flag', path, 'flag', {
      directory,
      ...(!/mcp.*\.json/i.test(name) && { onlyIf: /^\s*[{/].*"mcpServers"/s }),
    });
  }
}

/** Returns a host that lists each directory once, and adds the result to `listings`. */
function withCachedListings(host: Host, listings: Directories): Host {
  const list: Host['list'] = (directory) => {
    const cached = listings.get(directory);
    if (cached) return cached;
    const entries = host.list(directory);
    listings.set(directory, entries);
    return entries;
  };
  return { ...host, list };
}

export interface Targets {
  readonly directories: readonly string[];
  readonly files: readonly string[];
  /** The Markdown files to read in `directories`, in addition to the README files. */
  readonly docs?: IgnoreRules | undefined;
}

/** Loads the configuration in `targets` with its repository context. Reads no user configuration or environment. */
export function loadRepository(
  realHost: Host,
  targets: Targets,
  skipped?: IgnoreRules,
  profile: ClientProfile = DEFAULT_PROFILE,
  managedPolicy?: ManagedPolicy,
): Workspace {
  const listErrors = new Map<string, ReadError>();
  const recordingHost = withListErrors(withCanonicalPaths(realHost), listErrors);
  const trackedFiles = createTrackedFiles(realHost);
  const { docs } = targets;
  const markdownPaths = targets.files.filter(isMarkdownFile);
  const collectMarkdown =
    docs &&
    ((directory: string, entries: readonly DirectoryEntry[]): void => {
      for (const path of listMatchingFiles(realHost, directory, entries, docs)) markdownPaths.push(path);
    });
  const listings: Directories = new Map();
  const walkOptions = { trackedFiles, skipped, listings, onDirectory: collectMarkdown };
  const found: Directories = new Map(
    targets.directories.flatMap((directory) => [...findConfigDirectories(recordingHost, directory, walkOptions)]),
  );
  const host = withCachedListings(recordingHost, new Map([...listings, ...found]));
  const workspace = createWorkspace(host, profile, trackedFiles);
  workspace.managedPolicy = managedPolicy;
  const globals = new Set(targets.files.filter((path) => isGlobalConfig(host, path, true)));
  const files = targets.files.filter((path) => !globals.has(path));
  const targetDirectories = new Set([...targets.directories, ...files.map((path) => host.path.dirname(path))]);
  for (const directory of new Set([...targetDirectories].flatMap((target) => listContextDirectories(host, target)))) {
    const entries = host.list(directory);
    if (containsConfig(entries)) found.set(directory, entries);
  }
  const directories: Directories = new Map([...found].sort((left, right) => compareStrings(left[0], right[0])));

  for (const [directory, entries] of directories) {
    const path = hasEntry(entries, '.claude.json') ? host.path.join(directory, '.claude.json') : undefined;
    if (path && isGlobalConfig(host, path, false)) globals.add(path);
  }
  for (const path of globals) readGlobalConfig(workspace, path);
  const plugins = loadPlugins(workspace, directories);
  const homeDirectories = new Set(Array.from(globals, (path) => host.path.dirname(path)));
  for (const [directory, entries] of directories)
    loadProject(
      workspace,
      directory,
      entries,
      plugins.get(directory),
      homeDirectories.has(directory) ? 'user' : 'project',
    );
  const loadedPaths = new Set(workspace.files.map(({ document }) => document.path));
  for (const path of files) if (!loadedPaths.has(path) && !isMarkdownFile(path)) loadStandaloneFile(workspace, path);
  const pluginRoots = [...plugins.keys()].filter(createDirectoryFinder(host, targets.directories));
  const readmePaths = [...targets.directories, ...pluginRoots].flatMap((directory) => listReadmes(host, directory));
  readDocumentation(workspace, [...readmePaths, ...markdownPaths]);
  readSecretsOnlyFiles(workspace, directories);
  addUnreadableDirectories(workspace, listErrors);
  return resolveRepository(workspace);
}
