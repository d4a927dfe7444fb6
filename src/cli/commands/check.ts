import { type Host, withOverlay } from '../../host/host.ts';
import { formatPolicyCheck } from '../../report/policy-text.ts';
import { formatCheck } from '../../report/text.ts';
import { checkRepository } from '../../service/check.ts';
import { UsageError } from '../../util/usage-error.ts';
import type { Arguments, ExitCode } from '../command.ts';
import { assertDiffHasNoFormat } from '../fix-output.ts';
import { printReport } from '../output.ts';
import type { Terminal } from '../terminal.ts';
import { recordBaseline, runFix } from './fix.ts';

async function selectInput(args: Arguments, terminal: Terminal): Promise<{ host: Host; paths: readonly string[] }> {
  const { host } = terminal;
  const name = args.getValue('stdin-filename') ?? (args.positionals.includes('-') ? '.mcp.json' : undefined);
  if (name === undefined) return { host, paths: args.positionals };
  if (args.positionals.some((path) => path !== '-')) throw new UsageError('paths cannot be combined with stdin');
  if (args.hasFlag('fix') && !args.hasFlag('diff')) throw new UsageError('--fix cannot be used with stdin; use --diff');
  const path = host.path.resolve(host.cwd, name);
  return { host: withOverlay(host, new Map([[path, await terminal.readStdin()]])), paths: [path] };
}

export async function runCheck(args: Arguments, terminal: Terminal): Promise<ExitCode> {
  assertDiffHasNoFormat(args);
  const changesFiles =
    args.hasFlag('fix') || args.hasFlag('diff') || args.getValue('stdin-filename') || args.positionals.includes('-');
  if (args.hasFlag('update-baseline') && changesFiles)
    throw new UsageError('--update-baseline cannot be combined with --fix, --diff or stdin');
  const { host, paths } = await selectInput(args, terminal);
  const options = {
    paths,
    config: args.getValue('config'),
    clientVersion: args.getValue('client-version'),
    policy: args.getValue('policy'),
    ignoreBaseline: args.hasFlag('ignore-baseline'),
  };
  if (args.hasFlag('update-baseline')) return recordBaseline(options, args, terminal);
  if (args.hasFlag('fix') || args.hasFlag('diff')) return runFix(host, options, args, terminal);
  return printReport(checkRepository(host, options), args, terminal, options.policy ? formatPolicyCheck : formatCheck);
}
