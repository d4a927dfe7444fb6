// How the process ended, when its output contains no recognized error.
import type { Context } from '../context.ts';
import { explainInstallScriptFailure } from '../explanations/registry.ts';
import { formatCommand, formatDecisiveLines, formatPlatform, formatServerName, quoteText } from '../format.ts';
import { findUpward } from '../local-files.ts';
import { hasMatch } from '../patterns.ts';
import type { Signature } from '../signature.ts';

/** A shell or container engine reports a signal as 128 plus its number. */
const EXIT_CODE_SIGNALS: Readonly<Record<number, string>> = {
  132: 'SIGILL',
  137: 'SIGKILL',
  139: 'SIGSEGV',
  143: 'SIGTERM',
};
const GIT_FATAL_EXIT_CODE = 128;
const MAIN_MODULE_CHECK = /import\.meta\.url.*process\.argv\[1\]|process\.argv\[1\].*import\.meta\.url/;

function formatLastOutput(context: Context): string {
  return context.decisiveLines.length > 0 ? `; it printed ${formatDecisiveLines(context)}` : '';
}

function formatSignalStep(signal: string, context: Context): string {
  if (signal === 'SIGKILL') return 'check the memory limit and the system log for an out-of-memory or security kill';
  if (signal === 'SIGTERM') return 'check whether a wrapper, a supervisor or another instance stops the server';
  return `reinstall the server and its native modules for this runtime and ${formatPlatform(context)}; if it still crashes, report it to its maintainer`;
}

/** Returns the target of the entry's symlinked script, if it compares its own URL with argv[1]. */
function findGuardedEntryPoint({ facts, launch, entry, executable }: Context): string | undefined {
  const binary = launch.packageName && facts.path.join('node_modules/.bin', facts.path.basename(launch.packageName));
  const file = binary ? findUpward(facts, entry.cwd, binary) : (launch.script ?? executable);
  const target = file && facts.resolveRealPath(file);
  return target && target !== file && hasMatch(facts.readTextFile(target) ?? '', MAIN_MODULE_CHECK)
    ? target
    : undefined;
}

export const TERMINATION_SIGNATURES: readonly Signature[] = [
  {
    code: 'signal',
    explain(_, context) {
      const signal = context.signal ?? EXIT_CODE_SIGNALS[context.exitCode ?? 0];
      // Runtimes abort after they print an unhandled exception, which is then the better evidence.
      if (!signal || (signal === 'SIGABRT' && context.decisiveLines.length > 0)) return undefined;
      return {
        cause: `the process was terminated by ${signal}${formatLastOutput(context)}`,
        nextStep: formatSignalStep(signal, context),
      };
    },
  },
  {
    code: 'entry-point',
    explain(_, context) {
      const target = context.exitCode === 0 && findGuardedEntryPoint(context);
      if (!target) return undefined;
      return {
        cause:
          'the script exits with code 0, because its comparison of import.meta.url with argv[1] fails through a symlink',
        nextStep: `set "command" to "node", and run ${quoteText(target)} directly`,
      };
    },
  },
  {
    code: 'silent-exit',
    explain: (_, context) =>
      context.exitCode === 0 && !hasMatch(context.errorOutput, /error|exception|fail/i)
        ? {
            cause: `the process exited with code 0 without responding to ${context.request}${formatLastOutput(context)}`,
            nextStep:
              'check that the entry point starts a stdio server: it may need a subcommand, or be a library or installer',
          }
        : undefined,
  },
  {
    code: 'install-failed',
    explain(_, context) {
      const { program, packageSpecifier } = context.launch;
      if (program !== 'npx' || !packageSpecifier || context.exitCode !== GIT_FATAL_EXIT_CODE || context.errorOutput)
        return undefined;
      return {
        cause: `npx exited with code ${GIT_FATAL_EXIT_CODE} and no message, as it does when git cannot fetch the package or a dependency`,
        nextStep: `run ${formatCommand(context, ['npm', 'install', '--dry-run', packageSpecifier])} to see the error of git`,
      };
    },
  },
  {
    code: 'install-failed',
    explain: (captures, context) =>
      context.launch.program === 'npx' && context.exitCode && !context.errorOutput
        ? {
            ...explainInstallScriptFailure(captures, context),
            cause: `npx exited with code ${context.exitCode} and no message: either an install script failed, whose output npx hides, or ${formatServerName(context)} exited silently`,
          }
        : undefined,
  },
  {
    code: 'timeout',
    explain: (_, context) =>
      context.timedOut
        ? {
            cause: `the server did not respond to ${context.request} before the timeout${formatLastOutput(context)}`,
            nextStep:
              context.launch.packageName && !context.output
                ? `${context.launch.program} may still be installing the package, so run the command of the entry once in a terminal, or raise MCP_TIMEOUT`
                : 'check that it uses the stdio transport and flushes stdout after each line; if it starts slowly, raise MCP_TIMEOUT',
          }
        : undefined,
  },
];
