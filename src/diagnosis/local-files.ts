// Questions about the machine's files, answered through LocalFacts.
import { type JsonObject, parseJsonObject } from './json.ts';
import { getProgramName } from './launch.ts';
import { findMatch } from './patterns.ts';
import type { LocalFacts } from './types.ts';

/** Where installers put programs. `~` is the home directory, and `*` is any version. */
const INSTALL_DIRECTORIES = [
  '~/.local/bin',
  '~/.cargo/bin',
  '~/.bun/bin',
  '~/.deno/bin',
  '~/.volta/bin',
  '~/.dotnet',
  '~/.dotnet/tools',
  '~/go/bin',
  '~/.npm-global/bin',
  '~/.local/share/pnpm',
  '~/.local/share/mise/shims',
  '~/.asdf/shims',
  '~/.pyenv/shims',
  '~/.rbenv/shims',
  '~/.docker/bin',
  '~/.nvm/versions/node/*/bin',
  '~/.local/share/fnm/node-versions/*/installation/bin',
  '/opt/homebrew/bin',
  '/home/linuxbrew/.linuxbrew/bin',
  '/usr/local/go/bin',
  '/usr/local/bin',
  '/usr/bin',
];

export interface Manifest {
  readonly directory: string;
  readonly json: JsonObject;
}

export interface Shebang {
  /** The interpreter as written: an absolute path, or the name that `env` looks up. */
  readonly interpreter: string;
  readonly program: string;
  readonly hasCarriageReturn: boolean;
}

export function hasFile(facts: LocalFacts, ...segments: readonly string[]): boolean {
  return facts.getFileStatus(facts.path.join(...segments)) !== undefined;
}

/** Returns the path of the closest of `names` in `directory` or one of its ancestors. */
export function findUpward(facts: LocalFacts, directory: string, ...names: readonly string[]): string | undefined {
  const name = names.find((candidate) => hasFile(facts, directory, candidate));
  if (name) return facts.path.join(directory, name);
  const parent = facts.path.dirname(directory);
  return parent === directory ? undefined : findUpward(facts, parent, ...names);
}

/** Reads the package.json that applies to `directory`. */
export function findManifest(facts: LocalFacts, directory: string): Manifest | undefined {
  const file = findUpward(facts, directory, 'package.json');
  return file
    ? { directory: facts.path.dirname(file), json: parseJsonObject(facts.readTextFile(file)) ?? {} }
    : undefined;
}

export function readShebang(facts: LocalFacts, file: string | undefined): Shebang | undefined {
  const line = file && facts.readTextFile(file)?.split('\n', 1)[0];
  if (!line) return undefined;
  const interpreter = findMatch(line, /^#! ?(?:\S*\/env (?:-S )?)?(?<path>\S+)/)?.path;
  if (!interpreter) return undefined;
  return { interpreter, program: getProgramName(interpreter), hasCarriageReturn: line.endsWith('\r') };
}

function findProgram(facts: LocalFacts, directories: readonly string[], name: string): string | undefined {
  const extensions = facts.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return directories
    .flatMap((directory) => extensions.map((extension) => facts.path.join(directory, name + extension)))
    .find((file) => {
      const status = facts.getFileStatus(file);
      return status?.isExecutable && !status.isDirectory;
    });
}

export function findProgramOnPath(facts: LocalFacts, name: string): string | undefined {
  return findProgram(facts, facts.pathDirectories, name);
}

/** Looks for the program `name` in the usual installation directories and in the project at `cwd`. */
export function findProgramOutsidePath(facts: LocalFacts, cwd: string, name: string): string | undefined {
  const directories = INSTALL_DIRECTORIES.flatMap((pattern) => {
    const [start = '', suffix] = pattern.split('/*');
    const prefix = start.startsWith('~') ? facts.path.join(facts.homeDirectory, start.slice(1)) : start;
    if (suffix === undefined) return [prefix];
    return facts
      .listDirectory(prefix)
      .toSorted((left, right) => right.localeCompare(left, 'en', { numeric: true }))
      .map((version) => facts.path.join(prefix, version, suffix));
  });
  const candidates = [facts.path.join(cwd, 'node_modules/.bin'), facts.path.join(cwd, '.venv/bin'), ...directories];
  return findProgram(
    facts,
    candidates.filter((directory) => !facts.pathDirectories.includes(directory)),
    name,
  );
}

/** If `file` is in a linked git worktree, returns the same file in the main worktree, provided that it exists. */
export function findInMainWorktree(facts: LocalFacts, file: string): string | undefined {
  const gitFile = findUpward(facts, facts.path.dirname(file), '.git');
  if (!gitFile) return undefined;
  const main = findMatch(facts.readTextFile(gitFile) ?? '', /^gitdir: (?<path>.+)\/\.git\/worktrees\//)?.path;
  if (!main) return undefined;
  const root = facts.path.dirname(gitFile);
  const original = facts.path.resolve(root, main, facts.path.relative(root, file));
  return hasFile(facts, original) ? original : undefined;
}
