// Agents, skills and commands: Markdown files whose front matter can name MCP tools or declare servers.

import { type DirectoryEntry, getChildPath, type Host, hasEntryIgnoringCase } from '../../host/host.ts';
import type { ConfigFile, Draft } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import type { Json } from '../../syntax/document.ts';
import { getArrayItems, getProperties, getProperty, getString } from '../../syntax/json.ts';
import { type ReadOptions, readConfig } from './config-file.ts';
import { addServers, SERVERS_KEY, UNREAD_VERDICT } from './server-map.ts';
import { addHookPatterns, addListPatterns } from './tool-patterns.ts';

const MENTIONS_MCP = /mcp/i;
/** Also matches a tool list with a lowercase item, which is not a built-in tool and may be a bare server name. */
const MAY_NAME_SERVER =
  /[Mm][Cc][Pp]|^(?:tools|disallowedTools):(?:.*,|(?:.*\r?\n[ \t]*-){1,100})?[ \t["']{0,10}[a-z]/m;

const isMarkdownEntry = (entry: DirectoryEntry): boolean => !entry.isDirectory() && entry.name.endsWith('.md');

/** Follows symlinks to directories, as Claude Code does. `visited` contains real paths and prevents cycles. */
function* iterateMarkdownFiles(host: Host, directory: string, visited?: Set<string>): Generator<string> {
  const entries = host.list(directory);
  // A top-level directory with only Markdown files is not part of a cycle.
  if (visited || !entries.every(isMarkdownEntry)) {
    const realPath = host.realPath(directory);
    if (visited?.has(realPath)) return;
    visited = (visited ?? new Set()).add(realPath);
  }
  for (const entry of entries) {
    const path = getChildPath(host, directory, entry.name);
    if (isMarkdownEntry(entry)) yield path;
    else if (entry.isDirectory() || host.stat(path)?.isDirectory) yield* iterateMarkdownFiles(host, path, visited);
  }
}

function addInlineServers(workspace: WorkspaceDraft, file: Draft<ConfigFile>, list: Json): void {
  if (file.plugin) {
    for (const map of list.type === 'array' ? list.value : [list])
      addServers(workspace, file, map, 'agent', UNREAD_VERDICT);
    return;
  }
  if (list.type !== 'array' && list.type !== 'null')
    file.ignored.push({
      node: list,
      expected: { type: 'array', patternErrorMessage: 'a list, with a - before each server' },
    });
  for (const item of getArrayItems(list)) {
    if (getProperties(item).length === 1) addServers(workspace, file, item, 'agent');
    else if (item.type !== 'string')
      file.ignored.push({
        node: item,
        expected: { patternErrorMessage: "a server's name, or one name with its entry indented below it" },
      });
  }
}

function readAgent(workspace: WorkspaceDraft, path: string, options: ReadOptions): void {
  const file = readConfig(workspace, 'agent', path, options);
  // A syntax error in an agent that only has a lowercase tool name is unrelated to MCP.
  if (
    options.onlyIf === MAY_NAME_SERVER &&
    file?.document.syntaxErrors.length &&
    !MENTIONS_MCP.test(file.document.text)
  )
    workspace.files.pop();
  const root = file?.document.root;
  if (!file || !root || file.errors.length > 0) return;
  const list = getProperty(root, SERVERS_KEY);
  for (const missing of list && !file.plugin ? ['name', 'description'] : []) {
    if (!getString(root, missing)?.value)
      file.errors.push({ reason: 'wrong-shape', node: root, missing, expected: { type: 'string', minLength: 1 } });
  }
  if (list) addInlineServers(workspace, file, list);
  addListPatterns(workspace, file, 'agent-tools', getProperty(root, 'tools'));
  addListPatterns(workspace, file, 'agent-disallowed', getProperty(root, 'disallowedTools'));
  if (!file.plugin) addHookPatterns(workspace, file, getProperty(root, 'hooks'));
}

/** Reads the agents in `baseDirectory` that may refer to a server, or that match `options.onlyIf` if it is set. */
export function readAgents(workspace: WorkspaceDraft, baseDirectory: string, options: ReadOptions): void {
  const { host } = workspace;
  const agentOptions = { onlyIf: MAY_NAME_SERVER, ...options };
  for (const path of iterateMarkdownFiles(host, getChildPath(host, baseDirectory, 'agents')))
    readAgent(workspace, path, agentOptions);
}

function readSkill(workspace: WorkspaceDraft, path: string, options: ReadOptions): void {
  const file = readConfig(workspace, 'skill', path, options);
  if (!file || file.errors.length > 0) return;
  addListPatterns(workspace, file, 'allowed-tools', getProperty(file.document.root, 'allowed-tools'));
  addHookPatterns(workspace, file, getProperty(file.document.root, 'hooks'));
}

/** Reads the skills and commands in `baseDirectory` that mention MCP. */
export function readSkills(
  workspace: WorkspaceDraft,
  baseDirectory: string,
  options: Pick<ReadOptions, 'directory' | 'plugin'>,
): void {
  const { host } = workspace;
  const skillOptions = { directory: options.directory, plugin: options.plugin, onlyIf: MENTIONS_MCP };
  const directory = getChildPath(host, baseDirectory, 'skills');
  for (const { name } of hasEntryIgnoringCase(host, baseDirectory, 'skills') ? host.list(directory) : [])
    readSkill(workspace, getChildPath(host, getChildPath(host, directory, name), 'SKILL.md'), skillOptions);
  if (!hasEntryIgnoringCase(host, baseDirectory, 'commands')) return;
  for (const path of iterateMarkdownFiles(host, getChildPath(host, baseDirectory, 'commands')))
    readSkill(workspace, path, skillOptions);
}

/** Returns the agent called `name`. Among duplicates, the last one read takes precedence. */
export function findAgent({ files }: WorkspaceDraft, name: string): ConfigFile | undefined {
  const getAgentName = ({ plugin, document }: ConfigFile): string =>
    `${plugin ? `${plugin.name}:` : ''}${getString(document.root, 'name')?.value}`;
  return files.findLast((file) => file.kind === 'agent' && file.errors.length === 0 && getAgentName(file) === name);
}
