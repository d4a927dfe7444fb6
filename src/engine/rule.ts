import type { ConfigFile, Plugin, Server, ServerDefinition, Settings, ToolPattern } from '../model/config.ts';
import type { Connection } from '../model/connection.ts';
import type { Tool, ToolList } from '../model/tool.ts';
import type { Workspace } from '../model/workspace.ts';
import type { Document, Json, Span } from '../syntax/document.ts';
import type { Edit } from '../syntax/edits.ts';

export type Severity = 'error' | 'warning' | 'info';
export type Category = 'load' | 'behaviour' | 'security' | 'portability' | 'connection' | 'tools' | 'upkeep';

/**
 * The inputs of an analysis. `files`: the text of the configuration, in every command. `session`: this machine's
 * environment and state. `connections`: server responses. `tools`: tool lists, live or saved.
 */
export type Mode = 'files' | 'session' | 'connections' | 'tools';

/** A change to one file. To create a file, `document` is empty and `edits` inserts the text. */
export interface FileChange {
  readonly operation: 'edit' | 'create' | 'delete';
  readonly document: Document;
  readonly edits: readonly Edit[];
}

export interface Fix {
  readonly title: string;
  /** `fix-safety.ts` defines a safe fix, and enforces the definition whatever a rule declares. */
  readonly safety: 'safe' | 'unsafe';
  /** In the document of the finding. */
  readonly edits: readonly Edit[];
  /** Applied together with `edits`, or not at all. */
  readonly fileChanges?: readonly FileChange[] | undefined;
  /** The fix is applied even if its finding has severity `info`. */
  readonly appliesAsInfo?: boolean;
}

export interface Related {
  readonly at: Span;
  readonly label: string;
}

/** What a rule reports. */
export interface Problem {
  readonly at: Span;
  /** What is wrong, and what Claude Code then does. */
  readonly message: string;
  /** What to change. */
  readonly help: string;
  /** Overrides the severity of the rule. */
  readonly severity?: Severity | undefined;
  readonly related?: readonly Related[] | undefined;
  readonly fix?: Fix | undefined;
  /** The affected server, if `at` is outside its entry. */
  readonly server?: ServerDefinition | undefined;
  readonly tool?: string | undefined;
  /** `at` is a secret, so a baseline entry accepts only that value. */
  readonly isSecret?: boolean | undefined;
  /** Problems of one rule and file with equal causes are reported as one finding. The value is never printed. */
  readonly cause?: string | undefined;
}

export interface Finding extends Problem {
  readonly rule: string;
  readonly category: Category;
  readonly severity: Severity;
}

export interface Context {
  readonly workspace: Workspace;
  report(problem: Problem): void;
}

/** The targets of a rule. Each is passed to the visitor of the same name. */
export interface RuleTargets {
  readonly file: ConfigFile;
  /** A file that has `errors`. `file` receives it too. */
  readonly invalidFile: ConfigFile;
  /** A backup or another client's file. Only its secrets matter, so `file` does not receive it. */
  readonly secretsOnlyFile: ConfigFile;
  /** A Markdown file that may have snippets for Claude Code. `file` does not receive it. */
  readonly documentationFile: ConfigFile;
  readonly server: Server;
  /** A server whose entry has `errors`. */
  readonly invalidServer: Server;
  readonly plugin: Plugin;
  readonly settings: Settings;
  readonly pattern: ToolPattern;
  readonly connection: Connection;
  /** A finding in a list that a server sent is moved to that server's key. */
  readonly toolList: ToolList;
  readonly tool: Tool;
  readonly workspace: Workspace;
  /** Visited after all other targets. */
  readonly unusedEntry: UnusedEntry;
}

export type Visitors = {
  readonly [Kind in keyof RuleTargets]?: ((target: RuleTargets[Kind], context: Context) => void) | undefined;
};

export interface Rule extends Visitors {
  /** Names the problem, in kebab case. */
  readonly id: string;
  readonly category: Category;
  readonly severity: Severity;
  readonly summary: string;
  /** The modes in which the rule has findings of its own. The default is `['files']`. */
  readonly modes?: readonly Mode[];
  /** Whether some of its findings have a fix. */
  readonly hasFix?: boolean;
  /** A prefilter: `server` is called only if this matches `entry.text`. It must never change a finding. */
  readonly serverFilter?: RegExp;
}

/** A suppression or baseline entry that matches no finding. */
export interface UnusedEntry {
  readonly kind: 'suppression' | 'baseline' | 'baseline-without-digest';
  readonly node: Json;
  readonly rule?: Rule | undefined;
}

export function defineRule(rule: Rule): Rule {
  return rule;
}

export function createSafeFix(title: string, ...edits: Edit[]): Fix {
  return { title, safety: 'safe', edits };
}

export function createUnsafeFix(title: string, ...edits: Edit[]): Fix {
  return { title, safety: 'unsafe', edits };
}

export function getModes({ modes = ['files'] }: Rule): readonly Mode[] {
  return modes;
}

/** Whether `rule` has no finding without this machine's files or environment, so that `check` does not run it. */
export function needsMachine(rule: Rule): boolean {
  return getModes(rule).every((mode) => mode === 'session' || mode === 'connections');
}

/** Returns every change of `fix`, whose `edits` are in `document`. That one is last, so a move adds before it removes. */
export function listFileChanges({ edits, fileChanges = [] }: Fix, document: Document): readonly FileChange[] {
  return edits.length > 0 ? [...fileChanges, { operation: 'edit', document, edits }] : fileChanges;
}
