// Config locations that users expect Claude Code to read, but that it ignores.

import type { DirectoryEntry } from '../../host/host.ts';
import type { Plugin } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { readGlobalConfig } from '../config/global-config.ts';
import { OTHER_CLIENTS } from '../config/other-clients.ts';
import { readUnreadFile, UNREAD_VERDICT } from '../config/server-map.ts';
import type { SessionPaths } from './session-paths.ts';

/** File names that are used next to, or instead of, `.mcp.json`. */
export const MISPLACED_FILE_NAME =
  /^(?:\.mcp\.(?:local\.json|json[c5])|\.?mcp[_-]?servers\.json|\.claude\.json|mcp\.json)$/i;
/** File names in the `.claude` directory of a project or of the home directory. */
const MISPLACED_IN_CLAUDE_DIRECTORY =
  /^(?:\.?mcp(?:[._-]?(?:servers|config|settings|local))?\.jsonc?|\.?claude(?:_desktop_config)?\.json|config\.json)$/i;

export const OTHER_CLIENT_FILES: ReadonlyMap<string, string> = new Map(
  OTHER_CLIENTS.flatMap(({ directory, serverFile }) => (serverFile ? [[directory, serverFile]] : [])),
);

/** The paths of the first `fileCount` files of a workspace that is still being loaded. */
const getLoadedPaths = memoizeWeakly((_workspace: WorkspaceDraft) => ({ paths: new Set<string>(), fileCount: 0 }));

function isLoaded(workspace: WorkspaceDraft, path: string): boolean {
  const loaded = getLoadedPaths(workspace);
  for (const { document } of workspace.files.slice(loaded.fileCount)) loaded.paths.add(document.path);
  loaded.fileCount = workspace.files.length;
  return loaded.paths.has(path);
}

export function readMisplacedInClaudeDirectory(
  workspace: WorkspaceDraft,
  claudeDirectory: string,
  directory: string,
  scope: 'project' | 'user',
): void {
  const { host } = workspace;
  for (const { name } of host.list(claudeDirectory)) {
    const path = host.path.join(claudeDirectory, name);
    if (MISPLACED_IN_CLAUDE_DIRECTORY.test(name) && !isLoaded(workspace, path))
      readUnreadFile(workspace, 'unread', path, scope, { directory });
  }
}

/** Reads the files in a project or plugin `directory` that define servers and that Claude Code ignores. */
export function readMisplacedConfigs(
  workspace: WorkspaceDraft,
  directory: string,
  entries: readonly DirectoryEntry[],
  isProjectRoot: boolean,
  plugin?: Plugin,
): void {
  const { host } = workspace;
  const hasEntry = (name: string): boolean => entries.some((entry) => entry.name === name);
  // In a subdirectory, or next to another client's manifest, `mcp.json` belongs to another client.
  const isForClaude = (isProjectRoot || hasEntry('.claude') || plugin !== undefined) && !hasEntry('.cursor-plugin');
  for (const { name } of entries) {
    const otherClient = OTHER_CLIENT_FILES.get(name);
    if (otherClient && !isLoaded(workspace, host.path.join(directory, name, otherClient)))
      readUnreadFile(workspace, 'foreign', host.path.join(directory, name, otherClient), 'project', { directory });
    else if (name === '.claude')
      readMisplacedInClaudeDirectory(workspace, host.path.join(directory, name), directory, 'project');
    else if (
      MISPLACED_FILE_NAME.test(name) &&
      (name.startsWith('.') || isForClaude) &&
      !isLoaded(workspace, host.path.join(directory, name))
    ) {
      readUnreadFile(workspace, 'unread', host.path.join(directory, name), plugin ? 'plugin' : 'project', {
        directory,
        plugin,
      });
    }
  }
}

/** Reads the files on this machine that appear to define servers and that Claude Code ignores. */
export function readMisplacedUserConfigs(workspace: WorkspaceDraft, paths: SessionPaths): void {
  const { host } = workspace;
  const options = { directory: paths.home };
  for (const path of new Set(paths.misplacedPaths)) {
    if (isLoaded(workspace, path)) continue;
    if (path.endsWith('.claude.json')) readGlobalConfig(workspace, path, () => undefined, UNREAD_VERDICT);
    else readUnreadFile(workspace, 'unread', path, 'user', options);
  }
  const homeSettings = host.path.join(paths.configDirectory, 'settings.local.json');
  if (paths.cwd !== paths.home)
    readUnreadFile(workspace, 'unread', homeSettings, 'user', {
      ...options,
      select: ([key]) => key === undefined || key === 'mcpServers',
    });
  readMisplacedInClaudeDirectory(workspace, paths.configDirectory, paths.home, 'user');
  for (const path of [paths.desktopConfig, host.path.join(paths.home, '.cursor', 'mcp.json')])
    readUnreadFile(workspace, 'foreign', path, 'user', options);
  for (const directory of new Set([paths.cwd, paths.repository ?? paths.cwd]))
    readMisplacedConfigs(workspace, directory, host.list(directory), true);
}
