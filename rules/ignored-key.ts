import {
  getEntryKeys,
  getKeyType,
  OAUTH_KEYS,
  OTHER_KEY_MARKER,
  parseTransportName,
} from '../src/claude-code/config/entry.ts';
import { KEY_ALIASES } from '../src/claude-code/config/other-clients.ts';
import { type Context, createUnsafeFix, defineRule, type Problem } from '../src/engine/rule.ts';
import type { Server } from '../src/model/config.ts';
import { findRelativePaths } from '../src/model/launcher-arguments.ts';
import { getSliceText } from '../src/model/launcher-options.ts';
import type { Workspace } from '../src/model/workspace.ts';
import { findCredentials } from '../src/secrets/credentials.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { Property } from '../src/syntax/document.ts';
import { getArrayItems, getProperties, getProperty, isString } from '../src/syntax/json.ts';
import { findClosestMatch } from '../src/util/closest-match.ts';
import { renameKey } from './support/fixes.ts';
import { CLIENT_SECRET_HELP, formatCopilotNote, formatField, formatServerName } from './support/messages.ts';

type Advice = Omit<Problem, 'at' | 'message'> & { readonly effect?: string };

const AUTO_APPROVAL_ADVICE: Advice = {
  effect: 'it still prompts before each tool call',
  help: 'list the tools under "permissions.allow" in the settings',
};
const TOOL_FILTER_ADVICE: Advice = {
  effect: 'every tool is still enabled',
  help: 'list the tools to disable under "permissions.deny" in the settings',
};
const TIMEOUT_ADVICE: Advice = {
  help: 'set MCP_TIMEOUT for startup, or "timeout" for tool calls, both in milliseconds',
};
const AUTHORIZATION_ADVICE: Advice = {
  effect: 'no credential is sent',
  help: 'use "headers" with an "Authorization" header, or "oauth"',
};
const STDIO_KEY_ADVICE: Advice = {
  effect: 'nothing is started and only the "url" is used',
  help: 'delete it, or change "type" to "stdio"',
};
const REMOTE_KEY_ADVICE: Advice = {
  effect: 'it starts the "command" and connects to no URL',
  help: 'delete it, or delete "command" and add "type": "http"',
};

const ADVICE_BY_KEY: ReadonlyMap<string, Advice> = new Map([
  ...['autoApprove', 'alwaysAllow', 'trust'].map((key) => [key, AUTO_APPROVAL_ADVICE] as const),
  ...['includeTools', 'excludeTools', 'disabledTools', 'enabledTools', 'allowedTools'].map(
    (key) => [key, TOOL_FILTER_ADVICE] as const,
  ),
  ...['enabled_tools', 'disabled_tools'].map((key) => [key, TOOL_FILTER_ADVICE] as const),
  ...['auth', 'bearer_token_env_var', 'bearerToken', 'authorization_token', 'apiKey'].map(
    (key) => [key, AUTHORIZATION_ADVICE] as const,
  ),
  ['envFile', { effect: 'the file is not read', help: 'set each variable under "env", as "NAME": "${NAME}"' }],
  ['env_vars', { help: 'delete it; a server inherits the environment' }],
  ['env', { effect: 'a remote server receives no variables', help: 'send the values in "headers"' }],
  ['headers', { effect: 'a local server receives no headers', help: 'pass the values in "env" or "args"' }],
  ['headersHelper', { effect: 'a local server receives no headers', help: 'delete it' }],
  ['command', STDIO_KEY_ADVICE],
  ['args', STDIO_KEY_ADVICE],
  ['url', REMOTE_KEY_ADVICE],
]);

/** Matches a timeout key with another meaning or unit, which is not a typo for `timeout`. */
const FOREIGN_TIMEOUT_KEY =
  /^(?:(?:startup|init|tool|request|connect(?:ion)?)_?timeout\w*|timeout_?(?:s|secs?|seconds|ms))$/i;

const isEmpty = (node: Property): boolean =>
  node.value === false ||
  node.value === '' ||
  (typeof node.value === 'object' && getProperties(node).length + getArrayItems(node).length === 0);

function getEnabledFlagAdvice(server: Server, node: Property): Advice {
  const isDisabled = node.value === (node.key.value === 'disabled');
  const copilotNote = node.key.value === 'disabled' ? formatCopilotNote(server, 'disabled') : '';
  if (!isDisabled) return { severity: 'info', help: `delete it${copilotNote}` };
  const disableHelp =
    server.scope === 'project' ? 'list it under "disabledMcpjsonServers" in the settings' : 'disable it in /mcp';
  const effect = server.errors.length > 0 ? 'the server will start once its entry is valid' : 'the server still starts';
  return { effect, help: `${disableHelp}, or delete the entry${copilotNote}` };
}

