// Applies the allowlist to the arguments of each `claude mcp add` command in Markdown, as to "args" in a config file.
import type { Range } from '../syntax/document.ts';
import { type CommandWord, readCommandWords } from '../syntax/documented-command.ts';
import { findAllMatches } from '../util/matches.ts';
import { type ArgumentRole, classifyArguments, findUnlistedInArgument } from './allowlist.ts';

/** After a word, the command name is part of a sentence. Group 1 opens inline code. */
const ADD_COMMAND = /(`?)\b(?<!(?:^|\s)[A-Za-z]{1,20},? )claude +mcp +add(?=\s)/gm;
/** Bounds the text that is read for each command, so that the cost is linear. */
const MAX_COMMAND_LENGTH = 8192;
const SEPARATOR = /^(?:--|[—–]{1,2})$/;
const SETTING_FLAG = /^(?:-[st]|--(?:scope|transport|callback-port))$/;
const PAIR_FLAG = /^(?:-[eH]|--(?:env|header))$/;
const PAIR_NAME = /^(?:[A-Z][A-Z_]*|X(?:-[A-Za-z]+)+:?)$/;

/** Whether `words[index]` is the value of an incomplete pair: `-e NAME value`, `-H Name: Bearer value`. */
function isDetachedValue(words: readonly string[], index: number): boolean {
  const previous = words[index - 1] ?? '';
  if (PAIR_FLAG.test(words[index - 2] ?? '') && /^[\w-]+$/.test(previous)) return true;
  return /^(?:[\w-]+[=:]|=|Bearer|Basic)$/.test(previous);
}

/** Returns the role of each of `words`, the arguments after `claude mcp add`. */
function classifyAddArguments(words: readonly string[]): ArgumentRole[] {
  const separatorIndex = words.findIndex((word) => SEPARATOR.test(word));
  const roles: ArgumentRole[] = [];
  let hasName = false;
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1] ?? '';
    if (index === separatorIndex) {
      roles.push('name');
      break;
    }
    if (SETTING_FLAG.test(previous) || (PAIR_FLAG.test(previous) && PAIR_NAME.test(word))) roles.push('name');
    else if (/^-|=|:(?!\/\/)/.test(word) || PAIR_FLAG.test(previous) || isDetachedValue(words, index))
      roles.push('value');
    else if (!hasName) {
      hasName = true;
      roles.push(word.includes('://') ? 'value' : 'name');
    } else if (separatorIndex < 0) break;
    else roles.push('value');
  }
  return [...roles, ...classifyArguments(words.slice(roles.length), true)];
}

function findInCommand(text: string, words: readonly CommandWord[], offset: number): Range[] {
  const roles = classifyAddArguments(words.map(({ value }) => value));
  return words.flatMap(({ value, start, end }, index) => {
    if (SETTING_FLAG.test(words[index - 1]?.value ?? '') && /^(?:local|user|project)$/.test(value)) return [];
    const source = text.slice(start, end);
    const content = source.replace(/^(["'])(.*)\1$/s, '$2');
    const role = roles[index] ?? 'value';
    const contentOffset = offset + start + (source.length - content.length) / 2;
    return findUnlistedInArgument(content, role === 'program' && /\s/.test(value) ? 'script' : role, contentOffset);
  });
}

/** Returns the ranges to redact in the `claude mcp add` commands of `markdown`. */
export function findUnlistedInAddCommands(markdown: string): Range[] {
  const unquoted = markdown.replace(/(?<=\n)[ \t]*>[ \t>]*/g, (quoteMarker) => ' '.repeat(quoteMarker.length));
  return findAllMatches(ADD_COMMAND, markdown).flatMap(({ 0: prefix, 1: backtick, index }) => {
    const offset = index + prefix.length;
    const text = unquoted.slice(offset, offset + MAX_COMMAND_LENGTH);
    const command = backtick ? text.replace(/`.*/s, '') : text;
    return findInCommand(command, readCommandWords(command, 0) ?? [], offset);
  });
}
