// The redaction boundary: all output of the commands, formats and library passes through `toReport`.

import { listEntryValues } from '../claude-code/connection/sensitive-values.ts';
import type { Analysis } from '../engine/analysis.ts';
import { getApplicableFix } from '../engine/fix.ts';
import { type Grouped, groupFindings, REPEAT_LABEL } from '../engine/group.ts';
import type { Finding } from '../engine/rule.ts';
import { toDisplayPath } from '../host/host.ts';
import type { Server, ServerDefinition } from '../model/config.ts';
import type { Connection } from '../model/connection.ts';
import { getRedactedJsonPath } from '../secrets/json-path.ts';
import { escapeControls, redactText, sanitizeExcerpt, toPrintable } from '../secrets/redact.ts';
import type { SensitiveValue } from '../secrets/sensitive-value.ts';
import { findSecretsInToolList, redactToolText } from '../secrets/server-text.ts';
import { type Document, getPositionAt, type Span } from '../syntax/document.ts';
import { memoize } from '../util/memoize.ts';
import { createCodeFrame } from './code-frame.ts';
import { toRepositoryPath, toTextPath } from './file-names.ts';
import { toPolicyReport } from './policy-rows.ts';
import { toCostRow, toProbeRow, toToolRows } from './probe-rows.ts';
import type {
  Report,
  ReportData,
  ReportFinding,
  ReportLocation,
  ReportServer,
  ServerDetails,
  Summary,
} from './report.ts';
import { indexServerFindings, withoutRepeatedFailures } from './server-problems.ts';
import { describeVerdict } from './verdict-messages.ts';

const MAX_MESSAGE_LENGTH = 1000;

const NO_VALUES: readonly SensitiveValue[] = [];

/** Whether the finding quotes server output. Its rule has already redacted each quotation with the policy for its source. */
function quotesServer({ category, rule }: Finding): boolean {
  return category === 'connection' || category === 'tools' || rule === 'unknown-tool';
}

type Sanitize = (message: string) => string;

export interface ReportOptions {
  /** Set for the text format: adds code frames, abbreviates the home directory as `~`, and omits unprinted data. */
  readonly text?: { readonly showsInfo: boolean } | undefined;
  /** Reports each repeat of a cause as a separate finding, in the order of `analysis.findings`. */
  readonly isUngrouped?: boolean | undefined;
  /** Omits warnings and info findings. The summary still counts them. */
  readonly errorsOnly?: boolean | undefined;
  /** Makes paths relative to the repository root instead of the working directory. */
  readonly usesRepositoryPaths?: boolean | undefined;
  readonly fixed?: number | undefined;
  readonly story?: ServerDetails | undefined;
}

function createSummary(
  { workspace, files, servers, findings, baselined }: Analysis,
  fixed: number | undefined,
): Summary {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  const fixes = findings.flatMap((finding) => getApplicableFix(finding, true) ?? []);
  const fixable = fixes.filter(({ safety }) => safety === 'safe').length;
  const savedLists = workspace.live?.toolLists.filter(({ server }) => !server) ?? [];
  return {
    files: new Set([...files, ...savedLists].map(({ document }) => document.path)).size,
    servers: servers.length,
    errors: counts.error,
    warnings: counts.warning,
    hints: counts.info,
    fixable,
    fixableUnsafely: fixes.length - fixable,
    fixed,
    baselined,
  };
}

