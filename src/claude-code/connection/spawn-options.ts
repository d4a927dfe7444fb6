// The working directory and environment of a server's process and of its `headersHelper`. They must not be shown.

import { join } from 'shlex';
import type { Server } from '../../model/config.ts';
import type { Session, Workspace } from '../../model/workspace.ts';
import { MASK } from '../../secrets/redact.ts';
import type { JsonString, Property } from '../../syntax/document.ts';
import { createUuid } from '../../util/uuid.ts';
import {
  expandEndpoint,
  expandPluginVariables,
  expandVariables,
  getServerVariable,
  getShellPrefix,
  isScrubbed,
  isVariableEnabled,
  PLUGIN_DATA,
  PLUGIN_ROOT,
  PLUGIN_VARIABLES,
  PROJECT_DIR,
  toVariableKey,
} from '../config/variables.ts';
import { isFilteredFromHelper, isInherited } from '../versions/credential-variables.ts';
import { hasThirdPartyHelper } from './headers-helper.ts';

/** The variables that a server inherits with `CLAUDE_CODE_MCP_ALLOWLIST_ENV`. They are the defaults of the MCP SDK. */
const POSIX_ALLOWLIST: ReadonlySet<string> = new Set(['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER']);
const WINDOWS_ALLOWLIST: ReadonlySet<string> = new Set([
  'APPDATA',
  'HOMEDRIVE',
  'HOMEPATH',
  'LOCALAPPDATA',
  'PATH',
  'PROCESSOR_ARCHITECTURE',
  'PROGRAMFILES',
  'SYSTEMDRIVE',
  'SYSTEMROOT',
  'TEMP',
  'USERNAME',
  'USERPROFILE',
]);

export type NameValuePair = readonly [name: string, value: string];

export interface SpawnOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

export function expandPairs(
  workspace: Workspace,
  server: Server,
  pairs: readonly Property<JsonString>[],
): NameValuePair[] {
  return pairs.map(({ key, value }) => [key.value, expandVariables(workspace, server, value)]);
}

function listInheritedVariables({ session }: Workspace, { plugin }: Server): NameValuePair[] {
  const pairs = Array.from(session?.variables.values() ?? [], ({ name, value }): NameValuePair => [name, value]);
  if (plugin?.installation) pairs.push([PLUGIN_ROOT, plugin.root], [PLUGIN_DATA, plugin.installation.dataDirectory]);
  return pairs.filter(([name]) => isInherited(name));
}

/**
 * On Windows, keeps `cmd.exe` from running a program in the working directory, and keeps one of the names that differ
 * only in case: the first in code point order, so `PATH` takes precedence over `Path`.
 */
function toPlatformVariables({ host: { platform } }: Workspace, env: SpawnOptions['env']): SpawnOptions['env'] {
  if (platform !== 'win32') return env;
  const pairs = Object.entries({ NoDefaultCurrentDirectoryInExePath: '1', ...env });
  pairs.sort(([left], [right]) => (left < right ? 1 : -1));
  return Object.fromEntries(new Map(pairs.map((pair) => [toVariableKey(platform, pair[0]), pair])).values());
}

function listServerVariables(workspace: Workspace, server: Server): NameValuePair[] {
  const isRestricted = isVariableEnabled(workspace, 'CLAUDE_CODE_MCP_ALLOWLIST_ENV');
  const allowlist = workspace.host.platform === 'win32' ? WINDOWS_ALLOWLIST : POSIX_ALLOWLIST;
  return listInheritedVariables(workspace, server).filter(([name, value]) =>
    isRestricted
      ? allowlist.has(toVariableKey(workspace.host.platform, name)) || PLUGIN_VARIABLES.includes(name)
      : !isScrubbed(workspace, name, value),
  );
}

/** Returns the command and arguments that start a stdio server. A shell prefix gets the command line as one argument. */
export function getServerArgv(workspace: Workspace, server: Server): string[] {
  const argv = expandEndpoint(workspace, server);
  const prefix = getShellPrefix(workspace);
  return prefix ? [prefix, join(argv)] : argv;
}

export function getServerSpawnOptions(workspace: Workspace, server: Server): SpawnOptions {
  const { cwd, isHeadless } = workspace.session as Session;
  const entryVariables = expandPairs(workspace, server, server.entry.env);
  const inherited = listServerVariables(workspace, server).map(([name, value]) => [
    toVariableKey(workspace.host.platform, name) === 'PATH' ? 'PATH' : name,
    value,
  ]);
  const env = {
    ...Object.fromEntries(inherited),
    [PROJECT_DIR]: cwd,
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: createUuid(),
    CLAUDE_CODE_ENTRYPOINT: isHeadless ? 'sdk-cli' : 'cli',
    AI_AGENT: 'claude-code',
    COREPACK_ENABLE_AUTO_PIN: '0',
    ...Object.fromEntries(entryVariables),
  };
  return { cwd, env: toPlatformVariables(workspace, env) };
}

/** Redacts filtered variables, so that a third-party helper cannot read a credential from the URL. */
function getHelperUrl(workspace: Workspace, server: Server): string {
  let [url = ''] = expandEndpoint(workspace, server);
  for (const { name } of hasThirdPartyHelper(server)
    ? server.entry.fields.flatMap(({ references }) => references)
    : []) {
    const value = getServerVariable(workspace, server, name)?.value;
    if (value && isFilteredFromHelper(name, value)) url = url.replaceAll(value, MASK);
  }
  return url;
}

export function getHelperSpawnOptions(
  workspace: Workspace,
  server: Server,
): SpawnOptions & { readonly script: string } {
  const { cwd, configDirectory, home } = workspace.session as Session;
  const { plugin, scope, entry } = server;
  const userDirectory = workspace.host.stat(configDirectory) ? configDirectory : home;
  const variables = listInheritedVariables(workspace, server).filter(
    ([name, value]) => !(hasThirdPartyHelper(server) && isFilteredFromHelper(name, value)),
  );
  return {
    script: expandPluginVariables(workspace, plugin, entry.headersHelper?.value ?? ''),
    cwd:
      plugin?.root ??
      ((scope === 'user' || scope === 'managed') && workspace.profile.runsUserHelperInConfigDirectory
        ? userDirectory
        : cwd),
    env: toPlatformVariables(workspace, {
      ...Object.fromEntries(variables),
      CLAUDE_CODE_MCP_SERVER_NAME: server.name,
      CLAUDE_CODE_MCP_SERVER_URL: getHelperUrl(workspace, server),
    }),
  };
}
