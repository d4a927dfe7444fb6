// Failures to start the executable or script of the entry, shown by the spawn error and the shebang line.
import type { Context } from '../context.ts';
import { explainMissingProgram } from '../explanations/files.ts';
import { formatArguments, formatCommand, quoteText } from '../format.ts';
import { hasFile, readShebang } from '../local-files.ts';
import { findMatch } from '../patterns.ts';
import type { Signature } from '../signature.ts';

const SHELL = /^(?:ba|z|da)?sh$/;

function getCommandFile({ executable, entry, facts }: Context): string {
  return executable ?? facts.path.resolve(entry.cwd, entry.command ?? '');
}

export const EXECUTABLE_SIGNATURES: readonly Signature[] = [
  {
    code: 'crlf-line-endings',
    explain(_, context) {
      const { facts, launch, stderr, spawnErrorCode, exitCode } = context;
      const isShellError = SHELL.test(launch.program) && (stderr.includes('\r') || stderr.includes('\\r'));
      const file = isShellError ? launch.script : getCommandFile(context);
      const isStartFailure = isShellError || spawnErrorCode === 'ENOENT' || exitCode === 127;
      if (!file || !isStartFailure || !readShebang(facts, file)?.hasCarriageReturn) return undefined;
      return {
        cause: `the script ${quoteText(file)} has CRLF line endings, so the carriage return becomes part of its commands`,
        nextStep: `convert it to LF with ${formatCommand(context, ['perl', '-pi', '-e', 's/\\r$//', file])}`,
      };
    },
  },
  {
    code: 'command-not-found',
    explain(_, { entry: { command = '', args }, spawnErrorCode }) {
      if (spawnErrorCode !== 'ENOENT') return undefined;
      if (command === 'cmd' && args[0] === '/c')
        return {
          cause: '"cmd" exists only on Windows',
          nextStep: `set "command" to ${formatArguments(args[1] ?? '')}, and remove it and "/c" from "args"`,
        };
      if (!command.startsWith('-')) return undefined;
      return {
        cause: `"command" is the option ${quoteText(command)}, not a program`,
        nextStep: 'set "command" to the launcher, such as "npx", and move the option to the start of "args"',
      };
    },
  },
  {
    code: 'command-not-found',
    explain(_, context) {
      const { facts, entry, spawnErrorCode } = context;
      if (spawnErrorCode !== 'ENOENT' || !entry.command) return undefined;
      const file = getCommandFile(context);
      const shebang = readShebang(facts, file);
      if (shebang && facts.path.isAbsolute(shebang.interpreter) && !hasFile(facts, shebang.interpreter))
        return {
          code: 'wrong-interpreter',
          cause: `the interpreter ${quoteText(shebang.interpreter)} in the shebang line of ${quoteText(file)} does not exist`,
          nextStep: 'reinstall the server or recreate its virtual environment, or correct the shebang line',
        };
      const [program = '', ...args] = entry.command.split(' ');
      if (args.length === 0 || (/[/\\]/.test(program) && !hasFile(facts, program)))
        return explainMissingProgram(entry.command, context);
      return {
        code: 'joined-arguments',
        cause: '"command" contains arguments, but is used whole as the name of a program',
        nextStep: `set "command" to ${formatArguments(program)}, and move the rest to "args"`,
      };
    },
  },
  {
    code: 'not-executable',
    explain(_, context) {
      if (context.spawnErrorCode !== 'EACCES') return undefined;
      const file = getCommandFile(context);
      return context.facts.getFileStatus(file)?.isDirectory
        ? { cause: `${quoteText(file)} is a directory`, nextStep: 'set "command" to the executable of the server' }
        : {
            cause: `${quoteText(file)} is not executable`,
            nextStep: `run ${formatCommand(context, ['chmod', '+x', file])}`,
          };
    },
  },
  {
    code: 'not-executable',
    explain: (_, context) =>
      context.spawnErrorCode === 'ENOEXEC'
        ? {
            cause: `${quoteText(getCommandFile(context))} cannot be executed, because it has no shebang line and is not a binary for this machine`,
            nextStep: 'add a #! line to the script, or set "command" to its interpreter and move the script to "args"',
          }
        : undefined,
  },
  {
    code: 'wrong-interpreter',
    patterns: [/SyntaxError|[Ss]yntax error|ERR_UNKNOWN_FILE_EXTENSION|import: (?:command )?not found/],
    explain(_, { facts, launch: { program, script } }) {
      const actual = findMatch(program, /^(?<name>node|python|ruby|(?:ba|z)?sh)[\d.]*$/)?.name;
      const expected = readShebang(facts, script)?.program;
      if (!actual || !script || !expected || expected.startsWith(actual)) return undefined;
      return {
        cause: `${quoteText(script)} is a ${quoteText(expected)} script according to its shebang line, but the entry runs it with ${program}`,
        nextStep: `set "command" to ${quoteText(expected)}`,
      };
    },
  },
];
