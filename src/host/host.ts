import type { PlatformPath } from 'node:path';

/** Why a path that exists cannot be read or listed. */
export type ReadError = 'too-large' | 'not-a-file' | 'link-loop' | 'no-access' | 'non-utf8-name' | 'path-too-long';
export type ReadProblem = 'missing' | ReadError;

export interface DirectoryEntry {
  readonly name: string;
  /** False for a symlink, regardless of its target. */
  isDirectory(): boolean;
}

/** The only file system access of the model. Paths are absolute. */
export interface Host {
  readonly platform: NodeJS.Platform;
  readonly path: PlatformPath;
  readonly cwd: string;
  /** Read only to locate git's global config and excludes. */
  readonly gitEnvironment: Readonly<Record<string, string | undefined>>;
  /** With `scratch`, the result can be a view of it, and is then valid only until `scratch` is used again. */
  read(path: string, maxBytes: number, scratch?: Buffer): Uint8Array | ReadProblem;
  /** Empty when the directory is absent or cannot be listed. The latter calls `onError`. */
  list(directory: string, onError?: (error: ReadError) => void): readonly DirectoryEntry[];
  /** Follows symlinks. */
  stat(path: string): { readonly isDirectory: boolean; readonly isExecutable: boolean } | undefined;
  /** Resolves the symlinks in `path`. Returns it unchanged if it does not exist. */
  realPath(path: string): string;
}

const MAX_TEXT_FILE_BYTES = 4 * 2 ** 20;

/** Reads a small text file, such as a git config. Returns an empty string if it is missing or unreadable. */
export function readText(host: Host, path: string): string {
  // Most of these files are optional, and a failed read costs an exception.
  const bytes = host.stat(path) ? host.read(path, MAX_TEXT_FILE_BYTES) : 'missing';
  return typeof bytes === 'string'
    ? ''
    : toBuffer(bytes)
        .toString()
        .replace(/^\uFEFF/, '');
}

/** Returns the path of the entry `name` in the normalized `directory`. It is much faster than `path.join`. */
export function getChildPath({ path: { sep } }: Host, directory: string, name: string): string {
  return directory.endsWith(sep) ? directory + name : directory + sep + name;
}

/**
 * Whether `directory` can contain `name`, which is in lower case, on a file system that may ignore case.
 * If the listing is cached, this is much faster than the exception of a failed read.
 */
export function hasEntryIgnoringCase(host: Host, directory: string, name: string): boolean {
  return host.list(directory).some((entry) => entry.name.length === name.length && entry.name.toLowerCase() === name);
}

/** Yields `directory` and its ancestors, nearest first. */
export function* iterateAncestors(host: Host, directory: string): Generator<string> {
  for (
    let current = directory, previous = '';
    current !== previous;
    [previous, current] = [current, host.path.dirname(current)]
  ) {
    yield current;
  }
}

/** Returns a key that is equal for all spellings of the normalized `path`. Windows ignores case. */
function toPathKey({ platform }: Host, path: string): string {
  return platform === 'win32' ? path.toLowerCase() : path;
}

export function isSamePath(host: Host, left: string, right: string): boolean {
  return toPathKey(host, left) === toPathKey(host, right);
}

/** Whether `path` is `directory` or is below it. Both must be normalized. */
export function isWithin(host: Host, directory: string, path: string): boolean {
  const { sep } = host.path;
  const endsAtSeparator = path.length === directory.length || path[directory.length] === sep || directory.endsWith(sep);
  return endsAtSeparator && isSamePath(host, directory, path.slice(0, directory.length));
}

/** Returns a function that finds the deepest of `directories` that is or contains a path. All must be normalized. */
export function createDirectoryFinder(
  host: Host,
  directories: readonly string[],
): (path: string) => string | undefined {
  const [first] = directories;
  if (directories.length <= 1)
    return (path) => (first !== undefined && isWithin(host, first, path) ? first : undefined);
  const directoriesByKey = new Map(directories.map((directory) => [toPathKey(host, directory), directory]));
  return (path) =>
    [...iterateAncestors(host, path)].map((ancestor) => directoriesByKey.get(toPathKey(host, ancestor))).find(Boolean);
}

