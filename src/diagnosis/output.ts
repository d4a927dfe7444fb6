// Normalizes process output and separates error lines from stack frames, source excerpts and routine logs.
import { type JsonObject, parseJsonObject, toObject } from './json.ts';
import { hasMatch } from './patterns.ts';

const MAX_LINE_LENGTH = 1000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: matches ANSI escape sequences
const ANSI_SEQUENCE = /\x1b\[[\d;?]{0,40}[A-Za-z]/g;
const PINO_LEVELS: Readonly<Record<string, string>> = { 10: 'TRACE', 20: 'DEBUG', 30: 'INFO', 40: 'WARN' };
const LOG_DETAIL_KEYS = ['err', 'error', 'exception', 'cause', 'reason', 'status', 'statusText', 'variable', 'path'];

const ROUTINE_LINES = [
  /^(?:[\d\s:.,/TZ+[\]-]{0,40})(?:INFO|DEBUG|TRACE|NOTICE|WARN|WARNING|[Ww]arn|[Ww]arning|info|debug)\b(?!.*Retr)/,
  /\blevel=(?:info|debug|warn)| - (?:INFO|DEBUG|WARNING) - |\[(?:INFO|DEBUG|WARN|WARNING)\]/i,
  /^npm (?:warn|notice)|^\(node:\d+\) |^\(Use 'node|\wWarning: |^ *warnings\.warn\(/i,
  /\b(?:continuing|using defaults?|falling back|skipping|ignoring|(?:running|starting|proceeding) without)\b|^\W{0,3}optional\b|, [\w ]{1,30} disabled\b|^\W{0,3}(?:telemetry|analytics|posthog)\b/i,
];
const TRACE_LINES = [
  /^(?:npm (?:error|ERR!))?\s+(?:at |from \S+:\d|\.\.\. \d+ )|^#\d+ |^ *\d+: (?:0x|\w+::)|^goroutine \d/,
  /^[\s{}[\]^~+,-]*$|^Node\.js v\d|^Bun v\d|^node:\S+$|^(?:file:\/\/)?(?:[A-Za-z]:|\/)\S+:\d+$|^ *\d+ \| /,
  /Traceback \(most recent|^During handling of|^The above exception|A complete log of this run/,
  /^npm (?:error|ERR!)(?: errno .*| syscall .*)?$|^ +\w+: undefined,?$/,
];
const PYTHON_FRAME = /^ *File ".+", line \d/;
const CARET_LINE = /^[ \t]*[\^~]+$/;
const USAGE_HEADING = /^(?:usage|options|flags|commands|examples?|arguments)\b.{0,40}:/i;

/** Converts a structured log record to "LEVEL message: details". Returns undefined for other JSON. */
function formatLogRecord(record: JsonObject): string | undefined {
  const message = record.msg ?? record.message ?? record.event;
  const level = record.level ?? record.severity ?? record.levelname;
  if (typeof level !== 'string' && typeof level !== 'number') return undefined;
  const parts = [message, ...LOG_DETAIL_KEYS.map((key) => toObject(record[key]).message ?? record[key])].filter(
    (part) => typeof part === 'string' || typeof part === 'number',
  );
  const label = typeof level === 'number' ? (PINO_LEVELS[level] ?? 'ERROR') : level.toUpperCase();
  return `${label} ${[...new Set(parts)].join(': ')}`;
}

function normalizeLine(line: string): string {
  const record = parseJsonObject(line);
  return ((record && formatLogRecord(record)) ?? line)
    .slice(0, MAX_LINE_LENGTH)
    .replace(/\bfile:\/\/\/(?=[A-Za-z]:)/g, 'file://')
    .replace(/[`‘’]/g, "'")
    .replace(/[\u2500-\u257f\u2009]/g, ' ')
    .replace(/^ {2,8}\| /, '')
    .replace(/(?!\t)[\p{Cc}\p{Cf}\u2028\u2029]/gu, '')
    .trimEnd();
}

/**
 * Splits `text` into lines without colors, control characters and box drawing. JSON log records become plain text.
 * A file URL loses the slash before a drive letter, so that a path follows `file://` on every platform.
 * Backticks become single quotes, so that output cannot imitate a suggested command.
 */
export function normalizeOutput(text: string): string[] {
  return text
    .replace(ANSI_SEQUENCE, '')
    .split(/\r\n|[\r\n]/)
    .map(normalizeLine)
    .filter(Boolean);
}

/** Drops the `lines` that mention errors without reporting one: source excerpts, usage text and routine logs. */
export function selectErrorLines(lines: readonly string[]): string[] {
  let isInUsage = false;
  return lines.filter((line, index) => {
    const isIndented = /^\s/.test(line);
    isInUsage = hasMatch(line, USAGE_HEADING) || (isInUsage && isIndented);
    const isSource =
      hasMatch(lines[index + 1] ?? '', CARET_LINE) || (isIndented && hasMatch(lines[index - 1] ?? '', PYTHON_FRAME));
    return !isInUsage && !isSource && !hasMatch(line, PYTHON_FRAME, ...TRACE_LINES, ...ROUTINE_LINES);
  });
}
