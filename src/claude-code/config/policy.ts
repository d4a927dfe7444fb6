import { policyEntry } from '#validators/settings';
import type { PolicyEntry, PolicyError, ServerDefinition, Settings, Verdict } from '../../model/config.ts';
import { findSchemaViolations } from '../../model/schema-validation.ts';
import type { Definitions } from '../../model/workspace.ts';
import type { Json } from '../../syntax/document.ts';
import { getArrayItems, getProperties, getProperty, isString } from '../../syntax/json.ts';
import { type Reference, replaceReferences } from '../../syntax/references.ts';
import { isReliable } from '../../syntax/syntax-errors.ts';
import { createLiteralLookup, delimitText, type Literals } from '../../util/lookup.ts';
import { memoize, memoizeWeakly } from '../../util/memoize.ts';
import { formatUrlText, listUrlLiterals, matchesUrl } from './url-pattern.ts';
import { expandEndpoint, getVariable } from './variables.ts';

type PolicyListKey = PolicyError['list'];

export const POLICY_KEYS = ['serverName', 'serverCommand', 'serverUrl'];

function readPolicyEntry(node: Json, list: PolicyListKey): PolicyEntry | PolicyError {
  const [error] = findSchemaViolations(policyEntry, node);
  if (error) return { list, reason: 'shape', ...error };
  const [property, extraProperty] = getProperties(node).filter(({ key }) => POLICY_KEYS.includes(key.value));
  if (!property || extraProperty) return { list, reason: 'not-one-key', node };
  if (!isString(property))
    return { by: 'serverCommand', node: property, words: getArrayItems(property).map(({ value }) => String(value)) };
  if (property.key.value === 'serverUrl') return { by: 'serverUrl', node: property };
  return list === 'allowedMcpServers' && /[^\w-]/.test(property.value)
    ? { list, reason: 'name', node: property }
    : { by: 'serverName', node: property };
}

export function readPolicyList(
  root: Json | undefined,
  list: PolicyListKey,
): { entries: PolicyEntry[]; errors: PolicyError[] } {
  const node = getProperty(root, list);
  if (node && node.type !== 'array') return { entries: [], errors: [{ list, reason: 'not-a-list', node }] };
  const results = getArrayItems(node)
    .filter(isReliable)
    .map((item) => readPolicyEntry(item, list));
  return { entries: results.filter((item) => 'by' in item), errors: results.filter((item) => 'reason' in item) };
}

/** Returns the value of `reference` in an entry of `list`, or its default. */
export type PolicyVariables = (reference: Reference, list: PolicyListKey) => string | undefined;

/** Without a machine's environment, a reference has its default value. */
export const getFallback: PolicyVariables = ({ fallback }) => fallback;

/** `sources` are the settings whose entries form a list. They are not concatenated, so that each is indexed once. */
interface PolicyLists {
  /** Undefined when everything is allowed. */
  readonly allowlist: { readonly node: Json; readonly sources: readonly Settings[] } | undefined;
  readonly denylist: { readonly sources: readonly Settings[] };
}

export interface Policy extends PolicyLists {
  /** The lists without the project's settings. */
  readonly outsideProject: PolicyLists;
  readonly variables: PolicyVariables;
}

/** Returns the managed setting `key` if it is enabled. Any value other than `false` and `null` enables it. */
export function getManagedFlag(settings: readonly Settings[], key: string): Json | undefined {
  const node = settings.findLast(({ level, values }) => level === 'managed' && values.has(key))?.values.get(key);
  return node?.value === false || node?.value === null ? undefined : node;
}

/** Returns the managed setting that restricts one of `kinds` of customization to plugins, if any. */
export function findPluginsOnlyLock(settings: readonly Settings[], kinds: readonly unknown[]): Json | undefined {
  const lock = getManagedFlag(settings, 'strictPluginOnlyCustomization');
  return lock?.type !== 'array' || getArrayItems(lock).some(({ value }) => kinds.includes(value)) ? lock : undefined;
}

