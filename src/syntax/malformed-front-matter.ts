// Front matter whose markers Claude Code does not recognize. It then reads the whole file as Markdown.
import { createDocument, type Document, hasUtf16ByteOrderMark, type ParseError } from './document.ts';

/** Groups: the whitespace before the opening marker, and the line ending after it. */
const OPENING_MARKER = /^\uFEFF?([ \t\r\n]*)---[ \t]*(\r\n?|\n)/;

/**
 * Returns a document with one syntax error if `bytes`, which have no valid front matter, start with an opening marker
 * and match `onlyIf`.
 */
export function parseMalformedFrontMatter(path: string, bytes: Buffer, onlyIf: RegExp): Document | undefined {
  const isUtf16 = hasUtf16ByteOrderMark(bytes);
  const text = bytes.toString(isUtf16 ? 'utf-16le' : 'utf-8');
  const [opening, whitespace, lineEnding] = OPENING_MARKER.exec(text) ?? [];
  if (!opening || !onlyIf.test(text)) return undefined;
  const getKind = (): ParseError['kind'] => {
    if (isUtf16) return 'utf-16';
    if (lineEnding === '\r') return 'carriage-return';
    return whitespace ? 'misplaced-front-matter' : 'unclosed-front-matter';
  };
  const document = createDocument(path, text, 'yaml');
  const start = opening.indexOf('---');
  document.syntaxErrors.push({ document, kind: getKind(), start, end: start + 3 });
  return document;
}