function getCwdAdvice({ host }: Workspace, server: Server, node: Property): Advice | undefined {
  const paths = findRelativePaths(server.entry).map(getSliceText);
  // In a plugin, `relative-path` reports the path itself and offers a fix.
  if (server.plugin && paths.length > 0) return undefined;
  if (!isString(node) || /^(?:\.|\$\{(?:workspaceFolder|PWD|CLAUDE_PROJECT_DIR[^}]*)\})\/?$/.test(node.value))
    return { severity: 'info', help: `delete it${formatCopilotNote(server, 'cwd')}` };
  const existsIn = (directory: string, path: string): boolean =>
    host.stat(host.path.resolve(server.file.directory, directory, path)) !== undefined;
  const unresolvedPath = paths.find((path) => existsIn(node.value, path) && !existsIn('.', path));
  return {
    severity: unresolvedPath ? 'error' : 'warning',
    effect: unresolvedPath
      ? `${quoteText(unresolvedPath)} is not found in the working directory of Claude Code`
      : 'the server starts in the working directory of Claude Code',
    help: unresolvedPath
      ? 'add the directory to the script path'
      : 'pass the directory in "args", or start the server through sh -c "cd … && exec …"',
  };
}

function getTypoAdvice(node: Property, knownKeys: readonly string[]): Advice | undefined {
  const key = node.key.value;
  const suggestion =
    knownKeys.find((name) => name === KEY_ALIASES.get(key) && name !== 'url' && name !== 'command') ??
    (/^[A-Za-z]/.test(key) ? findClosestMatch(key, knownKeys) : undefined);
  if (!suggestion || suggestion === 'tools' || (suggestion === 'type' && !getProperty(node.parent, suggestion)))
    return undefined;
  // With the correct key, a value of the wrong type would make Claude Code skip the server.
  const fix = getKeyType(suggestion) === node.type ? renameKey(node.key, suggestion, createUnsafeFix) : undefined;
  return {
    help: getProperty(node.parent, suggestion)
      ? `move its value into "${suggestion}"`
      : `did you mean "${suggestion}"?`,
    fix,
  };
}

function getKeyAdvice(
  { workspace }: Context,
  server: Server,
  node: Property,
  knownKeys: readonly string[],
): Advice | undefined {
  const key = node.key.value;
  const { transport } = server.entry;
  if (key === 'disabled' || key === 'enabled') return getEnabledFlagAdvice(server, node);
  if (isEmpty(node)) return undefined;
  // The finding on `command` also covers `args`.
  if (key === 'args' && getProperty(server.node, 'command')) return undefined;
  if (FOREIGN_TIMEOUT_KEY.test(key)) return TIMEOUT_ADVICE;
  if (key === 'cwd') return getCwdAdvice(workspace, server, node);
  if (key === 'tools')
    return getArrayItems(node).some((tool) => isString(tool) && tool.value !== '*') ? TOOL_FILTER_ADVICE : undefined;
  if (key === 'transport') {
    const suggestion = isString(node) ? parseTransportName(node.value) : undefined;
    return suggestion && suggestion !== transport
      ? { effect: `the server is ${transport}`, help: `write "type": "${suggestion}", or delete it` }
      : undefined;
  }
  return ADVICE_BY_KEY.get(key) ?? getTypoAdvice(node, knownKeys);
}

function getOauthKeyAdvice(node: Property): Advice | undefined {
  const key = node.key.value;
  if (/^client_?secret$/i.test(key)) {
    const isReportedAsSecret = isString(node) && findCredentials(node.value, key).length > 0;
    return isReportedAsSecret ? undefined : { help: CLIENT_SECRET_HELP };
  }
  if (/^(?:redirect|callback)_?ur[il]$/i.test(key))
    return { help: 'use "callbackPort"; the redirect URL is always http://localhost:<port>/callback' };
  return getTypoAdvice(node, OAUTH_KEYS);
}

function checkKeys(server: Server, context: Context): void {
  const { node, entry, errors } = server;
  const knownKeys = getEntryKeys(entry.transport);
  // The set of known keys depends on the transport, so an ambiguous transport is not checked.
  const isTransportAmbiguous = errors.some((error) =>
    'missing' in error ? error.node === node : /foreign|wrapper|managed/.test(error.reason),
  );
  if (node.type !== 'object' || isTransportAmbiguous) return;
  const report = (property: Property, advice: Advice | undefined): void => {
    if (!advice) return;
    const subject =
      property.parent === node
        ? `${quoteText(property.key.value)} in ${formatServerName(server)}`
        : formatField(server, property);
    context.report({
      ...advice,
      at: property.key,
      message: `Claude Code ignores ${subject}${advice.effect ? `, so ${advice.effect}` : ''}`,
    });
  };
  for (const property of node.value.values())
    if (!knownKeys.includes(property.key.value)) report(property, getKeyAdvice(context, server, property, knownKeys));
  for (const property of getProperties(entry.oauth))
    if (!OAUTH_KEYS.includes(property.key.value)) report(property, getOauthKeyAdvice(property));
}

export default defineRule({
  id: 'ignored-key',
  category: 'behaviour',
  severity: 'warning',
  summary: 'An entry has a key that Claude Code ignores',
  hasFix: true,
  serverFilter: new RegExp(OTHER_KEY_MARKER),
  server: checkKeys,
});