/** Whether managed settings enable the server's plugin. */
export function isEnabledByPolicy({ settings }: Definitions, { plugin }: ServerDefinition): boolean {
  const id = plugin?.installation?.id;
  return (
    id !== undefined &&
    settings.some(
      ({ level, values }) => level === 'managed' && getProperty(values.get('enabledPlugins'), id)?.value === true,
    )
  );
}

function mergeLists(settings: readonly Settings[]): PolicyLists {
  const isManagedOnly = getManagedFlag(settings, 'allowManagedMcpServersOnly') !== undefined;
  const allowlistSettings = settings.filter(({ allowed, level }) => allowed && (!isManagedOnly || level === 'managed'));
  const node = allowlistSettings.at(-1)?.values.get('allowedMcpServers');
  return {
    allowlist: node && { node, sources: allowlistSettings },
    denylist: { sources: settings.filter(({ denied }) => denied.length > 0) },
  };
}

/** `outsideProject` is the subset of `settings` that a repository cannot supply. */
export function mergePolicy(
  settings: readonly Settings[],
  outsideProject: readonly Settings[],
  variables: PolicyVariables,
): Policy {
  return { ...mergeLists(settings), outsideProject: mergeLists(outsideProject), variables };
}

/** Returns the kind of policy entry that matches the server's endpoint. An empty URL is matched by name only. */
export function getEndpointKind({ entry }: ServerDefinition): PolicyEntry['by'] {
  if (entry.transport === 'stdio') return 'serverCommand';
  return entry.url?.value.trim() ? 'serverUrl' : 'serverName';
}

function bypassesAllowlist({ scope, file, entry }: ServerDefinition): boolean {
  return (
    scope === 'managed' &&
    (file.kind === 'managed-settings' ||
      (entry.fields.every(({ role, references }) => role === 'env' || references.length === 0) &&
        file.profile.exemptsManagedFileFromAllowlist))
  );
}

/** The server that a list is evaluated for, with one variant of its endpoint. */
interface PolicySubject {
  readonly server: ServerDefinition;
  readonly endpoint: readonly string[];
  /** Contains the literals of each entry that matches. */
  readonly text: string;
  readonly variables: PolicyVariables;
}

const formatCommandText = (words: readonly string[]): string => delimitText(words.join(' '));

function createSubject(
  server: ServerDefinition,
  endpoint: readonly string[],
  variables: PolicyVariables,
): PolicySubject {
  const endpointText =
    server.entry.transport === 'stdio' ? formatCommandText(endpoint) : formatUrlText(endpoint[0] ?? '');
  return { server, endpoint, variables, text: delimitText(server.name) + endpointText };
}

function expandEntryText(text: string, variables: PolicyVariables, list: PolicyListKey): string {
  return replaceReferences(text, (reference) => variables(reference, list));
}

function listEntryLiterals(entry: PolicyEntry, variables: PolicyVariables, list: PolicyListKey): Literals[] {
  if (entry.by === 'serverName') return [[delimitText(entry.node.value)]];
  return entry.by === 'serverCommand'
    ? [[formatCommandText(entry.words.map((word) => expandEntryText(word, variables, list)))]]
    : listUrlLiterals(expandEntryText(entry.node.value, variables, list));
}

const getEntryLookup = memoizeWeakly((settings: Settings) =>
  memoize((variables: PolicyVariables) =>
    memoize((list: PolicyListKey) =>
      createLiteralLookup(list === 'deniedMcpServers' ? settings.denied : (settings.allowed ?? []), (entry) =>
        listEntryLiterals(entry, variables, list),
      ),
    ),
  ),
);

const getAllowedKinds = memoizeWeakly(({ allowed = [] }: Settings) => new Set(allowed.map(({ by }) => by)));

function matchesEntry(
  entry: PolicyEntry,
  list: PolicyListKey,
  { server, endpoint, variables }: PolicySubject,
): boolean {
  const expandReferences = (text: string): string => expandEntryText(text, variables, list);
  if (entry.by === 'serverName') return entry.node.value === server.name;
  if (entry.by !== getEndpointKind(server)) return false;
  if (entry.by !== 'serverCommand')
    return matchesUrl(
      expandReferences(entry.node.value),
      endpoint[0] ?? '',
      list === 'deniedMcpServers' && server.file.profile.deniesUrlVariants,
    );
  return (
    entry.words.length === endpoint.length &&
    entry.words.every((argument, index) => expandReferences(argument) === endpoint[index])
  );
}

