import { memoizeWeakly } from '../util/memoize.ts';
import type { Document, ParseError, Span } from './document.ts';

/** Errors after which the parser still builds the intended tree. */
export const RECOVERABLE_KINDS: ReadonlySet<ParseError['kind']> = new Set([
  'comment',
  'trailing-comma',
  'missing-comma',
  'backslash',
  'odd-space',
]);

/** Returns the offset from which the tree is unreliable, or infinity if all of it is reliable. */
export function getReliableEnd({ syntaxErrors }: Document): number {
  const last = syntaxErrors.at(-1);
  if (!last || RECOVERABLE_KINDS.has(last.kind)) return Number.POSITIVE_INFINITY;
  return last.kind === 'unclosed' ? findTrailingBracketsStart(last) : last.start;
}

/**
 * A container without its closing bracket includes all following text, and ends at one of the file's trailing
 * brackets.
 */
const findTrailingBracketsStart = memoizeWeakly(({ document: { text }, start, end }: ParseError): number => {
  let offset = end;
  while (/[\s}\]]/.test(text[offset - 1] ?? '')) offset--;
  return Math.min(offset, start);
});

/** Whether no syntax error can have changed the value in the span. */
export function isReliable({ document, start, end }: Span): boolean {
  if (document.syntaxErrors.length === 0) return true;
  const affectsValue = (error: ParseError): boolean =>
    (error.kind === 'backslash' || error.kind === 'missing-comma') && start < error.end && error.end < end;
  return end <= getReliableEnd(document) && !document.syntaxErrors.some(affectsValue);
}

/** Formats `error`, such as "not valid JSON (trailing comma)". Without one, the text is empty. */
export function formatSyntaxError(error: Document['syntaxErrors'][number] | undefined): string {
  return `not valid JSON (${error?.kind.replaceAll('-', ' ') ?? 'empty'})`;
}
