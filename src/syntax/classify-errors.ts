// Turns the errors of jsonc-parser into errors that name their cause.
import { type ParseErrorCode, printParseErrorCode } from 'jsonc-parser';
import type { Document, DocumentDraft, ParseError } from './document.ts';
import { getReliableEnd, RECOVERABLE_KINDS } from './syntax-errors.ts';

type ErrorKind = ParseError['kind'];

const MAX_SYNTAX_ERRORS = 20;

/** Classifies the parser error `code` by its cause and records it. Cascading errors are omitted. */
export function addSyntaxError(document: DocumentDraft, code: ParseErrorCode, start: number, end: number): void {
  const errors = document.syntaxErrors;
  if (Number.isFinite(getReliableEnd(document))) return;
  const error = { document, ...classifyError(document, printParseErrorCode(code), start, end) };
  if (errors.slice(-2).some((earlier) => earlier.start === error.start && earlier.kind === error.kind)) return;
  if (errors.length < MAX_SYNTAX_ERRORS || !RECOVERABLE_KINDS.has(error.kind)) errors.push(error);
}

type ClassifiedError = Omit<ParseError, 'document'>;

function classifyError(
  document: Document,
  error: ReturnType<typeof printParseErrorCode>,
  start: number,
  end: number,
): ClassifiedError {
  const { text } = document;
  const token = text.slice(start, end);
  const createErrorAtToken = (kind: ErrorKind): ClassifiedError => ({ kind, start, end });
  const createErrorBeforeToken = (kind: ErrorKind): ClassifiedError => {
    const previous = findPreviousTokenEnd(document, start);
    return { kind, start: Math.max(previous - 1, 0), end: previous };
  };

  if (start < 4 && /^\uFFFD{0,2}(.\0|\0.)/s.test(text)) return { kind: 'utf-16', start: 0, end: 0 };
  if (error === 'InvalidCommentToken') return { kind: 'comment', start, end: start + token.trimEnd().length };
  if (error === 'InvalidEscapeCharacter' || error === 'InvalidUnicode') return createErrorAtToken('backslash');
  if (error === 'InvalidCharacter') return createErrorAtToken('control-character');
  if (error === 'UnexpectedEndOfString') return createErrorAtToken('open-string');
  if (error === 'InvalidSymbol') return createErrorAtToken(classifySymbol(token));
  if (error === 'EndOfFileExpected')
    return createErrorAtToken(token === ':' && document.root?.type === 'string' ? 'fragment' : 'extra-text');
  if (token === '') return createErrorBeforeToken('unclosed');
  if (error === 'ColonExpected') return createErrorBeforeToken('missing-colon');
  if (error === 'CommaExpected' && /^["{[]/.test(token) && /[\s}\]]/.test(text[start - 1] ?? '')) {
    return createErrorBeforeToken('missing-comma');
  }
  const comma = createErrorBeforeToken('trailing-comma');
  const characterBeforeComma = text[findPreviousTokenEnd(document, comma.start) - 1] ?? '';
  const isClosingBracket = token === '}' || token === ']';
  if (
    isClosingBracket &&
    text[comma.start] === ',' &&
    !/[,:{[]/.test(characterBeforeComma) &&
    isMatchingBracket(error, token, document)
  )
    return comma;
  return createErrorAtToken('unexpected');
}

/**
 * In `[1,}` the bracket is the error, not the comma. For a trailing comma in an object, the parser reports
 * `PropertyNameExpected` first.
 */
function isMatchingBracket(error: string, token: string, { syntaxErrors }: Document): boolean {
  if (error === 'PropertyNameExpected') return token === '}';
  return error === 'ValueExpected' && (token === ']' || syntaxErrors.at(-1)?.kind === 'trailing-comma');
}

function classifySymbol(token: string): ErrorKind {
  if (/^(<{7}|={7}|>{7}|\|{7})/.test(token)) return 'merge-marker';
  if (token.startsWith('```')) return 'code-fence';
  if (/^[“”‘’„«]/.test(token)) return 'smart-quote';
  if (/^['`]/.test(token)) return 'single-quote';
  if (/^[\s\u200B-\u200D\u2060]+$/.test(token)) return 'odd-space';
  return /^[A-Za-z_$]/.test(token) ? 'bare-word' : 'unexpected';
}

function findPreviousTokenEnd({ text, syntaxErrors }: Document, offset: number): number {
  let end = offset;
  for (;;) {
    while (end > 0 && /\s/.test(text[end - 1] ?? '')) end--;
    const comment = syntaxErrors.find((error) => error.kind === 'comment' && error.end === end);
    if (!comment) return end;
    end = comment.start;
  }
}
