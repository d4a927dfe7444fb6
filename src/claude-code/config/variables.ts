import type { Plugin, ServerDefinition } from '../../model/config.ts';
import type { Definitions, Variable } from '../../model/workspace.ts';
import type { Json } from '../../syntax/document.ts';
import { getProperty, toNodeArray } from '../../syntax/json.ts';
import { type Reference, replaceReferences } from '../../syntax/references.ts';
import { findAllMatches } from '../../util/matches.ts';
import { isFilteredFromHelper, isWithheldVariable } from '../versions/credential-variables.ts';
import { readBoolean } from './client-variables.ts';

export const SCRUB_VARIABLE = 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB';
export const PLUGIN_ROOT = 'CLAUDE_PLUGIN_ROOT';
export const PLUGIN_DATA = 'CLAUDE_PLUGIN_DATA';
export const PROJECT_DIR = 'CLAUDE_PROJECT_DIR';
export const PLUGIN_VARIABLES: readonly string[] = [PLUGIN_ROOT, PLUGIN_DATA, PROJECT_DIR];

/** `${user_config.name}`. The group captures everything after the dot, including a default. */
export const OPTION_REFERENCE = /\$\{user_config\.([^}]{1,200})\}/g;

/** The result of expanding one reference. It is `unknown` for an ordinary variable in `check`. */
export type ExpansionOutcome = 'set' | 'empty' | 'default' | 'unset' | 'withheld' | 'provided' | 'unknown';

/** Variable names are case-insensitive on Windows. */
export function toVariableKey(platform: NodeJS.Platform, name: string): string {
  return platform === 'win32' ? name.toUpperCase() : name;
}

/** Returns a variable of the environment that Claude Code passes to child processes. */
export function getVariable({ host, session }: Definitions, name: string): Variable | undefined {
  return session?.variables.get(toVariableKey(host.platform, name));
}

/** Whether the variable `name` enables its feature in this session. */
export function isVariableEnabled(workspace: Definitions, name: string): boolean {
  return readBoolean(getVariable(workspace, name)?.value);
}

/** Returns the program that runs in place of each stdio command, if any. */
export function getShellPrefix(workspace: Definitions): string | undefined {
  return getVariable(workspace, 'CLAUDE_CODE_SHELL_PREFIX')?.value || undefined;
}

/** Whether `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` removes the variable `name` from the servers. */
export function isScrubbed(workspace: Definitions, name: string, value: string): boolean {
  return (
    isVariableEnabled(workspace, SCRUB_VARIABLE) &&
    workspace.profile.scrubsCredentialNames &&
    isFilteredFromHelper(name, value)
  );
}

/** Returns the variable that `name` expands to in the server's entry in a headless run. */
export function getHeadlessVariable(
  workspace: Definitions,
  { scope }: ServerDefinition,
  name: string,
): Variable | undefined {
  const { host, session } = workspace;
  return scope === 'plugin' && workspace.profile.expandsProjectEnvInHeadlessPlugins
    ? getVariable(workspace, name)
    : session?.headlessVariables.get(toVariableKey(host.platform, name));
}

/** Whether `server` is in `managed-mcp.json`, and therefore does not expand `env` of the project's settings. */
export function isIsolatedFromProject({ file }: ServerDefinition): boolean {
  return file.kind === 'managed-mcp' && file.profile.withholdsProjectEnvFromManagedFile;
}

/** Returns the variable that `name` expands to in the entry of `server`. */
export function getServerVariable(
  workspace: Definitions,
  server: ServerDefinition,
  name: string,
): Variable | undefined {
  const ignoresProject = workspace.session?.isHeadless || isIsolatedFromProject(server);
  return ignoresProject ? getHeadlessVariable(workspace, server, name) : getVariable(workspace, name);
}

export function getExpansionOutcome(
  workspace: Definitions,
  server: ServerDefinition,
  { name, fallback }: Reference,
): ExpansionOutcome {
  if (server.plugin && fallback === undefined && PLUGIN_VARIABLES.includes(name)) return 'provided';
  const variable = getServerVariable(workspace, server, name);
  const { transport } = server.entry;
  // In a stdio entry, an unset variable keeps its default.
  const mayBeSet = transport !== 'stdio' || variable !== undefined || !workspace.session;
  if (mayBeSet && isWithheldVariable(transport, name, variable?.value) && workspace.profile.withholdsCredentials)
    return 'withheld';
  if (!workspace.session) return 'unknown';
  if (
    variable &&
    transport === 'stdio' &&
    isScrubbed(workspace, name, variable.value) &&
    workspace.profile.scrubsVariableReferences
  )
    return 'withheld';
  if (variable) return variable.value === '' ? 'empty' : 'set';
  return fallback === undefined ? 'unset' : 'default';
}

/** Returns the saved value of option `name`, else its default, else ''. Undefined if it is undeclared, or required and unset. */
export function getOptionValue(plugin: Plugin, name: string): string | undefined {
  const declaration = getProperty(plugin.options, name);
  const value: Json | undefined =
    getProperty(plugin.installation?.savedOptions, name) ?? getProperty(declaration, 'default');
  if (value)
    return toNodeArray(value)
      .map((item) => String(item.value))
      .join(',');
  return declaration && getProperty(declaration, 'required')?.value !== true ? '' : undefined;
}

/** Expands the plugin variables in `text`. Claude Code does this in a separate pass, before other variables. */
export function expandPluginVariables({ session }: Definitions, plugin: Plugin | undefined, text: string): string {
  if (!plugin) return text;
  const values: Readonly<Record<string, string | undefined>> = {
    [PLUGIN_ROOT]: plugin.root,
    [PLUGIN_DATA]: plugin.installation?.dataDirectory,
    [PROJECT_DIR]: session?.cwd,
  };
  return text.replace(/\$\{(CLAUDE_\w+)\}/g, (match, name: string) => values[name] ?? match);
}

/**
 * Returns `text` as `server` receives it. `check` applies defaults and leaves other references unexpanded.
 * The result can contain secrets and must not be printed.
 */
export function expandVariables(workspace: Definitions, server: ServerDefinition, text: string): string {
  if (!text.includes('${') || server.scope === 'agent') return text;
  const { plugin } = server;
  const withPluginValues = expandPluginVariables(workspace, plugin, text).replace(
    OPTION_REFERENCE,
    (match, name: string) => (plugin?.installation && getOptionValue(plugin, name)) ?? match,
  );
  return replaceReferences(withPluginValues, (reference) => {
    if (getExpansionOutcome(workspace, server, reference) === 'withheld') return '';
    return getServerVariable(workspace, server, reference.name)?.value ?? reference.fallback;
  });
}

/** Returns the expanded command and arguments, or the expanded URL. The result must not be printed. */
export function expandEndpoint(workspace: Definitions, server: ServerDefinition): string[] {
  const { command, args, url } = server.entry;
  return [command ?? url, ...args].map((node) => expandVariables(workspace, server, node?.value ?? ''));
}

export const OPTION_PREFIX = 'user_config.';

/** Returns the references to plugin options in `text`. Each name starts with `user_config.`. */
export function findOptionReferences(text: string): Reference[] {
  return findAllMatches(OPTION_REFERENCE, text).map(({ 0: match, 1: inner = '', index }) => {
    const [name, fallback] = inner.split(':-');
    return { name: OPTION_PREFIX + name, fallback, start: index, end: index + match.length };
  });
}
