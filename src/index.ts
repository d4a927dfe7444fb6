// The public library API. Everything else under src/ is internal.

import { homedir } from 'node:os';
import { RULES } from '../rules/index.ts';
import type { SessionOptions } from './claude-code/workspace/session-paths.ts';
import { isolateRule } from './engine/custom-rule.ts';
import type { Rule } from './engine/rule.ts';
import { type Host, toDisplayPath, withOverlay } from './host/host.ts';
import { createNodeHost } from './host/node/node-host.ts';
import { formatChangeDiff } from './report/diff.ts';
import { formatJson } from './report/json.ts';
import { PLAIN_PALETTE } from './report/palette.ts';
import type { ReportData } from './report/report.ts';
import { toReport } from './report/to-report.ts';
import { quoteText, redactText } from './secrets/redact.ts';
import { checkRepository, type RuleOptions } from './service/check.ts';
import { checkSession } from './service/doctor.ts';
import { explainServer } from './service/explain.ts';
import { fixRepository, planRepositoryFixes } from './service/fix.ts';
import { DIALECTS } from './service/import/dialects.ts';
import { planImport, writeImport } from './service/import/plan.ts';
import { readSource } from './service/import/source.ts';
import type { Note } from './service/import/types.ts';
import { parsePositiveInteger, probeSession } from './service/probe.ts';
import { readRulePage } from './service/rule-page.ts';
import { checkToolLists } from './service/tools.ts';
import { formatList } from './util/format.ts';
import { UsageError } from './util/usage-error.ts';

export { type Context, defineRule, type Problem, type Rule, type Severity } from './engine/rule.ts';
export type { ReportData as Report, ReportFinding as Finding } from './report/report.ts';

export interface Options {
  /** The working directory. Default: `process.cwd()`. */
  readonly cwd?: string;
  /** The path of the config file. Default: the nearest `mcpvet.json`. */
  readonly config?: string;
  /** The Claude Code version to model, as `--client-version`. */
  readonly clientVersion?: string | undefined;
  /** Custom rules, run in addition to the built-in rules. */
  readonly rules?: readonly Rule[];
  /** File contents by path, which override the files on disk. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface CheckOptions extends Options {
  /** The files and directories to check. Default: the working directory. */
  readonly paths?: readonly string[];
  readonly ignoreBaseline?: boolean;
  /** The path of a managed settings file or directory to apply. */
  readonly policy?: string;
}

/** `home` and `env` default to those of the current process. */
export interface DoctorOptions extends Options, Partial<SessionOptions> {}

export interface ProbeOptions extends DoctorOptions {
  /** Probe only these servers, even if they are not approved. */
  readonly names?: readonly string[];
  readonly timeoutMs?: number;
  readonly concurrency?: number;
  /** On abort, terminates every spawned process and rejects with `signal.reason`. */
  readonly signal?: AbortSignal;
}

export interface FixOptions extends CheckOptions {
  readonly unsafeFixes?: boolean;
  /** Computes the fixes without writing files. It is implied by `files`. */
  readonly dryRun?: boolean;
}

export interface FileFix {
  readonly file: string;
  /** A redacted unified diff. */
  readonly diff: string;
  /** The fixed content. Present only for a file that was passed in `files`, because it is not redacted. */
  readonly text?: string | undefined;
}

export interface FixResult {
  /** The findings that remain after the fixes. */
  readonly report: ReportData;
  readonly changes: readonly FileFix[];
  /** One message for each file that could not be written. */
  readonly errors: readonly string[];
}

export interface ImportOptions extends Options {
  /** The source format, as in `mcpvet import --from`. Default: detected. */
  readonly from?: string;
  readonly name?: string;
  readonly variant?: string;
  /** Adds the servers to the `.mcp.json` in the working directory. */
  readonly write?: boolean;
}

export interface ImportResult {
  /** The converted servers, as the content of a `.mcp.json`. Secrets are replaced with variable references. */
  readonly text: string;
  readonly notes: readonly Note[];
  /** The names of the environment variables that the converted servers require. */
  readonly variables: readonly string[];
  /** The findings of `check` for the resulting file. */
  readonly report: ReportData;
}

export interface ToolsOptions extends Options, Partial<Pick<SessionOptions, 'env'>> {
  /** The configured server name. */
  readonly server?: string;
}

function createHost({ cwd, files = {}, home, env = process.env }: DoctorOptions): Host {
  const host = createNodeHost(cwd, home === undefined ? env : { ...env, HOME: home });
  if (!host.stat(host.cwd)?.isDirectory)
    throw new UsageError(`cwd must be an existing directory, not ${quoteText(host.cwd)}`);
  const contents = Object.entries(files).map(
    ([path, text]) => [host.path.resolve(host.cwd, path), Buffer.from(text)] as const,
  );
  return contents.length > 0 ? withOverlay(host, new Map(contents)) : host;
}

