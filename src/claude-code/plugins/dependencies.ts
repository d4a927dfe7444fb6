// Finds the packages that a plugin's server imports, and that the installation of the plugin does not provide.

import { isWithin, iterateAncestors, readText } from '../../host/host.ts';
import type { Plugin } from '../../model/config.ts';
import type { Definitions } from '../../model/workspace.ts';
import { getProperty } from '../../syntax/json.ts';
import { parseJson } from '../../syntax/parse-json.ts';
import { findAllMatches } from '../../util/matches.ts';
import { isBuiltin } from '../../util/node-builtins.ts';
import { isDistributed } from './distribution.ts';

export interface MissingDependency {
  readonly ecosystem: 'node' | 'python';
  readonly packageName: string;
}

/** Claude Code installs the dependencies of `package.json` in the plugin root only if one of these is next to it. */
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock', 'bun.lockb'];
const MAX_MODULES = 20;

/** Only unindented statements match, because an import in a function or `try` block may be optional. */
const NODE_IMPORT =
  /^(?:(?:import|export)\s(?!type\s)[\w$\s{},*]{1,1000}?\bfrom\s*|import\s*|(?:const|let|var)\s[\w$\s{},:]{1,500}=\s*require\()["']([^"'\n]{1,200})["']/gm;
const NODE_PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;
const PYTHON_IMPORT = /^(?:from|import) +(\w+)/gm;
const INSTALLS_PACKAGES = /\b(?:npm|pnpm|yarn|bun|pip3?|uv)\b.{0,40}\b(?:install|ci|sync)\b/;

function hasLockfile(workspace: Definitions, { root }: Plugin): boolean {
  return LOCKFILES.some((name) => isDistributed(workspace, workspace.host.path.join(root, name)));
}

/** Returns the directories from that of `script` up to the plugin root. */
function listPackageDirectories({ host }: Definitions, { root }: Plugin, script: string): string[] {
  return [...iterateAncestors(host, host.path.dirname(script))].filter((path) => isWithin(host, root, path));
}

/** Returns the packages that `script` imports at startup, directly or through relative imports. */
function listNodeImports({ host }: Definitions, { root }: Plugin, script: string): string[] {
  const modules = new Set([script]);
  const packageNames = new Set<string>();
  for (const path of modules) {
    for (const [, specifier = ''] of findAllMatches(NODE_IMPORT, readText(host, path))) {
      const packageName = NODE_PACKAGE_NAME.exec(specifier)?.[0];
      const target = host.path.resolve(path, '..', specifier);
      if (packageName && !isBuiltin(specifier)) packageNames.add(packageName);
      else if (specifier.startsWith('.') && modules.size < MAX_MODULES && isWithin(host, root, target))
        modules.add(target);
    }
  }
  return [...packageNames];
}

function findMissingNodePackage(workspace: Definitions, plugin: Plugin, script: string): string | undefined {
  const { host } = workspace;
  const { join } = host.path;
  const directories = listPackageDirectories(workspace, plugin, script);
  const manifests = directories.flatMap((directory) => {
    const path = join(directory, 'package.json');
    const root = parseJson(path, readText(host, path)).root;
    return root ? [{ directory, root }] : [];
  });
  const isLocked = hasLockfile(workspace, plugin);
  return listNodeImports(workspace, plugin, script).find((name) => {
    const declaring = manifests.filter(({ root }) =>
      ['dependencies', 'devDependencies'].some((key) => getProperty(getProperty(root, key), name)),
    );
    // An undeclared name may be a path alias or a transitive dependency.
    if (manifests.length > 0 && declaring.length === 0) return false;
    const isInstalled = manifests.some(
      (manifest) =>
        isLocked &&
        manifest.directory === plugin.root &&
        (declaring.includes(manifest) || getProperty(manifest.root, 'workspaces')),
    );
    return (
      !isInstalled && !directories.some((directory) => isDistributed(workspace, join(directory, 'node_modules', name)))
    );
  });
}

function findMissingPythonPackage(workspace: Definitions, plugin: Plugin, script: string): string | undefined {
  const { host } = workspace;
  const directories = listPackageDirectories(workspace, plugin, script);
  const declarations = directories
    .flatMap((directory) => ['requirements.txt', 'pyproject.toml'].map((name) => host.path.join(directory, name)))
    .map((path) => readText(host, path))
    .join('\n');
  const requirements = new Set(
    findAllMatches(/(?:^|["'])([A-Za-z][\w-]*)(?=\[|\s?(?:[<>]|[=~]=)|$|["'][,\]])/gm, declarations).map(
      ([, name = '']) => name.toLowerCase().replaceAll('-', '_'),
    ),
  );
  const isVendored = (name: string): boolean =>
    directories.some((directory) => [name, `${name}.py`].some((entry) => host.stat(host.path.join(directory, entry))));
  return findAllMatches(PYTHON_IMPORT, readText(host, script))
    .map(([, name = '']) => name)
    .find((name) => requirements.has(name) && !isVendored(name));
}

/** Returns the first package that `script` needs and that is absent when `program` runs it in the installed `plugin`. */
export function findMissingDependency(
  workspace: Definitions,
  plugin: Plugin,
  program: string,
  script: string,
): MissingDependency | undefined {
  // Bun, Deno and uv install packages on demand.
  const ecosystem = /^node(?:js)?$/.test(program) ? 'node' : /^(?:python[\d.]*|py)$/.test(program) && 'python';
  if (!ecosystem) return undefined;
  const findPackage = ecosystem === 'node' ? findMissingNodePackage : findMissingPythonPackage;
  const packageName = findPackage(workspace, plugin, script);
  const isSelfInstalling = packageName !== undefined && INSTALLS_PACKAGES.test(readText(workspace.host, script));
  return packageName && !isSelfInstalling ? { ecosystem, packageName } : undefined;
}

/** Whether Claude Code creates `path` when it installs the dependencies of `plugin`. */
export function isInstalledDependency(workspace: Definitions, plugin: Plugin, path: string): boolean {
  const { host } = workspace;
  return isWithin(host, host.path.join(plugin.root, 'node_modules'), path) && hasLockfile(workspace, plugin);
}
