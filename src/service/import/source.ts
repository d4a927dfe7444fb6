import { createScanner } from 'jsonc-parser';
import { createLocatedError } from '../../engine/config.ts';
import type { Host } from '../../host/host.ts';
import { toDisplayPath } from '../../host/host.ts';
import { readRequiredFile } from '../../host/required-file.ts';
import type { JsonObject } from '../../syntax/document.ts';
import { createDocument } from '../../syntax/document.ts';
import { applyEdits, type Edit } from '../../syntax/edits.ts';
import { parseJson } from '../../syntax/parse-json.ts';
import { formatSyntaxError } from '../../syntax/syntax-errors.ts';
import { callOrUndefined } from '../../util/call-or-undefined.ts';
import { UsageError } from '../../util/usage-error.ts';
import { convertTomlToJson } from './toml.ts';

/** Another client's file, parsed. */
export interface Source {
  readonly path: string;
  readonly root: JsonObject;
  readonly hasComments: boolean;
  readonly isStdin: boolean;
  readonly isToml: boolean;
}

const CODE_FENCE = /^[ \t]*```\w*[ \t]*$/gm;
/** A line that only Codex's TOML has. */
const CODEX_LINE = /^[ \t]*(?:\[[ \t]*"?mcp_servers\b|(?:mcp_servers|command|url)[ \t]*[.=])/m;
const COMMENT = /^\/(?:\/|\*.*\*\/$)/s;
/** Includes the zero-width characters found in text copied from web pages. */
const UNICODE_WHITESPACE = /^[\s\u200B-\u200D\u2060]+$/;

const replaceWithSpaces = (text: string): string => text.replace(/[^\r\n]/g, ' ');

function isStrictJson(text: string): boolean {
  return callOrUndefined((): unknown => JSON.parse(text)) !== undefined;
}

/**
 * Replaces comments, trailing commas and Unicode whitespace with spaces, which preserves offsets. `parseJson` reports
 * a limited number of recoverable errors, and would miss an unrecoverable error after them.
 */
function toStrictJson(text: string): { json: string; hasComments: boolean } {
  if (isStrictJson(text)) return { json: text, hasComments: false };
  const scanner = createScanner(text);
  const edits: Edit[] = [];
  let comma: Edit | undefined;
  let hasComments = false;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const token = text.slice(start, end);
    const isComment = COMMENT.test(token);
    hasComments ||= isComment;
    if (isComment || UNICODE_WHITESPACE.test(token)) {
      if (/[^ \t\r\n]/.test(token)) edits.push({ start, end, text: replaceWithSpaces(token) });
      continue;
    }
    if (comma && (token === '}' || token === ']')) edits.push(comma);
    comma = token === ',' ? { start, end, text: ' ' } : undefined;
  }
  return { json: applyEdits(text, comma ? [...edits, comma] : edits), hasComments };
}

function decodeUtf8(host: Host, path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${toDisplayPath(host, path)} is not UTF-8 text; save it as UTF-8`);
  }
}

function convertToml(host: Host, path: string, text: string): { json: string; hasComments: boolean } {
  const result = convertTomlToJson(text);
  if ('json' in result) return { json: result.json, hasComments: /^[ \t]*#/m.test(text) };
  throw new UsageError(
    `${toDisplayPath(host, path)}:${result.line}:${result.column}: not valid TOML (${result.reason})`,
  );
}

/** Parses TOML, JSON with comments and trailing commas, or the properties of a JSON object without its braces. */
export function parseSource(host: Host, path: string, bytes: Uint8Array, { isStdin = false } = {}): Source {
  const text = decodeUtf8(host, path, bytes);
  const unfenced = text.replace(CODE_FENCE, replaceWithSpaces);
  const isToml = /\.toml$/i.test(path) || CODEX_LINE.test(unfenced);
  const { json, hasComments } = isToml ? convertToml(host, path, unfenced) : toStrictJson(unfenced);
  const isFragment = json.trimStart().startsWith('"');
  const { root, syntaxErrors, tooDeep } = parseJson(path, isFragment ? `{${json}}` : json);
  const createSourceError = (offset: number, message: string): UsageError => {
    const start = Math.max(offset - Number(isFragment), 0);
    return createLocatedError(host, { document: createDocument(path, text, 'json'), start, end: start }, message);
  };

  const [error] = syntaxErrors;
  if (error) throw createSourceError(error.start, formatSyntaxError(error));
  if (tooDeep) throw createSourceError(tooDeep.start, 'nested too deeply');
  if (!root) throw new UsageError(`${toDisplayPath(host, path)} is empty`);
  if (root.type !== 'object') throw createSourceError(root.start, 'the top level must be an object');
  return { path, root, hasComments, isToml, isStdin };
}

const MAX_BYTES = 16 * 2 ** 20;

export function readSource(host: Host, path: string): Source {
  return parseSource(host, path, readRequiredFile(host, path, MAX_BYTES));
}