export function toReport(fullAnalysis: Analysis, options: ReportOptions = {}): Report {
  const { text, isUngrouped, errorsOnly, usesRepositoryPaths, fixed, story } = options;
  const analysis = text ? withoutRepeatedFailures(fullAnalysis) : fullAnalysis;
  const { workspace } = analysis;
  const { host, session, live } = workspace;
  const connections = new Map<ServerDefinition, Connection>(
    live?.connections.map((connection) => [connection.server, connection]),
  );
  // A file that is not a tool list may be a config file, so it keeps the config policy.
  const toolListDocuments = new Set(
    live?.toolLists.filter(({ tools }) => tools.length > 0).map(({ document }) => document),
  );
  const getFileName = memoize(({ path }: Document): string => {
    if (text) return escapeControls(toTextPath(workspace, path));
    return usesRepositoryPaths ? toRepositoryPath(host, path) : toDisplayPath(host, path);
  });
  const getLineNumber = ({ document, start }: Span): number => getPositionAt(document, start).line;
  const toLocation = (span: Span, hasFrame = true): ReportLocation => {
    const start = getPositionAt(span.document, span.start);
    const end = getPositionAt(span.document, span.end);
    return {
      file: getFileName(span.document),
      line: start.line,
      column: start.column,
      endLine: end.line,
      endColumn: end.column,
      getFrame:
        text && hasFrame
          ? () => createCodeFrame(span, toolListDocuments.has(span.document) ? findSecretsInToolList : undefined)
          : undefined,
    };
  };
  // Memoized, because many findings can refer to one location, such as an allowlist.
  const toRelatedLocation = memoize((span: Span) => toLocation(span));
  // Structured formats keep the exact name so that scripts can match it; `formatJson` escapes it.
  const formatName = (name: string): string => (text ? toPrintable(name) : name);
  const sanitizeName = (name: string): string => formatName(redactText(name));
  // Memoized, because help texts repeat across findings and most servers have no sensitive values.
  const sanitizePlain = memoize((message: string) => sanitizeExcerpt(message, [], MAX_MESSAGE_LENGTH));
  const createSanitizer = (values: readonly string[]): Sanitize =>
    values.length === 0 ? sanitizePlain : (message) => sanitizeExcerpt(message, values, MAX_MESSAGE_LENGTH);
  const getEntrySanitizer = memoize((server: ServerDefinition) => createSanitizer(listEntryValues(workspace, server)));
  // The config policy would redact identifiers and hashes here. Known values and tokens are replaced in any message.
  const createLiveSanitizer =
    (values: readonly SensitiveValue[]): Sanitize =>
    (message) =>
      toPrintable(redactToolText(message, values), MAX_MESSAGE_LENGTH);

  function toFinding(finding: Grouped<Finding>): ReportFinding {
    const { rule, category, severity, at, server, tool, related, fix } = finding;
    const liveValues = (server && connections.get(server)?.sensitiveValues) ?? NO_VALUES;
    const sanitize = quotesServer(finding)
      ? createLiveSanitizer(liveValues)
      : server
        ? getEntrySanitizer(server)
        : sanitizePlain;
    // A spread here would take a tenth of a large run.
    const { file, line, column, endLine, endColumn, getFrame } = toLocation(at);
    return {
      rule,
      category,
      severity,
      message: sanitize(finding.message),
      help: sanitize(finding.help),
      file,
      line,
      column,
      endLine,
      endColumn,
      getFrame,
      path: text ? undefined : getRedactedJsonPath(at),
      server: server && sanitizeName(server.key.value),
      tool: tool === undefined ? undefined : formatName(redactToolText(tool, liveValues)),
      count: finding.members?.length,
      related:
        related?.map((location) => ({
          ...(location.label === REPEAT_LABEL ? toLocation(location.at, false) : toRelatedLocation(location.at)),
          label: sanitize(location.label),
        })) ?? [],
      fix: fix && { title: sanitize(fix.title), safety: fix.safety },
    };
  }

  const groups: readonly Grouped<Finding>[] = isUngrouped ? analysis.findings : groupFindings(analysis.findings);
  // All members of a group map to one report finding.
  const visibleFindings = new Map<Finding, ReportFinding>();
  const isVisible = ({ severity }: Finding): boolean =>
    errorsOnly ? severity === 'error' : text?.showsInfo !== false || severity !== 'info';
  for (const group of groups.filter(isVisible)) {
    const reportFinding = toFinding(group);
    for (const member of group.members ?? [group]) visibleFindings.set(member, reportFinding);
  }
  const getVisibleFinding = (finding: Finding | undefined): ReportFinding | undefined =>
    finding && visibleFindings.get(finding);
  const getServerFindings = indexServerFindings(analysis);

  function toServer(server: Server): ReportServer {
    const connection = connections.get(server);
    const { scope, entry, verdict, key } = server;
    const { findings, error, verdictFinding, connectionFailure, preventsStart } = getServerFindings(server);
    const message = session && describeVerdict(server, error, session);
    const sanitize = message?.source ? getEntrySanitizer(server) : sanitizePlain;
    const at = message?.source?.at ?? verdict.cause ?? key;
    return {
      name: sanitizeName(server.name),
      scope,
      transport: entry.transport,
      state: verdict.state,
      file: getFileName(key.document),
      line: getLineNumber(key),
      reason: verdict.reason,
      probe: connection && toProbeRow(connection, connectionFailure, createLiveSanitizer(connection.sensitiveValues)),
      why: message && {
        text: sanitize(message.text),
        file: getFileName(at.document),
        line: getLineNumber(at),
        next: sanitize(message.next),
      },
      problems: text && {
        findings: [...new Set(findings.flatMap((finding) => getVisibleFinding(finding) ?? []))],
        cause: getVisibleFinding(message?.source ?? verdictFinding),
        failure: getVisibleFinding(connectionFailure),
        preventsStart,
      },
    };
  }

  const data: ReportData = {
    version: 1,
    client: workspace.profile.version,
    clientVersion: { ...workspace.profile.requested, minimum: analysis.minClientVersion },
    findings: [...new Set(visibleFindings.values())],
    servers: text && !session ? [] : analysis.servers.map(toServer),
    tools: live?.toolLists.flatMap((list) => toToolRows(list, sanitizeName, formatName, getFileName)) ?? [],
    estimatedTokens: live?.toolLists.map((list) => toCostRow(list, sanitizeName)),
    story: story && sanitizeServerDetails(story, sanitizePlain),
    needsTrust: text && session && !(session.isTrusted || session.inheritsTrust || session.isHeadless),
    policy: toPolicyReport(analysis, getFileName, sanitizePlain),
    summary: createSummary({ ...analysis, findings: groups }, fixed),
  };
  return data as Report;
}

function sanitizeServerDetails(
  { name, launch, approval, policy, variables, toolPrefix, trace }: ServerDetails,
  sanitize: Sanitize,
): ServerDetails {
  return {
    name: sanitize(name),
    launch: sanitize(launch),
    approval: sanitize(approval),
    policy: sanitize(policy),
    variables: variables.map((variable) => ({ name: sanitize(variable.name), status: sanitize(variable.status) })),
    toolPrefix: sanitize(toolPrefix),
    trace,
  };
}
