// Files that Claude Code never reads, but that can contain a server's credentials: backups, and other clients' MCP config.

import type { DirectoryEntry } from '../../host/host.ts';
import { getChildPath } from '../../host/host.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import { readConfig } from '../config/config-file.ts';
import { OTHER_CLIENTS } from '../config/other-clients.ts';

/** An MCP config under any client's name, with any prefix or suffix that a copy gets. */
const MCP_FILE =
  /(?:^|[\W_])(?:mcp(?:[_-]?(?:servers|config))?|opencode|crush|claude(?:_desktop_config)?)(?![a-z]).*\.json|^\.mcp\./i;
/** Files that embed the settings of VS Code or Gemini CLI, and rarely define servers. */
const EMBEDDING_FILE = /^\.?devcontainer\.json|^gemini-extension\.json|\.code-workspace/;
const DEFINES_SERVERS = /"mcp(?:\.servers|Servers)?"\s*:/;
/** Continue reads every file in this subdirectory. */
const SERVERS_DIRECTORY = 'mcpServers';
/** Documentation and source code that is named after a config file. */
const OTHER_FORMAT = /\.(?:mdx?|html|[cm]?[jt]s|py|jsonl|map|png|gz|sw[op])$/i;
/** Directories whose `settings` or `config` file defines servers. */
const CLIENT_DIRECTORIES = new Set(['.claude', ...OTHER_CLIENTS.map(({ directory }) => directory)]);
const SETTINGS_FILE = /(?:^|[\W_])(?:settings|config)(?![a-z]).*\.(?:json|toml|ya?ml)|^settings\./i;
const DEFINES_LAUNCH_VALUES = /mcp_?servers|"(?:mcp|servers|context_servers|command|env|headers|permissions)"\s*:/i;

/** Whether a directory entry named `name` is, or can contain, a file that is searched for secrets only. */
export function mayContainSecretsOnlyFile(name: string): boolean {
  if (name[0] === '.' && CLIENT_DIRECTORIES.has(name)) return true;
  const mayBeConfig = name[0] === '.' || name.includes('.json') || name.includes('.code-');
  return mayBeConfig && (MCP_FILE.test(name) || EMBEDDING_FILE.test(name));
}

/** Adds the backups and other clients' files in `directories` to `workspace.files`, unless they are already there. */
export function readSecretsOnlyFiles(
  workspace: WorkspaceDraft,
  directories: ReadonlyMap<string, readonly DirectoryEntry[]>,
): void {
  const { host } = workspace;
  const openPaths = new Set(workspace.files.map(({ document }) => document.path));
  const readFile = (path: string, directory: string): void => {
    if (openPaths.has(path) || OTHER_FORMAT.test(path)) return;
    openPaths.add(path);
    const onlyIf = EMBEDDING_FILE.test(host.path.basename(path)) ? DEFINES_SERVERS : DEFINES_LAUNCH_VALUES;
    readConfig(workspace, 'secrets-only', path, { directory, onlyIf });
  };
  const listClientFiles = (clientDirectory: string): string[] =>
    host.list(clientDirectory).flatMap(({ name }) => {
      const path = host.path.join(clientDirectory, name);
      if (name === SERVERS_DIRECTORY) return host.list(path).map((child) => host.path.join(path, child.name));
      return MCP_FILE.test(name) || SETTINGS_FILE.test(name) ? [path] : [];
    });
  for (const [directory, entries] of directories) {
    for (const { name } of entries) {
      if (!mayContainSecretsOnlyFile(name)) continue;
      const path = getChildPath(host, directory, name);
      for (const file of CLIENT_DIRECTORIES.has(name) ? listClientFiles(path) : [path]) readFile(file, directory);
    }
  }
}
