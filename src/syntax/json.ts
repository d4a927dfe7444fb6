import { memoizeLast, memoizeWeakly } from '../util/memoize.ts';
import {
  type Container,
  countLeading,
  type Document,
  type DocumentDraft,
  type Json,
  type JsonKey,
  type JsonObject,
  type JsonString,
  type Property,
  type Scalar,
  type Span,
  type Token,
} from './document.ts';

export function getProperty(node: Json | undefined, key: string): Property | undefined {
  return node?.type === 'object' ? node.value.get(key) : undefined;
}

export function getString(node: Json | undefined, key: string): Property<JsonString> | undefined {
  const property = getProperty(node, key);
  return property?.type === 'string' ? property : undefined;
}

export function getObject(node: Json | undefined, key: string): Property<JsonObject> | undefined {
  const property = getProperty(node, key);
  return property?.type === 'object' ? property : undefined;
}

export function getProperties(node: Json | undefined): Property[] {
  return node?.type === 'object' ? [...node.value.values()] : [];
}

export function getArrayItems(node: Json | undefined): readonly Json[] {
  return node?.type === 'array' ? node.value : [];
}

/** Returns the items of an array, or any other `node` as a one-element array. */
export function toNodeArray(node: Json | undefined): readonly Json[] {
  return node === undefined || node.type === 'array' ? getArrayItems(node) : [node];
}

export function isString<Value extends Json>(node: Value): node is Value & JsonString {
  return node.type === 'string';
}

/** Converts `node` to the value that `JSON.parse` would return. */
export function toValue(node: Json): unknown {
  if (node.type === 'array') return node.value.map(toValue);
  if (node.type !== 'object') return node.value;
  const object: Record<string, unknown> = {};
  node.value.forEach((property, name) => {
    if (name === '__proto__') Object.defineProperty(object, name, { value: toValue(property), enumerable: true });
    else object[name] = toValue(property);
  });
  return object;
}

/** Compares by value, ignoring formatting and key order. */
export function isSameValue(left: Json | undefined, right: Json | undefined): boolean {
  if (left?.type === 'object' && right?.type === 'object') {
    const hasSameValue = (property: Property): boolean => isSameValue(property, right.value.get(property.key.value));
    return left.value.size === right.value.size && getProperties(left).every(hasSameValue);
  }
  if (left?.type === 'array' && right?.type === 'array') {
    return (
      left.value.length === right.value.length &&
      left.value.every((item, index) => isSameValue(item, right.value[index]))
    );
  }
  return left?.value === right?.value;
}

/** In a shorter array, a linear search is faster. */
const MIN_BISECTED_LENGTH = 32;

/** Returns the index of `item` in its parent array. */
export function getItemIndex(item: Json): number {
  const siblings = getArrayItems(item.parent);
  if (siblings.length < MIN_BISECTED_LENGTH) return siblings.indexOf(item);
  // The items of a YAML alias share one position.
  return siblings.indexOf(
    item,
    countLeading(siblings, ({ start }) => start < item.start),
  );
}

/** Returns the JSON path of `node` relative to `ancestor`, such as `oauth.scopes` or `args[2]`. */
export function getJsonPath(node: Json, ancestor: Json | undefined = node.document.root): string {
  if (node === ancestor || !node.parent) return '';
  const parentPath = getJsonPath(node.parent, ancestor);
  if (!node.key) return `${parentPath}[${getItemIndex(node)}]`;
  return parentPath ? `${parentPath}.${node.key.value}` : node.key.value;
}

/** Returns the keys and scalars that overlap the range from `start` to `end`. */
export function getTokensInRange({ tokens }: Document, start: number, end: number): readonly Token[] {
  const firstIndex = countLeading(tokens, (token) => token.end <= start);
  let endIndex = firstIndex;
  while (endIndex < tokens.length && (tokens[endIndex] as Token).start < end) endIndex++;
  return tokens.slice(firstIndex, endIndex);
}

