import { RULES } from '../../../rules/index.ts';
import { formatDoctor, formatServerDetails } from '../../report/doctor-text.ts';
import { formatJson } from '../../report/json.ts';
import { renderRulePage } from '../../report/terminal-markdown.ts';
import { checkSession } from '../../service/doctor.ts';
import { explainServer } from '../../service/explain.ts';
import { readRulePage } from '../../service/rule-page.ts';
import type { Arguments, ExitCode } from '../command.ts';
import { printReport } from '../output.ts';
import { readSessionOptions } from '../session-options.ts';
import type { Terminal } from '../terminal.ts';
import { getTextOptions, printStdout } from '../terminal.ts';
import { runRepair } from './repair.ts';

export function runDoctor(args: Arguments, terminal: Terminal): ExitCode | Promise<ExitCode> {
  if (args.hasFlag('fix') || args.hasFlag('diff')) return runRepair(args, terminal);
  const analysis = checkSession(terminal.host, readSessionOptions(args, terminal), { config: args.getValue('config') });
  return printReport(analysis, args, terminal, formatDoctor);
}

function printRulePage(id: string, args: Arguments, terminal: Terminal): ExitCode {
  const page = readRulePage(id);
  printStdout(
    terminal,
    args.getValue('format') === 'json' ? formatJson({ id, page }) : renderRulePage(page, getTextOptions(terminal)),
  );
  return 0;
}

export function runExplain(args: Arguments, terminal: Terminal): ExitCode {
  const [name = ''] = args.positionals;
  if (RULES.some(({ id }) => id === name)) return printRulePage(name, args, terminal);
  const { analysis, story } = explainServer(
    checkSession(terminal.host, readSessionOptions(args, terminal), { config: args.getValue('config') }),
    name,
  );
  return printReport(analysis, args, terminal, formatServerDetails, { story });
}
