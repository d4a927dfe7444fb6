import stringWidth from 'string-width';
import { findAllMatches } from '../util/matches.ts';
import type { Palette } from './palette.ts';

export const DEFAULT_COLUMNS = 80;

export interface TextOptions {
  readonly palette: Palette;
  /** The terminal width. If it is undefined, tables wrap at `DEFAULT_COLUMNS` and findings with code frames do not wrap. */
  readonly columns?: number | undefined;
  readonly isVerbose?: boolean | undefined;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the escape sequences of a palette.
const STYLE_SEQUENCE = /\x1b\[\d+m/g;
const NOT_SINGLE_WIDTH = /[^ -~…]/;
/** A word, or a command in backticks with its adjacent punctuation. The closing backtick must end a word. */
const UNBREAKABLE = /\(?`[^ ].*?`(?![\w'`])[^ ]*|[^ ]+/g;

/** Returns the display width of `text` in columns. string-width is slow to load, so ASCII text bypasses it. */
export function measureWidth(text: string): number {
  if (!NOT_SINGLE_WIDTH.test(text)) return text.length;
  const plainText = text.replace(STYLE_SEQUENCE, '');
  return NOT_SINGLE_WIDTH.test(plainText) ? stringWidth(plainText) : plainText.length;
}

export function padText(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - measureWidth(text)));
}

/** Returns the display width of the widest of `texts`. */
export function getMaxWidth(texts: readonly string[]): number {
  return texts.reduce((maxWidth, text) => Math.max(maxWidth, measureWidth(text)), 0);
}

/** Returns the longest prefix of `characters` that fits in `width` columns. */
function sliceToWidth(characters: readonly string[], width: number): string[] {
  const prefix = characters.slice(0, Math.max(0, width));
  while (prefix.length > 0 && measureWidth(prefix.join('')) > width) prefix.pop();
  return prefix;
}

export function truncateText(text: string, width: number): string {
  return measureWidth(text) <= width ? text : `${sliceToWidth([...text], width - 1).join('')}…`;
}

export function truncateTextStart(text: string, width: number): string {
  if (measureWidth(text) <= width) return text;
  const suffix = sliceToWidth([...text].reverse(), width - 1).reverse();
  return `…${suffix.join('')}`;
}

/**
 * Formats `prefix` and `text` as newline-terminated lines of at most `columns`, and indents continuation lines by
 * `indent`. A word or a command in backticks is never split, even if it is too wide, so that it can be copied.
 */
export function wrapText(
  prefix: string,
  text: string,
  columns: number = DEFAULT_COLUMNS,
  indent: number = measureWidth(prefix),
): string {
  if (columns === Number.POSITIVE_INFINITY) return `${prefix}${text}\n`;
  let output = prefix;
  let column = measureWidth(prefix);
  let offset = 0;
  const isSingleWidth = !NOT_SINGLE_WIDTH.test(text);
  for (const { 0: word, index } of findAllMatches(UNBREAKABLE, text)) {
    const separator = text.slice(offset, index);
    const width = isSingleWidth ? word.length : measureWidth(word);
    const needsBreak = offset > 0 && column + separator.length + width > columns;
    output += needsBreak ? `\n${' '.repeat(indent)}${word}` : separator + word;
    column = (needsBreak ? indent : column + separator.length) + width;
    offset = index + word.length;
  }
  return `${output}\n`;
}

/** Indents each non-empty line of `text` by `indent` spaces. */
export function indentText(text: string, indent: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(indent));
}