/** Returns the span at which to report `node`: a scalar itself, or the key or opening bracket of a container. */
export function getHeadSpan(node: Json | JsonKey): Span {
  if (node.type !== 'object' && node.type !== 'array') return node;
  return node.key ?? { document: node.document, start: node.start, end: node.start + 1 };
}

/** Returns the source offset of each character of `node.value`. */
const getCharacterOffsets = memoizeWeakly((node: JsonString | JsonKey): readonly number[] => {
  const characters = node.document.text.slice(node.start + 1, node.end).matchAll(/\\u[\da-f]{4}|\\.|./gis);
  return Array.from(characters, ({ index }) => node.start + 1 + index);
});

/** Returns the source offset of `node.value`, unless it is written with escapes. One string can have many findings. */
const findVerbatimOffset = memoizeLast(({ document, value, start, end }: JsonString | JsonKey): number | undefined => {
  const padding = end - start - value.length;
  const offset = start + padding / 2;
  return (padding === 0 || padding === 2) && document.text.startsWith(value, offset) ? offset : undefined;
});

/** Returns the source span of `node.value.slice(start, end)`, or `node` if the offsets cannot be mapped. */
export function getValueSpan(node: JsonString | JsonKey, start: number, end: number): Span {
  const { document, value } = node;
  const valueOffset = findVerbatimOffset(node);
  if (valueOffset !== undefined) return { document, start: valueOffset + start, end: valueOffset + end };
  const offsets = document.text[node.start] === '"' ? getCharacterOffsets(node) : [];
  if (offsets.length !== value.length + 1) return node;
  return { document, start: offsets[start] ?? node.start, end: offsets[end] ?? node.end };
}

/** The callbacks through which a parser adds nodes to a document. */
export interface TreeBuilder {
  key(name: string, start: number, end: number): void;
  scalar(value: Scalar['value'], start: number, end: number): void;
  open(type: Container['type'], start: number): void;
  close(end: number): void;
  /** The innermost container that is still open. */
  current(): Container | undefined;
}

/** Interning repeated keys saves memory, and speeds up comparison and property access. */
const internedKeys = new Map<string, string>();
const MAX_INTERNED_KEYS = 256;
const MAX_INTERNED_LENGTH = 32;

function internKey(key: string): string {
  const interned = internedKeys.get(key);
  if (interned !== undefined || internedKeys.size === MAX_INTERNED_KEYS || key.length > MAX_INTERNED_LENGTH)
    return interned ?? key;
  // A property name is V8's unique copy of a string, so it is compared with a literal by address.
  const [unique = key] = Object.keys({ [key]: true });
  internedKeys.set(unique, unique);
  return unique;
}

export function createTreeBuilder(document: DocumentDraft): TreeBuilder {
  let parent: Container | undefined;
  let key: JsonKey | undefined;

  function addNode(type: Json['type'], value: Json['value'], start: number, end: number): Json {
    // One hidden class for all nodes keeps property access fast. Each caller passes a matching `type` and `value`.
    const node = { type, value, document, start, end, parent, key } as Json;
    if (!parent) document.root ??= node;
    else if (parent.type === 'array') (parent.value as Json[]).push(node);
    else if (key) {
      const duplicate = parent.value.get(key.value);
      if (duplicate) document.replaced.push(duplicate);
      (parent.value as Map<string, Json>).set(key.value, node);
    }
    key = undefined;
    return node;
  }

  return {
    key(value, start, end) {
      key = { type: 'key', value: internKey(value), document, start, end, parent, key: undefined };
    },
    scalar(value, start, end) {
      if (key) document.tokens.push(key);
      const type = value === null ? 'null' : (typeof value as 'string' | 'number' | 'boolean');
      document.tokens.push(addNode(type, value, start, end) as Scalar);
    },
    open(type, start) {
      if (key) document.tokens.push(key);
      parent = addNode(type, type === 'object' ? new Map() : [], start, start + 1) as Container;
    },
    close(end) {
      if (parent) (parent as { end: number }).end = end;
      parent = parent?.parent;
      key = undefined;
    },
    current: () => parent,
  };
}
