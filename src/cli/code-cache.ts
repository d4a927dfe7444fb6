// Compilation takes a third of a short run, so the first run saves V8's code for each bundle. The cache is optional:
// after any failure, the bundle is compiled as usual.
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { callOrUndefined } from '../util/call-or-undefined.ts';

/** Enough for the bundles of several installations. Older files are deleted. */
const MAX_FILE_COUNT = 100;
const NO_INLINING_FLAG = '--no-turbo-inlining';

/** V8 rejects code that was cached with other flags, so these are part of each file name. */
const v8Flags: string[] = [];

/** Every flag is an optimization, and a runtime that only emulates Node.js may not support it. */
function setV8Flag(flag: string): void {
  callOrUndefined(() => process.getBuiltinModule('node:v8').setFlagsFromString(flag));
}

/**
 * With inlining, V8's optimizer takes so long that most of its output arrives after a run of half a second has ended.
 * Loading `node:v8` takes a twentieth of a small run, so call this only for a large one.
 */
export function disableInlining(): void {
  setV8Flag(NO_INLINING_FLAG);
  v8Flags.push(NO_INLINING_FLAG);
}

/** Returns the cache directory, unless another user could write to it: its files are run as code. */
function openCacheDirectory(): string | undefined {
  const userId = process.getuid?.();
  // Windows has no modes, and its TEMP can be shared. LOCALAPPDATA is private.
  const parent = userId === undefined ? process.env.LOCALAPPDATA : process.env.TMPDIR || '/tmp';
  if (process.env.MCPVET_NO_CACHE || !parent) return undefined;
  const directory = join(parent, `mcpvet-cache-${userId ?? 'user'}`);
  if (!lstatSync(directory, { throwIfNoEntry: false })) mkdirSync(directory, { mode: 0o700 });
  const stats = lstatSync(directory);
  const isPrivate = userId === undefined || (stats.uid === userId && (stats.mode & 0o077) === 0);
  return stats.isDirectory() && isPrivate ? directory : undefined;
}

/** V8 validates only the length of the source and could run stale code, so the name changes with each write to `path`. */
function getCacheName(path: string): string {
  const { ino, ctimeMs } = statSync(path);
  return [basename(path), process.version, process.arch, ino, ctimeMs, ...v8Flags].join('-');
}

/** Also compiles the functions that this run does not call, so that the cache serves every command and project. */
function compileEagerly(source: string, filename: string): Script {
  setV8Flag('--no-lazy');
  const script = new Script(source, { filename });
  setV8Flag('--lazy');
  return script;
}

function saveCache(directory: string, cachePath: string, script: Script): void {
  const oldPaths = readdirSync(directory)
    .map((name) => join(directory, name))
    .map((path) => ({ path, modifiedMs: statSync(path).mtimeMs }))
    .sort((left, right) => right.modifiedMs - left.modifiedMs)
    .slice(MAX_FILE_COUNT - 1);
  for (const { path } of oldPaths) rmSync(path);
  // The rename keeps a concurrent run from reading a partial file.
  const temporaryPath = `${cachePath}.${process.pid}`;
  writeFileSync(temporaryPath, script.createCachedData(), { mode: 0o600 });
  renameSync(temporaryPath, cachePath);
}

/** Compiles `source`, which comes from the file at `path`. Stack traces show `filename`. */
export function compileWithCache(path: string, source: string, filename: string): Script {
  const directory = callOrUndefined(openCacheDirectory);
  if (!directory) return new Script(source, { filename });
  const cachePath = join(directory, getCacheName(path));
  const cachedData = callOrUndefined(() => readFileSync(cachePath));
  const script = cachedData ? new Script(source, { filename, cachedData }) : compileEagerly(source, filename);
  if (!cachedData) callOrUndefined(() => saveCache(directory, cachePath, script));
  // V8 rejects a truncated file, and one that was written with other flags. The next run replaces it.
  else if (script.cachedDataRejected) callOrUndefined(() => rmSync(cachePath));
  return script;
}
