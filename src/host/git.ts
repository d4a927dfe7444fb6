import { memoize } from '../util/memoize.ts';
import { type GitDirectories, readGitConfig } from './git-config.ts';
import { createEntryMatcher, createNameFilter } from './git-patterns.ts';
import { getChildPath, type Host, isWithin, iterateAncestors, readText } from './host.ts';

/** Returns the nearest of `directory` and its ancestors that contains `.git`. */
export function findRepository(host: Host, directory: string): string | undefined {
  for (const candidate of iterateAncestors(host, directory))
    if (host.stat(getChildPath(host, candidate, '.git'))) return candidate;
  return undefined;
}

/** Returns the repository root, or else the working directory if it contains `directory`, or else `directory`. */
export function findProjectRoot(host: Host, directory: string): string {
  return findRepository(host, directory) ?? (isWithin(host, host.cwd, directory) ? host.cwd : directory);
}

function readCommonDirectory(host: Host, gitDirectory: string): string {
  return host.path.resolve(gitDirectory, readText(host, host.path.join(gitDirectory, 'commondir')).trim());
}

/** Returns the git directory that `.git` in `repository` is, or points to in a linked worktree or submodule. */
function readGitDirectory(host: Host, repository: string): string {
  const { path } = host;
  const pointer = /^gitdir: *(.+)/.exec(readText(host, path.join(repository, '.git')))?.[1];
  return pointer ? path.resolve(host.realPath(repository), pointer.trim()) : path.join(repository, '.git');
}

/** Returns the work tree to which `GIT_DIR` and `GIT_INDEX_FILE` apply, if one of git's location variables is set. */
function findEnvironmentWorkTree(host: Host): string | undefined {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE } = host.gitEnvironment;
  if (!GIT_DIR) return GIT_INDEX_FILE ? findRepository(host, host.cwd) : undefined;
  if (GIT_WORK_TREE) return host.path.resolve(host.cwd, GIT_WORK_TREE);
  // A hook inherits `GIT_DIR` and may have changed to a subdirectory, which git itself would take for the root.
  const repository = findRepository(host, host.cwd);
  const isSameRepository =
    repository !== undefined &&
    host.realPath(readGitDirectory(host, repository)) === host.realPath(host.path.resolve(host.cwd, GIT_DIR));
  return isSameRepository ? repository : host.cwd;
}

/** Like `findRepository`, but a work tree that `GIT_DIR` defines counts too. */
export function findWorkTree(host: Host, directory: string): string | undefined {
  const [repository, workTree] = [findRepository(host, directory), findEnvironmentWorkTree(host)];
  if (workTree === undefined || !isWithin(host, workTree, directory)) return repository;
  return repository !== undefined && isWithin(host, workTree, repository) ? repository : workTree;
}

export function findGitDirectories(host: Host, repository: string): GitDirectories {
  const { path } = host;
  const variables: Host['gitEnvironment'] = repository === findEnvironmentWorkTree(host) ? host.gitEnvironment : {};
  const { GIT_DIR, GIT_INDEX_FILE } = variables;
  const gitDirectory = GIT_DIR ? path.resolve(host.cwd, GIT_DIR) : readGitDirectory(host, repository);
  const indexFile = GIT_INDEX_FILE ? path.resolve(repository, GIT_INDEX_FILE) : path.join(gitDirectory, 'index');
  return { repository, gitDirectory, commonDirectory: readCommonDirectory(host, gitDirectory), indexFile };
}

/** Returns the main checkout of a linked worktree, and `repository` otherwise. */
export function findMainCheckout(host: Host, repository: string): string {
  const { path } = host;
  const gitDirectory = readGitDirectory(host, repository);
  const commonDirectory = readCommonDirectory(host, gitDirectory);
  if (commonDirectory === gitDirectory) return repository;
  const backPointer = readText(host, path.join(gitDirectory, 'gitdir')).trim();
  if (host.realPath(path.resolve(gitDirectory, backPointer)) !== path.join(repository, '.git')) return repository;
  const realDirectory = host.realPath(commonDirectory);
  return path.basename(realDirectory) === '.git' ? path.dirname(realDirectory) : realDirectory;
}

/** The `.gitignore` patterns that apply below `directory`. `outer` has those of its ancestors. */
export interface IgnoreRules {
  readonly directory: string;
  /** Whether the patterns ignore the relative `path` itself. Undefined if none matches it. */
  testEntry(path: string): boolean | undefined;
  /** A fast test of the last segment of a path. If it is false, no pattern matches that path. */
  mayMatchName(name: string): boolean;
  /** Like `mayMatchName`, for only the patterns with a leading or inner `/`. The others depend on the name alone. */
  mayDependOnPath(name: string): boolean;
  readonly ignoreCase: boolean;
  readonly outer: IgnoreRules | undefined;
}

