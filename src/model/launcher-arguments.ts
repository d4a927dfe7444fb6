// Parses the arguments of common launchers, shells and interpreters.
import type { JsonString } from '../syntax/document.ts';
import { memoizeWeakly } from '../util/memoize.ts';
import type { Entry } from './config.ts';
import {
  type ArgumentSlice,
  getSliceText,
  isLauncher,
  type Launcher,
  type LauncherOption,
  type ParsedArguments,
  parseOptions,
  parseSubcommand,
} from './launcher-options.ts';

const SHELL = /^(?:(?:ba|z|da|k|a|fi)?sh)$/;
const POWERSHELL = /^(?:powershell|pwsh)$/;
const INTERPRETER = /^(?:node(?:js)?|python[\d.]*|py|ruby|perl|php|deno|bun|tsx|ts-node|java|dotnet|go|uv|fastmcp)$/;
const LAUNCHER = /^(?:npx|npm|pnpx|pnpm|yarn|bunx|uvx|pipx|poetry|cargo|docker|podman|cmd|wsl|env|ssh)$/;
const SCRIPT_FILE = /\.(?:[cm]?[jt]s|py|rb|php|phar|pl|sh|ps1|go|jar|dll)$/i;

/** Returns the lowercase base name without an executable extension: `C:\tools\Node.exe` becomes `node`. */
export function getProgramName(argument: string): string {
  if (!/[/\\.A-Z]/.test(argument)) return argument;
  const name = argument.slice(Math.max(argument.lastIndexOf('/'), argument.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

function runsScripts(argument: string): boolean {
  const program = getProgramName(argument);
  return INTERPRETER.test(program) || SHELL.test(program) || POWERSHELL.test(program);
}

export function isWellKnownProgram(argument: string): boolean {
  return runsScripts(argument) || LAUNCHER.test(getProgramName(argument));
}

export function isScriptFile(argument: string): boolean {
  return SCRIPT_FILE.test(argument);
}

export function isShell(program: string): boolean {
  return SHELL.test(program);
}

/** The flag whose value each program runs as code. */
const CODE_FLAGS: readonly (readonly [program: RegExp, flag: RegExp])[] = [
  [SHELL, /^-[a-z]*c$/],
  [POWERSHELL, /^-c(?:ommand)?$/i],
  [/^cmd$/, /^\/[ck]$/i],
  [/^(?:node(?:js)?|deno|bun|tsx|ts-node|ruby|perl)$/, /^(?:-[ep]|--eval|--print|eval)$/],
  [/^(?:python[\d.]*|py)$/, /^-c$/],
  [/^php$/, /^-r$/],
  [/^npx$/, /^(?:-c|--call)$/],
  [/^nix-shell$/, /^--(?:run|command)$/],
];

function takesCode(program: string, argument: string): boolean {
  return CODE_FLAGS.some(([name, flag]) => flag.test(argument) && name.test(program));
}

/** Whether the flags after `argument` belong to the script, module or package that it names. */
function endsOwnFlags(program: string, argument: string): boolean {
  return argument === '-m' || (!argument.startsWith('-') && (program === 'npx' || isScriptFile(argument)));
}

/** The source offset where an entry's inline code starts, and the program that runs it and all later arguments. */
interface CodeRange {
  readonly program: string;
  readonly start: number;
}

// Memoized because rules call it for each argument, which would take quadratic time.
const findCodeRange = memoizeWeakly(({ command, args }: Entry): CodeRange | undefined => {
  let program = getProgramName(command?.value ?? '');
  if (program === 'ssh' || program === 'wsl') return { program, start: 0 };
  for (const argument of args) {
    if (takesCode(program, argument.value)) return { program, start: argument.end };
    if (isWellKnownProgram(argument.value)) program = getProgramName(argument.value);
    else if (endsOwnFlags(program, argument.value)) program = '';
  }
  return undefined;
});

/** Returns the program that runs `argument` as code, and therefore interprets `$`, `~`, quotes and spaces. */
export function findCodeInterpreter(entry: Entry, argument: JsonString): string | undefined {
  if (argument.parent?.type !== 'array') return undefined;
  const code = findCodeRange(entry);
  return code && argument.start >= code.start ? code.program : undefined;
}

export interface Invocation {
  readonly program: string;
  readonly command: JsonString;
  readonly args: readonly JsonString[];
}

function toInvocation([command, ...args]: readonly JsonString[]): Invocation | undefined {
  return command && { program: getProgramName(command.value), command, args };
}

/** Returns the invocation that the `cmd /c` or `env` command of an entry runs. */
const findWrappedInvocation = memoizeWeakly(({ command, args }: Entry): Invocation | undefined => {
  const operands = getProgramName(command?.value ?? '') === 'env' ? parseOptions('env', args).operands : args;
  const index = operands.findIndex(({ value }) => !/^(?:\/\w$|-|\w+=)/.test(value));
  return index < 0 ? undefined : toInvocation(operands.slice(index));
});

/** Returns the program that the entry runs, after unwrapping `cmd /c` or `env`. */
export function getInvocation(entry: Entry): Invocation | undefined {
  const { command, args } = entry;
  if (!command) return undefined;
  const program = getProgramName(command.value);
  const invocation = { program, command, args };
  return program === 'cmd' || program === 'env' ? (findWrappedInvocation(entry) ?? invocation) : invocation;
}

export function isRelativePath(path: string): boolean {
  return !/^(?:[/\\~$%"'{<-]|[A-Za-z]:|\w+:|$)/.test(path);
}

/** Parses `args` with the first of `subcommands` that matches. */
function parseAnySubcommand(
  launcher: Launcher,
  args: readonly JsonString[],
  subcommands: readonly string[],
): ParsedArguments | undefined {
  for (const subcommand of subcommands) {
    const parsed = parseSubcommand(launcher, args, subcommand ? subcommand.split(' ') : []);
    if (parsed) return parsed;
  }
  return undefined;
}

/** The options that select the directory in which each program finds its project. */
const DIRECTORY_OPTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ['uv', ['--directory', '--project']],
  ['npm', ['--prefix', '-C']],
  ['pnpm', ['--dir', '-C']],
  ['yarn', ['--cwd']],
  ['bun', ['--cwd']],
  ['bunx', ['--cwd']],
  ['poetry', ['--directory', '-C']],
  ['dotnet', ['--project']],
  ['fastmcp', ['--project']],
  ['go', ['-C']],
  ['ruby', ['-C']],
]);

/** For each launcher, the subcommands whose first operand is a script or an interpreter. '' is no subcommand. */
const SCRIPT_SUBCOMMANDS: Partial<Record<Launcher, readonly string[]>> = {
  uv: ['run'],
  npm: ['run', 'start'],
  npx: [''],
  pnpm: ['exec', 'dlx', ''],
  yarn: ['exec', 'run', ''],
  bun: ['run', 'x', ''],
  bunx: [''],
  node: [''],
};

function isLocalScript({ value }: JsonString): boolean {
  return !value.startsWith('-') && isScriptFile(value) && !value.includes('://');
}

/** For a program without an option table: returns its first script or directory argument. */
function scanForScript({ program, args }: Invocation): ArgumentSlice | undefined {
  for (const [index, node] of args.entries()) {
    const [name = ''] = node.value.split('=', 1);
    if (DIRECTORY_OPTIONS.get(program)?.includes(name)) {
      const next = args[index + 1];
      return name === node.value ? next && { node: next, offset: 0 } : { node, offset: name.length + 1 };
    }
    if (name === '-m' || takesCode(program, node.value)) return undefined;
    if (isLocalScript(node)) return { node, offset: 0 };
  }
  return undefined;
}

/** Bounds the recursion of `findScriptArgument`. `uv run npx tsx server.ts` has a depth of 3. */
const MAX_LAUNCHER_DEPTH = 4;

function findScriptArgument(invocation: Invocation, depth: number): ArgumentSlice | undefined {
  const { program, args } = invocation;
  if (!isLauncher(program)) {
    const isPoetryScript = program === 'poetry' && args.slice(0, 4).some(({ value }) => runsScripts(value));
    // `uv run mcp run server.py` uses the CLI of the Python SDK.
    const isSdkCommand = depth > 1 && program === 'mcp';
    return runsScripts(program) || isPoetryScript || isSdkCommand ? scanForScript(invocation) : undefined;
  }
  const parsed = parseAnySubcommand(program, args, SCRIPT_SUBCOMMANDS[program] ?? []);
  if (!parsed || depth > MAX_LAUNCHER_DEPTH) return undefined;
  const { options, operands } = parsed;
  // `--directory` takes precedence over `--project`, which is relative to it.
  for (const name of DIRECTORY_OPTIONS.get(program) ?? []) {
    const directory = options.find((option) => option.name === name)?.value;
    if (directory) return directory;
  }
  // These run code or a module, or change to a workspace directory that is not known.
  if (options.some(({ name }) => takesCode(program, name) || /^(?:-[mF]|--module|--filter|--workspace)$/.test(name)))
    return undefined;
  const inner = toInvocation(operands);
  if (!inner) return undefined;
  // The operand of npx and bunx is a package, even if it is named like a script.
  if (/^(?:uv|bun|node)$/.test(program) && isLocalScript(inner.command)) return { node: inner.command, offset: 0 };
  return program === 'node' || program === 'npm' ? undefined : findScriptArgument(inner, depth + 1);
}

/** Returns the script argument of an interpreter, or the value of its directory option. */
export function findScriptPath(entry: Entry): ArgumentSlice | undefined {
  const invocation = getInvocation(entry);
  return invocation && findScriptArgument(invocation, 1);
}

/** Returns the program and script paths of `entry` that resolve against the working directory of Claude Code. */
export function findRelativePaths(entry: Entry): ArgumentSlice[] {
  const { command } = entry;
  const isPath = command !== undefined && /^\S*[/\\]/.test(command.value) && !findNonProgramKind(command.value);
  const paths: ArgumentSlice[] = isPath && isRelativePath(command.value) ? [{ node: command, offset: 0 }] : [];
  const script = findScriptPath(entry);
  if (script && isRelativePath(getSliceText(script))) paths.push(script);
  return paths;
}

/** For each launcher, the subcommands that download and run a package. '' is no subcommand. */
const PACKAGE_SUBCOMMANDS: Partial<Record<Launcher, readonly string[]>> = {
  uv: ['tool run'],
  uvx: [''],
  pipx: ['run'],
  npm: ['exec', 'x'],
  npx: [''],
  pnpm: ['dlx'],
  pnpx: [''],
  yarn: ['dlx'],
  bun: ['x'],
  bunx: [''],
};

export interface PackageRun extends ParsedArguments {
  readonly registry: 'npm' | 'pypi';
  /** The package specifiers, such as `notes@1.2.3`. */
  readonly packages: readonly ArgumentSlice[];
}

/** Parses an invocation of a package runner, such as `npx`, `pnpm dlx` or `uvx`. */
export function parsePackageRun({ program, args }: Invocation): PackageRun | undefined {
  const parsed = isLauncher(program) && parseAnySubcommand(program, args, PACKAGE_SUBCOMMANDS[program] ?? []);
  if (!parsed) return undefined;
  const registry = /^(?:uv|pipx)/.test(program) ? 'pypi' : 'npm';
  const packageOption = registry === 'pypi' ? /^--(?:from|spec)$/ : /^(?:-p|--package)$/;
  const packages = parsed.options.flatMap(({ name, value }) => (value && packageOption.test(name) ? [value] : []));
  const [node] = parsed.operands;
  return { ...parsed, registry, packages: packages.length === 0 && node ? [{ node, offset: 0 }] : packages };
}

export interface ContainerRun {
  /** `run` or `exec`. */
  readonly verb: JsonString;
  /** The options after `verb`. */
  readonly options: readonly LauncherOption[];
  /** The image, or the container for `exec`. */
  readonly image: JsonString | undefined;
}

export function parseContainerRun({ program, args }: Invocation): ContainerRun | undefined {
  if (program !== 'docker' && program !== 'podman') return undefined;
  const commands = parseOptions(program, args).operands;
  const [verb, ...rest] = commands.slice(Number(commands[0]?.value === 'container'));
  if (verb?.value !== 'run' && verb?.value !== 'exec') return undefined;
  const { options, operands } = parseOptions(program, rest);
  return { verb, options, image: operands[0] };
}

/** What `command` contains instead of a program. */
export type NonProgramKind = 'url' | 'option' | 'assignment' | 'builtin' | 'package';

const NON_PROGRAM_PATTERNS: readonly (readonly [NonProgramKind, RegExp])[] = [
  ['url', /^(?:https?|wss?):\/\/\S*$/i],
  ['option', /^-\S*$/],
  ['assignment', /^[A-Za-z_]\w*=\S*$/],
  ['builtin', /^(?:cd|pushd|export|set|source|exec)$/],
  ['package', /^@[\w.-]+\/[\w.-]+(?:@\S+)?$|^[\w.-]+@(?:latest|\d[\w.-]*)$/],
];

/** Each of `NON_PROGRAM_PATTERNS` requires one of these. */
const NON_PROGRAM_HINT = /[:=@]|^(?:-|cd|pushd|export|exec|set|source)/;

/** Returns what `command` is, if it cannot be the name of a program on any machine. */
export function findNonProgramKind(command: string): NonProgramKind | undefined {
  if (!NON_PROGRAM_HINT.test(command)) return undefined;
  return NON_PROGRAM_PATTERNS.find(([, pattern]) => pattern.test(command))?.[0];
}
