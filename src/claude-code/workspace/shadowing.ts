// Precedence between duplicate definitions: by name and, for plugins, by endpoint.

import type { ConfigFile, Plugin, Scope, ServerDefinition, Verdict } from '../../model/config.ts';
import type { Definitions } from '../../model/workspace.ts';
import { parseUrl } from '../../util/url.ts';
import { isCompleteSdkEntry } from '../config/entry.ts';
import { isEnabledByPolicy } from '../config/policy.ts';
import { expandEndpoint, expandVariables } from '../config/variables.ts';
import { claimsName } from '../plugins/plugin-verdicts.ts';
import type { Decision, Verdicts } from './verdict-steps.ts';

/** Scopes in descending precedence. Within a scope, the last definition read takes precedence. */
const PRECEDENCE: readonly Scope[] = ['flag', 'managed', 'agent', 'local', 'project', 'user', 'plugin'];

/**
 * Whether `server` is still a candidate for its name. In `--mcp-config` an `sdk` entry does, though it never starts here:
 * it reserves the name for a program that embeds Claude Code.
 */
export function isCandidate(verdicts: Verdicts, server: ServerDefinition): boolean {
  const verdict = verdicts.get(server);
  return !verdict || (server.scope === 'flag' && verdict.reason === 'invalid-entry' && isCompleteSdkEntry(server.node));
}

/**
 * Returns a verdict for all but one definition of each name. An unapproved one has the lowest precedence.
 * `overridingAgent` is the running agent, if its servers override `managedMcpServers`.
 */
export function findShadowedServers(
  servers: readonly ServerDefinition[],
  findBlockingVerdict?: (server: ServerDefinition) => Verdict | undefined,
  overridingAgent?: ConfigFile,
): Decision[] {
  const getRank = (server: ServerDefinition): number => {
    if (findBlockingVerdict?.(server)) return PRECEDENCE.length;
    const outranksManagedSettings = server.file.kind === 'managed-mcp' || server.file === overridingAgent;
    return outranksManagedSettings ? PRECEDENCE.indexOf('managed') - 0.5 : PRECEDENCE.indexOf(server.scope);
  };
  const effectiveByName = new Map<string, ServerDefinition>();
  for (const server of servers) {
    const current = effectiveByName.get(server.name);
    if (!current || getRank(server) <= getRank(current)) effectiveByName.set(server.name, server);
  }
  return servers.flatMap((server): Decision[] => {
    const effective = effectiveByName.get(server.name);
    if (!effective || effective === server) return [];
    const reason = effective.scope === 'user' ? findBlockingVerdict?.(server)?.reason : undefined;
    return [[server, { state: 'shadowed', reason: reason ?? 'same-name', cause: effective.key, effective }]];
  });
}

/** Returns the identity of `server` for deduplication: the command line without `env`, or the URL without type and headers. */
function getEndpointId(workspace: Definitions, server: ServerDefinition): string {
  const endpoint = expandEndpoint(workspace, server);
  const url = server.entry.url && workspace.profile.normalizesDuplicateUrls && parseUrl(endpoint[0] ?? '');
  return url
    ? `${url.protocol}//${url.host}${url.pathname.replace(/(?<!\/)\/+$/, '')}${url.search}`
    : JSON.stringify(endpoint);
}

/** Between two plugin servers, unlike between a plugin's and any other, a different `env` makes a different server. */
function getEnvId(workspace: Definitions, server: ServerDefinition): string {
  const pairs = server.entry.env.map(({ key, value }) =>
    JSON.stringify([key.value, expandVariables(workspace, server, value)]),
  );
  return pairs.sort().join();
}

/** A server that overrides another of its plugin by name takes the position of the overridden one. */
function listInDeclaredOrder({ servers }: Plugin, verdicts: Verdicts): ServerDefinition[] {
  const active = new Map(servers.filter((server) => !verdicts.has(server)).map((server) => [server.name, server]));
  const names = servers.filter(claimsName).map(({ name }) => name);
  return [...new Set(names)].flatMap((name) => active.get(name) ?? []);
}

/** Returns a verdict for each plugin server that has the endpoint of another unresolved server. */
export function findDuplicatePluginServers(workspace: Definitions, verdicts: Verdicts): Decision[] {
  const fromPlugins = workspace.plugins.flatMap((plugin) => listInDeclaredOrder(plugin, verdicts));
  if (fromPlugins.length === 0) return [];
  const decisions: Decision[] = [];
  const others = workspace.servers.filter(
    (server) => !verdicts.has(server) && !server.plugin && server.scope !== 'agent',
  );
  const indexByEndpoint = (servers: readonly ServerDefinition[]): Map<string, ServerDefinition> =>
    new Map(servers.map((server) => [getEndpointId(workspace, server), server]));
  const configured = indexByEndpoint(others);
  // A project server cannot shadow a plugin that an administrator has enabled.
  const outsideProject = indexByEndpoint(others.filter(({ scope }) => scope !== 'project'));
  const earlier = new Map<string, ServerDefinition>();
  // The command line of a bundle contains its own extraction directory.
  for (const server of fromPlugins.filter(({ bundle }) => !bundle)) {
    const endpoint = getEndpointId(workspace, server);
    const withEnv = endpoint + getEnvId(workspace, server);
    const effective =
      (isEnabledByPolicy(workspace, server) && workspace.profile.exemptsManagedServersFromProjectPolicy
        ? outsideProject
        : configured
      ).get(endpoint) ?? earlier.get(withEnv);
    if (effective)
      decisions.push([server, { state: 'shadowed', reason: 'same-endpoint', cause: effective.key, effective }]);
    else earlier.set(withEnv, server);
  }
  return decisions;
}
