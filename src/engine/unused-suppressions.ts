// Unused suppressions and stale baseline entries. They are detected from the findings of all other rules.

import type { Host } from '../host/host.ts';
import type { Analysis } from './analysis.ts';
import { applyBaseline, type Baseline, isRecordableRule } from './baseline.ts';
import { applyConfig } from './config.ts';
import type { Finding, UnusedEntry } from './rule.ts';
import { runRules } from './run.ts';

/**
 * Returns the entries of `baseline` whose findings no longer occur. An entry is not stale if its finding is now `info`,
 * or if its file belongs to another tool and its rule does not check such files.
 */
function findStaleEntries(host: Host, { findings, files, rules }: Analysis, baseline: Baseline): Baseline['entries'] {
  const recordable = findings.map((finding): Finding => ({ ...finding, severity: 'warning' }));
  const otherToolPaths = new Set(
    files.filter(({ kind }) => kind === 'secrets-only' || kind === 'foreign').map(({ document }) => document.path),
  );
  const secretRuleIds = rules.filter(({ secretsOnlyFile }) => secretsOnlyFile).map(({ id }) => id);
  return applyBaseline(host, baseline, recordable).stale.filter(
    ({ file, rule }) =>
      secretRuleIds.includes(rule) || !otherToolPaths.has(host.path.resolve(baseline.directory, file)),
  );
}

/** Removes the findings recorded in `baseline`, and reports the unused entries whose path satisfies `isPathChecked`. */
export function applyBaselineAndReportUnused(
  host: Host,
  analysis: Analysis,
  baseline: Baseline | undefined,
  isPathChecked: (path: string) => boolean,
): Analysis {
  const { config, rules, findings, unusedSuppressions } = analysis;
  const {
    fresh: newFindings,
    stale,
    unpinned,
  } = baseline ? applyBaseline(host, baseline, findings) : { fresh: findings, stale: [], unpinned: [] };
  const isWholeRun = config.root !== undefined && isPathChecked(host.path.dirname(config.root.document.path));
  const unusedEntries: UnusedEntry[] = [
    ...(isWholeRun ? unusedSuppressions : []).map(({ node, rule }) => ({
      kind: 'suppression' as const,
      node,
      rule: rules.find(({ id }) => id === rule),
    })),
    ...(baseline && stale.length > 0 ? findStaleEntries(host, analysis, baseline) : [])
      .filter(
        ({ file, rule }) =>
          isRecordableRule(config, rule) && isPathChecked(host.path.resolve(baseline?.directory ?? '', file)),
      )
      .map(({ node }) => ({ kind: 'baseline' as const, node })),
    ...unpinned.map(({ node }) => ({ kind: 'baseline-without-digest' as const, node })),
  ];
  const reported = unusedEntries.length > 0 ? runRules(analysis.workspace, rules, unusedEntries) : [];
  return {
    ...analysis,
    findings: [...newFindings, ...applyConfig(host, config, reported).findings],
    baselined: findings.length - newFindings.length,
  };
}
