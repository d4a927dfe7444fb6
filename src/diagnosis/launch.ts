// Identifies the launcher, package and script of a server entry.
import { type PlatformPath, win32 } from 'node:path';
import { isLauncher, takesValue } from '../model/launcher-options.ts';
import type { ServerEntry } from './types.ts';

export interface Launch {
  /** The base name of the command, without a Windows file extension. */
  readonly program: string;
  /** The package that a runner such as npx or uvx installs, as written in "args". */
  readonly packageSpecifier?: string;
  readonly packageName?: string;
  /** The absolute path of the file that the command runs. */
  readonly script?: string;
}

/** The subcommands that precede the package, by program. */
const PACKAGE_RUNNERS = new Map<string, readonly string[]>([
  ['npx', []],
  ['pnpx', []],
  ['bunx', []],
  ['uvx', []],
  ['npm', ['exec']],
  ['pnpm', ['dlx']],
  ['yarn', ['dlx']],
  ['bun', ['x']],
  ['pipx', ['run']],
  ['uv', ['tool', 'run']],
]);
const PACKAGE_OPTION = /^--(?:package|from|spec)$/;
const NPM_PACKAGE_OPTION = /^(?:-p|--package)$/;
/** For the programs that have no option table, such as ruby, deno and dotnet. */
const OPTION_WITH_VALUE = /^(?:-[rf]|--(?:directory|project|import|require))$/;
const INTERPRETER = /^(?:node|python[\d.]{0,8}|ruby|php|(?:ba|z|da)?sh)$/;
const SCRIPT_EXTENSION = /\.(?:[cm]?[jt]s|py|rb|php|sh|jar|dll)$/;

export function getProgramName(command: string): string {
  return win32.basename(command).replace(/\.(?:exe|cmd|bat)$/i, '');
}

/** Removes the version, extras or subpath from a package or import `specifier`. */
export function getPackageName(specifier: string): string {
  return /^(?:@[\w.-]{1,214}\/)?\w[\w.-]{0,214}/.exec(specifier)?.[0] ?? specifier;
}

/** Returns the value of the first option in `args` that matches `option`, written as one argument or as two. */
export function findOptionValue(args: readonly string[], option: RegExp): string | undefined {
  const index = args.findIndex((argument) => option.test(argument.split('=', 1)[0] ?? ''));
  const argument = args[index];
  if (argument === undefined) return undefined;
  return argument.includes('=') ? argument.slice(argument.indexOf('=') + 1) : args[index + 1];
}

function findPackageSpecifier(
  program: string,
  args: readonly string[],
  positionals: readonly string[],
): string | undefined {
  if (program === 'deno') return positionals.find((argument) => /^(?:npm|jsr):/.test(argument))?.slice('npm:'.length);
  const subcommands = PACKAGE_RUNNERS.get(program);
  if (!subcommands?.every((subcommand, index) => positionals[index] === subcommand)) return undefined;
  const positional = positionals[subcommands.length];
  const runnerArguments = positional === undefined ? args : args.slice(0, args.indexOf(positional) + 1);
  return (
    findOptionValue(runnerArguments, /^(?:npx|bunx?|yarn)$/.test(program) ? NPM_PACKAGE_OPTION : PACKAGE_OPTION) ??
    positional
  );
}

export function parseLaunch(entry: ServerEntry, path: PlatformPath): Launch {
  const isCmdWrapper = getProgramName(entry.command ?? '') === 'cmd' && entry.args[0]?.toLowerCase() === '/c';
  const [command = '', ...args] = isCmdWrapper ? entry.args.slice(1) : [entry.command ?? '', ...entry.args];
  const program = getProgramName(command);
  const isValueOption = (argument = ''): boolean =>
    isLauncher(program)
      ? /^(?:--[\w-]+|-\w)$/.test(argument) && takesValue(program, argument)
      : OPTION_WITH_VALUE.test(argument);
  const positionals = args.filter((argument, index) => !argument.startsWith('-') && !isValueOption(args[index - 1]));
  const packageSpecifier = findPackageSpecifier(program, args, positionals);
  const isInline = ['-m', '-c', '-e'].includes(args[0] ?? '');
  const script =
    INTERPRETER.test(program) && !isInline
      ? positionals[0]
      : positionals.find((argument) => SCRIPT_EXTENSION.test(argument));
  return {
    program,
    packageSpecifier,
    packageName: packageSpecifier && getPackageName(packageSpecifier),
    script: script && path.resolve(entry.cwd, findOptionValue(args, /^--directory$/) ?? '', script),
  };
}

export function isContainerLaunch({ program }: Launch): boolean {
  return program === 'docker' || program === 'podman';
}

export function isPythonToolLaunch({ program }: Launch): boolean {
  return program === 'uv' || program === 'uvx' || program === 'pipx';
}
