import {
  findOptionReferences,
  OPTION_PREFIX,
  PLUGIN_DATA,
  PLUGIN_ROOT,
  PROJECT_DIR,
} from '../src/claude-code/config/variables.ts';
import { type Context, createUnsafeFix, defineRule, type Problem } from '../src/engine/rule.ts';
import type { Plugin, Server } from '../src/model/config.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { JsonString } from '../src/syntax/document.ts';
import { replaceInString } from '../src/syntax/edits.ts';
import { getProperties, getProperty, getValueSpan } from '../src/syntax/json.ts';
import { findReferences, formatReference, type Reference } from '../src/syntax/references.ts';
import { findClosestMatch } from '../src/util/closest-match.ts';
import { formatField, formatServerName } from './support/messages.ts';

interface VariableUse extends Reference {
  readonly node: JsonString;
}

function findVariableUses(node: JsonString): VariableUse[] {
  // `${CLAUDE_PROJECT_DIR:-.}` expands to ".", which is the same directory.
  const isPluginVariable = ({ name, fallback }: Reference): boolean =>
    name === PLUGIN_ROOT ||
    name === PLUGIN_DATA ||
    (name === PROJECT_DIR && fallback !== undefined && !/^\.\/?$/.test(fallback));
  return [...findReferences(node.value).filter(isPluginVariable), ...findOptionReferences(node.value)].map(
    (reference) => ({
      ...reference,
      node,
    }),
  );
}

function findPluginProblem(
  server: Server,
  plugin: Plugin,
  { node, name, fallback, start, end }: VariableUse,
): Omit<Problem, 'at'> | undefined {
  const bareReference = formatReference(name);
  const isHelper = node === server.entry.headersHelper;
  const fix = server.file.alsoProject
    ? undefined
    : createUnsafeFix(`write ${bareReference}`, replaceInString(node, start, end, bareReference));
  if (!name.startsWith(OPTION_PREFIX)) {
    if (fallback === undefined || isHelper) return undefined;
    const help = fix ? `write ${bareReference}` : `declare the plugin's server in plugin.json, with ${bareReference}`;
    return {
      message: `Claude Code replaces only the exact text ${bareReference}, so ${formatField(server, node)} always expands to the default`,
      help,
      fix,
    };
  }
  const option = name.slice(OPTION_PREFIX.length);
  if (isHelper && !server.file.profile.rejectsOptionsInHelper) return undefined;
  if (isHelper)
    return {
      message: `a "headersHelper" may not use ${bareReference}, so ${formatServerName(server)} refuses to connect`,
      help: 'put the option in "headers"',
    };
  if (fallback !== undefined) {
    return {
      message: `${bareReference} does not support a default here, so Claude Code drops ${formatServerName(server)}`,
      help: `write ${bareReference}, and give the option a "default" under "userConfig"`,
    };
  }
  if (getProperty(plugin.options, option)) return undefined;
  const suggestion = findClosestMatch(
    option,
    getProperties(plugin.options).map(({ key }) => key.value),
  );
  return {
    message: `the plugin declares no option ${quoteText(option)}, so ${plugin.options ? `Claude Code drops ${formatServerName(server)}` : `${formatField(server, node)} keeps it as text`}`,
    help: suggestion ? `did you mean ${quoteText(suggestion)}?` : 'declare it under "userConfig" in plugin.json',
  };
}

function checkInPlugin(server: Server, plugin: Plugin, uses: readonly VariableUse[], { report }: Context): void {
  const problems = uses.flatMap((use) => {
    const problem = findPluginProblem(server, plugin, use);
    return problem ? [{ ...problem, at: getValueSpan(use.node, use.start, use.end) }] : [];
  });
  for (const problem of problems) report(problem);
  const [first] = uses;
  if (!first || problems.length > 0 || !server.file.alsoProject) return;
  report({
    at: getValueSpan(first.node, first.start, first.end),
    severity: 'warning',
    message: `Claude Code also reads this file as the project's when started here, and ${formatServerName(server)} then keeps ${formatReference(first.name)} as text`,
    help: 'declare the server under "mcpServers" in plugin.json, or move the plugin into a subdirectory',
  });
}

export default defineRule({
  id: 'plugin-variable',
  category: 'behaviour',
  severity: 'error',
  summary: 'A plugin variable is used in an unsupported location or form',
  hasFix: true,
  serverFilter: /\$\{(?:CLAUDE_PLUGIN|CLAUDE_PROJECT_DIR(?!:-\.\})|user_config)/,
  server(server, context) {
    const { plugin, entry } = server;
    const uses = [
      ...entry.fields.map(({ node }) => node),
      ...(entry.headersHelper ? [entry.headersHelper] : []),
    ].flatMap(findVariableUses);
    if (plugin) return checkInPlugin(server, plugin, uses, context);
    for (const { node, name, fallback, start, end } of uses) {
      if (fallback !== undefined && !name.startsWith(OPTION_PREFIX)) continue;
      context.report({
        at: getValueSpan(node, start, end),
        message: `${formatReference(name)} exists only in plugins, so ${formatField(server, node)} keeps it as text`,
        help: `use ${name.startsWith(OPTION_PREFIX) ? 'an environment variable' : formatReference(PROJECT_DIR, '.')}; a plugin needs a .claude-plugin/plugin.json, and must be installed`,
      });
    }
  },
});
