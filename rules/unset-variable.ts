import { EDITOR_VARIABLES } from '../src/claude-code/config/editor-variables.ts';
import {
  getExpansionOutcome,
  getHeadlessVariable,
  getVariable,
  isIsolatedFromProject,
  PLUGIN_VARIABLES,
  toVariableKey,
} from '../src/claude-code/config/variables.ts';
import { isDirectoryPlugin } from '../src/claude-code/plugins/directory-plugins.ts';
import { isWithheldVariable } from '../src/claude-code/versions/credential-variables.ts';
import { type Context, defineRule, type Problem } from '../src/engine/rule.ts';
import { readText } from '../src/host/host.ts';
import type { Server } from '../src/model/config.ts';
import type { Workspace } from '../src/model/workspace.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { getProperty, getValueSpan } from '../src/syntax/json.ts';
import { formatReference, type Reference } from '../src/syntax/references.ts';
import { createClosestMatchFinder } from '../src/util/closest-match.ts';
import { createKeyLookup } from '../src/util/lookup.ts';
import { findAllMatches } from '../src/util/matches.ts';
import { memoizeWeakly } from '../src/util/memoize.ts';
import { formatServerName } from './support/messages.ts';

type Advice = Omit<Problem, 'at'>;

const SET_VARIABLE_HELP = 'export it before starting Claude Code, or set it under "env" in your user settings';

const ENV_FILE_ASSIGNMENT = /^[^\S\n]*(?:export +)?(\w+) *=/gm;

const getEnvLookup = memoizeWeakly(({ entry }: Server) => createKeyLookup(entry.env, ({ key }) => [key.value]));

const getVariableIndex = memoizeWeakly(({ host, session }: Workspace) => ({
  // For a name in both files, the later entry is the one that the map keeps.
  envFileByName: new Map(
    ['.env.local', '.env'].flatMap((file) =>
      findAllMatches(ENV_FILE_ASSIGNMENT, readText(host, host.path.join(host.cwd, file))).map(([, name]) => [
        name,
        file,
      ]),
    ),
  ),
  findClosestName: createClosestMatchFinder([...(session?.variables.keys() ?? [])]),
}));

/** Finds a definition of `name` that has no effect, or a similar variable name that is set. */
function explainUnsetVariable(workspace: Workspace, server: Server, name: string): Partial<Advice> {
  const { host, session } = workspace;
  const setAt = session?.settings.map(({ values }) => getProperty(values.get('env'), name)?.key).findLast(Boolean);
  if (setAt && (session?.isHeadless || isIsolatedFromProject(server))) {
    const label = `${isIsolatedFromProject(server) ? 'a managed server' : 'a headless run'} does not expand this`;
    return { related: [{ at: setAt, label }] };
  }
  if (setAt) {
    return {
      message: `${name} is set in the project's settings, so ${formatServerName(server)} receives it only after this directory is trusted`,
      help: 'run `claude` here and accept the trust dialog',
      related: [{ at: setAt, label: 'set here' }],
    };
  }
  const envProperty = getEnvLookup(server)([name]).find(({ value }) => !value.includes(formatReference(name)));
  if (envProperty) {
    // mcp-remote expands the remaining references from its own environment.
    const isMcpRemote = server.entry.args.some(({ value }) => value.startsWith('mcp-remote'));
    return {
      severity: isMcpRemote ? 'info' : 'warning',
      related: [{ at: envProperty.key, label: "the entry's own env is not used for expansion" }],
    };
  }
  const { envFileByName, findClosestName } = getVariableIndex(workspace);
  const envFile = envFileByName.get(name);
  if (envFile) return { help: `it is in ${envFile}, which Claude Code does not read; ${SET_VARIABLE_HELP}` };
  const suggestion = findClosestName(toVariableKey(host.platform, name));
  return suggestion && name.length > 4 ? { help: `did you mean ${suggestion}? Otherwise ${SET_VARIABLE_HELP}` } : {};
}

