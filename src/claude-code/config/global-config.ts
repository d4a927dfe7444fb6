// `~/.claude.json`. Most of it is Claude Code's private state, which is excluded from the syntax tree.

import type { ConfigFile, ServerDefinition, Verdict } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import type { Json } from '../../syntax/document.ts';
import { getArrayItems, getProperties, getProperty } from '../../syntax/json.ts';
import type { Selector } from '../../syntax/parse-valid-json.ts';
import { readConfig } from './config-file.ts';
import { addServers, SERVERS_KEY } from './server-map.ts';

export const APPROVAL_KEYS = ['enableAllProjectMcpServers', 'enabledMcpjsonServers', 'disabledMcpjsonServers'];
export const TOGGLE_KEYS = ['disabledMcpServers', 'enabledMcpServers'];

const MCP_KEYS = [SERVERS_KEY, ...APPROVAL_KEYS, ...TOGGLE_KEYS];
const TOP_LEVEL_KEYS = new Set<unknown>([...MCP_KEYS, 'env']);
const PROJECT_KEYS = new Set<unknown>([...MCP_KEYS, 'hasTrustDialogAccepted']);

/**
 * How to treat the state that is stored for a project directory: use it (`current`), load only its enabled servers
 * (`equivalent`), report its servers (`nearby`), or only list them.
 */
export type ProjectFilter = (directory: string) => 'current' | 'equivalent' | 'nearby' | undefined;

/** `locationVerdict` is given if Claude Code does not read the file. */
export function readGlobalConfig(
  workspace: WorkspaceDraft,
  path: string,
  filterProject: ProjectFilter = () => 'current',
  locationVerdict?: Verdict,
): ConfigFile | undefined {
  const select: Selector = ([topLevelKey, directory, key]) => {
    if (topLevelKey !== 'projects') return topLevelKey === undefined || TOP_LEVEL_KEYS.has(topLevelKey);
    // Of another project only the servers are read, so that a finding can say where they are.
    return (
      key === undefined ||
      key === SERVERS_KEY ||
      (PROJECT_KEYS.has(key) && filterProject(String(directory)) !== undefined)
    );
  };
  const file = readConfig(workspace, locationVerdict ? 'unread' : 'global', path, {
    directory: workspace.host.path.dirname(path),
    select,
  });
  if (!file) return undefined;
  const addServersOf = (parent: Json | undefined, scope: 'user' | 'local', verdict?: Verdict): ServerDefinition[] => {
    const map = getProperty(parent, SERVERS_KEY);
    return map ? addServers(workspace, file, map, scope, verdict) : [];
  };
  addServersOf(file.document.root, 'user', locationVerdict);
  const projects = getProperties(getProperty(file.document.root, 'projects'))
    .map((project) => ({ project, relation: filterProject(project.key.value) }))
    .filter(({ relation }) => relation)
    // The last definition of a name takes precedence, so the servers of an equivalent key are added first.
    .sort((left, right) => Number(right.relation === 'equivalent') - Number(left.relation === 'equivalent'));
  for (const { project, relation } of projects) {
    const skipped: Verdict = { state: 'skipped', reason: 'other-folder', cause: project.key };
    const servers = addServersOf(project, 'local', relation === 'nearby' ? skipped : undefined);
    if (relation !== 'equivalent') continue;
    const disabledNames = new Set(getArrayItems(getProperty(project, 'disabledMcpServers')).map(({ value }) => value));
    for (const server of servers)
      if (disabledNames.has(server.name)) Object.assign(server, { locationVerdict: skipped });
  }
  return file;
}
