// The configuration model. Rules, reports and commands read only these types.

import type { SchemaObject } from 'ajv';
import type { ReadError } from '../host/host.ts';
import type { Document, Json, JsonKey, JsonObject, JsonString, Property, Span } from '../syntax/document.ts';
import type { Reference } from '../syntax/references.ts';
import type { ClientProfile } from './client-profile.ts';

export type FileKind =
  | 'project'
  | 'global'
  | 'flag'
  | 'managed-mcp'
  | 'settings'
  | 'managed-settings'
  | 'plugin-mcp'
  | 'plugin-manifest'
  | 'plugin-hooks'
  | 'marketplace'
  /** A file that records the installed plugins. It is in a workspace only when it is unreadable. */
  | 'plugin-state'
  | 'agent'
  | 'skill'
  | 'unread'
  /** A backup or another client's file that only the `secretsOnlyFile` visitor of a rule receives. */
  | 'secrets-only'
  | 'foreign'
  /** A Markdown file that only the `documentationFile` visitor of a rule receives, unless it is unreadable. */
  | 'documentation'
  /** A directory that cannot be listed. */
  | 'directory';

/** A value that violates its JSON Schema. */
export interface SchemaViolation {
  /** The value, or the object that lacks `missing`. */
  readonly node: Json;
  readonly missing?: string | undefined;
  /** The allowed keys, if the key of `node` is not one of them. */
  readonly knownKeys?: readonly string[] | undefined;
  /** The schema that the value violates. */
  readonly expected: SchemaObject;
}

/** Why Claude Code drops a whole file. */
export type FileError =
  | { readonly reason: 'unreadable'; readonly problem: ReadError }
  | { readonly reason: 'invalid-json' }
  | { readonly reason: 'byte-order-mark' }
  | { readonly reason: 'no-server-map' }
  | ({ readonly reason: 'wrong-shape' } & SchemaViolation);

export interface ConfigFile {
  readonly kind: FileKind;
  readonly document: Document;
  /** The version for which the file was evaluated. */
  readonly profile: ClientProfile;
  readonly encoding: 'utf-8' | 'utf-16le';
  /** The project or plugin directory that the file belongs to. */
  readonly directory: string;
  readonly plugin: Plugin | undefined;
  /** A plugin's `.mcp.json` at the root of a repository, where Claude Code also reads it as the project's. */
  readonly alsoProject: boolean;
  readonly errors: readonly FileError[];
  /** Values that Claude Code ignores while it loads the rest of the file. */
  readonly ignored: readonly SchemaViolation[];
  readonly servers: readonly ServerDefinition[];
  /** The maps that define `servers`, at any location, including values of the wrong type. */
  readonly serverMaps: readonly Json[];
}

export type Transport = 'stdio' | 'http' | 'sse' | 'ws';

/** A string in which Claude Code expands variables. */
export interface Field {
  readonly role: 'command' | 'argument' | 'env' | 'url' | 'header';
  readonly node: JsonString;
  readonly references: readonly Reference[];
}

/** The well-typed fields of the transport. For an invalid entry, `transport` is the most likely intended one. */
export interface Entry {
  readonly transport: Transport;
  readonly command: Property<JsonString> | undefined;
  readonly args: readonly JsonString[];
  readonly env: readonly Property<JsonString>[];
  readonly url: Property<JsonString> | undefined;
  readonly headers: readonly Property<JsonString>[];
  readonly headersHelper: Property<JsonString> | undefined;
  readonly oauth: Property<JsonObject> | undefined;
  readonly fields: readonly Field[];
  /**
   * The input of prefilters: `headersHelper`, each field with its key, and each other key except `type` after
   * `OTHER_KEY_MARKER`. NUL surrounds each of these.
   */
  readonly text: string;
}

export type ManagedProblem = 'name' | 'type' | 'field' | 'url' | 'variable';

/** Why Claude Code skips one entry. */
export type EntryError =
  | { readonly reason: 'url-without-type' }
  | { readonly reason: 'unknown-type'; readonly node: JsonString }
  | { readonly reason: 'nested-wrapper' }
  | { readonly reason: 'foreign-field'; readonly node: Property; readonly suggestion: 'url' | 'command' | 'entry' }
  | ({ readonly reason: 'invalid-field' } & SchemaViolation)
  | { readonly reason: 'reserved-name'; readonly reserved: string }
  | { readonly reason: 'refused-as-managed'; readonly problem: ManagedProblem; readonly at: Span };

export type Scope = 'local' | 'project' | 'user' | 'plugin' | 'managed' | 'flag' | 'agent';

export type State =
  | 'valid'
  | 'active'
  | 'pending-approval'
  | 'rejected'
  | 'disabled'
  | 'not-configured'
  | 'shadowed'
  | 'skipped'
  | 'blocked';

export type Reason =
  | 'invalid-entry'
  | 'dropped-file'
  | 'unread-place'
  | 'unsupported-version'
  | 'other-folder'
  | 'broken-plugin'
  | 'missing-option'
  | 'same-name'
  | 'same-endpoint'
  | 'client-refuses'
  | 'managed-only'
  | 'plugins-only'
  | 'excluded-by-flag'
  | 'safe-mode'
  | 'bare-mode'
  | 'plugin-off'
  | 'plugin-missing'
  | 'agent-only'
  | 'untrusted-folder'
  | 'denied'
  | 'not-allowed'
  | 'unapproved'
  | 'approved-but-untrusted'
  | 'rejected'
  | 'toggled-off'
  | 'empty-url';

