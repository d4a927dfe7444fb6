import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { callOrUndefined } from '../../util/call-or-undefined.ts';
import type { DirectoryEntry, Host, ReadError, ReadProblem } from '../host.ts';

const READ_PROBLEMS: Readonly<Record<string, ReadProblem>> = {
  ENOENT: 'missing',
  ENOTDIR: 'missing',
  ERR_INVALID_ARG_VALUE: 'missing',
  ELOOP: 'link-loop',
  EISDIR: 'not-a-file',
  ENXIO: 'not-a-file',
};

const MAX_NAME_BYTES = 255;

/** Node decodes a name that is not UTF-8 with U+FFFD, and the decoded name does not exist. */
function hasNonUtf8Name(file: string): boolean {
  const end = file.indexOf(path.sep, file.lastIndexOf('\uFFFD'));
  return file.includes('\uFFFD') && !callOrUndefined(() => lstatSync(end < 0 ? file : file.slice(0, end)));
}

function toReadProblem(file: string, error: unknown): ReadProblem {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' && hasNonUtf8Name(file)) return 'non-utf8-name';
  if (code !== 'ENAMETOOLONG') return READ_PROBLEMS[code] ?? 'no-access';
  // No file can have a name over the limit, but one can be nested below the longest path.
  return file.split(path.sep).some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES) ? 'missing' : 'path-too-long';
}

function listDirectory(directory: string, onError?: (error: ReadError) => void): DirectoryEntry[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    const problem = toReadProblem(directory, error);
    if (problem !== 'missing') onError?.(problem);
    return [];
  }
}

/** Reads from the start of the file until it ends or `target` is full. Returns the number of bytes. */
function readInto(descriptor: number, target: Buffer): number {
  let offset = 0;
  for (let count = -1; count !== 0 && offset < target.length; offset += count)
    count = readSync(descriptor, target, offset, target.length - offset, offset);
  return offset;
}

/** Without O_NONBLOCK, opening a named pipe waits for a writer. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK;

/**
 * Returns the content of a small file without calling `fstat`, which takes a third of the time, or else undefined.
 * A symlink is excluded, because in a cloned repository it can name a device or a file in `/proc`.
 */
function readSmallFile(file: string, scratch: Buffer): Buffer | ReadProblem | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, READ_FLAGS | constants.O_NOFOLLOW);
    const size = readInto(descriptor, scratch);
    return size > 0 && size < scratch.length ? scratch.subarray(0, size) : undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? toReadProblem(file, error) : undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function readFile(file: string, maxBytes: number): Uint8Array | ReadProblem {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, READ_FLAGS);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return 'not-a-file';
    if (stats.size > maxBytes) return 'too-large';
    const bytes = Buffer.allocUnsafe(stats.size);
    return bytes.subarray(0, readInto(descriptor, bytes));
  } catch (error) {
    return toReadProblem(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function createNodeHost(
  cwd: string = process.cwd(),
  gitEnvironment: Host['gitEnvironment'] = process.env,
): Host {
  return {
    platform: process.platform,
    path,
    cwd: path.resolve(cwd),
    gitEnvironment,
    read: (file, maxBytes, scratch) =>
      (scratch && scratch.length <= maxBytes && readSmallFile(file, scratch)) || readFile(file, maxBytes),
    list: listDirectory,
    stat(file) {
      const stats = callOrUndefined(() => statSync(file, { throwIfNoEntry: false }));
      return stats && { isDirectory: stats.isDirectory(), isExecutable: (stats.mode & 0o111) !== 0 };
    },
    realPath: (file) => callOrUndefined(() => realpathSync.native(file)) ?? file,
  };
}
