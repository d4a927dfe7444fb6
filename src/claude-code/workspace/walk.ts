import {
  createIgnoreRulesLookup,
  findWorkTree,
  type IgnoreRules,
  isEntryIgnored,
  isIgnored,
  readExcludes,
  withGitignore,
} from '../../host/git.ts';
import { type DirectoryEntry, getChildPath, type Host } from '../../host/host.ts';
import type { TrackedFiles } from '../../host/tracked-files.ts';
import { PLUGIN_DIRECTORY } from '../plugins/marketplace.ts';
import { MISPLACED_FILE_NAME, OTHER_CLIENT_FILES } from './misplaced-configs.ts';
import { mayContainSecretsOnlyFile } from './secrets-only-files.ts';

/** Directories whose files belong to the parent directory. They are read even if git ignores them. */
export const CONFIG_DIRECTORIES: ReadonlySet<string> = new Set([
  '.claude',
  PLUGIN_DIRECTORY,
  'managed-settings.d',
  ...OTHER_CLIENT_FILES.keys(),
]);
const CONFIG_FILE = /^(?:\.mcp|managed-mcp|managed-settings)\.json$/;
/** Matches the few names that the walk needs to examine. */
const NOTABLE_NAME = /^\.|\.json|\.code-|^managed-/i;

const isNotableEntry = ({ name }: DirectoryEntry): boolean => NOTABLE_NAME.test(name);

function isConfigEntry({ name }: DirectoryEntry): boolean {
  return (
    CONFIG_DIRECTORIES.has(name) ||
    CONFIG_FILE.test(name) ||
    MISPLACED_FILE_NAME.test(name) ||
    mayContainSecretsOnlyFile(name)
  );
}

export function containsConfig(entries: readonly DirectoryEntry[]): boolean {
  return entries.filter(isNotableEntry).some(isConfigEntry);
}

const isGitEntry = ({ name }: DirectoryEntry): boolean => name === '.git';
const isGitignoreEntry = ({ name }: DirectoryEntry): boolean => name === '.gitignore';

/** The directories that a reader lists after the walk. Retaining every listing of a large repository would slow it down. */
const REVISITED_NAMES = new Set(['.claude', PLUGIN_DIRECTORY, 'agents', 'commands', 'skills']);

export type Directories = Map<string, readonly DirectoryEntry[]>;

export interface WalkOptions {
  readonly trackedFiles: TrackedFiles;
  readonly skipped: IgnoreRules | undefined;
  /** Receives the listings that are needed again after the walk. */
  readonly listings: Directories;
  readonly onDirectory: ((directory: string, entries: readonly DirectoryEntry[]) => void) | undefined;
}

interface PendingDirectory {
  readonly directory: string;
  readonly name: string;
  readonly repository: string | undefined;
  readonly inheritedRules: IgnoreRules | undefined;
  /** The directory or an ancestor is ignored, so only the entries that git tracks are read. */
  readonly isTrackedOnly: boolean;
}

/** Returns each directory under `rootDirectory` (inclusive) that contains configuration, with its entries. Does not follow symlinks. */
export function findConfigDirectories(
  host: Host,
  rootDirectory: string,
  { trackedFiles, skipped, listings, onDirectory }: WalkOptions,
): Directories {
  const found: Directories = new Map();
  const pending: PendingDirectory[] = [
    {
      directory: rootDirectory,
      name: host.path.basename(rootDirectory),
      repository: findWorkTree(host, rootDirectory),
      inheritedRules: createIgnoreRulesLookup(host).getInherited(rootDirectory),
      isTrackedOnly: false,
    },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { directory } = next;
    const allEntries = host.list(directory);
    if (REVISITED_NAMES.has(next.name)) listings.set(directory, allEntries);
    const isNotable = allEntries.some(isNotableEntry);
    // The rules and the index of a repository end at a submodule or nested repository.
    const isNestedRoot = isNotable && directory !== rootDirectory && allEntries.some(isGitEntry);
    const { repository, inheritedRules, isTrackedOnly } = isNestedRoot
      ? { repository: directory, inheritedRules: readExcludes(host, directory), isTrackedOnly: false }
      : next;
    const isTracked = (name: string): boolean =>
      repository !== undefined && trackedFiles.has(getChildPath(host, directory, name), repository);
    const entries = isTrackedOnly ? allEntries.filter(({ name }) => isTracked(name)) : allEntries;
    const rules =
      isNotable && entries.some(isGitignoreEntry) ? withGitignore(host, inheritedRules, directory) : inheritedRules;
    onDirectory?.(directory, entries);
    if (isNotable && containsConfig(entries) && !CONFIG_DIRECTORIES.has(next.name)) found.set(directory, entries);
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index] as DirectoryEntry;
      if (!entry.isDirectory()) continue;
      const { name } = entry;
      const path = getChildPath(host, directory, name);
      if (name === '.git' || isIgnored(host, skipped, path, true)) continue;
      const isExcluded = isTrackedOnly || name === 'node_modules' || isEntryIgnored(host, rules, path, true, name);
      if (!isExcluded || isTracked(name))
        pending.push({ directory: path, name, repository, inheritedRules: rules, isTrackedOnly: isExcluded });
    }
  }
  return found;
}
