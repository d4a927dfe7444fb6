import { createSafeFix, createUnsafeFix, defineRule, type Fix } from '../src/engine/rule.ts';
import { getLineAt, getSourceText, type Json, type ParseError } from '../src/syntax/document.ts';
import { removeText, replaceRange } from '../src/syntax/edits.ts';
import { getArrayItems, getHeadSpan, getProperties } from '../src/syntax/json.ts';
import { doubleBackslashes } from './support/fixes.ts';
import { formatFileErrorEffect } from './support/messages.ts';

const MESSAGES: Readonly<Record<ParseError['kind'], readonly [problem: string, help: string]>> = {
  comment: ['JSON does not allow comments', 'delete the comment, or move its text to a key such as "description"'],
  'trailing-comma': ['JSON does not allow a trailing comma', 'delete the comma'],
  'missing-comma': ['a comma is missing after this value', 'add a comma, or the bracket that should close here'],
  backslash: [
    'this string contains an invalid escape sequence',
    'double each backslash, or write the path with forward slashes',
  ],
  'control-character': [
    'this string contains an unescaped tab or control character',
    'delete it, or write it as an escape such as \\t',
  ],
  'open-string': [
    'this string is unterminated',
    'add the closing quote; write a line break as \\n and a backslash as \\\\',
  ],
  'smart-quote': ['JSON does not allow curly quotes', 'use straight double quotes (") instead'],
  'single-quote': ['JSON allows only double quotes', 'put keys and strings in double quotes (")'],
  'bare-word': ['this text is not quoted', 'put keys and strings in double quotes; true, false and null are lowercase'],
  'odd-space': [
    'this is a no-break space or an invisible character, not JSON whitespace',
    'replace it with an ASCII space',
  ],
  'merge-marker': ['the file contains an unresolved merge conflict', 'resolve the conflict and delete the markers'],
  'code-fence': ['the file contains a Markdown code fence', 'delete the lines that start with ```'],
  'utf-16': ['the file is saved as UTF-16', 'save it as UTF-8; in Windows PowerShell, > and Out-File write UTF-16'],
  unclosed: ['the file ends before its brackets are closed', 'add the missing } or ]'],
  'extra-text': ['there is text after the end of the JSON value', 'delete it, or the bracket that closes too early'],
  fragment: ['the file starts with a key, without the braces around it', 'put { before all the text and } after it'],
  'missing-colon': ['a colon is missing after this key', 'write "key": value'],
  unexpected: ['this is not valid JSON', 'look for a missing or extra bracket, comma or quote here or just before'],
  yaml: ['the front matter is not valid YAML', 'put values that contain a colon or start with * in quotes'],
  'yaml-alias-limit': [
    'the YAML aliases form a cycle or exceed the expansion limit',
    'replace the aliases with their values',
  ],
  'carriage-return': ['the lines end with only a carriage return', 'save the file with LF or CRLF line endings'],
  'misplaced-front-matter': ['the front matter is not at the start of the file', 'delete the whitespace before ---'],
  'unclosed-front-matter': ['the front matter is not closed', 'add a line with only --- after its last property'],
};

function createFix(error: ParseError): Fix | undefined {
  const text = getSourceText(error);
  if (error.kind === 'trailing-comma') return createSafeFix('delete the comma', replaceRange(error, ''));
  if (error.kind === 'comment') return createUnsafeFix('delete the comment', removeText(error));
  if (error.kind === 'missing-comma') return createUnsafeFix('add a comma', replaceRange(error, `${text},`));
  if (error.kind === 'odd-space')
    return createSafeFix('use ASCII spaces', replaceRange(error, text.replace(/\u00A0/g, ' ').replace(/[^ ]/g, '')));
  return error.kind === 'backslash' ? doubleBackslashes(error) : undefined;
}

/** Returns the innermost value in `node` whose closing bracket is indented less than its opening line, so is probably missing. */
function findUnclosedValue(node: Json | undefined): Json | undefined {
  for (const child of [...getProperties(node), ...getArrayItems(node)]) {
    if (child.type !== 'object' && child.type !== 'array') continue;
    const getIndentWidth = (offset: number): number => getSourceText(getLineAt(child.document, offset)).search(/\S/);
    if (getIndentWidth(child.end - 1) < getIndentWidth(child.start)) return findUnclosedValue(child) ?? child;
  }
  return undefined;
}

export default defineRule({
  id: 'invalid-json',
  category: 'load',
  severity: 'error',
  summary: 'A file is not strict JSON',
  hasFix: true,
  invalidFile(file, { report }) {
    if (!file.errors.some(({ reason }) => reason === 'invalid-json')) return;
    const { document } = file;
    if (document.syntaxErrors.length === 0) {
      report({
        at: { document, start: 0, end: 0 },
        message: `the file is empty, ${formatFileErrorEffect(file, 'invalid-json')}`,
        help: 'write a JSON object, or delete the file',
      });
    }
    for (const error of document.syntaxErrors) {
      const [problem, help] = MESSAGES[error.kind];
      const unclosed = error.kind === 'unclosed' && !document.isPartial ? findUnclosedValue(document.root) : undefined;
      const related = unclosed && [{ at: getHeadSpan(unclosed), label: 'probably unclosed, based on its indentation' }];
      report({
        at: error,
        message: `${problem}, ${formatFileErrorEffect(file, 'invalid-json')}`,
        help,
        related,
        cause: error.kind,
        fix: createFix(error),
      });
    }
  },
});
