// jsonc-parser recovers from syntax errors, and takes three times as long as a parser that stops at the first one.
import type { Container } from './document.ts';
import type { TreeBuilder } from './json.ts';

/** The keys and indexes from the root to a value. */
export type JsonPath = readonly (string | number)[];
/** Selects by path the values to add to the tree. Other values are only checked for syntax errors. */
export type Selector = (path: JsonPath) => boolean;

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string.
const STRING = /"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})[^"\\\0-\x1f]*)*"/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const SPACES = '[ \\t\\r\\n]*';
const FLAT_PROPERTY = `${STRING.source}${SPACES}:${SPACES}(?:${STRING.source}|${LITERAL.source}|\\{\\}|\\[\\])${SPACES}`;
/** An object without nested content, such as an entry of the prompt history. One match skips it. */
const FLAT_OBJECT = new RegExp(`\\{${SPACES}${FLAT_PROPERTY}(?:,${SPACES}${FLAT_PROPERTY})*\\}`, 'y');

const [TAB, LINE_FEED, CARRIAGE_RETURN, SPACE] = [0x09, 0x0a, 0x0d, 0x20];
const [QUOTE, COMMA, COLON] = [0x22, 0x2c, 0x3a];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Adds the value in `source` to `tree`. Returns false, and leaves `tree` incomplete, if `source` is not valid JSON or has
 * more than `maxDepth` levels.
 */
export function parseValidJson(source: string, tree: TreeBuilder, maxDepth: number, selector?: Selector): boolean {
  const path: (string | number)[] = [];
  let offset = 0;

  /** Moves to the next token and returns its first character code. */
  function skipWhitespace(): number {
    let index = offset;
    let code = source.charCodeAt(index);
    while (code === SPACE || code === LINE_FEED || code === CARRIAGE_RETURN || code === TAB)
      code = source.charCodeAt(++index);
    offset = index;
    return code;
  }

  function skipToken(pattern: RegExp): boolean {
    pattern.lastIndex = offset;
    if (!pattern.test(source)) return false;
    offset = pattern.lastIndex;
    return true;
  }

  function decodeString(start: number): string {
    const content = source.slice(start + 1, offset - 1);
    return content.includes('\\') ? JSON.parse(source.slice(start, offset)) : content;
  }

  function parseKey(depth: number, isSelected: boolean): boolean {
    skipWhitespace();
    const start = offset;
    if (!skipToken(STRING)) return false;
    if (isSelected) {
      const name = decodeString(start);
      path[depth] = name;
      tree.key(name, start, offset);
    }
    const hasColon = skipWhitespace() === COLON;
    offset++;
    return hasColon;
  }

  function parseContainer(type: Container['type'], depth: number, isSelected: boolean): boolean {
    const closingCode = type === 'object' ? CLOSE_BRACE : CLOSE_BRACKET;
    if (isSelected) tree.open(type, offset);
    offset++;
    for (let index = 0; skipWhitespace() !== closingCode; index++) {
      if (index > 0 && source.charCodeAt(offset++) !== COMMA) return false;
      if (type === 'object' && !parseKey(depth, isSelected)) return false;
      if (type === 'array' && isSelected) path[depth] = index;
      if (!parseValue(depth + 1, isSelected)) return false;
    }
    offset++;
    if (isSelected) tree.close(offset);
    return true;
  }

  function parseValue(depth: number, isParentSelected: boolean): boolean {
    const code = skipWhitespace();
    const start = offset;
    const isSelected = isParentSelected && (!selector || selector(path.slice(0, depth)));
    if (code === OPEN_BRACE && !isSelected && skipToken(FLAT_OBJECT)) return true;
    if (code === OPEN_BRACE || code === OPEN_BRACKET)
      return depth < maxDepth && parseContainer(code === OPEN_BRACE ? 'object' : 'array', depth, isSelected);
    if (!skipToken(code === QUOTE ? STRING : LITERAL)) return false;
    if (isSelected)
      tree.scalar(code === QUOTE ? decodeString(start) : JSON.parse(source.slice(start, offset)), start, offset);
    return true;
  }

  return parseValue(0, true) && Number.isNaN(skipWhitespace());
}
