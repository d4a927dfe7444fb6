import { type StructuredPatchHunk, structuredPatch } from 'diff';
import type { PlannedChange } from '../engine/fix.ts';
import { escapeControls, MASK } from '../secrets/redact.ts';
import { findRedactedRanges } from '../secrets/redact-document.ts';
import { createDocument, type Document, type Range } from '../syntax/document.ts';
import { type ChangedRange, listChangedRanges } from '../syntax/edit-offsets.ts';
import { applyEdits } from '../syntax/edits.ts';
import type { Palette } from './palette.ts';

const CONTEXT_LINES = 3;

/** Whole lines of the original text, and the lines that replace them. */
interface Section {
  readonly before: Range;
  readonly after: Range;
}

function redactRange(document: Document, { start, end }: Range): string {
  const { text } = document;
  const edits = findRedactedRanges(document, start, end).map((range) => ({
    start: range.start - start,
    end: range.end - start,
    text: MASK + text.slice(range.start, range.end).replace(/[^\n]/g, ''),
  }));
  return applyEdits(text.slice(start, end), edits);
}

/** Extends `range` to whole lines, and by `margin` lines in each direction. */
function extendRange(text: string, range: Range, margin: number): Range {
  let [start, end] = [range.start + 1, range.end];
  for (let count = 0; count <= margin; count++) {
    start = start > 1 ? text.lastIndexOf('\n', start - 2) + 1 : 0;
    end = text.indexOf('\n', end) + 1 || text.length;
  }
  return { start, end };
}

/** Returns the sections that contain `changedRanges` and `margin` lines around each. No two sections touch. */
function listSections(text: string, changedRanges: readonly ChangedRange[], margin: number): Section[] {
  const sections: Section[] = [];
  let shift = 0;
  for (const range of changedRanges) {
    const { start, end } = extendRange(text, range, margin);
    const previous = start <= (sections.at(-1)?.before.end ?? -1) ? sections.pop() : undefined;
    const before = { start: previous?.before.start ?? start, end: Math.max(end, previous?.before.end ?? 0) };
    const afterStart = previous?.after.start ?? start + shift;
    shift += range.growth;
    sections.push({ before, after: { start: afterStart, end: before.end + shift } });
  }
  return sections;
}

/** Returns a function that counts the line feeds before an offset. Its arguments must ascend. */
function createLineCounter(text: string): (offset: number) => number {
  let count = 0;
  let lineFeed = text.indexOf('\n');
  return (offset) => {
    for (; lineFeed >= 0 && lineFeed < offset; count++) lineFeed = text.indexOf('\n', lineFeed + 1);
    return count;
  };
}

const isContext = (line: string): boolean => line.startsWith(' ');

/** Redacts and compares only the lines around `changedRanges`. */
function findHunks(
  before: Document,
  after: Document,
  changedRanges: readonly ChangedRange[],
  margin: number,
): StructuredPatchHunk[] {
  const context = before.isPartial ? 0 : CONTEXT_LINES;
  const [countOldLines, countNewLines] = [createLineCounter(before.text), createLineCounter(after.text)];
  const result: StructuredPatchHunk[] = [];
  for (const section of listSections(before.text, changedRanges, margin)) {
    const [oldText, newText] = [redactRange(before, section.before), redactRange(after, section.after)];
    const { hunks } = structuredPatch('', '', oldText, newText, '', '', { context });
    // A hunk extends beyond its edit if lines repeat, or if the edit changes the redaction of a nearby line.
    const lacksContext =
      (section.before.start > 0 && hunks[0]?.lines.slice(0, context).every(isContext) === false) ||
      (section.before.end < before.text.length &&
        context > 0 &&
        hunks.at(-1)?.lines.slice(-context).every(isContext) === false);
    if (lacksContext) return findHunks(before, after, changedRanges, margin * 4);
    for (const hunk of hunks) {
      hunk.oldStart += countOldLines(section.before.start);
      hunk.newStart += countNewLines(section.after.start);
      result.push(hunk);
    }
  }
  return result;
}

/**
 * Formats a unified diff of the redacted `change`, which can create or delete the file `name`. A diff that contains
 * redacted text cannot be applied as a patch.
 */
export function formatChangeDiff(name: string, change: PlannedChange, palette: Palette): string {
  const empty = createDocument(change.path, '', 'json');
  const [before, after] = [change.before?.document ?? empty, change.after ?? empty];
  const changedRanges =
    change.before && change.after
      ? listChangedRanges(change.editsByPass)
      : [{ start: 0, end: before.text.length, growth: after.text.length - before.text.length }];
  const hunks = findHunks(before, after, changedRanges, CONTEXT_LINES);
  const styleLine = (line: string): string => {
    const escaped = line.replace(/\r$/, '').split('\t').map(escapeControls).join('\t');
    return line.startsWith('+') ? palette.good(escaped) : line.startsWith('-') ? palette.error(escaped) : escaped;
  };
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: body }) => [
    palette.info(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...body.map(styleLine),
  ]);
  const header = palette.bold(`--- ${escapeControls(name)}\n+++ ${escapeControls(name)}`);
  return `${[header, ...(lines.length > 0 ? lines : ['(the change is inside a redacted value)'])].join('\n')}\n`;
}
