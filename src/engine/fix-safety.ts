// The definition of a safe fix. A rule declares a safety; this module lowers it, and verifies the result of applying it.

import { findDisabledMarker, isCommentedOutKey } from '../claude-code/config/disabled-markers.ts';
import { normalizeUnambiguousVariables } from '../claude-code/config/editor-variables.ts';
import { getEntryKeys } from '../claude-code/config/entry.ts';
import { APPROVAL_KEYS } from '../claude-code/config/global-config.ts';
import { findPluginLoadError } from '../claude-code/plugins/plugin-verdicts.ts';
import { getLoadLevel, LOAD_LEVEL } from '../claude-code/workspace/load-level.ts';
import type { ConfigFile, Plugin, Server, ServerDefinition, Settings } from '../model/config.ts';
import type { Workspace } from '../model/workspace.ts';
import { findCredentials, findCredentialsInNode } from '../secrets/credentials.ts';
import { quoteText } from '../secrets/redact.ts';
import type { Range } from '../syntax/document.ts';
import { type Document, getSourceText, type Span } from '../syntax/document.ts';
import { createOffsetMap } from '../syntax/edit-offsets.ts';
import { applyEdits, type Edit } from '../syntax/edits.ts';
import { getProperty, getTokensInRange, toValue } from '../syntax/json.ts';
import { parseJson } from '../syntax/parse-json.ts';
import { getReliableEnd } from '../syntax/syntax-errors.ts';
import { memoize, memoizeWeakly } from '../util/memoize.ts';
import { type FileChange, type Fix, listFileChanges } from './rule.ts';

/** The settings that decide whether a server may start. */
const APPROVAL_SETTINGS = [...APPROVAL_KEYS, 'enabledPlugins', 'allowedMcpServers', 'deniedMcpServers'];

/** Settings that let tools and commands run without a prompt. */
const PERMISSION_SETTINGS = ['permissions', 'hooks'];
/** A word with letters and digits can be a password although no key or flag says so. */
const PASSWORD_CANDIDATE = /(?<![^\s=:'"])(?=[^\s/@:=]*\d)(?=[^\s/@:=]*[A-Za-z])[^\s/@:=.'"]{6,}(?![^\s'"])/g;

/** Returns the source text of each possible credential in the strings and comments within a range of `document`. */
function findReplacedSecrets(document: Document, { start, end }: Range): string[] {
  const secrets: string[] = [];
  const addSecrets = (text: string, credentials: readonly Range[]): void => {
    for (const credential of credentials) secrets.push(text.slice(credential.start, credential.end));
    for (const candidate of text.slice(0, 4096).match(PASSWORD_CANDIDATE) ?? []) secrets.push(candidate);
  };
  for (const token of getTokensInRange(document, start, end))
    if (token.type === 'string' && start <= token.start && token.end <= end)
      addSecrets(token.value, findCredentialsInNode(token));
  for (const error of document.syntaxErrors)
    if (error.kind === 'comment' && start <= error.start && error.end <= end)
      addSecrets(getSourceText(error), findCredentials(getSourceText(error)));
  return secrets;
}

function findDeletedSecrets({ operation, document, edits }: FileChange): string[] {
  const secrets: string[] = [];
  for (const range of operation === 'delete' ? [{ start: 0, end: document.text.length }] : edits)
    if (range.start < range.end) for (const secret of findReplacedSecrets(document, range)) secrets.push(secret);
  return secrets;
}

/** Whether `change` removes a secret that is in none of the files of `changes` afterwards. */
function deletesOnlyCopyOfSecret(change: FileChange, changes: readonly FileChange[]): boolean {
  const containsSecret = (text: string, secret: string): boolean =>
    text.includes(secret) || text.includes(JSON.stringify(secret).slice(1, -1));
  // Most fixes insert the text that they replace, which avoids a copy of the file for each fix.
  const secrets = findDeletedSecrets(change).filter(
    (secret) => !change.edits.some(({ text }) => containsSecret(text, secret)),
  );
  if (secrets.length === 0) return false;
  const results = changes.flatMap(({ operation, document, edits }) =>
    operation === 'delete' ? [] : applyEdits(document.text, edits),
  );
  return !secrets.every((secret) => results.some((text) => containsSecret(text, secret)));
}

