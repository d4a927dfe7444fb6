import type { ConfigFile, Server, ServerDefinition } from '../model/config.ts';
import type { Workspace } from '../model/workspace.ts';
import { countLeading, type Document, getStartSpan, type Span } from '../syntax/document.ts';
import { compareStrings } from '../util/format.ts';
import { memoize } from '../util/memoize.ts';
import { classifyFix } from './fix-safety.ts';
import type { Context, Finding, Fix, Problem, Rule, RuleTargets, Visitors } from './rule.ts';
import { getModes, needsMachine, type UnusedEntry } from './rule.ts';

const isDocumentation = ({ document }: ConfigFile): boolean => document.syntax === 'markdown';
const isConfig = (file: ConfigFile): boolean => file.kind !== 'secrets-only' && !isDocumentation(file);

/** For each kind of target: how to list the targets, and the file in which to report a rule's exception. */
const TARGETS: {
  readonly [Kind in keyof RuleTargets]: {
    list(workspace: Workspace, unusedEntries: readonly UnusedEntry[]): readonly RuleTargets[Kind][];
    file(target: RuleTargets[Kind]): { readonly document: Document } | undefined;
  };
} = {
  file: { list: ({ files }) => files.filter(isConfig), file: (file) => file },
  invalidFile: {
    list: ({ files }) => files.filter((file) => file.errors.length > 0 && isConfig(file)),
    file: (file) => file,
  },
  secretsOnlyFile: { list: ({ files }) => files.filter(({ kind }) => kind === 'secrets-only'), file: (file) => file },
  documentationFile: { list: ({ files }) => files.filter(isDocumentation), file: (file) => file },
  server: { list: ({ servers }) => servers, file: ({ file }) => file },
  invalidServer: { list: ({ servers }) => servers.filter(({ errors }) => errors.length > 0), file: ({ file }) => file },
  plugin: { list: ({ plugins }) => plugins, file: ({ manifest, servers }) => manifest ?? servers[0]?.file },
  settings: { list: ({ settings }) => settings, file: ({ file }) => file },
  pattern: { list: ({ patterns }) => patterns, file: ({ file }) => file },
  connection: { list: ({ live }) => live?.connections ?? [], file: ({ server }) => server.file },
  toolList: { list: ({ live }) => live?.toolLists ?? [], file: (list) => list },
  tool: { list: ({ live }) => live?.toolLists.flatMap(({ tools }) => tools) ?? [], file: ({ list }) => list },
  workspace: { list: (workspace) => [workspace], file: ({ files }) => files[0] },
  unusedEntry: { list: (_workspace, unusedEntries) => unusedEntries, file: ({ node }) => node },
};

export const TARGET_KINDS = Object.keys(TARGETS) as readonly (keyof RuleTargets)[];

interface Runner {
  readonly rule: Rule;
  readonly context: Context;
  hasFailed: boolean;
}

/** Small enough that a batch stays in the CPU cache while each rule visits it. */
const BATCH_SIZE = 64;

function visitTargets<Kind extends keyof RuleTargets>(
  kind: Kind,
  targets: readonly RuleTargets[Kind][],
  runners: readonly Runner[],
): void {
  if (targets.length === 0) return;
  const visitors = runners.filter(({ rule }) => rule[kind]);
  for (let offset = 0; offset < targets.length; offset += BATCH_SIZE) {
    const batch = targets.slice(offset, offset + BATCH_SIZE);
    const applyFilter = kind === 'server' ? createBatchFilter(batch as Server[]) : undefined;
    for (const runner of visitors) {
      const { serverFilter } = runner.rule;
      visitBatch(kind, applyFilter && serverFilter ? (applyFilter(serverFilter) as typeof batch) : batch, runner);
    }
  }
}

/** Returns a function that selects the `servers` whose text matches a pattern. Most patterns match none, which takes one search. */
function createBatchFilter(servers: readonly Server[]): (pattern: RegExp) => Server[] {
  const text = servers.map(({ entry }) => entry.text).join('');
  return (pattern) => (pattern.test(text) ? servers.filter(({ entry }) => pattern.test(entry.text)) : []);
}

