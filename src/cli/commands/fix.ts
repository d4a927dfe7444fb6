// The forms of `check` that change files: --fix, --diff and --update-baseline.
import { type Host, toDisplayPath } from '../../host/host.ts';
import { formatCheck } from '../../report/text.ts';
import { escapeControls } from '../../secrets/redact.ts';
import { type CheckOptions, checkRepository } from '../../service/check.ts';
import { fixRepository, planRepositoryFixes } from '../../service/fix.ts';
import { updateBaseline } from '../../service/update-baseline.ts';
import { formatCount } from '../../util/format.ts';
import type { Arguments, ExitCode } from '../command.ts';
import { printDiff, printFixNotes } from '../fix-output.ts';
import { printReport } from '../output.ts';
import { printStderr, type Terminal } from '../terminal.ts';

export function recordBaseline(options: CheckOptions, args: Arguments, terminal: Terminal): ExitCode {
  const { host } = terminal;
  const { path, recorded } = updateBaseline(host, options);
  printStderr(
    terminal,
    `Recorded ${formatCount(recorded, 'finding')} in ${escapeControls(toDisplayPath(host, path))}.\n`,
  );
  return printReport(checkRepository(host, options), args, terminal, formatCheck);
}

/** `host` contains the text from stdin, if any. */
export function runFix(host: Host, options: CheckOptions, args: Arguments, terminal: Terminal): ExitCode {
  const fixOptions = { ...options, unsafeFixes: args.hasFlag('unsafe-fixes') };
  if (args.hasFlag('diff')) return printDiff(planRepositoryFixes(host, fixOptions), args, terminal);
  const result = fixRepository(host, fixOptions);
  printFixNotes(result, terminal);
  const code = printReport(result.analysis, args, terminal, formatCheck, { fixed: result.fixes });
  return result.errors.length > 0 ? 2 : code;
}