function uncommentsKey(document: Document, { start, end, text }: Edit): boolean {
  const [token] = getTokensInRange(document, start, Math.min(end, start + 1));
  return token?.type === 'key' && isCommentedOutKey(token) && !text.includes(getSourceText(token));
}

const hasPluginLoadError = memoizeWeakly((plugin: Plugin) => findPluginLoadError(plugin) !== undefined);
const hasLoadError = ({ errors, file, plugin }: ServerDefinition): boolean =>
  errors.length > 0 || file.errors.length > 0 || (plugin !== undefined && hasPluginLoadError(plugin));
const isMarkedDisabled = (server: ServerDefinition): boolean =>
  hasLoadError(server) && findDisabledMarker(server.node) !== undefined;
const hasMarkedServer = memoizeWeakly(({ servers }: ConfigFile | Plugin) => servers.some(isMarkedDisabled));

const isBlockedAndMarked = (plugin: Plugin): boolean => hasPluginLoadError(plugin) && hasMarkedServer(plugin);
/** The documents with an error or a server of a plugin that does not load and has a server marked as disabled. */
const getBlockedPluginDocuments = memoizeWeakly(
  ({ plugins }: Workspace) =>
    new Set(
      plugins
        .filter(isBlockedAndMarked)
        .flatMap(({ errors, servers }) => [...errors, ...servers].map(({ node }) => node.document)),
    ),
);

const hasAnyKey = ({ document }: ConfigFile, keys: readonly string[]): boolean =>
  keys.some((key) => getProperty(document.root, key));

/** In a session, fixes never touch what an administrator or a plugin's author owns, and never activate approvals. */
function isProtected({ session }: Workspace, file: ConfigFile): boolean {
  if (!session) return false;
  const { kind, plugin, document, errors } = file;
  if (plugin || kind === 'marketplace' || kind.startsWith('managed') || document.path.endsWith('>')) return true;
  return kind === 'settings' && errors.length > 0 && hasAnyKey(file, APPROVAL_KEYS);
}

/** Whether a fix of `file`, or of `server` in it, can activate a disabled server or an approval setting. */
function mayActivate(workspace: Workspace, file: ConfigFile, server: ServerDefinition | undefined): boolean {
  // Even if the entry loads, the error may be what keeps the server from running.
  if (server && findDisabledMarker(server.node)) return true;
  const hasBlockedPlugin =
    file.kind === 'marketplace'
      ? getBlockedPluginDocuments(workspace).has(file.document)
      : file.plugin && isBlockedAndMarked(file.plugin);
  if (hasBlockedPlugin) return true;
  if (file.errors.length === 0) return false;
  return hasMarkedServer(file) || hasAnyKey(file, [...APPROVAL_SETTINGS, ...PERMISSION_SETTINGS]);
}

/** Returns `fix` with the safety that users see, or undefined if it must not be offered. */
export function classifyFix(
  workspace: Workspace,
  file: ConfigFile,
  server: ServerDefinition | undefined,
  fix: Fix,
): Fix | undefined {
  const { document } = file;
  const changes = listFileChanges(fix, document);
  if (isProtected(workspace, file) || changes.some((change) => deletesOnlyCopyOfSecret(change, changes)))
    return undefined;
  if (fix.safety === 'unsafe') return fix;
  const isUnsafe = fix.edits.some((edit) => uncommentsKey(document, edit)) || mayActivate(workspace, file, server);
  return isUnsafe ? { ...fix, safety: 'unsafe' } : fix;
}

