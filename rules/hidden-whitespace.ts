import { type Context, createSafeFix, createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import type { Field, Server } from '../src/model/config.ts';
import { findCodeInterpreter } from '../src/model/launcher-arguments.ts';
import type { JsonKey, JsonString } from '../src/syntax/document.ts';
import { type Edit, replaceInString } from '../src/syntax/edits.ts';
import { getProperty } from '../src/syntax/json.ts';
import { doubleBackslashes } from './support/fixes.ts';
import { INVISIBLE, stripInvisibleCharacters } from './support/invisible.ts';
import { formatField } from './support/messages.ts';

/** Tested against `entry.text`, in which NUL delimits each value. */
const PREFILTER = new RegExp(String.raw`\0[\s"']|\s\0|[\b\t\n\f\r\xa0]|${INVISIBLE.source}`);
/** Matches a path such as `C:\tools\new`, whose backslashes JSON parsed as escape sequences. */
const UNESCAPED_WINDOWS_PATH = /^(?:[\w-]+=)?[A-Za-z]:(?:\\[^\b\t\n\f\r]*)?[\b\t\n\f\r]\w/;

interface UnintendedText {
  readonly description: string;
  readonly removalTarget: string;
  readonly ranges: readonly (readonly [start: number, end: number])[];
}

function findUnintendedText(text: string, isCode: boolean): UnintendedText | undefined {
  const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
  if (start > 0 || end < text.length) {
    const position = end === 0 ? 'is only' : start > 0 ? 'starts with' : 'ends with';
    return {
      description: `${position} whitespace`,
      removalTarget: 'the whitespace',
      ranges:
        end === 0
          ? []
          : [
              [0, start],
              [end, text.length],
            ],
    };
  }
  // Non-Latin scripts and emoji use joiners and direction marks, so only ASCII text is checked.
  const invisible = /^[\t\n\r -~]*$/.test(text.replace(INVISIBLE, '')) ? [...text.matchAll(INVISIBLE)] : [];
  if (invisible.length > 0) {
    return {
      description: 'contains an invisible character',
      removalTarget: 'the invisible character',
      ranges: invisible.map(({ 0: run, index }) => [index, index + run.length]),
    };
  }
  if (isCode || !/^(?:"[^"]+"|'[^']+')$/.test(text)) return undefined;
  return {
    description: 'has a second pair of quotes',
    removalTarget: 'the inner quotes',
    ranges: [
      [0, 1],
      [text.length - 1, text.length],
    ],
  };
}

const EFFECT_MESSAGES = {
  kept: 'which Claude Code does not remove',
  fails: 'which Claude Code does not remove, so the server fails',
  trimmed: 'which is not sent, but makes Claude Code warn',
} as const;

function getEffect(role: Field['role'], { type, value }: JsonString | JsonKey): keyof typeof EFFECT_MESSAGES {
  if (role === 'command' || (role === 'header' && type === 'key')) return 'fails';
  if (role !== 'header' && role !== 'url') return 'kept';
  // A header value must be Latin-1, and a URL must start with its scheme.
  if (role === 'header' ? /[\u0100-\uFFFF]/.test(value) : /^[^\w\s$]/.test(value)) return 'fails';
  return /^[ \t\r\n]|[ \t\r\n]$/.test(value) && value.trim() !== '' ? 'trimmed' : 'kept';
}

function reportUnescapedPath(server: Server, node: JsonString, { report }: Context): void {
  report({
    at: node,
    severity: 'error',
    message: `JSON parses a backslash in ${formatField(server, node)} as an escape sequence such as \\t or \\n, so Claude Code passes a corrupted path`,
    help: 'double each backslash, or write the path with forward slashes',
    fix: doubleBackslashes(node),
  });
}

/** Reports a no-break space after the first word of a header value, such as `Bearer`. */
function checkNoBreakSpace(server: Server, { role, node }: Field, { report }: Context): void {
  const offset = role === 'header' ? node.value.search(/(?<=^[\w-]{1,20})\xa0\S/) : -1;
  if (offset < 0) return;
  report({
    at: node,
    message: `${formatField(server, node)} has a no-break space after its first word, which the server does not treat as a space`,
    help: 'replace it with an ASCII space',
    fix: createUnsafeFix('replace it with an ASCII space', replaceInString(node, offset, offset + 1, ' ')),
  });
}

function checkText(server: Server, { role, node }: Field, text: JsonString | JsonKey, { report }: Context): void {
  const unintended = findUnintendedText(text.value, findCodeInterpreter(server.entry, node) !== undefined);
  if (!unintended) return;
  const isName = text.type === 'key';
  const edits: Edit[] = unintended.ranges
    .filter(([start, end]) => start < end)
    .map(([start, end]) => replaceInString(text, start, end, ''));
  const hasKeyConflict = isName && getProperty(text.parent, stripInvisibleCharacters(text.value)) !== undefined;
  const effect = getEffect(role, text);
  // The fix is safe only if the server receives the same value afterwards.
  const createFix = effect === 'trimmed' && !/[^ -~\t\r\n]/.test(text.value) ? createSafeFix : createUnsafeFix;
  report({
    at: text,
    severity: effect === 'fails' ? 'error' : 'warning',
    message: `${isName ? 'the name ' : ''}${formatField(server, node)} ${unintended.description}, ${EFFECT_MESSAGES[effect]}`,
    help: edits.length > 0 ? `remove ${unintended.removalTarget}` : 'set a value, or use an empty string',
    fix: edits.length > 0 && !hasKeyConflict ? createFix(`remove ${unintended.removalTarget}`, ...edits) : undefined,
  });
}

export default defineRule({
  id: 'hidden-whitespace',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A value contains unintended whitespace, invisible characters or quotes',
  hasFix: true,
  serverFilter: PREFILTER,
  server(server, context) {
    for (const field of server.entry.fields) {
      if (UNESCAPED_WINDOWS_PATH.test(field.node.value)) reportUnescapedPath(server, field.node, context);
      else checkText(server, field, field.node, context);
      checkNoBreakSpace(server, field, context);
      if (field.node.key && (field.role === 'env' || field.role === 'header'))
        checkText(server, field, field.node.key, context);
    }
  },
});
