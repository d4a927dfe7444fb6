import { escapeUnicode, UNPRINTABLE } from '../secrets/redact.ts';

/** `JSON.stringify` escapes the line feeds in strings, so those that remain are formatting. */
const UNESCAPED = new RegExp(`(?!\\n)(?:${UNPRINTABLE.source})`, 'g');

/** Serializes `value` for safe terminal output: `JSON.stringify` does not escape bidirectional marks or C1 controls. */
export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2).replace(UNESCAPED, escapeUnicode)}\n`;
}
