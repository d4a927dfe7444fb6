import { APPROVAL_KEYS, TOGGLE_KEYS } from '../src/claude-code/config/global-config.ts';
import { isBuiltInServer, normalizeName } from '../src/claude-code/config/names.ts';
import { isExcludedFromGit } from '../src/claude-code/workspace/commit-status.ts';
import {
  getFilesInDirectory,
  getVisibleName,
  getVisibleServers,
  isApprovable,
} from '../src/claude-code/workspace/visibility.ts';
import { type Context, defineRule, type Problem, type Severity } from '../src/engine/rule.ts';
import type { ConfigFile, ServerDefinition } from '../src/model/config.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { Json, JsonString, Property } from '../src/syntax/document.ts';
import { getArrayItems, getProperties, getProperty, isString, toNodeArray } from '../src/syntax/json.ts';
import { createClosestMatchFinder } from '../src/util/closest-match.ts';
import { createKeyLookup } from '../src/util/lookup.ts';

const SIMILAR_PREFIX_LENGTH = 6;

interface NameSearch {
  findDefinition(name: string): ServerDefinition | undefined;
  findSimilarName(name: string): string | undefined;
}

function createNameSearch(servers: readonly ServerDefinition[], names: readonly string[]): NameSearch {
  const findServers = createKeyLookup(servers, ({ name, key }) => [name, key.value]);
  const findByPrefix = createKeyLookup(names, (name) => [name.slice(0, SIMILAR_PREFIX_LENGTH)]);
  const findClosestName = createClosestMatchFinder(names);
  return {
    findDefinition: (name) => findServers([name]).find(Boolean),
    findSimilarName: (name) =>
      findClosestName(name) ?? findByPrefix([name.slice(0, SIMILAR_PREFIX_LENGTH)]).find(Boolean),
  };
}

function describeUnknownName(item: JsonString, listKey: string, search: NameSearch): Omit<Problem, 'at'> {
  const name = item.value;
  const isApproval = APPROVAL_KEYS.includes(listKey);
  const definition = search.findDefinition(name);
  const noEffect = `so "${listKey}" has no effect on it`;
  if (definition && isApproval && !isApprovable(definition)) {
    const help = listKey.startsWith('disabled')
      ? 'disable it in /mcp, or list it under "deniedMcpServers"'
      : 'delete it; such a server needs no approval';
    return {
      severity: 'warning',
      message: `${quoteText(name)} has ${definition.scope} scope and is not from a .mcp.json, ${noEffect}`,
      help,
      related: [{ at: definition.key, label: 'defined here' }],
    };
  }
  const suggestion = definition?.name ?? search.findSimilarName(name);
  const message = `${isApproval ? 'no .mcp.json of this project defines' : 'no server is named'} ${quoteText(name)}, ${noEffect}`;
  if (name === '*')
    return {
      severity: 'warning',
      message: `"${listKey}" does not support wildcards, so "*" has no effect`,
      help: 'list each name',
    };
  return suggestion
    ? { severity: 'warning', message, help: `did you mean ${quoteText(suggestion)}?` }
    : { message, help: 'correct the name, or delete it', cause: listKey };
}

function checkList(
  file: ConfigFile,
  list: Property | undefined,
  severity: Severity,
  { workspace, report }: Context,
): void {
  if (!list) return;
  const key = list.key.value;
  const isApproval = APPROVAL_KEYS.includes(key);
  const servers = getVisibleServers(workspace, file);
  // The name may be defined in an invalid or misplaced file, which has its own finding.
  const isNotLoaded = ({ kind, errors }: ConfigFile): boolean =>
    kind === 'unread' || (kind === 'project' && errors.length > 0);
  if (getFilesInDirectory(workspace, file.directory).some(isNotLoaded)) return;
  const normalize = key === 'disabledMcpjsonServers' ? normalizeName : String;
  const names = servers
    .filter((server) => !isApproval || isApprovable(server))
    .map((server) => getVisibleName(file, server));
  const knownNames = new Set(names.map((name) => normalize(name)));
  const search = createNameSearch(servers, names);
  // Each developer has their own git-ignored .mcp.json, which can define any name.
  const hasPersonalServers = (): boolean =>
    !workspace.session && isExcludedFromGit(workspace, workspace.host.path.join(file.directory, '.mcp.json'));
  let isUnverifiable: boolean | undefined;
  for (const item of toNodeArray(list).filter(isString)) {
    const isExternalPlugin = item.value.startsWith('plugin:') && !workspace.session;
    if (knownNames.has(normalize(item.value)) || isBuiltInServer(item.value) || isExternalPlugin) continue;
    const problem = { at: item, severity, ...describeUnknownName(item, key, search) };
    isUnverifiable ??= hasPersonalServers();
    report(isUnverifiable && item.value !== '*' ? { ...problem, severity: 'info' } : problem);
  }
}

const SERVER_LIST_KEYS = [...APPROVAL_KEYS, ...TOGGLE_KEYS];

function checkIgnoredKeys(
  parent: Json | undefined,
  keys: readonly string[],
  location: string,
  { report }: Context,
): void {
  for (const property of getProperties(parent)) {
    const key = property.key.value;
    if (
      !keys.includes(key) ||
      property.value === false ||
      (property.type === 'array' && getArrayItems(property).length === 0)
    )
      continue;
    const help = APPROVAL_KEYS.includes(key)
      ? 'move it to a settings file, such as .claude/settings.local.json'
      : 'enable and disable servers in /mcp; for servers in .mcp.json, use "disabledMcpjsonServers"';
    report({ at: property.key, message: `Claude Code ignores "${key}" ${location}`, help });
  }
}

export default defineRule({
  id: 'unknown-server',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A list of enabled or disabled servers has an unknown name, or is misplaced',
  modes: ['files', 'session'],
  settings({ file, level, values }, context) {
    // User and managed settings also apply to definition projects.
    const isForProject = level === 'project' || level === 'local';
    checkIgnoredKeys(file.document.root, TOGGLE_KEYS, 'in settings', context);
    if (!isForProject && !context.workspace.session) return;
    for (const key of ['enabledMcpjsonServers', 'disabledMcpjsonServers'])
      checkList(file, values.get(key), isForProject ? 'warning' : 'info', context);
  },
  file(file, context) {
    const { kind, document } = file;
    if (kind === 'project') checkIgnoredKeys(document.root, SERVER_LIST_KEYS, 'in .mcp.json', context);
    if (kind !== 'global') return;
    checkIgnoredKeys(document.root, SERVER_LIST_KEYS, 'at the top level of this file', context);
    const state = context.workspace.session?.projectState;
    for (const key of ['enabledMcpjsonServers', 'disabledMcpjsonServers'])
      checkList(file, getProperty(state, key), 'info', context);
    const [disabledList, enabledList] = TOGGLE_KEYS.map((key) => getProperty(state, key));
    if (disabledList?.type === 'array') checkList(file, disabledList, 'info', context);
    else if (disabledList)
      context.report({
        at: disabledList.key,
        message: '"disabledMcpServers" is not an array, so Claude Code ignores it and the server stays enabled',
        help: 'make it an array of names',
      });
    for (const item of getArrayItems(enabledList).filter(isString)) {
      if (isBuiltInServer(item.value)) continue;
      context.report({
        at: item,
        severity: 'info',
        message: `"enabledMcpServers" is only for built-in servers that are disabled by default, so it has no effect on ${quoteText(item.value)}`,
        help: 'delete it; to approve a server in .mcp.json, use "enabledMcpjsonServers"',
      });
    }
  },
});