function visitBatch<Kind extends keyof RuleTargets>(
  kind: Kind,
  batch: readonly RuleTargets[Kind][],
  runner: Runner,
): void {
  const { rule, context } = runner;
  const visit = (rule as Visitors)[kind];
  for (let index = 0; index < batch.length; index++) {
    const target = batch[index] as RuleTargets[Kind];
    try {
      visit?.(target, context);
    } catch (error) {
      const file = TARGETS[kind].file(target);
      if (!file) throw error;
      if (!runner.hasFailed) context.report(createCrashProblem(rule, file, error));
      runner.hasFailed = true;
    }
  }
}

function toFinding(rule: Rule, problem: Problem, server: ServerDefinition | undefined, fix: Fix | undefined): Finding {
  const { at, message, help, severity = rule.severity, related, tool, isSecret, cause } = problem;
  return {
    rule: rule.id,
    category: rule.category,
    severity,
    at,
    message,
    help,
    related,
    fix,
    server,
    tool,
    isSecret,
    cause,
  };
}

/**
 * Runs `rules` over `workspace` or, if `unusedEntries` is given, only over those.
 * Returns the findings sorted by file and position, without duplicates.
 */
export function runRules(
  workspace: Workspace,
  rules: readonly Rule[],
  unusedEntries?: readonly UnusedEntry[],
): Finding[] {
  const findings: Finding[] = [];
  const filesByDocument = new Map(workspace.files.map((file) => [file.document, file]));
  const findServerAt = createServerIndex(filesByDocument);
  const relocate = createRelocator(workspace);

  const runners = rules
    .filter((rule) => workspace.session || (workspace.live ? !needsMachine(rule) : getModes(rule).includes('files')))
    .map((rule): Runner => {
      const report = (reported: Problem): void => {
        const problem = relocate(reported);
        const server = problem.server ?? findServerAt(problem.at);
        // Edits are written as JSON, so they do not apply to front matter.
        const file = problem.at.document.syntax !== 'yaml' ? filesByDocument.get(problem.at.document) : undefined;
        const fix = problem.fix && file && classifyFix(workspace, file, server, problem.fix);
        findings.push(toFinding(rule, problem, server, fix));
      };
      return { rule, context: { workspace, report }, hasFailed: false };
    });
  for (const kind of unusedEntries ? (['unusedEntry'] as const) : TARGET_KINDS)
    visitTargets(kind, TARGETS[kind].list(workspace, unusedEntries ?? []), runners);
  // One file can be read in two roles, as a project's and as a plugin's.
  return findings
    .sort(compareFindings)
    .filter((finding, index) => index === 0 || compareFindings(finding, findings[index - 1] as Finding) !== 0);
}

/** A server response is not a file that the user can open, so a problem in it is moved to the server's key. */
function createRelocator({ live }: Workspace): (problem: Problem) => Problem {
  if (!live) return (problem) => problem;
  const senders = new Map(live.toolLists.map(({ document, server }) => [document, server]));
  return (problem) => {
    const server = senders.get(problem.at.document);
    if (!server) return problem;
    const related = problem.related
      ?.map((item) => ({ ...item, at: senders.get(item.at.document)?.key ?? item.at }))
      .filter(({ at }) => at !== server.key);
    return { ...problem, at: server.key, server, related, fix: undefined };
  };
}

export function compareFindings(a: Finding, b: Finding): number {
  return (
    (a.at.document === b.at.document ? 0 : compareStrings(a.at.document.path, b.at.document.path)) ||
    a.at.start - b.at.start ||
    compareStrings(a.rule, b.rule) ||
    compareStrings(a.message, b.message)
  );
}

/** The text of an exception may quote its input, so only its class is shown. */
function createCrashProblem(rule: Rule, { document }: { readonly document: Document }, error: unknown): Problem {
  return {
    at: getStartSpan(document),
    severity: 'error',
    message: `the rule failed with ${error instanceof Error ? error.name : 'an exception'} and did not finish`,
    help: `this is a bug in the rule, not in your file; set "${rule.id}" to "off" in mcpvet.json until it is fixed`,
  };
}

function createServerIndex(byDocument: ReadonlyMap<Document, ConfigFile>): (at: Span) => ServerDefinition | undefined {
  const getSortedServers = memoize(
    (document: Document) => byDocument.get(document)?.servers.toSorted((a, b) => a.key.start - b.key.start) ?? [],
  );
  return ({ document, start }) => {
    const servers = getSortedServers(document);
    const server = servers[countLeading(servers, ({ key }) => key.start <= start) - 1];
    return server && start < server.node.end ? server : undefined;
  };
}
