// The yaml package takes longer than all other work on a file, so the forms that most front matter uses are parsed here:
// block maps and sequences, block scalars, and scalars and flow sequences on one line. Anything else is declined.
import { createDocument, type Document, type Scalar } from './document.ts';
import { createTreeBuilder, type TreeBuilder } from './json.ts';

const QUOTED = String.raw`"[^"\\\t\r\n]*(?:\\["\\n][^"\\\t\r\n]*){0,999}"|'[^'\t\r\n]*'`;
const SCALAR = new RegExp(String.raw`${QUOTED}|[\w/$(<](?:[^\t\r\n]*[^ \t\r\n])?`, 'y');
const FLOW_SCALAR = new RegExp(String.raw`${QUOTED}|[\w/$(<](?:[^\t\r\n,[\]{}]*[^ \t\r\n,[\]{}])?`, 'y');
const LITERAL = /^(?:true|false|null|0|[1-9]\d{0,8})$/;
/** An unquoted key or value that YAML does not read as this text. */
const SPECIAL_SCALAR = /^(?:true|false|null|\d+(?:\.\d*)?(?:e[-+]?\d+)?|0[xo]\w*)$|: | #|:$/i;
const KEY = /[A-Za-z][\w-]{0,99}:(?=[ \r\n])/y;
const SPACES = / */y;
const LINE_END = / *\r?\n/y;
/** An indented comment can extend the range of the preceding value. */
const IGNORED_LINE = /(?: *|#[^\r\n]*)\r?\n/y;
const BLOCK_SCALAR_HEADER = /[|>]-?\r?\n/y;
const BLOCK_SCALAR_LINE = /( *)([^\r\n]*)\r?\n/y;
const MAX_DEPTH = 32;

/** Each function of the parser advances `offset`, and returns false to decline. */
interface Parser {
  readonly source: string;
  readonly tree: TreeBuilder;
  offset: number;
}

function skipPattern(parser: Parser, pattern: RegExp): boolean {
  pattern.lastIndex = parser.offset;
  if (!pattern.test(parser.source)) return false;
  parser.offset = pattern.lastIndex;
  return true;
}

/** Moves from the start of a line to the next content. Returns its indentation, or -1 at the end. */
function skipToContent(parser: Parser): number {
  while (skipPattern(parser, IGNORED_LINE));
  const lineStart = parser.offset;
  skipPattern(parser, SPACES);
  return parser.offset < parser.source.length ? parser.offset - lineStart : -1;
}

function decodeScalar(text: string): Scalar['value'] | undefined {
  if (text[0] === '"') return text.slice(1, -1).replace(/\\(.)/g, (_, code: string) => (code === 'n' ? '\n' : code));
  if (text[0] === "'") return text.slice(1, -1);
  if (!SPECIAL_SCALAR.test(text)) return text;
  return LITERAL.test(text) ? JSON.parse(text) : undefined;
}

function parseScalar(parser: Parser, pattern: RegExp): boolean {
  const start = parser.offset;
  const value = skipPattern(parser, pattern) ? decodeScalar(parser.source.slice(start, parser.offset)) : undefined;
  if (value !== undefined) parser.tree.scalar(value, start, parser.offset);
  return value !== undefined;
}

function parseFlowSequence(parser: Parser): boolean {
  parser.tree.open('array', parser.offset++);
  skipPattern(parser, SPACES);
  for (let isFirst = true; !skipPattern(parser, / *\]/y); isFirst = false)
    if (!((isFirst || skipPattern(parser, / *, */y)) && parseScalar(parser, FLOW_SCALAR))) return false;
  parser.tree.close(parser.offset);
  return true;
}

/** Parses the lines after the header that starts at `start`. They must be indented more than `parentIndent`. */
function parseBlockScalar(parser: Parser, start: number, parentIndent: number): boolean {
  const { source } = parser;
  const isFolded = source[start] === '>';
  const lines: string[] = [];
  let indent: number | undefined;
  BLOCK_SCALAR_LINE.lastIndex = parser.offset;
  for (let match = BLOCK_SCALAR_LINE.exec(source); match; match = BLOCK_SCALAR_LINE.exec(source)) {
    const { 1: spaces = '', 2: content = '' } = match;
    indent ??= content ? spaces.length : parentIndent;
    if (content && spaces.length < indent) break;
    // Additional indentation is content in a blank line, and prevents folding.
    if (indent <= parentIndent || content[0] === '\t' || (spaces.length > indent && (isFolded || !content)))
      return false;
    lines.push(spaces.slice(indent) + content);
    if (content) parser.offset = BLOCK_SCALAR_LINE.lastIndex;
  }
  while (lines.at(-1) === '') lines.pop();
  const text = isFolded ? lines.join('\n').replace(/\n(\n*)/g, (_, rest: string) => rest || ' ') : lines.join('\n');
  parser.tree.scalar(source[start + 1] === '-' ? text : `${text}\n`, start, parser.offset);
  return lines.length > 0;
}

/** Parses a value that starts on the current line, and moves to the start of the line after it. */
function parseInlineValue(parser: Parser, parentIndent: number): boolean {
  const start = parser.offset;
  if (skipPattern(parser, BLOCK_SCALAR_HEADER)) return parseBlockScalar(parser, start, parentIndent);
  const isParsed = parser.source[start] === '[' ? parseFlowSequence(parser) : parseScalar(parser, SCALAR);
  return isParsed && skipPattern(parser, LINE_END);
}

const isAtItem = ({ source, offset }: Parser): boolean => source.startsWith('- ', offset);

function parseProperty(parser: Parser, indent: number, depth: number): boolean {
  const start = parser.offset;
  if (!skipPattern(parser, KEY)) return false;
  const key = parser.source.slice(start, parser.offset - 1);
  if (SPECIAL_SCALAR.test(key)) return false;
  parser.tree.key(key, start, parser.offset - 1);
  if (!skipPattern(parser, LINE_END)) return skipPattern(parser, SPACES) && parseInlineValue(parser, indent);
  const valueIndent = skipToContent(parser);
  const hasValue = valueIndent > indent || (valueIndent === indent && isAtItem(parser));
  return hasValue && parseBlock(parser, valueIndent, depth + 1);
}

function parseItem(parser: Parser, indent: number, depth: number): boolean {
  parser.offset += 2;
  KEY.lastIndex = parser.offset;
  return KEY.test(parser.source) ? parseBlock(parser, indent + 2, depth + 1) : parseInlineValue(parser, indent);
}

/** Parses the map or sequence whose entries are at column `indent`, and moves to the start of the line after it. */
function parseBlock(parser: Parser, indent: number, depth: number): boolean {
  const isSequence = isAtItem(parser);
  parser.tree.open(isSequence ? 'array' : 'object', parser.offset);
  while (depth < MAX_DEPTH && (isSequence ? parseItem : parseProperty)(parser, indent, depth)) {
    const end = parser.offset;
    const nextIndent = skipToContent(parser);
    if (nextIndent > indent) break;
    if (nextIndent === indent && (!isSequence || isAtItem(parser))) continue;
    parser.offset = end;
    parser.tree.close(end);
    return true;
  }
  return false;
}

/** Parses the YAML in `text.slice(start, end)` as `parseFrontMatter` does, or returns undefined. */
export function parseSimpleFrontMatter(path: string, text: string, start: number, end: number): Document | undefined {
  const document = createDocument(path, text, 'yaml');
  const parser = { source: text.slice(0, end), tree: createTreeBuilder(document), offset: start };
  return skipToContent(parser) === 0 && parseBlock(parser, 0, 0) && skipToContent(parser) < 0 ? document : undefined;
}