function findEntries(sources: readonly Settings[], list: PolicyListKey, subject: PolicySubject): PolicyEntry[] {
  return sources.flatMap((settings) =>
    getEntryLookup(settings)(subject.variables)(list)(subject.text).filter((entry) =>
      matchesEntry(entry, list, subject),
    ),
  );
}

/** One `serverCommand` or `serverUrl` entry disables the `serverName` entries for servers of that kind. */
function filterAllowingEntries(sources: readonly Settings[], subject: PolicySubject): PolicyEntry[] {
  const kind = getEndpointKind(subject.server);
  const effectiveKind = sources.some((settings) => getAllowedKinds(settings).has(kind)) ? kind : 'serverName';
  return findEntries(sources, 'allowedMcpServers', subject).filter(({ by }) => by === effectiveKind);
}

function evaluateLists({ allowlist, denylist }: PolicyLists, subject: PolicySubject): Verdict | undefined {
  const [denial] = findEntries(denylist.sources, 'deniedMcpServers', subject);
  if (denial) return { state: 'blocked', reason: 'denied', cause: denial.node };
  if (!allowlist || bypassesAllowlist(subject.server)) return undefined;
  const isAllowed = filterAllowingEntries(allowlist.sources, subject).length > 0;
  return isAllowed ? undefined : { state: 'blocked', reason: 'not-allowed', cause: allowlist.node.key };
}

/** Returns the allowlist entries of `policy` that match `server`. */
export function findAllowingEntries(workspace: Definitions, policy: Policy, server: ServerDefinition): PolicyEntry[] {
  const subject = createSubject(server, expandEndpoint(workspace, server), policy.variables);
  return filterAllowingEntries(policy.allowlist?.sources ?? [], subject);
}

/** The variables of the session, which include `env` of the project's settings. Memoized, because it is a cache key. */
const getSessionVariables = memoizeWeakly(
  (workspace: Definitions) =>
    ({ name, fallback }: Reference): string | undefined =>
      getVariable(workspace, name)?.value ?? fallback,
);

/** A server must pass with its expanded endpoint, and again after the remaining references are expanded. */
function listSubjects(workspace: Definitions, server: ServerDefinition, variables: PolicyVariables): PolicySubject[] {
  const { session, profile } = workspace;
  const endpoint = expandEndpoint(workspace, server);
  const first = createSubject(server, endpoint, variables);
  const usesSessionVariables = session?.isHeadless && !profile.restrictsPolicyVariables;
  if (!usesSessionVariables && !endpoint.some((argument) => argument.includes('${'))) return [first];
  const sessionVariables = getSessionVariables(workspace);
  const expanded = endpoint.map((argument) => replaceReferences(argument, sessionVariables));
  const second = createSubject(server, expanded, usesSessionVariables ? sessionVariables : variables);
  return server.scope === 'agent' && !profile.appliesPolicyToUnexpandedAgents ? [second] : [first, second];
}

/** Returns the verdict of `server` if `policy` blocks it. */
export function evaluatePolicy(workspace: Definitions, policy: Policy, server: ServerDefinition): Verdict | undefined {
  const { allowlist, denylist, outsideProject, variables } = policy;
  if (!allowlist && denylist.sources.length === 0) return undefined;
  const subjects = listSubjects(workspace, server, variables);
  const evaluateEndpoints = (lists: PolicyLists): Verdict | undefined =>
    subjects.map((subject) => evaluateLists(lists, subject)).find(Boolean);
  const isManaged = server.scope === 'managed' || isEnabledByPolicy(workspace, server);
  if (!isManaged || !workspace.profile.exemptsManagedServersFromProjectPolicy) return evaluateEndpoints(policy);
  // A project cannot block what an administrator provides, though it can widen an allowlist that others set.
  return evaluateEndpoints(outsideProject) && evaluateEndpoints({ allowlist, denylist: outsideProject.denylist });
}
