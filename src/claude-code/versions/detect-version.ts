// Finds the installed Claude Code version from file names and manifests. It never runs Claude Code.

import { type Host, iterateAncestors, readText, toBuffer } from '../../host/host.ts';
import { NEWEST_VERSION } from '../../model/client-behaviors.ts';
import type { ClientVersion } from '../../model/client-profile.ts';
import { getProperty, getString } from '../../syntax/json.ts';
import { parseJson } from '../../syntax/parse-json.ts';
import { compareVersions, isVersion } from '../../util/version.ts';
import { FILE_KINDS } from '../config/file-kinds.ts';
import { findUserPaths, readShellVariables, type SessionOptions } from '../workspace/session-paths.ts';

const PACKAGE_NAME = '@anthropic-ai/claude-code';
/** Installers that put the version in the path of the executable. */
const VERSIONED_PATHS = [
  ['native', /[/\\]claude[/\\]versions[/\\]([\d.]+)$/],
  ['homebrew', /\/Caskroom\/claude-code(?:@latest)?\/([\d.]+)\//],
] as const;
/** The executable is at most this many directories below the root of the npm package. */
const MAX_PACKAGE_DEPTH = 2;
/** The keys under which an interactive session records its version in `~/.claude.json`. */
const VERSION_KEYS = ['lastVersionBase', 'lastReleaseNotesSeen'];
const MAX_VALUE_BYTES = 64;

function findExecutable(host: Host, options: SessionOptions): string | undefined {
  const names = host.platform === 'win32' ? ['claude.exe', 'claude.cmd'] : ['claude'];
  return (readShellVariables(host, options).get('PATH') ?? '')
    .split(host.path.delimiter)
    .filter((directory) => host.path.isAbsolute(directory))
    .flatMap((directory) => names.map((name) => host.path.join(directory, name)))
    .find((path) => host.stat(path)?.isDirectory === false);
}

function readPackageVersion(host: Host, directory: string): ClientVersion | undefined {
  const path = host.path.join(directory, 'package.json');
  const { root } = parseJson(path, readText(host, path));
  const version = getString(root, 'version')?.value ?? '';
  return getProperty(root, 'name')?.value === PACKAGE_NAME && isVersion(version)
    ? { version, source: 'npm' }
    : undefined;
}

function readExecutableVersion(host: Host, executable: string): ClientVersion | undefined {
  const path = host.realPath(executable);
  for (const [source, pattern] of VERSIONED_PATHS) {
    const version = pattern.exec(path)?.[1] ?? '';
    if (isVersion(version)) return { version, source };
  }
  const directory = host.path.dirname(path);
  const packageDirectories = [
    ...[...iterateAncestors(host, directory)].slice(0, MAX_PACKAGE_DEPTH),
    // A shim is a script next to `node_modules`, or in `node_modules/.bin`, instead of a symlink.
    host.path.join(directory, 'node_modules', PACKAGE_NAME),
    host.path.join(directory, '..', PACKAGE_NAME),
  ];
  return packageDirectories.map((candidate) => readPackageVersion(host, candidate)).find(Boolean);
}

/** Returns the short string values of `key`. The file can have hundreds of megabytes, and a search is faster than a parse. */
function findStringValues(json: Buffer, key: string): string[] {
  // The search looks for the first byte of its needle, and capital letters are rare.
  const needle = key.slice(key.search(/[A-Z]/));
  const property = new RegExp(`^"${key}"\\s*:\\s*"([^"]*)"`);
  const values: string[] = [];
  for (let index = json.indexOf(needle); index >= 0; index = json.indexOf(needle, index + 1)) {
    const end = index + needle.length;
    values.push(property.exec(json.toString('latin1', end - key.length - 1, end + MAX_VALUE_BYTES))?.[1] ?? '');
  }
  return values;
}

/** Returns the highest version that an interactive session recorded. That of one project can be months old. */
function readRecordedVersion(host: Host, path: string): ClientVersion | undefined {
  const bytes = host.read(path, FILE_KINDS.global.maxBytes);
  if (typeof bytes === 'string') return undefined;
  const [version] = VERSION_KEYS.flatMap((key) => findStringValues(toBuffer(bytes), key))
    .filter(isVersion)
    .sort((a, b) => compareVersions(b, a));
  return version ? { version, source: 'state' } : undefined;
}

/** Returns the version of the first `claude` on `PATH`, else the one in `~/.claude.json`, else the default. */
export function detectVersion(host: Host, options: SessionOptions): ClientVersion {
  const executable = findExecutable(host, options);
  return (
    (executable === undefined ? undefined : readExecutableVersion(host, executable)) ??
    readRecordedVersion(host, findUserPaths(host, options).globalPath) ?? { version: NEWEST_VERSION, source: 'default' }
  );
}
