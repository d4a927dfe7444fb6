import { type FileEffect, getFileEffect } from '../../src/claude-code/config/file-effects.ts';
import { breaksPlugin } from '../../src/claude-code/plugins/plugin-verdicts.ts';
import { toDisplayPath } from '../../src/host/host.ts';
import type { ConfigFile, FileError, SchemaViolation, ServerDefinition } from '../../src/model/config.ts';
import { formatNodeType, formatSchema, getSchemaTypes } from '../../src/model/schema-validation.ts';
import type { Workspace } from '../../src/model/workspace.ts';
import { quoteText } from '../../src/secrets/redact.ts';
import type { Json } from '../../src/syntax/document.ts';
import { getJsonPath } from '../../src/syntax/json.ts';

export function formatServerName(server: ServerDefinition): string {
  return quoteText(server.key.value);
}

/** Formats the JSON path of `node` and the name of `server`: `"args[1]" of "docs"`. */
export function formatField(server: ServerDefinition, node: Json): string {
  return `${quoteText(getJsonPath(node, server.node))} of ${formatServerName(server)}`;
}

export function formatPath({ host, session }: Workspace, path: string): string {
  return toDisplayPath(host, path, session?.home);
}

/** Formats what Claude Code does with an invalid entry. `serverNoun` refers to the server in the sentence. */
export function formatSkipEffect(server: ServerDefinition, serverNoun = 'it'): string {
  const { file } = server;
  if (breaksPlugin(server)) return 'so Claude Code fails to load the whole plugin';
  return file.kind === 'unread' || file.errors.length > 0
    ? `so Claude Code would skip ${serverNoun}`
    : `so Claude Code skips ${serverNoun}`;
}

/** Formats a suffix for help that deletes `key`. Copilot CLI reads a project's `.mcp.json`, and no other file of Claude Code. */
export function formatCopilotNote({ file }: ServerDefinition, key: 'disabled' | 'cwd' | 'tools'): string {
  return file.kind === 'project' || file.alsoProject ? `; Copilot CLI reads the same file and supports "${key}"` : '';
}

const FILE_EFFECT_MESSAGES: Readonly<Record<FileEffect, string>> = {
  'startup-error': 'so Claude Code refuses to start',
  'flag-startup-error': 'so Claude Code refuses to start with this --mcp-config',
  'servers-dropped': 'so Claude Code loads no server from this file',
  'servers-dropped-and-others-hidden': 'so Claude Code loads no server from this file, and still hides all others',
  'settings-dropped': 'so Claude Code ignores every setting in this file, rejections and deny rules included',
  'settings-dropped-except-deny-rules':
    'so Claude Code ignores this file, including its rejections, except for its deny rules',
  'managed-file-dropped': 'so Claude Code ignores this file and loads user and project servers instead',
  'plugin-dropped': 'so Claude Code fails to load the whole plugin',
  'hooks-dropped': 'so Claude Code runs none of these hooks',
  'marketplace-dropped': 'so no plugin of this marketplace loads',
  'plugins-unknown': 'so mcpvet cannot determine which plugins load',
  'agent-dropped': 'so Claude Code may not load this agent',
  'front-matter-dropped': 'so Claude Code may ignore this front matter',
  'component-dropped': 'so mcpvet did not check it, and Claude Code cannot load it',
  'contents-dropped': 'so mcpvet did not check the files in it',
  'never-read': 'so mcpvet did not check it',
};

/** Formats what Claude Code does about an error with `reason` in `file`. */
export function formatFileErrorEffect(file: ConfigFile, reason: FileError['reason']): string {
  return FILE_EFFECT_MESSAGES[getFileEffect(file, reason)];
}

/** Formats `error` as a predicate: `must be a string, not a number`, or `has no "name"`. */
export function formatMismatch(error: SchemaViolation): string {
  const { node, missing, knownKeys, expected } = error;
  if (missing) return `has no "${missing}"`;
  const types = getSchemaTypes(expected).map((type) => (type === 'integer' ? 'number' : type));
  const isOtherType = !knownKeys && !expected.enum && types.length > 0 && !types.includes(node.type);
  return `must be ${formatSchema(expected)}${isOtherType ? `, not ${formatNodeType(node)}` : ''}`;
}

/** Formats `error` as `formatMismatch` does, preceded by the JSON path of the value. */
export function formatViolation(error: SchemaViolation): string {
  const path = getJsonPath(error.node);
  return `${path ? quoteText(path) : 'the top level'} ${formatMismatch(error)}`;
}

export function formatViolationHelp(error: SchemaViolation): string {
  return error.missing
    ? `add "${error.missing}": ${formatSchema(error.expected)}`
    : `make it ${formatSchema(error.expected)}`;
}

/** Claude Code accepts an OAuth client secret only when a server is added. */
export const CLIENT_SECRET_HELP =
  'remove the server, and add it with `claude mcp add --transport http NAME URL --client-id ID --client-secret`, which prompts for the secret';
