// The data structure behind all output. `schemas/report.schema.json` describes its JSON form.

import type { Category, Fix, Severity } from '../engine/rule.ts';
import type { ClientVersion } from '../model/client-profile.ts';
import type { Reason, Scope, State, Transport } from '../model/config.ts';
import type { Cause, Status } from '../model/connection.ts';
import type { Disposition, DropReason, RewriteReason } from '../model/tool.ts';

/** One redacted source line, split into the text before, inside and after the span. */
export type CodeFrame = readonly [before: string, marked: string, after: string];

export interface ReportLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** Returns the redacted source line. Present only in a report for the text format. */
  readonly getFrame?: (() => CodeFrame | undefined) | undefined;
}

export interface ReportFinding extends ReportLocation {
  readonly rule: string;
  readonly category: Category;
  readonly severity: Severity;
  readonly message: string;
  readonly help: string;
  /** The JSON path, such as `mcpServers.docs.url`. Absent in a report for the text format. */
  readonly path?: string | undefined;
  readonly server?: string | undefined;
  readonly tool?: string | undefined;
  /** The number of occurrences, if more than one. The repeats are the last `count - 1` items of `related`. */
  readonly count?: number | undefined;
  readonly related: readonly (ReportLocation & { readonly label: string })[];
  readonly fix?: Pick<Fix, 'title' | 'safety'> | undefined;
}

export interface ReportProbe {
  readonly status: Status;
  readonly cause: Cause;
  /** On failure: the cause and the next step. */
  readonly issue?: string | undefined;
  /** Why the probe skipped the server, and how to include it. */
  readonly leftOut?: string | undefined;
  /** The number of tools that the model receives. */
  readonly toolCount: number;
  readonly promptCount?: number | undefined;
  readonly resourceCount?: number | undefined;
  readonly protocol?: string | undefined;
  readonly startMs?: number | undefined;
  /** A code that refines `cause`. */
  readonly diagnosis?: string | undefined;
  readonly serverInfo?: { readonly name: string; readonly version: string } | undefined;
  /** On failure: the redacted stderr. Control characters other than newlines and tabs are escaped. */
  readonly stderr?: string | undefined;
  /** On failure of a stdio server: the POSIX shell command that starts it, with references for private values. */
  readonly command?: string | undefined;
}

export interface ReportTool {
  readonly server: string;
  /** Absent when the item has no name. */
  readonly name?: string | undefined;
  readonly fullName?: string | undefined;
  readonly fate: Disposition;
  readonly reason?: DropReason | undefined;
  /** The `permissions.deny` rule that removes it. */
  readonly deniedBy?: { readonly rule: string; readonly file: string; readonly line: number } | undefined;
  /** Present if the tool is rewritten. */
  readonly rewriteReasons?: readonly RewriteReason[] | undefined;
  /** The estimated token count of the whole definition. Absent if the tool is dropped. */
  readonly estimatedTokens?: number | undefined;
  /** Whether the tool is loaded through tool search. Absent if the tool is dropped. */
  readonly deferred?: boolean | undefined;
}

/** The estimated context cost of one server, in tokens. */
export interface ReportCost {
  readonly server: string;
  readonly upFront: number;
  readonly deferred: number;
}

/** The findings of one server. Each is also an element of `ReportData.findings`. */
export interface ServerProblems {
  readonly findings: readonly ReportFinding[];
  /** The finding that explains the server's state. It can belong to a file instead of the server. */
  readonly cause: ReportFinding | undefined;
  /** The finding that explains a failed connection. */
  readonly failure: ReportFinding | undefined;
  readonly preventsStart: boolean;
}

export interface ReportServer {
  readonly name: string;
  readonly scope: Scope;
  readonly transport: Transport;
  readonly state: State;
  readonly file: string;
  readonly line: number;
  readonly reason?: Reason | undefined;
  /** The message for `reason`, the location that causes it, and the next step. */
  readonly why?:
    | { readonly text: string; readonly file: string; readonly line: number; readonly next: string }
    | undefined;
  readonly probe?: ReportProbe | undefined;
  /** Present only in a report for the text format. */
  readonly problems?: ServerProblems | undefined;
}

/** The details that `explain` prints for the effective definition. */
export interface ServerDetails {
  readonly name: string;
  /** The command line or URL as written, redacted. */
  readonly launch: string;
  readonly approval: string;
  readonly policy: string;
  readonly variables: readonly { readonly name: string; readonly status: string }[];
  readonly toolPrefix: string;
  /** The names of the verdict steps that the server passed, and of the one that stopped it, if any. */
  readonly trace: { readonly passed: readonly string[]; readonly stoppedAt: string | undefined };
}

export interface ReportPolicyEntry {
  /** The entry or setting, redacted. */
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

export interface PolicyDecision {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  /** `undetermined` if the result depends on the value of a variable. */
  readonly decision: 'allowed' | 'blocked' | 'undetermined';
  /** The deciding entry. Absent if no allowlist applies. */
  readonly entry?: ReportPolicyEntry | undefined;
}

export interface ReportPolicy {
  readonly servers: readonly PolicyDecision[];
  /** The managed allowlist entries that match no server. */
  readonly unmatchedEntries: readonly ReportPolicyEntry[];
}

export interface Summary {
  readonly files: number;
  readonly servers: number;
  readonly errors: number;
  readonly warnings: number;
  readonly hints: number;
  /** The number of findings that `--fix` fixes. `fixableUnsafely` counts those that need `--unsafe-fixes`. */
  readonly fixable: number;
  readonly fixableUnsafely: number;
  readonly fixed?: number | undefined;
  /** The number of findings in the baseline. They are not listed. */
  readonly baselined?: number | undefined;
}

declare const redacted: unique symbol;

export interface ReportData {
  readonly version: 1;
  /** The modeled version. */
  readonly client: string;
  /** The requested or detected version, and the `minClientVersion` that was applied. */
  readonly clientVersion: ClientVersion & { readonly minimum?: string | undefined };
  readonly findings: readonly ReportFinding[];
  readonly servers: readonly ReportServer[];
  readonly tools: readonly ReportTool[];
  /** Only from `probe` and `tools`. */
  readonly estimatedTokens?: readonly ReportCost[] | undefined;
  readonly story?: ServerDetails | undefined;
  /** Only from `check` with a policy. */
  readonly policy?: ReportPolicy | undefined;
  /** Whether Claude Code shows the trust dialog before it starts any server. Present only for the text format. */
  readonly needsTrust?: boolean | undefined;
  readonly summary: Summary;
}

/** Contains no secrets and no control characters. Only `toReport` creates one. */
export type Report = ReportData & { readonly [redacted]: true };
