import { isIgnored } from '../host/git.ts';
import type { ConfigFile, Server, ServerDefinition } from '../model/config.ts';
import type { Workspace } from '../model/workspace.ts';
import { applyConfig, type Config, type Suppression } from './config.ts';
import type { Finding, Rule } from './rule.ts';
import { runRules } from './run.ts';

/** The result that every command reports. It contains unredacted text, so only `toReport` may convert it to output. */
export interface Analysis {
  readonly workspace: Workspace;
  readonly config: Config;
  readonly rules: readonly Rule[];
  /** The requested files. The workspace also contains the files that provide their context. */
  readonly files: readonly ConfigFile[];
  readonly servers: readonly Server[];
  readonly findings: readonly Finding[];
  /** `findings` before suppressions and severity overrides. */
  readonly unconfiguredFindings: readonly Finding[];
  /** The suppressions that matched no finding of this run. */
  readonly unusedSuppressions: readonly Suppression[];
  /** The number of findings that the baseline suppressed. */
  readonly baselined?: number;
  /** Set if `findings` covers every version from this one up. */
  readonly minClientVersion?: string;
}

export function analyzeWorkspace(
  workspace: Workspace,
  rules: readonly Rule[],
  config: Config,
  isRequested: (file: ConfigFile) => boolean,
): Analysis {
  const { host } = workspace;
  const files = workspace.files.filter(
    (file) => isRequested(file) && !isIgnored(host, config.ignored, file.document.path, file.kind === 'directory'),
  );
  const excludedDocuments = new Set(workspace.files.map(({ document }) => document));
  for (const { document } of files) excludedDocuments.delete(document);
  const active = rules.filter(({ id }) => config.severities.get(id) !== 'off');
  const findings = runRules(workspace, active).filter(({ at }) => !excludedDocuments.has(at.document));
  const checkedFiles = new Set(files);
  // In a session the verdicts are the primary output, so no setting hides one.
  const servers = workspace.session
    ? workspace.servers
    : workspace.servers.filter(({ file }) => checkedFiles.has(file));
  return {
    workspace,
    config,
    rules,
    files,
    servers,
    ...applyConfig(host, config, findings),
    unconfiguredFindings: findings,
  };
}

/** Returns the part of `analysis` that concerns `servers`: their findings, and the file errors that stop them. */
export function filterAnalysis(analysis: Analysis, servers: readonly Server[]): Analysis {
  const selected = new Set<ServerDefinition>(servers);
  const invalidDocuments = new Set(
    servers
      .filter(({ verdict }) => verdict.state === 'skipped' || verdict.reason === 'client-refuses')
      .map(({ verdict, key }) => (verdict.cause ?? key).document),
  );
  const findings = analysis.findings.filter(({ server, category, at }) =>
    server ? selected.has(server) : category === 'tools' || (category === 'load' && invalidDocuments.has(at.document)),
  );
  return { ...analysis, files: [...new Set(servers.map(({ file }) => file))], servers, findings };
}