function getVariableAdvice(workspace: Workspace, server: Server, reference: Reference): Advice | undefined {
  const { name, fallback } = reference;
  // Setting the variable would leak it on an older version, which credential-leak reports.
  if (server.entry.url && isWithheldVariable(server.entry.transport, name)) return undefined;
  const outcome = getExpansionOutcome(workspace, server, reference);
  const setAt = getVariable(workspace, name)?.setAt;
  if (outcome === 'unset') {
    const message = `${name} is not set, so ${formatServerName(server)} receives the text ${formatReference(name)}`;
    return { message, help: SET_VARIABLE_HELP, ...explainUnsetVariable(workspace, server, name) };
  }
  if (outcome === 'empty' && fallback !== '') {
    const message = `${name} is set but empty, so ${formatServerName(server)} receives an empty string${fallback ? ', not the default' : ''}`;
    return {
      message,
      help: fallback ? 'set it to a value, or unset it' : 'set it to a value',
      related: setAt && [{ at: setAt, label: 'set here' }],
    };
  }
  if (outcome !== 'set' || !setAt || getHeadlessVariable(workspace, server, name)) return undefined;
  return {
    severity: fallback === undefined ? 'warning' : 'info',
    message: `${name} is set only in the project's settings, so in a headless run ${formatServerName(server)} receives ${fallback === undefined ? `the text ${formatReference(name)}` : 'the default'}`,
    help: `for claude -p, ${SET_VARIABLE_HELP}`,
    related: [{ at: setAt, label: 'set here' }],
  };
}

function checkBundleOptions(server: Server, { report }: Context): void {
  const installation = server.plugin?.installation;
  if (!installation) return;
  for (const { name, isSensitive } of server.bundle?.unsetOptions ?? []) {
    report({
      at: server.node,
      severity: isSensitive ? 'info' : 'warning',
      message: `the bundle's required option ${quoteText(name)} has no saved value, so Claude Code does not start ${formatServerName(server)}${isSensitive ? ' unless the keychain has one' : ''}`,
      help: `run /plugin, select ${quoteText(installation.id)} in the Installed tab, and choose Configure`,
    });
  }
}

export default defineRule({
  id: 'unset-variable',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A variable or plugin option has no value on this machine',
  modes: ['session'],
  server(server, context) {
    const { workspace, report } = context;
    const { verdict, plugin } = server;
    if (verdict.reason === 'missing-option') checkBundleOptions(server, context);
    if (verdict.reason === 'missing-option' && verdict.cause && plugin) {
      const option = /\$\{user_config\.(\w+)\}/g;
      const names = Array.from(
        verdict.cause.document.text.slice(verdict.cause.start, verdict.cause.end).matchAll(option),
        ([, name = '']) => name,
      );
      // The value of a sensitive option may be in the system keychain, which mcpvet does not read.
      const required = names.find((name) => getProperty(getProperty(plugin.options, name), 'required')?.value === true);
      const isSensitive = getProperty(getProperty(plugin.options, required ?? ''), 'sensitive')?.value === true;
      if (required && isDirectoryPlugin(plugin)) {
        report({
          at: verdict.cause,
          severity: 'error',
          message: `the required option ${quoteText(required)} has no value, so Claude Code drops ${formatServerName(server)}`,
          help: 'pass its name and value to --plugin-option, separated by an equals sign',
        });
      } else if (required) {
        report({
          at: verdict.cause,
          severity: isSensitive ? 'info' : 'warning',
          message: `the required option ${quoteText(required)} has no value in the settings, so Claude Code drops ${formatServerName(server)}${isSensitive ? ' unless the keychain has one' : ''}`,
          help: `configure the plugin ${quoteText(plugin.name)} in /plugin`,
        });
      }
    }
    if (verdict.state === 'skipped') return;
    const reportedNames = new Set<string>();
    for (const { node, references } of server.entry.fields) {
      for (const reference of references) {
        const { name, start, end } = reference;
        // Other rules report these variables.
        if (reportedNames.has(name) || PLUGIN_VARIABLES.includes(name) || EDITOR_VARIABLES.has(name)) continue;
        const advice = getVariableAdvice(workspace, server, reference);
        if (!advice) continue;
        reportedNames.add(name);
        report({ at: getValueSpan(node, start, end), ...advice });
      }
    }
  },
});
