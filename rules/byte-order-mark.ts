import { createSafeFix, defineRule } from '../src/engine/rule.ts';
import { replaceRange } from '../src/syntax/edits.ts';
import { formatFileErrorEffect } from './support/messages.ts';

export default defineRule({
  id: 'byte-order-mark',
  category: 'load',
  severity: 'error',
  summary: 'A file starts with a byte-order mark that Claude Code does not accept',
  hasFix: true,
  invalidFile(file, { report }) {
    if (!file.errors.some(({ reason }) => reason === 'byte-order-mark')) return;
    const at = { document: file.document, start: 0, end: 1 };
    report({
      at,
      message: `the file starts with a byte-order mark, ${formatFileErrorEffect(file, 'byte-order-mark')}`,
      help: 'save it as UTF-8 without a byte-order mark (BOM)',
      fix: createSafeFix('remove the byte-order mark', replaceRange(at, '')),
    });
  },
});