function createRules(
  outer: IgnoreRules | undefined,
  directory: string,
  text: string,
  ignoreCase: boolean,
): IgnoreRules {
  return {
    directory,
    testEntry: createEntryMatcher(text, ignoreCase),
    mayMatchName: createNameFilter(text),
    mayDependOnPath: createNameFilter(text.match(/^[^/\r\n]*\/.+/gm)?.join('\n') ?? ''),
    ignoreCase,
    outer,
  };
}

export function withPatterns(outer: IgnoreRules | undefined, directory: string, text: string): IgnoreRules | undefined {
  return text ? createRules(outer, directory, text, outer?.ignoreCase ?? false) : outer;
}

export function withGitignore(host: Host, outer: IgnoreRules | undefined, directory: string): IgnoreRules | undefined {
  const path = getChildPath(host, directory, '.gitignore');
  const text = readText(host, path);
  // git does not follow a `.gitignore` that is a symlink.
  const isSymlink =
    text && ![path, host.path.join(host.realPath(directory), '.gitignore')].includes(host.realPath(path));
  return isSymlink ? outer : withPatterns(outer, directory, text);
}

/** The rules of `core.excludesFile` and `info/exclude`, which rank below every `.gitignore`. */
export function readExcludes(host: Host, repository: string): IgnoreRules | undefined {
  const directories = findGitDirectories(host, repository);
  const { excludesFile, ignoreCase } = readGitConfig(host, directories);
  const files = [excludesFile, host.path.join(directories.commonDirectory, 'info', 'exclude')];
  const text = files.map((file) => (file ? readText(host, file) : '')).join('\n');
  return ignoreCase || /^[^#\s]/m.test(text) ? createRules(undefined, repository, text, ignoreCase) : undefined;
}

/** Looks up ignore rules by directory. Each file is read once, so it must not outlive one run. */
export interface IgnoreRulesLookup {
  /** Returns the rules that `directory` inherits from its ancestors. */
  getInherited(directory: string): IgnoreRules | undefined;
  /** Returns the inherited rules with the `.gitignore` of `directory`. */
  get(directory: string): IgnoreRules | undefined;
}

export function createIgnoreRulesLookup(realHost: Host): IgnoreRulesLookup {
  // Each directory looks for `.git` in all of its ancestors.
  const host = { ...realHost, stat: memoize(realHost.stat) };
  const getInherited = (directory: string): IgnoreRules | undefined => {
    const workTree = findWorkTree(host, directory);
    if (directory === workTree) return readExcludes(host, workTree);
    const parent = host.path.dirname(directory);
    const isInProject = isWithin(host, workTree ?? findProjectRoot(host, directory), parent);
    return isInProject && parent !== directory ? get(parent) : undefined;
  };
  const get: IgnoreRulesLookup['get'] = memoize((directory: string) =>
    withGitignore(host, getInherited(directory), directory),
  );
  return { getInherited, get };
}

/** Whether the rules exclude `path` itself, regardless of its parents. The innermost matching rules apply. */
export function isEntryIgnored(
  host: Host,
  innermost: IgnoreRules | undefined,
  path: string,
  isDirectory: boolean,
  name: string = path.slice(path.lastIndexOf(host.path.sep) + 1),
): boolean {
  const { sep } = host.path;
  for (let rules = innermost; rules; rules = rules.outer) {
    if (!rules.mayMatchName(name) || path === rules.directory || !isWithin(host, rules.directory, path)) continue;
    // `testEntry` caches the result for each path, and names repeat.
    const relative = rules.mayDependOnPath(name)
      ? path.slice(rules.directory.length + Number(!rules.directory.endsWith(sep))).replaceAll(sep, '/')
      : name;
    const result = rules.testEntry(isDirectory ? `${relative}/` : relative);
    if (result !== undefined) return result;
  }
  return false;
}

/** As in git, no pattern can re-include a path whose parent directory is excluded. */
export function isIgnored(host: Host, rules: IgnoreRules | undefined, path: string, isDirectory = false): boolean {
  if (!rules) return false;
  for (const entry of iterateAncestors(host, path))
    if (isEntryIgnored(host, rules, entry, isDirectory || entry !== path)) return true;
  return false;
}
