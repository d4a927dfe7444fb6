// The parser for text with syntax errors. It builds as much of the tree as it can.
import { createScanner, type JSONPath, stripComments, visit } from 'jsonc-parser';
import { addSyntaxError } from './classify-errors.ts';
import { type Container, createDocument, type Document, MAX_DEPTH } from './document.ts';
import { createTreeBuilder } from './json.ts';
import type { Selector } from './parse-valid-json.ts';

/** Replaces each comment in `text` with spaces, which preserves all offsets. */
export function blankComments(text: string): string {
  return stripComments(text, ' ');
}

/** Accepts any `source`, and records its syntax errors. */
export function parseWithRecovery(path: string, text: string, source: string, selector?: Selector): Document {
  try {
    return buildDocument(path, text, source, selector);
  } catch (error) {
    // The parser recurses, also through values that are not selected.
    if (!(error instanceof RangeError)) throw error;
    const { shallowSource, start } = blankDeepValues(source);
    return buildDocument(path, text, shallowSource, selector, start);
  }
}

function buildDocument(
  path: string,
  text: string,
  source: string,
  selector?: Selector,
  tooDeepOffset?: number,
): Document {
  const document = createDocument(path, text, 'json', selector !== undefined);
  if (tooDeepOffset !== undefined) document.tooDeep = { document, start: tooDeepOffset, end: tooDeepOffset + 1 };
  const tree = createTreeBuilder(document);
  let depth = 0;
  // jsonc-parser can skip a value too, but then does not report the syntax errors in it.
  let skippedDepth = 0;

  const createBeginHandler =
    (type: Container['type']) => (offset: number, _l: number, _r: number, _c: number, getPath: () => JSONPath) => {
      if (skippedDepth > 0 || (selector && !selector(getPath()))) skippedDepth++;
      else if (++depth > MAX_DEPTH + 1 && tooDeepOffset === undefined) throw new RangeError('nested too deeply');
      else tree.open(type, offset);
    };
  const onContainerEnd = (offset: number, length: number): void => {
    if (skippedDepth > 0) skippedDepth--;
    else {
      depth--;
      tree.close(offset + length);
    }
  };

  visit(
    source,
    {
      onObjectBegin: createBeginHandler('object'),
      onArrayBegin: createBeginHandler('array'),
      onObjectEnd: onContainerEnd,
      onArrayEnd: onContainerEnd,
      onObjectProperty(name, offset, length) {
        if (skippedDepth === 0) tree.key(name, offset, offset + length);
      },
      onLiteralValue(value, offset, length, _line, _character, getPath) {
        if (!selector || (skippedDepth === 0 && selector(getPath()))) tree.scalar(value, offset, offset + length);
      },
      onError: (code, offset, length) => addSyntaxError(document, code, offset, offset + length),
    },
    { disallowComments: true, allowEmptyContent: true },
  );
  return document;
}

/** Replaces the content of each container deeper than `MAX_DEPTH` with spaces, which preserves all offsets. */
function blankDeepValues(source: string): { shallowSource: string; start: number } {
  const scanner = createScanner(source, true);
  const closingBrackets: string[] = [];
  let shallowSource = '';
  let firstOffset: number | undefined;
  while (scanner.getPosition() < source.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const character = source[offset];
    if (character === '{' || character === '[') {
      if (closingBrackets.push(character === '{' ? '}' : ']') !== MAX_DEPTH + 1) continue;
      firstOffset ??= offset;
      shallowSource += source.slice(shallowSource.length, offset + 1);
    } else if (character === closingBrackets.at(-1) && closingBrackets.pop() && closingBrackets.length === MAX_DEPTH) {
      shallowSource = shallowSource.padEnd(offset);
    }
  }
  if (closingBrackets.length <= MAX_DEPTH) shallowSource += source.slice(shallowSource.length);
  return { shallowSource, start: firstOffset ?? 0 };
}
