import { manifest as validateManifest } from '#validators/plugin';
import { getChildPath, isWithin } from '../../host/host.ts';
import type { ConfigFile, Draft, Installation, Plugin } from '../../model/config.ts';
import { findSchemaViolations } from '../../model/schema-validation.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import { getObject, getProperties, getProperty, getString, isString, toNodeArray } from '../../syntax/json.ts';
import { isReliable } from '../../syntax/syntax-errors.ts';
import { readAgents, readSkills } from '../config/agents.ts';
import { readConfig } from '../config/config-file.ts';
import { isServersKeyAlias, SERVERS_KEY } from '../config/server-map.ts';
import { addHookPatterns } from '../config/tool-patterns.ts';
import { findManifestVersionViolations } from '../config/version-violations.ts';
import { PLUGIN_DIRECTORY } from './marketplace.ts';
import { readPluginServers, type ServerSources } from './plugin-servers.ts';

export interface PluginLocation extends ServerSources {
  readonly installation?: Installation;
}

/** The keys that are not a misspelling of `mcpServers`, and that nearly every manifest has. */
const COMMON_KEYS = [SERVERS_KEY, 'name', 'version', 'description', 'author'];

function readManifest(workspace: WorkspaceDraft, plugin: Draft<Plugin>): Draft<ConfigFile> | undefined {
  const { host } = workspace;
  const path = getChildPath(host, getChildPath(host, plugin.root, PLUGIN_DIRECTORY), 'plugin.json');
  const manifest = readConfig(workspace, 'plugin-manifest', path, { directory: plugin.root, plugin });
  plugin.manifest = manifest;
  const root = manifest?.document.root;
  if (!root) return manifest;
  plugin.name = getString(root, 'name')?.value ?? plugin.name;
  plugin.options = getObject(root, 'userConfig');
  for (const error of isReliable(root)
    ? [...findSchemaViolations(validateManifest, root), ...findManifestVersionViolations(workspace.profile, root)]
    : [])
    manifest.errors.push({ reason: 'wrong-shape', ...error });
  const misspelled = getProperties(root).find(
    ({ key, type }) => !COMMON_KEYS.includes(key.value) && type !== 'boolean' && isServersKeyAlias(key.value),
  );
  if (misspelled && !getProperty(root, SERVERS_KEY)) plugin.errors.push({ reason: 'misspelt-key', node: misspelled });
  return manifest;
}

export function loadPlugin(workspace: WorkspaceDraft, location: PluginLocation): Plugin {
  const { marketplaceEntry, installation } = location;
  const root = location.root ?? marketplaceEntry?.file.directory ?? '';
  const name = marketplaceEntry?.name || installation?.id.split('@')[0] || workspace.host.path.basename(root);
  const errors = [...(marketplaceEntry?.errors ?? [])];
  const plugin: Draft<Plugin> = {
    name,
    root,
    manifest: undefined,
    options: getObject(marketplaceEntry?.node, 'userConfig'),
    errors,
    servers: [],
    marketplaceEntry,
    installation,
  };
  workspace.plugins.push(plugin);
  const manifest = location.root ? readManifest(workspace, plugin) : undefined;
  for (const server of readPluginServers(workspace, plugin, manifest, location)) plugin.servers.push(server);
  if (location.root && !installation?.disabledVerdict) readPluginToolPatterns(workspace, plugin);
  return plugin;
}

/** Reads the MCP tool patterns in the hooks, agents and skills of `plugin`. */
export function readPluginToolPatterns(workspace: WorkspaceDraft, plugin: Plugin): void {
  const { host } = workspace;
  const options = { directory: plugin.root, plugin };
  const names = new Set(host.list(plugin.root).map(({ name }) => name));
  const paths = new Set(names.has('hooks') ? [host.path.join(plugin.root, 'hooks', 'hooks.json')] : []);
  for (const hooks of toNodeArray(getProperty(plugin.manifest?.document.root, 'hooks'))) {
    if (isString(hooks)) paths.add(host.path.resolve(plugin.root, hooks.value));
    else if (plugin.manifest) addHookPatterns(workspace, plugin.manifest, getProperty(hooks, 'hooks') ?? hooks);
  }
  for (const path of paths) {
    const file = isWithin(host, plugin.root, path)
      ? readConfig(workspace, 'plugin-hooks', path, { ...options, onlyIf: /mcp/i })
      : undefined;
    if (file) addHookPatterns(workspace, file, getProperty(file.document.root, 'hooks'));
  }
  if (names.has('agents')) readAgents(workspace, plugin.root, options);
  readSkills(workspace, plugin.root, options);
}
