// Finds what the servers of a plugin need and an installed copy of it lacks.

import { isWithin } from '../../host/host.ts';
import type { Entry, Plugin, ServerDefinition } from '../../model/config.ts';
import { findScriptPath, getInvocation } from '../../model/launcher-arguments.ts';
import type { Definitions } from '../../model/workspace.ts';
import { getStartSpan, type JsonString, type Span } from '../../syntax/document.ts';
import { getProperty, isString, toNodeArray } from '../../syntax/json.ts';
import { formatReference } from '../../syntax/references.ts';
import { SERVERS_KEY } from '../config/server-map.ts';
import { PLUGIN_ROOT } from '../config/variables.ts';
import { findMissingDependency, isInstalledDependency, type MissingDependency } from './dependencies.ts';
import { hasSetupHook, isIgnoredInRepository, isPublishedFromSource } from './distribution.ts';

/** `path` is relative to the plugin root. */
export type PackagingProblem = { readonly at: Span } & (
  | { readonly reason: 'missing' | 'ignored' | 'outside'; readonly path: string }
  | ({ readonly reason: 'dependency'; readonly path: string } & MissingDependency)
);

const ROOT_PREFIX = `${formatReference(PLUGIN_ROOT)}/`;
const LOCAL_BUNDLE = /^\.\/.*\.(?:mcpb|dxt)$/;

/** Returns the path below `${CLAUDE_PLUGIN_ROOT}` that `text` names, unless it depends on another variable. */
function parsePluginPath(text: string): string | undefined {
  const path = text.startsWith(ROOT_PREFIX) ? text.slice(ROOT_PREFIX.length) : '';
  return path && !/[$\s*]/.test(path) ? path : undefined;
}

function checkPath(workspace: Definitions, plugin: Plugin, at: Span, path: string): PackagingProblem | undefined {
  const { host } = workspace;
  const absolutePath = host.path.resolve(plugin.root, path);
  if (!isWithin(host, plugin.root, absolutePath)) return { at, reason: 'outside', path };
  if (isInstalledDependency(workspace, plugin, absolutePath)) return undefined;
  if (isIgnoredInRepository(workspace, absolutePath)) return { at, reason: 'ignored', path };
  // On Windows, a command can omit its extension.
  const exists = ['', '.exe', '.cmd', '.bat'].some((extension) => host.stat(absolutePath + extension));
  return exists ? undefined : { at, reason: 'missing', path };
}

function listLaunchPaths(entry: Entry): { node: JsonString; path: string }[] {
  const command = getInvocation(entry)?.command;
  return [command && { node: command, offset: 0 }, findScriptPath(entry)].flatMap((argument) => {
    const path = argument && parsePluginPath(argument.node.value.slice(argument.offset));
    return argument && path ? [{ node: argument.node, path }] : [];
  });
}

function checkServer(
  workspace: Definitions,
  plugin: Plugin,
  { entry }: ServerDefinition,
): PackagingProblem | undefined {
  const launchPaths = listLaunchPaths(entry);
  const [problem] = launchPaths.flatMap(({ node, path }) => checkPath(workspace, plugin, node, path) ?? []);
  const script = launchPaths.at(-1);
  if (problem || !script || entry.env.some(({ key }) => /^(?:NODE_|PYTHON)PATH$/.test(key.value))) return problem;
  const { node, path } = script;
  const program = getInvocation(entry)?.program ?? '';
  const dependency = findMissingDependency(workspace, plugin, program, workspace.host.path.resolve(plugin.root, path));
  return dependency && { at: node, reason: 'dependency', path, ...dependency };
}

/** Finds the git-ignored files that define servers of `plugin`, including bundles. invalid-plugin reports the missing ones. */
function checkServerFiles(workspace: Definitions, plugin: Plugin): PackagingProblem[] {
  const { host } = workspace;
  const references = toNodeArray(getProperty(plugin.manifest?.document.root, SERVERS_KEY)).filter(isString);
  const bundleProblems = references
    .filter(({ value }) => LOCAL_BUNDLE.test(value) && host.stat(host.path.resolve(plugin.root, value)))
    .flatMap((node) => checkPath(workspace, plugin, node, node.value.slice(2)) ?? [])
    .filter(({ reason }) => reason === 'ignored');
  const files = [...new Set(plugin.servers.map(({ file }) => file))].filter(
    ({ kind, alsoProject, document }) =>
      kind === 'plugin-mcp' &&
      // At a repository root, an ignored `.mcp.json` is usually the personal config of a developer.
      (!alsoProject ||
        document.text.includes(PLUGIN_ROOT) ||
        references.some(({ value }) => value === './.mcp.json')) &&
      isIgnoredInRepository(workspace, document.path),
  );
  const fileProblems = files.map(
    ({ document }): PackagingProblem => ({
      at: getStartSpan(document),
      reason: 'ignored',
      path: host.path.basename(document.path),
    }),
  );
  return [...bundleProblems, ...fileProblems];
}

/** Returns the problems that `servers`, the effective servers of `plugin`, have after an installation from git. */
export function findPackagingProblems(
  workspace: Definitions,
  plugin: Plugin,
  servers: readonly ServerDefinition[],
): PackagingProblem[] {
  const declaresServers = servers.length > 0 || getProperty(plugin.manifest?.document.root, SERVERS_KEY);
  if (!declaresServers) return [];
  const launchProblems = servers
    .filter(({ entry }) => entry.text.includes(ROOT_PREFIX))
    .flatMap((server) => checkServer(workspace, plugin, server) ?? []);
  const isSetUpByHook = launchProblems.length > 0 && hasSetupHook(workspace, plugin);
  const problems = [
    ...checkServerFiles(workspace, plugin),
    ...launchProblems.filter(({ reason }) => reason === 'outside' || !isSetUpByHook),
  ];
  return problems.length > 0 && isPublishedFromSource(workspace, plugin) ? problems : [];
}
