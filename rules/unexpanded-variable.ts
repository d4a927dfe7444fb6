import {
  EDITOR_VARIABLES,
  formatHomeReference,
  normalizeUnambiguousVariables,
} from '../src/claude-code/config/editor-variables.ts';
import { findOptionReferences } from '../src/claude-code/config/variables.ts';
import { type Context, createSafeFix, createUnsafeFix, defineRule, type Severity } from '../src/engine/rule.ts';
import type { Field, Server } from '../src/model/config.ts';
import { findCodeInterpreter } from '../src/model/launcher-arguments.ts';
import type { Property } from '../src/syntax/document.ts';
import { replaceInString } from '../src/syntax/edits.ts';
import { getProperties, getValueSpan, isString } from '../src/syntax/json.ts';
import { findReferences, formatReference, SHELL_VARIABLE } from '../src/syntax/references.ts';
import { findAllMatches } from '../src/util/matches.ts';
import { toVariableName } from './support/fixes.ts';
import { formatField, formatServerName } from './support/messages.ts';

/** Matches any variable-like text except `${NAME}` and `${NAME:-text}` with an uppercase name. */
const PREFILTER = /[%~]|\{env:|\$(?!\{[A-Z][A-Z\d_]*(?::-[^$}\0]{0,200})?\})/;
const MAX_FINDINGS_PER_FIELD = 10;
const VARIABLE_LIKE = new RegExp(
  [
    /\$\{\{[^{}]{0,200}\}\}/, // ${{ NAME }}
    /\$\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}\}/, // ${…}, with one level of nesting
    /\$\{\w*/, // unclosed
    /(?<!\$)\{env:\w+\}|\$env:\w+/,
    /\$\([a-z][^()]{0,200}\)?/, // $(command)
    SHELL_VARIABLE,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Text that resembles a variable reference, but that Claude Code does not expand. */
interface UnsupportedReference {
  /** The text for the message. It omits the default value, which may be a secret. */
  readonly displayText: string;
  readonly suggestion?: string | undefined;
  readonly help?: string;
  readonly severity?: Severity;
  /** Whether a shell or interpreter would not expand it either. */
  readonly isInvalidInCode?: boolean;
}

function parseBracedReference(
  sourceText: string,
  body: string,
  isPlugin: boolean,
  platform: NodeJS.Platform,
): UnsupportedReference | undefined {
  const getReplacement = EDITOR_VARIABLES.get(body);
  if (getReplacement)
    return {
      displayText: sourceText,
      suggestion: getReplacement(isPlugin, platform),
      isInvalidInCode: body.startsWith('workspace'),
    };
  if (/^[A-Za-z_]\w*$|^user_config\./.test(body)) return undefined;
  const [, prefix = '', rest = ''] = /^(env[:.]|input:|)(.*)$/s.exec(body) ?? [];
  if (prefix === 'input:')
    return { displayText: sourceText, suggestion: formatReference(toVariableName(rest)), isInvalidInCode: true };

  const [, name, operator, operand = ''] = /^\s*([A-Za-z_]\w*)\s*(?:(:-|:?[-=?+]|:)(.*))?$/s.exec(rest) ?? [];
  if (!name) return { displayText: '${…}' };
  if (!operator) return { displayText: sourceText, suggestion: formatReference(name) };
  const displayText = `\${${prefix}${name}${operator}…}`;
  if (operator === ':-' && /\$[{(]/.test(operand)) {
    return {
      displayText: `a variable or command inside the default of ${name}`,
      help: 'use a literal default, or start the server through sh -c',
    };
  }
  if (operator === ':-' && !prefix) return undefined;
  if (operator.endsWith('?')) return { displayText, suggestion: formatReference(name) };
  // `${MY-TOKEN}` is more likely a hyphenated name, and `${config:x}` another client's syntax.
  const isDefault =
    operator === ':-' ||
    (/^[A-Z_]/.test(name) && !operator.endsWith('+') && !/^-[A-Z][A-Z_-]*$/.test(operator + operand));
  const isSubstring = operator === ':' && /^\d+:\d+$/.test(operand);
  if (!isDefault || isSubstring) return { displayText };
  return {
    displayText,
    suggestion: formatReference(name, operand),
    help: `write ${formatReference(name, '…')}`,
  };
}

function parseUnsupportedReference(
  sourceText: string,
  { role }: Field,
  isPlugin: boolean,
  platform: NodeJS.Platform,
): UnsupportedReference | undefined {
  if (sourceText === '~')
    return {
      displayText: '~',
      suggestion: formatHomeReference(platform),
      severity: role === 'command' ? 'error' : 'warning',
    };
  if (sourceText.startsWith('$('))
    return { displayText: '$(…)', severity: 'warning', help: 'start the server through sh -c, or use a variable' };
  if (/^\$\{\w*$/.test(sourceText)) return { displayText: 'an unclosed ${', help: 'add the closing }' };
  if (sourceText.startsWith('${') && !sourceText.startsWith('${{'))
    return parseBracedReference(sourceText, sourceText.slice(2, -1), isPlugin, platform);
  const name = /([A-Za-z_]\w*)[\s%}]*$/.exec(sourceText)?.[1];
  const suggestion = name && formatReference(name);
  if (sourceText.includes('{')) return { displayText: sourceText, suggestion };
  return { displayText: sourceText, suggestion, severity: role === 'command' ? 'error' : 'warning' };
}

function checkField(server: Server, field: Field, { workspace, report }: Context): void {
  const { platform } = workspace.host;
  const { node } = field;
  let remainingCount = MAX_FINDINGS_PER_FIELD;
  for (const { 0: sourceText, index } of findAllMatches(VARIABLE_LIKE, node.value)) {
    // `VARIABLE_LIKE` does not match the end of a very long default, which Claude Code does expand.
    if (!sourceText.endsWith('}') && field.references.some(({ start }) => start === index)) continue;
    const unsupported = parseUnsupportedReference(sourceText, field, server.plugin !== undefined, platform);
    if (!unsupported || (!unsupported.isInvalidInCode && findCodeInterpreter(server.entry, node))) continue;
    const { displayText, suggestion, severity } = unsupported;
    const isUnambiguous = normalizeUnambiguousVariables(server, sourceText, platform) === suggestion;
    const end = index + sourceText.length;
    const help =
      unsupported.help ??
      (suggestion
        ? `write ${suggestion}`
        : 'only ${NAME} and ${NAME:-default} are expanded, with letters, digits and _ in the name');
    report({
      at: getValueSpan(node, index, end),
      severity,
      message: `Claude Code does not expand ${displayText}, so ${formatField(server, node)} keeps it as text`,
      help,
      fix: suggestion
        ? (isUnambiguous ? createSafeFix : createUnsafeFix)(help, replaceInString(node, index, end, suggestion))
        : undefined,
    });
    if (--remainingCount === 0) return;
  }
}

/** Reports references in the keys and values where Claude Code does not expand `${NAME}`. */
function checkUnexpandedFields(server: Server, context: Context): void {
  const { fields, env, headers, oauth } = server.entry;
  const oauthValues = getProperties(oauth)
    .filter(isString)
    .filter(({ key }) => !/secret/i.test(key.value));
  const agentValues =
    server.scope === 'agent'
      ? fields.filter(({ role }) => role !== 'header' && role !== 'command').map(({ node }) => node)
      : [];
  for (const text of [server.key, ...[...env, ...headers].map(({ key }) => key), ...oauthValues, ...agentValues]) {
    const reference =
      findReferences(text.value)[0] ?? (text.parent === oauth ? findOptionReferences(text.value)[0] : undefined);
    if (!reference || server.errors.some((error) => 'node' in error && error.node === text)) continue;
    const isOauth = text.parent === oauth;
    if (text.type === 'string' && !isOauth && findCodeInterpreter(server.entry, text)) continue;
    context.report({
      at: getValueSpan(text, reference.start, reference.end),
      message: `Claude Code expands no variable in ${text.type === 'key' ? 'a name' : isOauth ? '"oauth"' : "an agent's server, outside its headers"}, so ${formatServerName(server)} keeps ${formatReference(reference.name)} as text`,
      help:
        text.type === 'key' || isOauth
          ? 'write the literal value'
          : 'define the server in .mcp.json, and list only its name in the agent',
    });
  }
}

const isInName = ({ key }: Property): boolean => key.value.includes('${');

export default defineRule({
  id: 'unexpanded-variable',
  category: 'behaviour',
  severity: 'error',
  summary: 'Text that looks like a variable is not expanded',
  hasFix: true,
  server(server, context) {
    const { entry, key, scope } = server;
    if (PREFILTER.test(entry.text)) for (const field of entry.fields) checkField(server, field, context);
    const hasUnexpandedFields =
      entry.oauth ||
      scope === 'agent' ||
      key.value.includes('${') ||
      entry.env.some(isInName) ||
      entry.headers.some(isInName);
    if (hasUnexpandedFields) checkUnexpandedFields(server, context);
  },
});
