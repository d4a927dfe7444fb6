import {
  type Document,
  getLineAt,
  getSourceText,
  type Json,
  type JsonKey,
  type JsonObject,
  type JsonString,
  type Property,
  type Span,
} from './document.ts';
import { getProperties, getValueSpan } from './json.ts';

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export function sortEdits(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((left, right) => left.start - right.start || left.end - right.end);
}

/** Applies `edits`, which must not overlap, to `text`. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copiedOffset = 0;
  for (const edit of sortEdits(edits)) {
    result += text.slice(copiedOffset, edit.start) + edit.text;
    copiedOffset = edit.end;
  }
  return result + text.slice(copiedOffset);
}

export function replaceRange({ start, end }: Pick<Span, 'start' | 'end'>, text: string): Edit {
  return { start, end, text };
}

const insertText = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });

export function replaceValue(node: Json | JsonKey, value: string | number | boolean): Edit {
  return replaceRange(node, JSON.stringify(value));
}

/** Replaces `node.value.slice(start, end)` with `text`, and preserves the escape sequences around it. */
export function replaceInString(node: JsonString | JsonKey, start: number, end: number, text: string): Edit {
  const span = getValueSpan(node, start, end);
  if (span === node) return replaceValue(node, node.value.slice(0, start) + text + node.value.slice(end));
  return replaceRange(span, JSON.stringify(text).slice(1, -1));
}

/** Returns the span of an array item, or of a property including its key. */
function getFullSpan(node: Json): Span {
  return { document: node.document, start: (node.key ?? node).start, end: node.end };
}

function skipWhitespace(text: string, startOffset: number, step: 1 | -1): number {
  let offset = startOffset;
  while (/\s/.test(text[step === 1 ? offset : offset - 1] ?? '')) offset += step;
  return offset;
}

/**
 * Returns the whitespace to write after a comma next to `node`: a line ending and indentation, a space, or nothing in
 * minified text.
 */
function getSeparatorWhitespace(node: Json): string {
  const { document, start } = getFullSpan(node);
  const whitespace = document.text.slice(skipWhitespace(document.text, start, -1), start);
  return whitespace || (detectColonStyle(node) === ':' ? '' : ' ');
}

function detectColonStyle(node: Json | undefined): string {
  if (!node) return ': ';
  if (!node.key) return detectColonStyle(node.parent);
  return node.key.end + 1 === node.start ? ':' : ': ';
}

export function insertPropertyBefore(next: Property, key: string, json: string): Edit {
  return insertText(
    next.key.start,
    `${JSON.stringify(key)}${detectColonStyle(next)}${json},${getSeparatorWhitespace(next)}`,
  );
}

export function insertPropertyAfter(previous: Property, key: string, json: string): Edit {
  return insertText(
    previous.end,
    `,${getSeparatorWhitespace(previous)}${JSON.stringify(key)}${detectColonStyle(previous)}${json}`,
  );
}

export function insertItemsBefore(next: Json, values: readonly string[]): Edit {
  return insertText(
    next.start,
    values.map((value) => `${JSON.stringify(value)},${getSeparatorWhitespace(next)}`).join(''),
  );
}

export function insertItemsAfter(previous: Json, values: readonly string[]): Edit {
  return insertText(
    previous.end,
    values.map((value) => `,${getSeparatorWhitespace(previous)}${JSON.stringify(value)}`).join(''),
  );
}

/** Formats `values` as a single-line array, with the spacing used around `siblingNode`. */
export function formatInlineArray(values: readonly string[], siblingNode: Json): string {
  return `[${values.map((value) => JSON.stringify(value)).join(detectColonStyle(siblingNode) === ':' ? ',' : ', ')}]`;
}

/** Removes a property or array item with its comma. */
export function removeNode(node: Json): Edit {
  const { document, start, end } = getFullSpan(node);
  const { text } = document;
  const after = skipWhitespace(text, end, 1);
  if (text[after] === ',') return replaceRange({ start, end: skipWhitespace(text, after + 1, 1) }, '');
  const before = skipWhitespace(text, start, -1);
  return replaceRange({ start: text[before - 1] === ',' ? before - 1 : before, end }, '');
}

/** Removes a span with its leading whitespace, and the whole line if it is otherwise empty. */
export function removeText({ document, start, end }: Span): Edit {
  const { text } = document;
  const lineStart = getLineAt(document, start).start;
  const removalStart = Math.max(skipWhitespace(text, start, -1), lineStart);
  const lineEnding = removalStart === lineStart ? (/^[ \t]*\r?\n/.exec(text.slice(end, end + 80))?.[0] ?? '') : '';
  return replaceRange({ start: removalStart, end: end + lineEnding.length }, '');
}

