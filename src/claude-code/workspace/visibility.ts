// Visibility within a workspace. In a session everything is visible; a repository can contain many projects.

import { iterateAncestors } from '../../host/host.ts';
import type { ConfigFile, ServerDefinition, Settings } from '../../model/config.ts';
import type { Definitions } from '../../model/workspace.ts';
import { getProperties } from '../../syntax/json.ts';
import { getReliableEnd } from '../../syntax/syntax-errors.ts';
import { createKeyLookup } from '../../util/lookup.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { needsApproval } from './approval.ts';

/** Returns a function that looks up the items of a workspace by directory, through a memoized index. */
function createDirectoryLookup<Item>(
  listItems: (workspace: Definitions) => readonly Item[],
  getDirectory: (item: Item) => string,
) {
  const getIndex = memoizeWeakly((workspace: Definitions) => {
    const index = new Map<string, Item[]>();
    for (const item of listItems(workspace)) {
      const group = index.get(getDirectory(item)) ?? [];
      group.push(item);
      index.set(getDirectory(item), group);
    }
    return index;
  });
  return (workspace: Definitions, directory: string): readonly Item[] => getIndex(workspace).get(directory) ?? [];
}

export const getFilesInDirectory = createDirectoryLookup(
  ({ files }) => files,
  ({ directory }) => directory,
);
export const getSettingsInDirectory = createDirectoryLookup(
  ({ settings }) => settings,
  ({ file }) => file.directory,
);

const getPluginLookup = memoizeWeakly(({ plugins }: Definitions) => createKeyLookup(plugins, ({ name }) => [name]));

function hidesServerNames({ kind, document }: ConfigFile): boolean {
  return /^(?:project|global|flag|managed-mcp|plugin-m)/.test(kind) && Number.isFinite(getReliableEnd(document));
}

const getServerFilesInDirectory = createDirectoryLookup(
  ({ files }) => files.filter((file) => file.servers.length > 0 || hidesServerNames(file)),
  ({ directory }) => directory,
);

/** Returns the files in the directory of `file` and above it that define servers, or may do so. */
function listAncestorFiles(workspace: Definitions, file: ConfigFile): ConfigFile[] {
  return [...iterateAncestors(workspace.host, file.directory)].flatMap((directory) =>
    getServerFilesInDirectory(workspace, directory),
  );
}

/** Returns the settings that apply together with the given ones, which are included. */
export function getSiblingSettings(workspace: Definitions, { file, level }: Settings): readonly Settings[] {
  const isSameGroup = (candidate: Settings): boolean => (candidate.level === 'managed') === (level === 'managed');
  return workspace.session?.settings ?? getSettingsInDirectory(workspace, file.directory).filter(isSameGroup);
}

/** Returns the servers that a name in `file` can refer to. */
export function getVisibleServers(workspace: Definitions, file: ConfigFile): readonly ServerDefinition[] {
  const isRead = ({ locationVerdict }: ServerDefinition): boolean => !locationVerdict;
  if (workspace.session) return workspace.servers.filter(isRead);
  if (file.plugin) return file.plugin.servers;
  const enabled = getSettingsInDirectory(workspace, file.directory).flatMap(({ values }) =>
    getProperties(values.get('enabledPlugins')).map(({ key }) => key.value.split('@')[0] ?? ''),
  );
  const plugins = enabled.length > 0 ? getPluginLookup(workspace)(enabled).filter(Boolean) : [];
  const visibleFiles = listAncestorFiles(workspace, file).filter(
    (candidate) =>
      candidate === file ||
      candidate.alsoProject ||
      ['project', 'agent', 'managed-mcp', 'managed-settings'].includes(candidate.kind),
  );
  const visible: ServerDefinition[] = [];
  for (const { servers } of [...visibleFiles, ...plugins])
    for (const server of servers) if (isRead(server)) visible.push(server);
  // The file of a plugin at the project root is also a project file.
  return plugins.length > 0 ? [...new Set(visible)] : visible;
}

/** Whether a syntax error hides the name of a server that is visible from `file`. */
export function hasUnknownServers(workspace: Definitions, file: ConfigFile): boolean {
  return (workspace.session ? workspace.files : listAncestorFiles(workspace, file)).some(hidesServerNames);
}

/** Returns the name of `server` in `file`. For project files, the servers of a plugin at the project root are project servers. */
export function getVisibleName(file: ConfigFile, server: ServerDefinition): string {
  return server.file.alsoProject && !file.plugin ? server.key.value : server.name;
}

/** Whether `enabledMcpjsonServers` and `disabledMcpjsonServers` can name this server. */
export function isApprovable(server: ServerDefinition): boolean {
  return needsApproval(server) || server.file.alsoProject;
}
