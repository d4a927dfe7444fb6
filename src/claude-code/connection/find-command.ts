import { isSamePath } from '../../host/host.ts';
import type { Server } from '../../model/config.ts';
import { findScriptPath, isRelativePath } from '../../model/launcher-arguments.ts';
import type { Workspace } from '../../model/workspace.ts';
import { memoizeWeakly } from '../../util/memoize.ts';
import { expandVariables, getShellPrefix, getVariable } from '../config/variables.ts';

export type CommandProblem =
  | 'not-on-path'
  | 'only-in-project'
  | 'missing'
  | 'not-executable'
  | 'no-interpreter-line'
  | 'crlf-interpreter-line'
  | 'missing-script';

/** A larger file is treated as a binary, regardless of its first bytes. */
const MAX_SCRIPT_BYTES = 2 ** 20;

/** `name` is in upper case. On Windows, any other spelling in the entry's `env` is overridden by the inherited variable. */
function getSpawnVariable(
  workspace: Workspace,
  server: Server,
  name: string,
): { value?: string | undefined; isFromEntry: boolean } {
  const entryVariable = server.entry.env.findLast(({ key }) => key.value === name);
  return entryVariable
    ? { value: expandVariables(workspace, server, entryVariable.value), isFromEntry: true }
    : { value: getVariable(workspace, name)?.value, isFromEntry: false };
}

/** The directories in which a command without a path is searched, and those that Claude Code refuses to search. */
function listSearchDirectories(workspace: Workspace, server: Server): { searched: string[]; refused: string[] } {
  const { host } = workspace;
  const { value = '', isFromEntry } = getSpawnVariable(workspace, server, 'PATH');
  const entries = value.split(host.path.delimiter).filter(Boolean);
  if (host.platform !== 'win32') return { searched: entries, refused: [] };
  // A repository must not replace a program. The working directory is searched last, and only if the user's PATH has it.
  const directories = entries.map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  const allowed = directories.filter((directory) => isFromEntry || host.path.isAbsolute(directory));
  const isCwd = (directory: string): boolean => isSamePath(host, host.path.resolve(host.cwd, directory), host.cwd);
  return {
    searched: [...allowed.filter((directory) => !isCwd(directory)), ...(isFromEntry ? [] : allowed.filter(isCwd))],
    refused: [host.cwd, ...directories.filter((directory) => !allowed.includes(directory))],
  };
}

/** Lists the paths in `directories` to which `command` can resolve, in search order. */
function listCandidatePaths(
  workspace: Workspace,
  server: Server,
  command: string,
  directories: readonly string[],
): string[] {
  const { path, platform, cwd } = workspace.host;
  const exactPaths = directories.map((directory) => path.resolve(cwd, directory, command));
  if (platform !== 'win32') return exactPaths;
  const { value = '.COM;.EXE;.BAT;.CMD' } = getSpawnVariable(workspace, server, 'PATHEXT');
  const extensions = value.toLowerCase().split(';').filter(Boolean);
  if (extensions.includes(path.extname(command).toLowerCase())) return exactPaths;
  // npm installs a shell script without an extension next to each `.cmd` file, so such files come last.
  return [...exactPaths.flatMap((exactPath) => extensions.map((extension) => exactPath + extension)), ...exactPaths];
}

function inspectScript({ host }: Workspace, path: string): CommandProblem | undefined {
  const bytes = host.platform === 'win32' ? 'missing' : host.read(path, MAX_SCRIPT_BYTES);
  if (typeof bytes === 'string' || bytes.subarray(0, 256).includes(0)) return undefined;
  const head = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, 256));
  if (!head.startsWith('#!')) return 'no-interpreter-line';
  return /^[^\n]*\r\n/.test(head) ? 'crlf-interpreter-line' : undefined;
}

interface CommandResult {
  readonly path?: string;
  readonly problem?: CommandProblem | undefined;
}

function findExecutable(workspace: Workspace, server: Server, command: string): CommandResult {
  const { host } = workspace;
  const isPath = command.includes('/') || command.includes(host.path.sep);
  const { searched, refused } = isPath
    ? { searched: [host.cwd], refused: [] }
    : listSearchDirectories(workspace, server);
  const existing = listCandidatePaths(workspace, server, command, searched).flatMap((path) => {
    const stats = host.stat(path);
    return stats && (isPath || !stats.isDirectory)
      ? [{ path, canRun: !stats.isDirectory && (stats.isExecutable || host.platform === 'win32') }]
      : [];
  });
  const path = existing.find(({ canRun }) => canRun)?.path;
  if (!path && existing[0]) return { path: existing[0].path, problem: 'not-executable' };
  const isFile = (candidate: string): boolean => host.stat(candidate)?.isDirectory === false;
  if (!path && listCandidatePaths(workspace, server, command, refused).some(isFile))
    return { problem: 'only-in-project' };
  if (!path) return { problem: isPath ? 'missing' : 'not-on-path' };
  return { path, problem: inspectScript(workspace, path) };
}

/** Many servers share a command, and each search tests every directory of the PATH. */
const getResultCache = memoizeWeakly((_workspace: Workspace) => new Map<string, CommandResult>());

/**
 * Resolves the executable of a stdio server, and any problem that prevents it from starting. `path` may contain a
 * variable's value, so it must not be shown.
 */
export function findCommand(workspace: Workspace, server: Server): CommandResult {
  const { host } = workspace;
  const prefix = getShellPrefix(workspace);
  const command = prefix ?? expandVariables(workspace, server, server.entry.command?.value ?? '');
  const hasOwnSearchPath = server.entry.env.some(({ key }) => key.value === 'PATH' || key.value === 'PATHEXT');
  const cache = hasOwnSearchPath ? undefined : getResultCache(workspace);
  const result = cache?.get(command) ?? findExecutable(workspace, server, command);
  cache?.set(command, result);
  if (result.problem) return result;

  const script = prefix ? undefined : findScriptPath(server.entry);
  const scriptPath = script && expandVariables(workspace, server, script.node.value.slice(script.offset));
  const isKnown =
    scriptPath !== undefined &&
    !scriptPath.includes('${') &&
    (isRelativePath(scriptPath) || host.path.isAbsolute(scriptPath));
  const isScriptMissing = isKnown && !host.stat(host.path.resolve(host.cwd, scriptPath));
  return isScriptMissing ? { ...result, problem: 'missing-script' } : result;
}