function getRuleOptions({ config, clientVersion, rules: customRules = [] }: Options): RuleOptions {
  const isolated = customRules.map(isolateRule);
  const rules = [...RULES, ...isolated];
  const duplicate = isolated.find((rule) => rules.some((other) => other !== rule && other.id === rule.id));
  if (duplicate) throw new UsageError(`two rules have the id ${quoteText(duplicate.id)}`);
  return { config, clientVersion, rules };
}

function getSessionOptions(options: DoctorOptions): SessionOptions {
  return { ...options, home: options.home ?? homedir(), env: options.env ?? process.env };
}

/** Runs `mcpvet check`. */
export function check(options: CheckOptions = {}): ReportData {
  return toReport(checkRepository(createHost(options), { ...options, ...getRuleOptions(options) }));
}

/** Runs `mcpvet check --fix`. */
export function fix(options: FixOptions = {}): FixResult {
  const host = createHost(options);
  const fixOptions = { ...options, ...getRuleOptions(options) };
  const result = options.dryRun || options.files ? undefined : fixRepository(host, fixOptions);
  const plan = result?.plan ?? planRepositoryFixes(host, fixOptions);
  const passedPaths = new Set(Object.keys(options.files ?? {}).map((path) => host.path.resolve(host.cwd, path)));
  const changes = plan.changes.map((change) => {
    const file = toDisplayPath(host, change.path);
    const text = passedPaths.has(change.path) ? change.after?.text : undefined;
    return { file, diff: formatChangeDiff(file, change, PLAIN_PALETTE), text };
  });
  const fixed = result?.fixes ?? plan.changes.reduce((sum, change) => sum + change.fixes, 0);
  return { report: toReport(result?.analysis ?? plan.after, { fixed }), changes, errors: result?.errors ?? [] };
}

/** Runs `mcpvet import` on `file`. */
export function importConfig(file: string, options: ImportOptions = {}): ImportResult {
  const { from, name, variant, write = false } = options;
  if (write && options.files) throw new UsageError('write cannot be combined with files');
  const dialect = DIALECTS.find(({ id }) => id === from);
  if (from !== undefined && !dialect)
    throw new UsageError(
      `from must be ${formatList(
        DIALECTS.map(({ id }) => id),
        'or',
      )}, not ${quoteText(from)}`,
    );
  const host = createHost(options);
  const source = readSource(host, host.path.resolve(host.cwd, file));
  const importOptions = { ...getRuleOptions(options), dialect, name, variant };
  const plan = (write ? writeImport : planImport)(host, source, { ...importOptions, merges: write });
  return {
    // The merged file can contain the secrets of its existing servers.
    text: write
      ? formatJson({ mcpServers: Object.fromEntries(plan.added.map((server) => [server.name, server.entry])) })
      : plan.text,
    notes: plan.notes.map((note) => ({ ...note, server: note.server && redactText(note.server) })),
    variables: [...new Set(plan.added.flatMap((server) => [...server.variables.keys()]))].map((variable) =>
      redactText(variable),
    ),
    report: toReport(plan.analysis),
  };
}

/** Runs `mcpvet explain` for the server `name`. The details are in `story`. */
export function explain(name: string, options: DoctorOptions = {}): ReportData {
  const session = checkSession(createHost(options), getSessionOptions(options), getRuleOptions(options));
  const { analysis, story } = explainServer(session, name);
  return toReport(analysis, { story });
}

/** Returns the Markdown documentation of the built-in rule `id`. */
export function explainRule(id: string): string {
  if (!RULES.some((rule) => rule.id === id)) throw new UsageError(`no rule has the id ${quoteText(id)}`);
  return readRulePage(id);
}

/** Runs `mcpvet doctor`. */
export function doctor(options: DoctorOptions = {}): ReportData {
  return toReport(checkSession(createHost(options), getSessionOptions(options), getRuleOptions(options)));
}

/** Runs `mcpvet probe`, which spawns and connects to servers. */
export async function probe(options: ProbeOptions = {}): Promise<ReportData> {
  const timeoutMs = parsePositiveInteger('timeoutMs', options.timeoutMs);
  const concurrency = parsePositiveInteger('concurrency', options.concurrency);
  const settings = { ...options, ...getRuleOptions(options), timeoutMs, concurrency };
  return toReport(await probeSession(createHost(options), getSessionOptions(options), settings));
}

/** Runs `mcpvet tools` on `tools`: a `tools/list` result, its JSON-RPC envelope, or an array of tools. */
export function checkTools(tools: unknown, options: ToolsOptions = {}): ReportData {
  const file = 'tools.json';
  const host = createHost({ ...options, files: { ...options.files, [file]: JSON.stringify(tools, null, 2) ?? '' } });
  const server = options.server ?? 'server';
  return toReport(
    checkToolLists(host, { env: options.env ?? process.env }, [{ file, server }], getRuleOptions(options)),
  );
}
