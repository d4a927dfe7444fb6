// Lowers the findings that are correct, but affect no MCP server that anyone runs, to `info`.

import { createServerImpactTest } from '../claude-code/plugins/server-impact.ts';
import { findProjectRoot } from '../host/git.ts';
import { createDirectoryFinder, type Host, toRelativePath } from '../host/host.ts';
import type { ConfigFile } from '../model/config.ts';
import { memoize } from '../util/memoize.ts';
import type { Analysis } from './analysis.ts';
import { isFixtureOrBackup, isTemplateDirectory } from './path-roles.ts';
import type { Finding } from './rule.ts';

/** The paths that were passed to `check`. */
interface NamedPaths {
  readonly directories: readonly string[];
  readonly files: readonly string[];
}

/** The directory whose path gives `file` its role. A plugin that a marketplace lists has the role of the marketplace. */
function getOwnerDirectory({ plugin, directory }: ConfigFile): string {
  return plugin?.marketplaceEntry?.file.directory ?? directory;
}

/** Returns a predicate for the fixtures and backups that were found by a walk, and not named in or above the path. */
function createFixtureTest(host: Host, { directories, files }: NamedPaths): (file: ConfigFile) => boolean {
  const namedFiles = new Set(files);
  const findDirectory = createDirectoryFinder(host, directories);
  return memoize((file: ConfigFile) => {
    const { path } = file.document;
    const start = namedFiles.has(path) ? undefined : findDirectory(path);
    if (start === undefined) return false;
    return isFixtureOrBackup(toRelativePath(host, start, getOwnerDirectory(file)), host.path.basename(path));
  });
}

function isTemplate(host: Host, file: ConfigFile): boolean {
  return isTemplateDirectory(toRelativePath(host, findProjectRoot(host, file.directory), getOwnerDirectory(file)));
}

/** Returns `analysis` with severity `info` for each finding that needs no action. Secrets keep their severity. */
export function demoteIrrelevantFindings(analysis: Analysis, namedPaths: NamedPaths): Analysis {
  if (analysis.findings.every(({ severity }) => severity === 'info')) return analysis;
  const { workspace, config } = analysis;
  const { host } = workspace;
  const filesByDocument = new Map(workspace.files.map((file) => [file.document, file]));
  const isFixture = createFixtureTest(host, namedPaths);
  const isTemplateFile = memoize((file: ConfigFile) => isTemplate(host, file));
  const mayAffectServers = createServerImpactTest(workspace);
  const isIrrelevant = ({ rule, category, at, isSecret }: Finding): boolean => {
    const file = filesByDocument.get(at.document);
    // An unreadable file can contain a secret.
    if (!file || isSecret || rule === 'unreadable-file') return false;
    if (isFixture(file)) return true;
    if (config.severities.has(rule)) return false;
    return rule === 'placeholder-value' ? isTemplateFile(file) : category === 'load' && !mayAffectServers(file, at);
  };
  const findings = analysis.findings.map(
    (finding): Finding =>
      finding.severity !== 'info' && isIrrelevant(finding) ? { ...finding, severity: 'info' } : finding,
  );
  return { ...analysis, findings };
}
