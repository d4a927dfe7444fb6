import { SERVERS_KEY } from '../../claude-code/config/server-map.ts';
import { DEFAULT_PROFILE } from '../../claude-code/versions/profiles.ts';
import { createIsolatedHost, loadIsolatedFiles } from '../../claude-code/workspace/isolated-file.ts';
import { type Analysis, analyzeWorkspace } from '../../engine/analysis.ts';
import { DEFAULT_CONFIG } from '../../engine/config.ts';
import { planFixes } from '../../engine/fix.ts';
import type { Finding, Rule } from '../../engine/rule.ts';
import type { Host } from '../../host/host.ts';
import type { Server } from '../../model/config.ts';

/** One server during conversion. */
export interface ServerDraft {
  readonly name: string;
  readonly json: string;
}

export interface FixedDraft<Draft extends ServerDraft = ServerDraft> {
  readonly draft: Draft;
  readonly server: Server;
  /** The analyses before and after the fixes. They have only the findings of `draft`. */
  readonly before: Analysis;
  readonly after: Analysis;
}

/** Large enough to amortize the fixed cost of an analysis, and small enough that its syntax trees are short-lived. */
const BATCH_SIZE = 64;

/** Returns one analysis for each file of `analysis`, which has one server in each file. */
function splitAnalysis(analysis: Analysis): Analysis[] {
  const findingsByDocument = new Map(analysis.files.map(({ document }) => [document, [] as Finding[]]));
  for (const finding of analysis.findings) findingsByDocument.get(finding.at.document)?.push(finding);
  return analysis.servers.map((server) => ({
    ...analysis,
    files: [server.file],
    servers: [server],
    findings: findingsByDocument.get(server.file.document) ?? [],
  }));
}

/**
 * Each draft is the only server in its file, since two renames in one pass could merge two servers. The host has no
 * other files, so that no `.gitignore` or `mcpvet.json` disables a rule.
 */
function fixBatch<Draft extends ServerDraft>(
  host: Host,
  drafts: readonly Draft[],
  rules: readonly Rule[],
): FixedDraft<Draft>[] {
  const texts = drafts.map(({ name, json }) => `{"${SERVERS_KEY}":{${JSON.stringify(name)}:${json}}}`);
  const analyzeHost = (files: Host): Analysis =>
    analyzeWorkspace(loadIsolatedFiles(files, DEFAULT_PROFILE), rules, DEFAULT_CONFIG, () => true);
  const plan = planFixes(createIsolatedHost(host, texts), analyzeHost, true);
  // An analysis reports only the first exception of a rule, so the other drafts could seem to have no findings.
  if (drafts.length > 1 && plan.after.findings.some(({ server }) => !server))
    return drafts.flatMap((draft) => fixBatch(host, [draft], rules));
  const [before, after] = [splitAnalysis(plan.before), splitAnalysis(plan.after)];
  return drafts.map((draft, index) => ({
    draft,
    server: plan.after.servers[index] as Server,
    before: before[index] as Analysis,
    after: after[index] as Analysis,
  }));
}

/**
 * Applies all fixes of `rules` to each of `drafts`, in batches. Each pass visits a whole batch, so a draft must satisfy
 * `endsBatch` if all of its passes have to precede those of the next draft.
 */
export function* fixDrafts<Draft extends ServerDraft>(
  host: Host,
  drafts: Iterable<Draft>,
  rules: readonly Rule[],
  endsBatch: (draft: Draft) => boolean = () => false,
): Generator<FixedDraft<Draft>> {
  const batch: Draft[] = [];
  for (const draft of drafts) {
    if (batch.push(draft) === BATCH_SIZE || endsBatch(draft)) yield* fixBatch(host, batch.splice(0), rules);
  }
  yield* fixBatch(host, batch, rules);
}
