// Converts offsets between a text and the result of editing it.
import { countLeading, type Range } from './document.ts';
import { type Edit, sortEdits } from './edits.ts';

/** A range of the original text whose replacement is `growth` characters longer. */
export interface ChangedRange extends Range {
  readonly growth: number;
}

interface OffsetMap {
  toEdited(offset: number): number;
  /** An offset in inserted text maps to the replaced range. */
  toOriginal(offset: number): number;
}

const getGrowth = ({ start, end, text }: Edit): number => text.length - (end - start);

/** `edits` must not overlap. */
export function createOffsetMap(edits: readonly Edit[]): OffsetMap {
  let shift = 0;
  const shifts = sortEdits(edits).map((edit) => {
    shift += getGrowth(edit);
    return { start: edit.start, end: edit.end, shift };
  });
  return {
    toEdited: (offset) => offset + (shifts[countLeading(shifts, ({ end }) => end <= offset) - 1]?.shift ?? 0),
    toOriginal(offset) {
      const nextIndex = countLeading(shifts, ({ end, shift }) => end + shift <= offset);
      return Math.min(offset - (shifts[nextIndex - 1]?.shift ?? 0), shifts[nextIndex]?.start ?? offset - shift);
    },
  };
}

/**
 * Returns the ranges of the original text that `editsByPass` change, sorted by start. The edits of each pass apply to
 * the result of the previous pass, so ranges can overlap.
 */
export function listChangedRanges(editsByPass: readonly (readonly Edit[])[]): ChangedRange[] {
  let ranges: ChangedRange[] = [];
  for (const edits of editsByPass.toReversed()) {
    const { toOriginal } = createOffsetMap(edits);
    ranges = [
      ...edits.map((edit) => ({ start: edit.start, end: edit.end, growth: getGrowth(edit) })),
      ...ranges.map(({ start, end, growth }) => ({ start: toOriginal(start), end: toOriginal(end), growth })),
    ];
  }
  return ranges.sort((left, right) => left.start - right.start);
}