/** Returns `path`, with the leading components that it shares with `reference` spelled as in `reference`. */
export function copyPathCase(host: Host, reference: string, path: string): string {
  const { sep } = host.path;
  const [referenceNames, names] = [reference.split(sep), path.split(sep)];
  for (const [index, name] of referenceNames.entries()) {
    if (names[index] === undefined || !isSamePath(host, name, names[index])) break;
    names[index] = name;
  }
  return names.join(sep);
}

/** Returns the normalized `file` relative to `directory`, with forward slashes on every platform, as in git and mcpvet's files. */
export function toRelativePath({ path }: Host, directory: string, file: string): string {
  // `path.relative` resolves both paths, which is slow.
  const isBelow = file.startsWith(directory) && file[directory.length] === path.sep;
  return (isBelow ? file.slice(directory.length + 1) : path.relative(directory, file)).replaceAll(path.sep, '/');
}

/** Formats `path` relative to the working directory if inside it, else with `~` if inside `home`, else unchanged. */
export function toDisplayPath(host: Host, path: string, home?: string): string {
  const getPathBelow = (directory: string): string =>
    path.slice(directory.length).split(host.path.sep).filter(Boolean).join('/');
  if (isWithin(host, host.cwd, path)) return getPathBelow(host.cwd) || '.';
  return home !== undefined && isWithin(host, home, path) ? `~/${getPathBelow(home)}` : path;
}

/**
 * Overrides the content of `files`, for unsaved editor text, stdin, or pending fixes. A null content deletes the file.
 */
export function withOverlay(host: Host, files: ReadonlyMap<string, Uint8Array | null>): Host {
  const children = new Map<string, Map<string, DirectoryEntry>>();
  const contents = new Map(Array.from(files, ([path, bytes]) => [toPathKey(host, path), bytes]));
  const getContent = (path: string): Uint8Array | null | undefined => contents.get(toPathKey(host, path));
  for (const file of files.keys()) {
    for (const path of iterateAncestors(host, file)) {
      const [directory, name] = [toPathKey(host, host.path.dirname(path)), host.path.basename(path)];
      const entries = children.get(directory) ?? new Map<string, DirectoryEntry>();
      if (name) children.set(directory, entries.set(toPathKey(host, name), { name, isDirectory: () => path !== file }));
    }
  }
  return {
    ...host,
    read(path, maxBytes, scratch) {
      const bytes = getContent(path);
      if (bytes === null) return 'missing';
      if (!bytes) return host.read(path, maxBytes, scratch);
      return bytes.length > maxBytes ? 'too-large' : bytes;
    },
    list(directory, onError) {
      const [real, added] = [host.list(directory, onError), children.get(toPathKey(host, directory))];
      if (!added) return real;
      return [
        ...new Map([...added, ...real.map((entry) => [toPathKey(host, entry.name), entry] as const)]).values(),
      ].filter(({ name }) => getContent(host.path.join(directory, name)) !== null);
    },
    stat(path) {
      const bytes = getContent(path);
      if (bytes === null) return undefined;
      const isInOverlay = bytes !== undefined || children.has(toPathKey(host, path));
      return host.stat(path) ?? (isInOverlay ? { isDirectory: !bytes, isExecutable: false } : undefined);
    },
  };
}

/** Returns two hosts. The first read of a file from `replayingHost` reuses the content that `recordingHost` read. */
export function createReadRecorder(host: Host): Record<'recordingHost' | 'replayingHost', Host> {
  const contents = new Map<string, Uint8Array>();
  const record: Host['read'] = (path, maxBytes) => {
    const bytes = host.read(path, maxBytes);
    if (typeof bytes !== 'string') contents.set(path, bytes);
    return bytes;
  };
  const replay: Host['read'] = (path, maxBytes) => {
    const bytes = contents.get(path);
    contents.delete(path);
    return bytes && bytes.length <= maxBytes ? bytes : host.read(path, maxBytes);
  };
  return { recordingHost: { ...host, read: record }, replayingHost: { ...host, read: replay } };
}

/** Returns a view of `bytes` without a copy. `Buffer#toString` is much faster than `TextDecoder`, and keeps a BOM. */
export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
