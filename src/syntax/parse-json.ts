import { callOrUndefined } from '../util/call-or-undefined.ts';
import { BYTE_ORDER_MARK, createDocument, type Document, MAX_DEPTH } from './document.ts';
import { createTreeBuilder } from './json.ts';
import { blankComments, parseWithRecovery } from './parse-invalid-json.ts';
import { parseValidJson, type Selector } from './parse-valid-json.ts';

/** Parses strict JSON, after at most one byte-order mark. Syntax errors are recorded, never thrown. */
export function parseJson(path: string, text: string, selector?: Selector): Document {
  return parseSource(path, text, text, selector);
}

/** Like `parseJson`, but accepts comments. They remain in the document's text. */
export function parseJsonWithComments(path: string, text: string): Document {
  return parseSource(path, text, /\/[/*]/.test(text) ? blankComments(text) : text);
}

/** `input` is the text to parse, and has the same offsets as `text`. */
function parseSource(path: string, text: string, input: string, selector?: Selector): Document {
  const source = input.startsWith(BYTE_ORDER_MARK) ? ` ${input.slice(1)}` : input;
  const document = createDocument(path, text, 'json', selector !== undefined);
  // A string with millions of escapes overflows the stack of the regular expression.
  const isValid = callOrUndefined(() => parseValidJson(source, createTreeBuilder(document), MAX_DEPTH, selector));
  return isValid ? document : parseWithRecovery(path, text, source, selector);
}
