// Reads a shell command as it appears in documentation: with quotes, line continuations, comments and placeholders.
import type { Range } from './document.ts';

export interface CommandWord extends Range {
  /** The argument that the program receives, unless `isLiteral` is false. */
  readonly value: string;
  /** False if the word has a shell expansion or a `<placeholder>`, which `value` contains as written. */
  readonly isLiteral: boolean;
}

/** Spaces, and the line continuations of POSIX shells, PowerShell and cmd. */
const SEPARATOR = /(?:[ \t]|[\\`^][ \t]*\r?\n)*/y;
const COMMAND_END = /$|[\r\n#;|&)]|\d?>|<(?![^<>\n]{1,80}>)/y;
/** Groups: single-quoted text, double-quoted text, an expansion or placeholder, an escaped character. */
const WORD_PART =
  /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|(\$\([^()\n]*\)|`[^`\n]+`|\$\{[^}\n]*\}|\$\w+|<[^<>\n]{1,80}>)|\\(?![ \t]*\r?\n)(.)|[^\s'"\\;|&<>()]/y;

function findMatchAtOffset(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function readWord(text: string, start: number): CommandWord {
  let [value, isLiteral, end] = ['', true, start];
  for (let part = findMatchAtOffset(WORD_PART, text, end); part; part = findMatchAtOffset(WORD_PART, text, end)) {
    const [source, singleQuoted, doubleQuoted, expansion, escaped] = part;
    value += singleQuoted ?? doubleQuoted?.replace(/\\\r?\n|\\([$`"\\])/g, '$1') ?? escaped ?? source;
    isLiteral &&= expansion === undefined && !/(?<!\\)[$`]/.test(doubleQuoted ?? '');
    end += source.length;
  }
  return { value, isLiteral, start, end };
}

/** Returns the words of the simple command at `offset` of `text`, or undefined if it has unbalanced quotes or other unsupported syntax. */
export function readCommandWords(text: string, offset: number): CommandWord[] | undefined {
  const words: CommandWord[] = [];
  for (let position = offset; ; ) {
    position += findMatchAtOffset(SEPARATOR, text, position)?.[0].length ?? 0;
    if (findMatchAtOffset(COMMAND_END, text, position)) return words;
    const word = readWord(text, position);
    if (word.end === position) return undefined;
    words.push(word);
    position = word.end;
  }
}