export type StepName =
  | 'location'
  | 'entry'
  | 'file'
  | 'plugin'
  | 'plugin-enabled'
  | 'source'
  | `${'flag' | 'agent'}-${'precedence' | 'policy'}`
  | 'agent-selected'
  | 'precedence'
  | 'policy'
  | 'approval'
  | 'enabled'
  | 'url'
  | 'endpoint'
  | 'agent-override';

export interface Verdict {
  readonly state: State;
  /** Undefined if the server loads. */
  readonly reason?: Reason;
  /** The source text that causes the verdict. */
  readonly cause?: Span | undefined;
  /** The definition that loads instead. */
  readonly effective?: ServerDefinition;
  /** The step that decided it. Undefined when the server passed every step. */
  readonly step?: StepName;
}

/** A server definition, before a verdict is assigned. */
export interface ServerDefinition {
  /** The key, or `plugin:<plugin>:<key>`. */
  readonly name: string;
  readonly key: JsonKey;
  readonly node: Json;
  readonly scope: Scope;
  readonly file: ConfigFile;
  readonly plugin: Plugin | undefined;
  readonly entry: Entry;
  readonly errors: readonly EntryError[];
  /** Set if Claude Code does not read servers from this location. */
  readonly locationVerdict: Verdict | undefined;
  /** Set for the server of an `.mcpb` bundle. `key` and `node` are then the bundle's path, and `entry` is empty. */
  readonly bundle?: Bundle;
}

export interface Bundle {
  /** The required options without a saved value. Empty in `check`. */
  readonly unsetOptions: readonly { readonly name: string; readonly isSensitive: boolean }[];
}

export interface Server extends ServerDefinition {
  readonly verdict: Verdict;
}

/** `path-*` refers to a path in `mcpServers`; `source-*` to the `source` of a marketplace entry. */
export type PluginError =
  | { readonly reason: `${'path' | 'source'}-${'form' | 'outside' | 'missing'}`; readonly node: JsonString }
  | { readonly reason: 'misspelt-key' | 'listing-ignored'; readonly node: Property }
  | ({ readonly reason: 'listing-shape' } & SchemaViolation)
  | {
      readonly reason: 'invalid-bundle';
      readonly node: JsonString;
      readonly problem: 'not-zip' | 'no-manifest' | 'invalid-manifest';
      readonly missingKey?: string | undefined;
    };

/** A plugin's entry in a marketplace. */
export interface MarketplaceEntry {
  readonly node: JsonObject;
  readonly file: Draft<ConfigFile>;
  readonly name: string;
  /** Undefined if the plugin has a remote source. */
  readonly directory: string | undefined;
  readonly errors: readonly PluginError[];
  /** An inline server is invalid, which invalidates the entry even if a manifest replaces the inline servers. */
  readonly hasBadServer: boolean;
}

export interface Plugin {
  readonly name: string;
  readonly root: string;
  readonly manifest: ConfigFile | undefined;
  /** The declarations under `userConfig`. */
  readonly options: Json | undefined;
  readonly errors: readonly PluginError[];
  readonly servers: readonly ServerDefinition[];
  readonly marketplaceEntry: MarketplaceEntry | undefined;
  /** The installation on this machine; undefined in `check`. */
  readonly installation: Installation | undefined;
}

export interface Installation {
  /** `name@marketplace`. */
  readonly id: string;
  readonly dataDirectory: string;
  /** The values that the user saved for its options. */
  readonly savedOptions: Json | undefined;
  /** The saved options of its bundles, by server name. */
  readonly savedBundleOptions: Json | undefined;
  /** The plugin is in the project's `.claude/skills`, so it requires trust and its servers require approval. */
  readonly isInProject: boolean;
  /** The verdict of its servers, if the plugin is disabled or missing. */
  readonly disabledVerdict: Verdict | undefined;
}

export type SettingsLevel = 'user' | 'project' | 'local' | 'flag' | 'managed';

export type PolicyEntry =
  | { readonly by: 'serverName' | 'serverUrl'; readonly node: JsonString }
  | { readonly by: 'serverCommand'; readonly node: Json; readonly words: readonly string[] };

/** Part of an allowlist or denylist that Claude Code does not use. */
export type PolicyError = { readonly list: 'allowedMcpServers' | 'deniedMcpServers'; readonly node: Json } & (
  | { readonly reason: 'not-a-list' | 'not-one-key' | 'name' }
  | ({ readonly reason: 'shape' } & SchemaViolation)
);

export interface Settings {
  readonly file: ConfigFile;
  readonly level: SettingsLevel;
  /** The top-level keys that take effect: none when Claude Code drops the file. */
  readonly values: ReadonlyMap<string, Property>;
  readonly policyErrors: readonly PolicyError[];
  readonly allowed: readonly PolicyEntry[] | undefined;
  readonly denied: readonly PolicyEntry[];
}

export type PatternUse =
  | 'matcher'
  | 'deny'
  | 'ask'
  | 'allow'
  | 'hook-condition'
  | 'hook-server'
  | 'allowed-tools'
  | 'agent-tools'
  | 'agent-disallowed';

/** A pattern that matches MCP tool names: a hook matcher, a permission rule or an item of a tool list. */
export interface ToolPattern {
  readonly use: PatternUse;
  readonly text: string;
  /** The string that contains the pattern. `offset` is the start of the pattern in the string's value. */
  readonly node: JsonString;
  readonly offset: number;
  readonly file: ConfigFile;
}

/** The mutable form of `Value`, which only loaders use. */
export type Draft<Value> = {
  -readonly [Key in keyof Value]: Value[Key] extends readonly (infer Item)[] ? Item[] : Value[Key];
};
