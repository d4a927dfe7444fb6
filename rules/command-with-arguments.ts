import { createUnsafeFix, defineRule, type Fix } from '../src/engine/rule.ts';
import { findCodeInterpreter } from '../src/model/launcher-arguments.ts';
import type { JsonString, Property } from '../src/syntax/document.ts';
import { insertItemsAfter, replaceValue } from '../src/syntax/edits.ts';
import { spreadCommand } from './support/fixes.ts';
import { formatField, formatServerName } from './support/messages.ts';
import { isCommandLine, splitCommandLine } from './support/shell-arguments.ts';

function createMoveToArgsFix(command: Property<JsonString>): Fix | undefined {
  const edits = spreadCommand(command, splitCommandLine(command.value) ?? []);
  return edits && createUnsafeFix('move the arguments to "args"', ...edits);
}

function createSplitArgumentFix(argument: JsonString, [flag, ...rest]: readonly string[] = []): Fix | undefined {
  return flag
    ? createUnsafeFix('split the argument', replaceValue(argument, flag), insertItemsAfter(argument, rest))
    : undefined;
}

export default defineRule({
  id: 'command-with-arguments',
  category: 'behaviour',
  severity: 'error',
  summary: '"command" or an item of "args" contains several arguments',
  hasFix: true,
  serverFilter: /[\s,]/,
  server(server, { report }) {
    const { entry } = server;
    const { command, args } = entry;
    if (!command) return;
    const [first] = args;
    if (first && args.length === 1 && /^--?[A-Za-z][\w-]*,\S+$/.test(first.value)) {
      report({
        at: first,
        message: `${formatField(server, first)} contains arguments separated by commas, which the program receives as one argument`,
        help: 'split it into separate items',
        fix: createSplitArgumentFix(first, first.value.split(',')),
      });
    }
    if (/\s/.test(command.value) && isCommandLine(command.value)) {
      const fix = createMoveToArgsFix(command);
      report({
        at: command,
        message: `the "command" of ${formatServerName(server)} contains arguments, but Claude Code uses the whole string as the program name, so the server does not start`,
        help: `put the program in "command" and each argument in "args"${fix ? '' : '; for shell syntax use sh with -c'}`,
        fix,
      });
    }
    for (const [index, argument] of args.entries()) {
      if (!/^--?[A-Za-z][\w-]* +\S/.test(argument.value) || findCodeInterpreter(entry, argument)) continue;
      const previous = args[index - 1]?.value ?? '';
      const followsFlag = /^--[\w-]+$/.test(previous);
      // The value of an option such as `--node-options`, or flags forwarded to another program, may contain spaces.
      if (/^-[\w-]*(?:args?|flags|opts|options)$/i.test(previous) || (followsFlag && /^-\w\w+ -/.test(argument.value)))
        continue;
      report({
        at: argument,
        severity: 'warning',
        message: `${formatField(server, argument)} contains a flag and its value, which the server receives as one argument`,
        help: 'split it into separate items',
        fix: createSplitArgumentFix(argument, splitCommandLine(argument.value)),
      });
    }
  },
});
