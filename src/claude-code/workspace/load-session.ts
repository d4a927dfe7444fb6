import { createReadRecorder, type Host, iterateAncestors, type ReadError } from '../../host/host.ts';
import type { ConfigFile } from '../../model/config.ts';
import type { Session, Workspace } from '../../model/workspace.ts';
import { createWorkspace, type WorkspaceDraft } from '../../model/workspace.ts';
import { getProperties } from '../../syntax/json.ts';
import { addUnreadableDirectories, withListErrors } from '../config/config-file.ts';
import { getFileEffect } from '../config/file-effects.ts';
import { readServerFile } from '../config/server-map.ts';
import { type DirectoryPluginOptions, loadDirectoryPlugins } from '../plugins/directory-plugins.ts';
import { loadMarketplacePlugins } from '../plugins/marketplace-plugins.ts';
import { loadSkillsPlugins } from '../plugins/skills-plugins.ts';
import { detectVersion } from '../versions/detect-version.ts';
import { createProfile, createProfileFromOption } from '../versions/profiles.ts';
import { withStartDirectory } from './canonical-paths.ts';
import { readComponents } from './components.ts';
import { withFlagFiles } from './flag-files.ts';
import { readMisplacedUserConfigs } from './misplaced-configs.ts';
import { resolveSession } from './resolve-session.ts';
import { openSession } from './session.ts';
import type { SessionOptions, SettingSource } from './session-paths.ts';
import { findSessionPaths, type SessionPaths } from './session-paths.ts';
import type { ResolutionContext } from './source-exclusion.ts';

export const SETTING_SOURCES: readonly SettingSource[] = ['user', 'project', 'local'];

/** The nearest file is read last, so that it takes precedence. */
function readProjectFiles(workspace: WorkspaceDraft, { cwd }: SessionPaths): void {
  const { host } = workspace;
  for (const directory of [...iterateAncestors(host, cwd)].reverse())
    readServerFile(workspace, 'project', host.path.join(directory, '.mcp.json'), 'project', { directory });
}

/** Returns `managed-mcp.json` if it takes exclusive control of the servers. */
function readManagedFile(
  workspace: WorkspaceDraft,
  { managedDirectory: directory }: SessionPaths,
): ConfigFile | undefined {
  const path = workspace.host.path.join(directory, 'managed-mcp.json');
  const file = readServerFile(workspace, 'managed-mcp', path, 'managed', { directory });
  return file?.errors.some(({ reason }) => getFileEffect(file, reason) === 'managed-file-dropped') ? undefined : file;
}

/** Loads the configuration that Claude Code reads when it starts in `baseHost.cwd`, and resolves each server. */
export function loadSession(baseHost: Host, options: SessionOptions): Workspace {
  const { clientVersion } = options;
  // Version detection can read `~/.claude.json`, which can be large.
  const { recordingHost, replayingHost } = createReadRecorder(baseHost);
  const profile =
    clientVersion === undefined
      ? createProfile(detectVersion(recordingHost, options))
      : createProfileFromOption(clientVersion);
  const listErrors = new Map<string, ReadError>();
  const { host: flagHost, ...flags } = withFlagFiles(withStartDirectory(replayingHost, baseHost.cwd), options);
  const host = withListErrors(flagHost, listErrors);
  const workspace = createWorkspace(host, profile);
  const paths = findSessionPaths(host, options, options.settingSources ?? SETTING_SOURCES, profile);
  const { session, policy } = openSession(workspace, options, paths, flags.settings);
  workspace.session = session;

  readProjectFiles(workspace, paths);
  const managedFile = readManagedFile(workspace, paths);
  for (const path of flags.mcpConfig) readServerFile(workspace, 'flag', path, 'flag', { directory: paths.cwd });
  loadInstalledPlugins(workspace, session, paths.sources, options);
  const agent = readComponents(workspace, paths, session, options.agent);
  readMisplacedUserConfigs(workspace, paths);
  addUnreadableDirectories(workspace, listErrors);

  const { managedDirectory, sources } = paths;
  const isStrict = options.strictMcpConfig === true;
  const hasSideloadFlags = Boolean(options.mcpConfig?.length || options.pluginDirs?.length);
  const context: ResolutionContext = {
    hasSideloadFlags,
    policy,
    managedFile,
    managedDirectory,
    isStrict,
    sources,
    agent,
  };
  return resolveSession(workspace, session, context);
}

/** Loads the installed plugins. Among servers with the same endpoint, the first one loaded takes precedence. */
export function loadInstalledPlugins(
  workspace: WorkspaceDraft,
  session: Session,
  sources: readonly SettingSource[],
  directoryOptions: DirectoryPluginOptions = {},
): void {
  const enabledFlags = new Map(
    session.settings.flatMap(({ values }) =>
      getProperties(values.get('enabledPlugins')).map((property) => [property.key.value, property] as const),
    ),
  );
  const projectBase = workspace.host.path.join(session.cwd, '.claude');
  loadDirectoryPlugins(workspace, session, enabledFlags, directoryOptions);
  loadMarketplacePlugins(workspace, session, enabledFlags);
  if (sources.includes('user')) loadSkillsPlugins(workspace, session, enabledFlags, session.configDirectory, false);
  if (sources.includes('project') && projectBase !== session.configDirectory)
    loadSkillsPlugins(workspace, session, enabledFlags, projectBase, true);
}
