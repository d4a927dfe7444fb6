// Applies the rules for `.mcp.json` to JSON that is embedded in Markdown.
import { SERVERS_KEY } from '../../../src/claude-code/config/server-map.ts';
import type { CodeBlock } from '../../../src/claude-code/documentation/snippets.ts';
import { createIsolatedHost, loadIsolatedFiles } from '../../../src/claude-code/workspace/isolated-file.ts';
import type { Finding, Fix, Problem, Rule } from '../../../src/engine/rule.ts';
import { runRules } from '../../../src/engine/run.ts';
import type { Workspace } from '../../../src/model/workspace.ts';
import { isPlaceholder } from '../../../src/secrets/secret-patterns.ts';
import type { Document, ParseError, Range } from '../../../src/syntax/document.ts';
import { getProperties, getProperty, getTokensInRange } from '../../../src/syntax/json.ts';
import commandWithArguments from '../../command-with-arguments.ts';
import foreignField from '../../foreign-field.ts';
import invalidField from '../../invalid-field.ts';
import invalidJson from '../../invalid-json.ts';
import missingWrapper from '../../missing-wrapper.ts';
import reservedName from '../../reserved-name.ts';
import unknownType from '../../unknown-type.ts';
import urlWithoutType from '../../url-without-type.ts';

/** The rules whose errors prevent a server from starting on every machine, whatever values the reader fills in. */
const ENTRY_RULES: readonly Rule[] = [
  commandWithArguments,
  foreignField,
  invalidField,
  invalidJson,
  missingWrapper,
  reservedName,
  unknownType,
  urlWithoutType,
];
/** A string, or in group 1 a comment or an elision with its comma. */
const STRING_OR_OMISSION =
  /"(?:\.{3}|…)"\s*:\s*(?:"[^"\n]*"|\{\s*\}),?|"(?:[^"\\\n]|\\.)*"|\/\/.*|#.*|\/\*(?:[^*]|\*(?!\/))*(?:\*\/)?|(?:\.{3}|…)[^\n"{}[\]]*/g;
/** The syntax errors of an excerpt, a template or several examples in one block. */
const EXCERPT_ERRORS: readonly ParseError['kind'][] = ['fragment', 'extra-text', 'bare-word', 'unexpected', 'unclosed'];
/** The keys of an entry that shows only what to add to an existing one. */
const PARTIAL_ENTRY_KEY = /^(?:env|args|headers|headersHelper|oauth|timeout|alwaysLoad|description)$/;

/** JSON text whose offsets, plus `offset`, are those of a Markdown file. */
export interface EmbeddedJson {
  readonly text: string;
  readonly offset: number;
  /** Matches the text that a fix cannot insert at this position of the file. */
  readonly forbiddenText?: RegExp | undefined;
}

/** Replaces comments and elisions with spaces, which preserves offsets. */
export function removeOmissions(json: string): string {
  return json.replace(STRING_OR_OMISSION, (match) =>
    /^"(?!(?:\.{3}|…)"\s*:)/.test(match) ? match : match.replace(/[^\r\n]/g, ' '),
  );
}

function isIllustration({ at, server }: Finding): boolean {
  const [token] = getTokensInRange(at.document, at.start, at.end);
  const value = token?.type === 'key' ? getProperty(token.parent, token.value)?.value : token?.value;
  if (typeof value === 'string' && (isPlaceholder(value) || /<[^<>]+>|\.{3}|…|\w ?\| ?\w|path.to/i.test(value)))
    return true;
  const entry = server?.node;
  if (entry?.type !== 'object') return false;
  const keys = getProperties(entry).map(({ key }) => key.value);
  return at.start === server?.key.start && keys.every((key) => key === 'type' || PARTIAL_ENTRY_KEY.test(key));
}

/** Returns the errors of `json`, the text of a `.mcp.json`, at their locations in `document`. */
export function findJsonProblems(
  { host, profile }: Workspace,
  document: Document,
  json: EmbeddedJson,
  isStrictJson: boolean,
): Problem[] {
  const text = removeOmissions(json.text);
  const workspace = loadIsolatedFiles(createIsolatedHost(host, [text]), profile);
  const { root, syntaxErrors = [] } = workspace.files[0]?.document ?? {};
  // In a plugin manifest, "mcpServers" can be a path or an array.
  const hasServerMap = (getProperty(root, SERVERS_KEY) ?? getProperty(root, 'servers'))?.type === 'object';
  if (!hasServerMap || syntaxErrors.some(({ kind }) => EXCERPT_ERRORS.includes(kind))) return [];

  const shift = ({ start, end }: Range): Range => ({ start: start + json.offset, end: end + json.offset });
  const relocateFix = (fix: Fix): Fix | undefined => {
    const edits = fix.edits.map((edit) => ({ ...edit, ...shift(edit) }));
    // An edit must not delete a comment, an elision or a block quote marker.
    const isExact = edits.every(
      ({ start, end, text: inserted }) =>
        document.text.slice(start, end) === text.slice(start - json.offset, end - json.offset) &&
        !json.forbiddenText?.test(inserted),
    );
    return isExact ? { ...fix, edits } : undefined;
  };
  const reportsSyntax = isStrictJson && text === json.text;
  return runRules(workspace, ENTRY_RULES)
    .filter((finding) => finding.severity === 'error' && !isIllustration(finding))
    .filter(({ rule }) => reportsSyntax || rule !== invalidJson.id)
    .map(({ rule, at, message, help, fix }) => ({
      at: { document, ...shift(at) },
      message,
      help,
      cause: rule === invalidJson.id ? message : undefined,
      fix: fix && relocateFix(fix),
    }));
}

export function findBlockProblems(workspace: Workspace, document: Document, block: CodeBlock): Problem[] {
  const json = { text: block.text, offset: block.start, forbiddenText: block.isQuoted ? /\n/ : undefined };
  return findJsonProblems(workspace, document, json, !/^json[c5]$/.test(block.language));
}
