import { formatCount, formatList } from '../util/format.ts';
import { measureWidth, type TextOptions, truncateText, truncateTextStart, wrapText } from './layout.ts';
import type { Palette } from './palette.ts';
import type { CodeFrame, Report, ReportFinding, ReportLocation, Summary } from './report.ts';

const UNLIMITED = Number.POSITIVE_INFINITY;
/** The number of columns on each side of a marker that a code frame keeps when it is truncated. */
const MIN_CONTEXT_WIDTH = 12;

/** Truncates `frame` to `width` columns, so that the terminal does not wrap it and misalign the marker. */
function fitCodeFrame([before, marked, after]: CodeFrame, width: number, labelWidth: number): CodeFrame {
  const trailingWidth = Math.max(labelWidth + 1, Math.min(measureWidth(after), MIN_CONTEXT_WIDTH));
  const leading = truncateTextStart(before, Math.max(MIN_CONTEXT_WIDTH, width - measureWidth(marked) - trailingWidth));
  const middle = truncateText(marked, Math.max(1, width - measureWidth(leading) - labelWidth - 1));
  return [leading, middle, middle === marked ? truncateText(after, width - measureWidth(leading + middle)) : ''];
}

function formatLocation(
  { file, line, column, getFrame, label = '' }: ReportLocation & { readonly label?: string },
  gutter: string,
  formatMarker: (width: number) => string,
  { palette, columns }: TextOptions,
): string {
  const location = `${gutter}${palette.gutter('-->')} ${file}:${line}:${column}`;
  const frame = getFrame?.();
  if (!frame) return `${location}${label && ` (${label})`}\n`;
  const [before, marked, after] = columns
    ? fitCodeFrame(frame, columns - `${gutter} | `.length, measureWidth(label))
    : frame;
  const formatGutter = (number = ''): string => palette.gutter(`${number.padStart(gutter.length)} |`);
  const underline =
    ' '.repeat(measureWidth(before)) +
    formatMarker(Math.max(1, measureWidth(marked))) +
    (label && ` ${palette.gutter(label)}`);
  return `${location}\n${formatGutter()}\n${formatGutter(String(line))} ${before}${marked}${after}\n${formatGutter()} ${underline}\n`;
}

/** Separates the repeats of a grouped finding from its other related locations. */
export function splitRelated({
  related,
  count = 1,
}: ReportFinding): Record<'related' | 'repeats', ReportFinding['related']> {
  const firstRepeatIndex = related.length - (count - 1);
  return { related: related.slice(0, firstRepeatIndex), repeats: related.slice(firstRepeatIndex) };
}

/** Formats the severity and rule id, such as `error[invalid-json]: `. */
export function formatFindingLabel({ severity, rule }: ReportFinding, palette: Palette): string {
  return `${palette[severity](`${severity}[${rule}]`)}: `;
}

const MAX_LISTED_REPEATS = 12;

/** Lists the positions of `repeats` without code frames, which would bury the finding. */
function formatRepeats(repeats: readonly ReportLocation[], gutter: string, options: TextOptions): string {
  if (repeats.length === 0) return '';
  const { palette, columns = UNLIMITED } = options;
  const positions = repeats.slice(0, MAX_LISTED_REPEATS).map(({ line, column }) => `${line}:${column}`);
  const remainder = repeats.length > positions.length ? ` and ${repeats.length - positions.length} more` : '';
  return wrapText(`${gutter} ${palette.gutter('=')} `, `also at ${positions.join(', ')}${remainder}`, columns);
}

/** Formats `finding` with its code frames, followed by an empty line. */
export function formatFinding(finding: ReportFinding, options: TextOptions): string {
  const { palette, columns = UNLIMITED } = options;
  const { severity, message, help } = finding;
  const { related, repeats } = splitRelated(finding);
  const gutter = ' '.repeat(String(Math.max(finding.line, ...related.map(({ line }) => line))).length);
  const formatRelated = (location: ReportLocation): string =>
    formatLocation(location, gutter, (width) => palette.gutter('-'.repeat(width)), options);
  return (
    wrapText(formatFindingLabel(finding, palette), palette.bold(message), columns, 2) +
    formatLocation(finding, gutter, (width) => palette[severity]('^'.repeat(width)), options) +
    related.map(formatRelated).join('') +
    formatRepeats(repeats, gutter, options) +
    `${wrapText(`${palette.info('help')}: `, help, columns)}\n`
  );
}

export function formatFindings({ findings }: Report, palette: Palette, columns?: number): string {
  return findings.map((finding) => formatFinding(finding, { palette, columns })).join('');
}

/** Formats the finding counts, such as "2 errors and 1 warning", followed by the info and baseline counts. */
export function formatCounts(
  { findings, summary: { errors, warnings, hints, baselined } }: Report,
  palette: Palette,
): string {
  const problems = [
    errors > 0 && palette.error(formatCount(errors, 'error')),
    warnings > 0 && palette.warning(formatCount(warnings, 'warning')),
  ];
  const isInfoShown = findings.some(({ severity }) => severity === 'info');
  const counts = formatList(problems.filter((part) => part !== false)) || palette.good('no problems');
  const notes = [
    hints > 0 && `${hints} info${isInfoShown ? '' : '; see --verbose'}`,
    baselined && `${baselined} in the baseline`,
  ];
  return counts + notes.map((note) => (note ? ` (${note})` : '')).join('');
}

export function formatFixes({ fixed, fixable, fixableUnsafely }: Summary): string {
  const parts = [
    fixable > 0 && `${fixable} with --fix`,
    fixableUnsafely > 0 && `${fixableUnsafely}${fixable > 0 ? ' more' : ''} with --fix --unsafe-fixes`,
  ];
  const fixableText = parts.filter((part) => part !== false).join(', ');
  return (
    (fixed ? `Applied ${formatCount(fixed, 'fix', 'fixes')}.\n` : '') + (fixableText && `Fixable: ${fixableText}.\n`)
  );
}

export function formatCheck(report: Report, { palette, columns }: TextOptions): string {
  const { files, servers } = report.summary;
  if (files === 0 && report.findings.length === 0)
    return 'No MCP configuration found, so nothing was checked.\nTo include your personal servers, run `mcpvet doctor`.\n';
  const summary = `Checked ${formatCount(files, 'file')} and ${formatCount(servers, 'server')}: ${formatCounts(report, palette)}.`;
  return (
    formatFindings(report, palette, columns) + wrapText('', summary, columns ?? UNLIMITED) + formatFixes(report.summary)
  );
}