function getIndentAt(document: Document, offset: number): string {
  const { start } = getLineAt(document, offset);
  return document.text.slice(start, Math.min(skipWhitespace(document.text, start, 1), offset));
}

function replaceIndent(text: string, oldIndent: string, newIndent: string): string {
  return text.replaceAll(`\n${oldIndent}`, `\n${newIndent}`);
}

/** Returns the span between the braces of an object, without leading and trailing whitespace. */
function getContentSpan({ document, start, end }: JsonObject): Span {
  const contentStart = skipWhitespace(document.text, start + 1, 1);
  return { document, start: contentStart, end: Math.max(contentStart, skipWhitespace(document.text, end - 1, -1)) };
}

/** Replaces `property` with the properties of its object value. */
export function unwrapObject(property: Property<JsonObject>): Edit {
  const content = getContentSpan(property);
  if (content.start === content.end) return removeNode(property);
  const [innerIndent, outerIndent] = [
    getIndentAt(property.document, content.start),
    getIndentAt(property.document, property.key.start),
  ];
  return replaceRange(getFullSpan(property), replaceIndent(getSourceText(content), innerIndent, outerIndent));
}

/** Moves the properties from `first` to `last` into a new object under `key`. */
export function wrapProperties(first: Property, last: Property, key: string): Edit {
  const span = { document: first.document, start: first.key.start, end: last.end };
  const opening = `${JSON.stringify(key)}${detectColonStyle(first)}{`;
  const lineEnding = /\r?\n/.exec(getSeparatorWhitespace(first))?.[0];
  if (!lineEnding) return replaceRange(span, `${opening}${getSourceText(span)}}`);
  const indent = getIndentAt(span.document, span.start);
  const nestedIndent = indent + indent;
  return replaceRange(
    span,
    `${opening}${lineEnding}${nestedIndent}${replaceIndent(getSourceText(span), indent, nestedIndent)}${lineEnding}${indent}}`,
  );
}

/** Appends a property to `object`. `json` is its value, as JSON text whose first line is not indented. */
export function appendProperty(object: JsonObject, key: string, json: string): Edit {
  const last = getProperties(object).reduce<Property | undefined>(
    (latest, property) => (latest && latest.end > property.end ? latest : property),
    undefined,
  );
  const lineEnding = /\r?\n/.exec(object.document.text)?.[0] ?? '\n';
  const indentJson = (indent: string): string => json.replace(/\r?\n/g, lineEnding + indent);
  if (last) return insertPropertyAfter(last, key, indentJson(getIndentAt(last.document, last.key.start)));
  // In a partial document, an object can have properties that are not in the tree.
  const contentStart = skipWhitespace(object.document.text, object.start + 1, 1);
  if (object.document.text[contentStart] === '"') {
    const separator = object.document.text.slice(object.start + 1, contentStart);
    const value = indentJson(getIndentAt(object.document, contentStart));
    return replaceRange(
      { start: contentStart, end: contentStart },
      `${JSON.stringify(key)}:${separator && ' '}${value},${separator}`,
    );
  }
  const outerIndent = getIndentAt(object.document, object.start);
  const innerIndent = outerIndent + (outerIndent || '  ');
  const property = `${JSON.stringify(key)}: ${indentJson(innerIndent)}`;
  return replaceRange(
    { start: object.start + 1, end: skipWhitespace(object.document.text, object.start + 1, 1) },
    `${lineEnding}${innerIndent}${property}${lineEnding}${outerIndent}`,
  );
}

/** Appends a copy of `property` to `target`, an object in the same document. */
export function copyProperty(property: Property, target: JsonObject): Edit {
  return appendProperty(target, property.key.value, toPropertyText(property).json);
}

/** A property as text. The lines of `json` are indented as if the key were in the first column. */
export interface PropertyText {
  readonly name: string;
  readonly json: string;
}

export function toPropertyText(property: Property): PropertyText {
  const indent = getIndentAt(property.document, property.key.start);
  return { name: property.key.value, json: replaceIndent(getSourceText(property), indent, '') };
}

/** Removes `properties` from `object`, with edits that do not overlap. */
export function removeProperties(object: JsonObject, properties: readonly Property[]): Edit[] {
  const removed = new Set(properties);
  const lastKept = getProperties(object).findLast((property) => !removed.has(property));
  if (!lastKept) return [replaceRange(object, '{}')];
  const trailingEnd = properties.reduce((end, property) => Math.max(end, property.end), lastKept.end);
  return properties
    .filter(({ end }) => end < lastKept.end)
    .map(removeNode)
    .concat(replaceRange({ start: lastKept.end, end: trailingEnd }, ''));
}
