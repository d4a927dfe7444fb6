import { memoizeWeakly } from '../util/memoize.ts';

/** A half-open range of UTF-16 offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Span extends Range {
  readonly document: Document;
}

interface Node<Type extends string, Value> extends Span {
  readonly type: Type;
  readonly value: Value;
  readonly parent: Container | undefined;
  /** The key of this value, if `parent` is an object. */
  readonly key: JsonKey | undefined;
}

/** For duplicate keys the map contains the last value, like `JSON.parse` and Claude Code. */
export interface JsonObject extends Node<'object', ReadonlyMap<string, Property>> {}
export interface JsonArray extends Node<'array', readonly Json[]> {}
export interface JsonString extends Node<'string', string> {}
export interface JsonKey extends Node<'key', string> {}
export type Scalar = JsonString | Node<'number', number> | Node<'boolean', boolean> | Node<'null', null>;
export type Container = JsonObject | JsonArray;
export type Json = Container | Scalar;
export type Token = Scalar | JsonKey;
export type Property<Value extends Json = Json> = Value & { readonly key: JsonKey };

export interface ParseError extends Span {
  readonly kind:
    | 'comment'
    | 'trailing-comma'
    | 'missing-comma'
    | 'backslash'
    | 'control-character'
    | 'open-string'
    | 'smart-quote'
    | 'single-quote'
    | 'bare-word'
    | 'odd-space'
    | 'merge-marker'
    | 'code-fence'
    | 'utf-16'
    | 'unclosed'
    | 'extra-text'
    | 'fragment'
    | 'missing-colon'
    | 'unexpected'
    | 'yaml'
    | 'yaml-alias-limit'
    | 'carriage-return'
    | 'misplaced-front-matter'
    | 'unclosed-front-matter';
}

/** The text of one file, including a byte-order mark, and its parse result. */
export interface Document {
  readonly path: string;
  readonly text: string;
  /** `yaml` is the front matter of a Markdown file. `markdown` is a whole file, and has no tree. */
  readonly syntax: 'json' | 'yaml' | 'markdown';
  /** Undefined if `text` contains no value. After a syntax error, the recovered tree. */
  readonly root: Json | undefined;
  /** Every key and scalar in source order, including those of overridden duplicate keys. */
  readonly tokens: readonly Token[];
  readonly syntaxErrors: readonly ParseError[];
  /** Properties overridden by a later property with the same key. */
  readonly replaced: readonly Property[];
  /** The first value nested past the depth limit. Its content is not in the tree. */
  readonly tooDeep: Span | undefined;
  /** Whether the tree contains only selected properties. The remaining text must not be analyzed or printed. */
  readonly isPartial: boolean;
}

/** A mutable document, used during parsing. */
export type DocumentDraft = { -readonly [Key in keyof Document]: Document[Key] } & {
  tokens: Token[];
  syntaxErrors: ParseError[];
  replaced: Property[];
};

export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The deepest nesting level in a tree. */
export const MAX_DEPTH = 512;

export const BYTE_ORDER_MARK = '\uFEFF';

export const hasUtf16ByteOrderMark = (bytes: Uint8Array): boolean => bytes[0] === 0xff && bytes[1] === 0xfe;

export function createDocument(
  path: string,
  text: string,
  syntax: Document['syntax'],
  isPartial = false,
): DocumentDraft {
  return {
    path,
    text,
    syntax,
    root: undefined,
    tokens: [],
    syntaxErrors: [],
    replaced: [],
    tooDeep: undefined,
    isPartial,
  };
}

/** Returns the location for a finding about the whole file. */
export function getStartSpan(document: Document): Span {
  const start = document.root?.start ?? 0;
  return { document, start, end: Math.min(start + 1, document.text.length) };
}

export function getSourceText({ document, start, end }: Span): string {
  return document.text.slice(start, end);
}

export function containsSpan(outer: Span, inner: Span): boolean {
  return outer.document === inner.document && outer.start <= inner.start && inner.end <= outer.end;
}

/** Returns the number of leading items of `sorted` that satisfy `predicate`, by binary search. */
export function countLeading<Item>(sorted: readonly Item[], predicate: (item: Item) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (predicate(sorted[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const getLineStarts = memoizeWeakly((document: Document): readonly number[] => {
  // A carriage return is a line ending unless a line feed follows.
  const text = document.text.includes('\r') ? document.text.replace(/\r(?!\n)/g, '\n') : document.text;
  // Editors hide the byte-order mark, so it is not a column.
  const starts = [text.startsWith(BYTE_ORDER_MARK) ? 1 : 0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
});

/** Returns the line that contains `offset`, without its line ending. `number` is 1-based. */
export function getLineAt(document: Document, offset: number): Span & { readonly number: number } {
  const starts = getLineStarts(document);
  const number = countLeading(starts, (start) => start <= offset) || 1;
  const next = starts[number];
  const end = next === undefined ? document.text.length : next - (document.text.startsWith('\r\n', next - 2) ? 2 : 1);
  return { document, start: starts[number - 1] ?? 0, end, number };
}

/** Returns the 1-based line and column of `offset`. Columns count UTF-16 code units. */
export function getPositionAt(document: Document, offset: number): Position {
  const line = getLineAt(document, offset);
  return { line: line.number, column: Math.max(offset - line.start, 0) + 1 };
}
