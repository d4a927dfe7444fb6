// Gives the diagnosis read access to the machine, through paths in which variable values are redacted.
import { toVariableKey } from '../claude-code/config/variables.ts';
import type { SpawnOptions } from '../claude-code/connection/spawn-options.ts';
import type { LocalFacts } from '../diagnosis/index.ts';
import { readText } from '../host/host.ts';
import type { Workspace } from '../model/workspace.ts';
import type { SensitiveValue } from '../secrets/sensitive-value.ts';
import { redactProgramOutput } from '../secrets/server-text.ts';
import { MAX_CAPTURE_LENGTH } from './capture.ts';

const POSIX_ROOT = { root: '/', rootedReference: /(\/?)\$\{([\w.]+)\}/g };
/** The root has a drive, because otherwise `resolve` would add that of the working directory. */
const WINDOWS_ROOT = { root: 'C:\\', rootedReference: /((?:C:)?[/\\]|)\$\{([\w.]+)\}/g };

/**
 * Redaction turns the absolute path `/home/me/a.js` into `${HOME}/a.js`, which path functions treat as relative. So the
 * evidence spells it `/${HOME}/a.js`, or `C:\${HOME}\a.js` on Windows.
 */
export interface PathRedactor {
  /** Redacts `text`, and prefixes each reference to an absolute path with a root directory. */
  redact(text: string): string;
  /** Returns the file system path for a path that `redact` returned. */
  restore(path: string): string;
  /** Removes the prefixes that `redact` added. */
  removePrefixes(text: string): string;
}

export function createPathRedactor({ host }: Workspace, values: readonly SensitiveValue[]): PathRedactor {
  const { root, rootedReference } = host.platform === 'win32' ? WINDOWS_ROOT : POSIX_ROOT;
  // The longest component of a variable is its whole value.
  const valuesByName = new Map(
    values.toSorted((a, b) => a.value.length - b.value.length).map(({ variable, value }) => [variable, value]),
  );
  const isAbsolute = (name: string): boolean => host.path.isAbsolute(valuesByName.get(name) ?? '');
  return {
    redact: (text) =>
      redactProgramOutput(text, values).replace(/\$\{([\w.]+)\}/g, (reference, name: string) =>
        isAbsolute(name) ? root + reference : reference,
      ),
    restore: (path) =>
      path.replace(rootedReference, (match, prefix: string, name: string) =>
        valuesByName.has(name) ? `${isAbsolute(name) ? '' : prefix}${valuesByName.get(name)}` : match,
      ),
    removePrefixes: (text) =>
      text.replace(rootedReference, (match, prefix: string, name: string) =>
        isAbsolute(name) ? match.slice(prefix.length) : match,
      ),
  };
}

/** `env` is the environment of the server process. */
export function createLocalFacts(
  { host, session }: Workspace,
  { cwd, env }: SpawnOptions,
  { redact, restore }: PathRedactor,
): LocalFacts {
  const variables = new Map(Object.entries(env).map(([name, value]) => [toVariableKey(host.platform, name), value]));
  const readVariable = (name: string): string => variables.get(toVariableKey(host.platform, name)) ?? '';
  return {
    readTextFile: (path) => readText(host, restore(path)).slice(0, MAX_CAPTURE_LENGTH) || undefined,
    getFileStatus: (path) => host.stat(restore(path)),
    listDirectory: (path) => host.list(restore(path)).map(({ name }) => name),
    resolveRealPath(path) {
      const file = restore(path);
      if (!host.stat(file)) return undefined;
      const realPath = host.realPath(file);
      return realPath === file ? path : redact(realPath);
    },
    // The reference to an unset variable reaches the server as text.
    isVariableSet: (name) => !/^(?:\$\{\w+\})?$/.test(readVariable(name)),
    platform: host.platform,
    path: host.path,
    architecture: process.arch,
    homeDirectory: session?.home ?? cwd,
    pathDirectories: readVariable('PATH')
      .split(host.path.delimiter)
      .filter(Boolean)
      .map((directory) => host.path.resolve(cwd, directory)),
  };
}
