import { countLeading } from '../syntax/document.ts';
import { memoize } from '../util/memoize.ts';
import { findGitDirectories } from './git.ts';
import { readGitConfig } from './git-config.ts';
import { readIndexPaths } from './git-index.ts';
import { type Host, toRelativePath } from './host.ts';

/** What git tracks. Reads the index of a repository on first use, so it must not outlive one run. */
export interface TrackedFiles {
  /** Whether `repository` tracks `path`, or a file below it. */
  has(path: string, repository: string): boolean;
  /** The index files that were needed, and were unreadable or corrupt. They count as empty. */
  readonly unreadableIndexes: readonly string[];
}

/** Takes a path from the repository root, with forward slashes. */
type Lookup = (path: string) => boolean;

const NON_ASCII = /[^ -~]/;

function createLookup(indexPaths: readonly string[], ignoreCase: boolean): Lookup {
  const foldCase = (path: string): string => (ignoreCase ? path.toLowerCase() : path);
  const paths = ignoreCase ? indexPaths.map(foldCase).sort() : indexPaths;
  const hasPath = (path: string): boolean => {
    const key = foldCase(NON_ASCII.test(path) ? Buffer.from(path).toString('latin1') : path);
    const prefix = `${key}/`;
    let index = countLeading(paths, (other) => other < key);
    const previous = paths[index - 1];
    const isInSparseDirectory = previous?.endsWith('/') === true && key.startsWith(previous);
    if (isInSparseDirectory || paths[index] === key) return true;
    // Names such as `key-1` and `key.js` are sorted before `key/`.
    if (paths[index]?.startsWith(key)) index = countLeading(paths, (other) => other < prefix);
    return paths[index]?.startsWith(prefix) === true;
  };
  // On macOS git records the composed form of a name that the file system returns decomposed.
  return (path) => hasPath(path) || (NON_ASCII.test(path) && hasPath(path.normalize()));
}

export function createTrackedFiles(host: Host): TrackedFiles {
  const unreadableIndexes: string[] = [];
  const getLookup = memoize((repository: string): Lookup => {
    const directories = findGitDirectories(host, repository);
    const { gitDirectory, indexFile } = directories;
    if (host.stat(gitDirectory)?.isDirectory && host.read(indexFile, 0) === 'missing') {
      // A new repository has no index. An empty `.git` marks an export of the staged tree, as in docs/ci.md.
      const isExport = host.list(gitDirectory).length === 0;
      return () => isExport;
    }
    const { hashSize, ignoreCase } = readGitConfig(host, directories);
    try {
      return createLookup(readIndexPaths(host, directories, hashSize), ignoreCase);
    } catch {
      unreadableIndexes.push(indexFile);
      return () => false;
    }
  });
  return {
    has: (path, repository) => getLookup(repository)(toRelativePath(host, repository, path)),
    unreadableIndexes,
  };
}