/** A result that a fix must not have. */
export interface Violation {
  /** The affected text, before the fix. */
  readonly at: Span;
  /** Completes "it would ...". */
  readonly effect: string;
  /** True if `--unsafe-fixes` permits the result. */
  readonly isAllowedWhenUnsafe: boolean;
}

type EditsByDocument = ReadonlyMap<Document, readonly Edit[]>;

/** Serializes all that Claude Code passes to `server`, with each unambiguous spelling in its canonical form. */
function serializeLaunchValues({ host }: Workspace, server: Server): string {
  const { transport } = server.entry;
  const values = getEntryKeys(transport).map((key) => {
    const node = getProperty(server.node, key);
    return node && toValue(node);
  });
  return JSON.stringify(values, (_key, value: unknown) => {
    if (typeof value !== 'string') return value;
    // HTTP strips the whitespace around a URL and a header value.
    const received = transport === 'stdio' ? value : value.replace(/^[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+$/g, '');
    return normalizeUnambiguousVariables(server, received, host.platform);
  });
}

const getProjectKey = ({ scope, node }: Server): string | undefined =>
  scope === 'local' ? node.parent?.parent?.key?.value : undefined;

/** Finds each server of `before` in `after`: by name or, if it was renamed, by offset. */
function matchServers(before: Workspace, after: Workspace, edits: EditsByDocument): (Server | undefined)[] {
  const serversByPath = new Map<string, Server[]>();
  for (const server of after.servers) {
    const { path } = server.key.document;
    if (!serversByPath.get(path)?.push(server)) serversByPath.set(path, [server]);
  }
  const createMatcher = (document: Document): ((server: Server) => Server | undefined) => {
    const candidates = serversByPath.get(document.path) ?? [];
    const getNameId = (server: Server): string => `${server.scope}\0${getProjectKey(server)}\0${server.name}`;
    const byName = new Map(candidates.map((server) => [getNameId(server), server]));
    const byOffset = new Map(candidates.map((server) => [server.key.start, server]));
    const { toEdited } = createOffsetMap(edits.get(document) ?? []);
    return (server) => byName.get(getNameId(server)) ?? byOffset.get(toEdited(server.key.start));
  };
  const getMatcher = memoize(createMatcher);
  return before.servers.map((server, index) => {
    // Most fixes keep the order of the servers, so no index is built.
    const candidate = after.servers[index];
    const isSame =
      candidate?.name === server.name &&
      candidate.scope === server.scope &&
      candidate.key.document.path === server.key.document.path &&
      getProjectKey(candidate) === getProjectKey(server);
    return isSame ? candidate : getMatcher(server.key.document)(server);
  });
}

function* compareServers(
  before: Workspace,
  after: Workspace,
  edits: EditsByDocument,
  allowsUnsafe: boolean,
): Generator<Violation> {
  const matches = matchServers(before, after, edits);
  const originals = new Map<Server | undefined, Server>();
  for (const [index, server] of before.servers.entries()) {
    const match = matches[index];
    originals.set(match, server);
    const level = getLoadLevel(before, server);
    const createViolation = (effect: string, isAllowedWhenUnsafe: boolean): Violation => ({
      at: server.key,
      effect: effect.replace('%', () => quoteText(server.key.value)),
      isAllowedWhenUnsafe,
    });
    if (level === LOAD_LEVEL.notLoaded) continue;
    if (!match || getLoadLevel(after, match) < level) yield createViolation('stop server % from loading', false);
    else if (getLoadLevel(after, match) > level) yield createViolation('approve server %', !before.session);
    else if (
      !allowsUnsafe &&
      getSourceText(server.node) !== getSourceText(match.node) &&
      serializeLaunchValues(before, server) !== serializeLaunchValues(after, match)
    )
      yield createViolation('change a value that server % receives', true);
  }
  for (const server of after.servers) {
    const original = originals.get(server);
    if (original && getLoadLevel(before, original) !== LOAD_LEVEL.notLoaded) continue;
    const isMarked = findDisabledMarker(server.node) ?? (original && findDisabledMarker(original.node));
    if (isMarked && getLoadLevel(after, server) !== LOAD_LEVEL.notLoaded) {
      const effect = `enable server ${quoteText(server.key.value)}, which is marked as disabled`;
      yield { at: original?.key ?? server.key, effect, isAllowedWhenUnsafe: true };
    }
  }
}

function* comparePlugins(before: Workspace, after: Workspace): Generator<Violation> {
  const getId = ({ root, name }: Plugin): string => `${root}\0${name}`;
  const working = new Set(after.plugins.filter((plugin) => !findPluginLoadError(plugin)).map(getId));
  for (const plugin of before.plugins) {
    const at = plugin.manifest?.document.root;
    if (at && !findPluginLoadError(plugin) && !working.has(getId(plugin)))
      yield { at, effect: `stop plugin ${quoteText(plugin.name)} from loading`, isAllowedWhenUnsafe: false };
  }
}

function serializeSettings(settings: Settings | undefined, keys: readonly string[]): string {
  return JSON.stringify(keys.map((key) => settings?.values.get(key)).map((node) => node && toValue(node)));
}

/** Of the settings that share a file, the first is kept. */
const indexSettings = ({ settings }: Workspace): Map<string, Settings> =>
  new Map(settings.toReversed().map((item) => [item.file.document.path, item]));

function* compareDocuments(before: Workspace, after: Workspace, changes: readonly FileChange[]): Generator<Violation> {
  const results = new Map(after.files.map(({ document }) => [document.path, document]));
  const [settingsBefore, settingsAfter] = [indexSettings(before), indexSettings(after)];
  for (const change of changes) {
    const { operation, document, edits } = change;
    const at = { document, start: 0, end: 0 };
    const result = results.get(document.path) ?? parseJson(document.path, applyEdits(document.text, edits));
    const [original, edited] = [settingsBefore.get(document.path), settingsAfter.get(document.path)];
    const changesSettings = (keys: readonly string[]): boolean =>
      original !== edited && serializeSettings(original, keys) !== serializeSettings(edited, keys);
    const isInvalid =
      !result.root ||
      Number.isFinite(getReliableEnd(result)) ||
      result.syntaxErrors.length > document.syntaxErrors.length ||
      result.replaced.length > document.replaced.length;
    if (operation !== 'delete' && document.syntax !== 'markdown' && isInvalid)
      yield { at, effect: 'make the file invalid', isAllowedWhenUnsafe: false };
    else if (deletesOnlyCopyOfSecret(change, changes))
      yield { at, effect: 'delete the only copy of a secret', isAllowedWhenUnsafe: false };
    else if (changesSettings(APPROVAL_KEYS))
      yield { at, effect: 'change which servers are approved', isAllowedWhenUnsafe: !before.session };
    else if (changesSettings([...APPROVAL_SETTINGS, ...PERMISSION_SETTINGS]))
      yield { at, effect: 'change which permissions, hooks or policies apply', isAllowedWhenUnsafe: true };
  }
}

/**
 * Compares the verdicts, approvals and launch values of `before` with those of `after`, the result of `changes`.
 * With `allowsUnsafe`, the violations that `--unsafe-fixes` permits are omitted.
 */
export function findViolations(
  before: Workspace,
  after: Workspace,
  changes: readonly FileChange[],
  allowsUnsafe: boolean,
): Violation[] {
  const edits = new Map(changes.map((change) => [change.document, change.edits]));
  return [
    ...compareDocuments(before, after, changes),
    ...comparePlugins(before, after),
    ...compareServers(before, after, edits, allowsUnsafe),
  ].filter(({ isAllowedWhenUnsafe }) => !(allowsUnsafe && isAllowedWhenUnsafe));
}
