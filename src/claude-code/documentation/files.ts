// Selects the Markdown files whose Claude Code snippets are checked.
import { findProjectRoot, type IgnoreRules, isIgnored } from '../../host/git.ts';
import { type DirectoryEntry, getChildPath, type Host } from '../../host/host.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import { readConfig } from '../config/config-file.ts';

const README_NAME = /^readme(?:[._-][\w-]+)?\.(?:md|markdown)$/i;
/**
 * Matches every text that can have a finding: an add command, an MCP file in `.claude`, or a server map in a text that
 * mentions Claude Code or one of its files. Other files are neither parsed nor counted.
 */
const SNIPPET_CANDIDATE =
  /claude +mcp +add|\.claude[\\/][\w.-]{0,9}mcp[\w.-]{0,20}\.json|^(?=.*?"(?:mcpServers|servers)"\s*:).*?(?:[Cc]laude[ -][Cc]ode|\.mcp\.json|\.claude[\\/.])/s;

export const isMarkdownFile = (name: string): boolean => /\.(?:mdx?|markdown)$/i.test(name);

export function listReadmes(host: Host, directory: string): string[] {
  return host
    .list(directory)
    .filter(({ name }) => README_NAME.test(name))
    .map(({ name }) => getChildPath(host, directory, name));
}

/** Returns the Markdown files among `entries` that match `patterns`. */
export function listMatchingFiles(
  host: Host,
  directory: string,
  entries: readonly DirectoryEntry[],
  patterns: IgnoreRules,
): string[] {
  return entries
    .filter(({ name }) => isMarkdownFile(name))
    .map(({ name }) => getChildPath(host, directory, name))
    .filter((path) => isIgnored(host, patterns, path));
}

/** Whether a check of the project covers the Markdown file `path`. `patterns` is `docs` in `mcpvet.json`. */
export function isCoveredByWalk(
  host: Host,
  path: string,
  pluginRoots: readonly (string | undefined)[],
  patterns: IgnoreRules | undefined,
): boolean {
  const directory = host.path.dirname(path);
  const roots = [host.cwd, findProjectRoot(host, directory), ...pluginRoots];
  return (README_NAME.test(host.path.basename(path)) && roots.includes(directory)) || isIgnored(host, patterns, path);
}

/** Adds each of `paths` that has a snippet candidate to `workspace.files`, unless it is already there. */
export function readDocumentation(workspace: WorkspaceDraft, paths: readonly string[]): void {
  const loadedPaths = new Set(workspace.files.map(({ document }) => document.path));
  for (const path of new Set(paths)) {
    const options = { directory: workspace.host.path.dirname(path), onlyIf: SNIPPET_CANDIDATE };
    if (!loadedPaths.has(path)) readConfig(workspace, 'documentation', path, options);
  }
}
