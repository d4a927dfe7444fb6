import { applyPatch, structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatChangeDiff } from '../../src/report/diff.ts';
import { PLAIN_PALETTE } from '../../src/report/palette.ts';
import { applyEdits } from '../../src/syntax/edits.ts';
import { parseJson } from '../../src/syntax/parse-json.ts';

/** The texts have only punctuation, which is never redacted. */
function formatEdits(text, editsByPass) {
  const result = editsByPass.reduce(applyEdits, text);
  const change = { path: 'a', before: { document: parseJson('a', text) }, after: parseJson('a', result), editsByPass };
  return { result, diff: formatChangeDiff('a', change, PLAIN_PALETTE) };
}

test('the diff of several passes is a patch from the original text to the result', () => {
  const createText = (maxLength) =>
    fc.string({ unit: fc.constantFrom('\n', '\n', ',', ':', ' '), maxLength, size: 'max' });
  const pass = fc.array(fc.record({ gap: fc.nat(80), length: fc.nat(6), text: createText(8) }), { maxLength: 5 });
  const property = fc.property(createText(400), fc.array(pass, { maxLength: 3 }), (original, passes) => {
    let current = original;
    const editsByPass = passes.map((steps) => {
      let end = -1;
      const edits = steps
        .map(({ gap, length, text }) => {
          const start = end + gap + 1;
          end = start + length;
          return { start, end, text };
        })
        .filter((edit) => edit.end <= current.length);
      current = applyEdits(current, edits);
      return edits;
    });
    const { result, diff } = formatEdits(original, editsByPass);
    fc.pre(result !== original);
    expect(applyPatch(original, diff)).toBe(result);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a hunk has its full context when repeated lines move it away from the edit', () => {
  const text = `${':\n'.repeat(10)}${',\n'.repeat(20)}${':\n'.repeat(10)}`;
  const { result, diff } = formatEdits(text, [[{ start: 20, end: 20, text: ',\n' }]]);
  const [{ lines }] = structuredPatch('a', 'a', text, result, '', '', { context: 3 }).hunks;
  expect(diff).toBe(['--- a', '+++ a', '@@ -28,6 +28,7 @@', ...lines, ''].join('\n'));
});
