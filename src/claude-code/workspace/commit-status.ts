import { createIgnoreRulesLookup, findRepository, findWorkTree, isIgnored } from '../../host/git.ts';
import { isWithin } from '../../host/host.ts';
import type { ConfigFile } from '../../model/config.ts';
import type { Definitions } from '../../model/workspace.ts';
import { memoizeWeakly } from '../../util/memoize.ts';

const getIgnoreRulesLookup = memoizeWeakly(({ host }: Definitions) => createIgnoreRulesLookup(host));
const listHomeDirectories = memoizeWeakly(({ files }: Definitions) =>
  files.filter(({ kind }) => kind === 'global').map(({ directory }) => directory),
);
const personalFiles = new WeakMap<ConfigFile, boolean>();

/** Whether `file` is specific to one user or machine: by its location, or because git ignores and does not track it. */
export function isPersonal(workspace: Definitions, file: ConfigFile): boolean {
  const result = personalFiles.get(file) ?? computeIsPersonal(workspace, file);
  personalFiles.set(file, result);
  return result;
}

function computeIsPersonal(workspace: Definitions, { kind, document: { path }, plugin }: ConfigFile): boolean {
  const { host, session } = workspace;
  if (kind === 'global' || (kind === 'flag' && session)) return true;
  if (host.path.basename(path) === 'settings.local.json') return true;
  const directory = host.path.dirname(path);
  if (session) {
    const project = findRepository(host, session.cwd) ?? session.cwd;
    const isUserFile =
      isWithin(host, session.configDirectory, path) || directory === session.home || kind.startsWith('managed');
    if (isUserFile || !isWithin(host, project, plugin?.root ?? path)) return true;
  } else {
    // Without a session, a home directory is identified by its global `.claude.json`.
    const isUserFileOf = (home: string): boolean =>
      directory === home || isWithin(host, host.path.join(home, '.claude'), path);
    if (listHomeDirectories(workspace).some(isUserFileOf)) return true;
  }
  return isExcludedFromGit(workspace, path);
}

/** Whether git ignores `path` and does not track it. `path` need not exist. */
export function isExcludedFromGit(workspace: Definitions, path: string): boolean {
  const { host } = workspace;
  const rules = getIgnoreRulesLookup(workspace).get(host.path.dirname(path));
  return isIgnored(host, rules, path) && !isTracked(workspace, path);
}

/** Whether a file is, or would be, committed. For a personal file this reads git's index. */
export function isCommitted(workspace: Definitions, file: ConfigFile): boolean {
  if (!isPersonal(workspace, file)) return true;
  // The repository of an installed plugin belongs to the plugin's author.
  if (file.plugin?.installation) return false;
  return isTracked(workspace, file.document.path);
}

export function isTracked({ host, trackedFiles }: Definitions, path: string): boolean {
  // Dotfiles are often symlinks into a repository, and for a symlink git stores only the target path.
  const realPath = host.realPath(path);
  const repository = findWorkTree(host, host.path.dirname(realPath));
  return repository !== undefined && trackedFiles.has(realPath, repository);
}
