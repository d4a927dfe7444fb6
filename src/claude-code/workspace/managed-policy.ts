// Applies an administrator's policy to the servers of repositories.

import type { Host } from '../../host/host.ts';
import type { ConfigFile, ServerDefinition, Settings, Verdict } from '../../model/config.ts';
import { createWorkspace, type Definitions, type ManagedPolicy } from '../../model/workspace.ts';
import { getStartSpan } from '../../syntax/document.ts';
import { createKeyLookup, createLiteralLookup } from '../../util/lookup.ts';
import { memoize, memoizeWeakly } from '../../util/memoize.ts';
import { parseUrl } from '../../util/url.ts';
import {
  evaluatePolicy,
  findPluginsOnlyLock,
  getEndpointKind,
  getFallback,
  mergePolicy,
  type Policy,
} from '../config/policy.ts';
import { readServerFile } from '../config/server-map.ts';
import { readManagedSettings, readSettings } from '../config/settings.ts';
import { formatUrlText, getOriginPattern, listUrlLiterals, matchesUrlOrigin } from '../config/url-pattern.ts';
import { expandEndpoint } from '../config/variables.ts';
import { DEFAULT_PROFILE } from '../versions/profiles.ts';
import { getSettingsInDirectory } from './visibility.ts';

const MANAGED_FILE_NAME = 'managed-mcp.json';

/** Reads a managed settings directory, or one file of it. The result is in no workspace, so no fix changes it. */
export function readManagedPolicy(host: Host, path: string): ManagedPolicy {
  const workspace = createWorkspace(host, DEFAULT_PROFILE);
  const isDirectory = host.stat(path)?.isDirectory;
  const directory = isDirectory ? path : host.path.dirname(path);
  const readManagedFile = (): ConfigFile | undefined =>
    readServerFile(workspace, 'managed-mcp', host.path.join(directory, MANAGED_FILE_NAME), 'managed', { directory });
  if (isDirectory) return { settings: readManagedSettings(workspace, directory), managedFile: readManagedFile() };
  if (host.path.basename(path) === MANAGED_FILE_NAME) return { settings: [], managedFile: readManagedFile() };
  const settings = readSettings(workspace, path, 'managed', directory);
  return { settings: settings ? [settings] : [], managedFile: undefined };
}

const getPolicyLookup = memoizeWeakly((workspace: Definitions) =>
  memoizeWeakly(({ settings }: ManagedPolicy) =>
    memoize((directory: string) => {
      const projectSettings = getSettingsInDirectory(workspace, directory).filter(({ level }) => level !== 'managed');
      return mergePolicy([...projectSettings, ...settings], settings, getFallback);
    }),
  ),
);

/** Merges the managed lists with those of the server's own project, which can extend them. */
export function getEffectivePolicy(workspace: Definitions, policy: ManagedPolicy, { file }: ServerDefinition): Policy {
  return getPolicyLookup(workspace)(policy)(file.directory);
}

const hasVariable = (text: string): boolean => text.includes('${');

/** The allowlist entries of one file, arranged for the search of those that depend on variables. */
const indexAllowedEntries = memoizeWeakly(({ allowed = [] }: Settings) => {
  const commands = allowed.flatMap((entry) => (entry.by === 'serverCommand' ? [entry.words] : []));
  const urls = allowed.flatMap((entry) => (entry.by === 'serverUrl' ? [entry.node.value] : []));
  return {
    variableCommands: commands.filter((words) => words.some(hasVariable)),
    findCommands: createKeyLookup(commands, (words) => ['', ...words]),
    hasUrl: urls.length > 0,
    hasVariableUrl: urls.some(hasVariable),
    findUrls: createLiteralLookup(urls, (pattern) => listUrlLiterals(getOriginPattern(pattern))),
  };
});

function couldAllowCommand(settings: Settings, endpoint: readonly string[]): boolean {
  const { findCommands, variableCommands } = indexAllowedEntries(settings);
  const fixedWords = endpoint.map((word) => (hasVariable(word) ? undefined : word));
  const couldMatch = (words: readonly string[]): boolean =>
    words.length === endpoint.length &&
    words.every((word, index) => word === (fixedWords[index] ?? word) || hasVariable(word));
  if (variableCommands.some(couldMatch)) return true;
  // An entry without variables must have each fixed word. The longest is probably the rarest.
  const longestWord = fixedWords.reduce<string>(
    (longest, word = '') => (word.length > longest.length ? word : longest),
    '',
  );
  return fixedWords.includes(undefined) && findCommands([longestWord]).find(couldMatch) !== undefined;
}

function couldAllowUrl(settings: Settings, [url = '']: readonly string[]): boolean {
  const { hasUrl, hasVariableUrl, findUrls } = indexAllowedEntries(settings);
  if (hasVariableUrl || !hasVariable(url)) return hasVariableUrl;
  const [prefix = ''] = url.split('${');
  const isOriginVariable = !(parseUrl(prefix) && /\/\/.*[/?]/.test(prefix));
  if (isOriginVariable) return hasUrl;
  return findUrls(formatUrlText(prefix)).find((pattern) => matchesUrlOrigin(pattern, prefix)) !== undefined;
}

/** Whether some value of the variables in `server` or in the allowlist could make an entry match. */
function couldAllow(workspace: Definitions, { allowlist }: Policy, server: ServerDefinition): boolean {
  const kind = getEndpointKind(server);
  if (!allowlist || kind === 'serverName') return false;
  const endpoint = expandEndpoint(workspace, server);
  return allowlist.sources.some((settings) =>
    kind === 'serverCommand' ? couldAllowCommand(settings, endpoint) : couldAllowUrl(settings, endpoint),
  );
}

/** Returns the verdict of a server that `managedPolicy` blocks. The state is `valid` if that depends on a variable. */
export function evaluateManagedPolicy(
  workspace: Definitions,
  managedPolicy: ManagedPolicy,
  server: ServerDefinition,
): Verdict | undefined {
  const { managedFile, settings } = managedPolicy;
  if (server.scope === 'managed') return undefined;
  if (managedFile) return { state: 'blocked', reason: 'managed-only', cause: getStartSpan(managedFile.document) };
  const lock =
    server.scope === 'plugin' || server.scope === 'flag' ? undefined : findPluginsOnlyLock(settings, ['mcp']);
  if (lock) return { state: 'blocked', reason: 'plugins-only', cause: lock.key };

  const policy = getEffectivePolicy(workspace, managedPolicy, server);
  const verdict = evaluatePolicy(workspace, policy, server);
  const isUncertain = verdict?.reason === 'not-allowed' && couldAllow(workspace, policy, server);
  return isUncertain ? { ...verdict, state: 'valid' } : verdict;
}
