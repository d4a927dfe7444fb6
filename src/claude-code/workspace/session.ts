// The state, settings and variables that Claude Code loads before it resolves servers.

import { type Host, isWithin, iterateAncestors } from '../../host/host.ts';
import type { Settings } from '../../model/config.ts';
import type { Session, WorkspaceDraft } from '../../model/workspace.ts';
import type { Json } from '../../syntax/document.ts';
import { getProperty } from '../../syntax/json.ts';
import { memoize } from '../../util/memoize.ts';
import { type ProjectFilter, readGlobalConfig } from '../config/global-config.ts';
import { mergePolicy, type Policy } from '../config/policy.ts';
import { readManagedSettings, readSettings } from '../config/settings.ts';
import { blocksApprovalMigration } from './approval.ts';
import { buildEnvironment } from './environment.ts';
import {
  isEquivalentProjectKey,
  listDirectoriesInRepository,
  type SessionOptions,
  type SessionPaths,
  type SettingSource,
  toProjectKey,
} from './session-paths.ts';

/** Selects the current project and those that a user could confuse with it. The others are not read. */
function createProjectFilter(host: Host, paths: SessionPaths, shellDirectory: string | undefined): ProjectFilter {
  const normalizePath = (directory: string): string =>
    `${directory.replaceAll('\\', '/')}/`.replace(/\/{2,}$/, '/').toLowerCase();
  const [key, project, cwd, home] = [
    toProjectKey(host, paths.projectDirectory),
    normalizePath(paths.projectDirectory),
    normalizePath(paths.cwd),
    normalizePath(paths.home),
  ];
  // If the project directory contains the home directory, the projects below it are unrelated.
  const includesSubdirectories = !isWithin(host, paths.projectDirectory, paths.home);
  return memoize((directory: string) => {
    if (directory === key) return 'current';
    if (isEquivalentProjectKey(host, directory, key)) return 'equivalent';
    const normalized = normalizePath(directory);
    const mayBeSymlink =
      directory === shellDirectory || host.path.basename(directory) === host.path.basename(paths.cwd);
    const isNear =
      normalized === home || cwd.startsWith(normalized) || (includesSubdirectories && normalized.startsWith(project));
    return isNear || (mayBeSymlink && host.realPath(directory) === paths.cwd) ? 'nearby' : undefined;
  });
}

/** Returns the directory into whose local settings Claude Code migrates the approvals in `~/.claude.json`. */
function getLocalSettingsDirectory({ host, profile }: WorkspaceDraft, { cwd, projectDirectory }: SessionPaths): string {
  return profile.readsLocalSettingsAtGitRoot && host.platform !== 'win32' ? projectDirectory : cwd;
}

/** Whether local settings can approve servers although the project directory is not trusted. */
function isLocalApprovalExempt(
  workspace: WorkspaceDraft,
  paths: SessionPaths,
  isDirectoryTrusted: (directory: string) => boolean,
): boolean {
  const { host, profile } = workspace;
  const { cwd, home, repository } = paths;
  if (cwd === home && profile.trustsHomeLocalSettings) return true;
  if (!repository) return false;
  const directories = profile.stopsTrustAtGitRoot
    ? listDirectoriesInRepository(host, paths)
    : [...iterateAncestors(host, cwd)];
  return (
    directories.some(isDirectoryTrusted) ||
    (!profile.requiresTrustForLocalApproval &&
      !workspace.trackedFiles.has(host.path.join(cwd, '.claude', 'settings.local.json'), repository))
  );
}

/** Returns the settings in ascending precedence. */
function readAllSettings(workspace: WorkspaceDraft, paths: SessionPaths, flagPath: string | undefined): Settings[] {
  const { join } = workspace.host.path;
  const { cwd, configDirectory, sources } = paths;
  const readLevel = (level: SettingSource, directory: string, path: string): Settings | undefined =>
    sources.includes(level) ? readSettings(workspace, path, level, directory) : undefined;
  const isReadAsUser = join(cwd, '.claude') === configDirectory && sources.includes('user');
  const localDirectories = [...new Set([cwd, getLocalSettingsDirectory(workspace, paths)])];
  return [
    readLevel('user', paths.home, join(configDirectory, 'settings.json')),
    isReadAsUser ? undefined : readLevel('project', cwd, join(cwd, '.claude', 'settings.json')),
    ...localDirectories.map((directory) =>
      readLevel('local', directory, join(directory, '.claude', 'settings.local.json')),
    ),
    flagPath === undefined ? undefined : readSettings(workspace, flagPath, 'flag', cwd),
    ...readManagedSettings(workspace, paths.managedDirectory),
  ].filter((settings) => settings !== undefined);
}

export function openSession(
  workspace: WorkspaceDraft,
  options: SessionOptions,
  paths: SessionPaths,
  flagSettingsPath: string | undefined,
): { session: Session; policy: Policy } {
  const { host } = workspace;
  const { home, cwd, configDirectory, globalPath } = paths;
  const global = readGlobalConfig(workspace, globalPath, createProjectFilter(host, paths, options.env.PWD))?.document
    .root;
  const projectKey = toProjectKey(host, paths.projectDirectory);
  const getProjectState = (directory: string): Json | undefined =>
    getProperty(getProperty(global, 'projects'), toProjectKey(host, directory));
  const isDirectoryTrusted = (directory: string): boolean =>
    getProperty(getProjectState(directory), 'hasTrustDialogAccepted')?.value === true;
  const isTrusted = isDirectoryTrusted(paths.projectDirectory);
  const inheritsTrust = !isTrusted && !paths.repository && [...iterateAncestors(host, cwd)].some(isDirectoryTrusted);
  const settings = readAllSettings(workspace, paths, flagSettingsPath);
  const { forPolicy, ...environment } = buildEnvironment(
    workspace,
    options,
    getProperty(global, 'env'),
    settings,
    isTrusted || inheritsTrust,
  );
  const cacheDirectory = environment.variables.get('CLAUDE_CODE_PLUGIN_CACHE_DIR')?.value;
  const localSettings = settings.find(
    ({ level, file }) => level === 'local' && file.directory === getLocalSettingsDirectory(workspace, paths),
  );
  const session: Session = {
    home,
    cwd,
    isHeadless: options.headless === true,
    isTrusted,
    inheritsTrust,
    pluginDirectory: cacheDirectory
      ? host.path.resolve(cwd, cacheDirectory)
      : host.path.join(configDirectory, 'plugins'),
    trustsLocalSettings: isTrusted || isLocalApprovalExempt(workspace, paths, isDirectoryTrusted),
    configDirectory,
    globalPath,
    projectKey,
    projectState: getProjectState(paths.projectDirectory),
    localSettings,
    usesStateApprovals: paths.sources.includes('local') && !(localSettings && blocksApprovalMigration(localSettings)),
    startupError: undefined,
    settings,
    ...environment,
  };
  // Local settings in the user's config directory belong to the user.
  const outsideProject = settings.filter(({ level, file }) =>
    level === 'local' ? host.path.dirname(file.document.path) === configDirectory : level !== 'project',
  );
  return { session, policy: mergePolicy(settings, outsideProject, forPolicy) };
}
