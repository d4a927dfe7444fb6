// Explanations that depend on the state of a JavaScript project.
import type { Context } from '../context.ts';
import { formatArguments, formatCommand, quoteText } from '../format.ts';
import { toObject } from '../json.ts';
import { getPackageName } from '../launch.ts';
import { findManifest, findUpward, hasFile, type Manifest } from '../local-files.ts';
import { type Captures, findMatch } from '../patterns.ts';
import type { Explanation } from '../signature.ts';

const LOCKFILE_MANAGERS: Readonly<Record<string, string>> = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

export function detectPackageManager({ facts, launch }: Context, directory: string): string {
  const lockfile = findUpward(facts, directory, ...Object.keys(LOCKFILE_MANAGERS));
  const fallback = ['pnpm', 'yarn', 'bun'].includes(launch.program) ? launch.program : 'npm';
  return LOCKFILE_MANAGERS[facts.path.basename(lockfile ?? '')] ?? fallback;
}

export function isDeclaredDependency({ json }: Manifest, name: string): boolean {
  return ['dependencies', 'devDependencies', 'optionalDependencies'].some((key) =>
    Object.hasOwn(toObject(json[key]), name),
  );
}

/** Returns the directory of the npx cache entry that `text` mentions. */
export function findNpxCacheEntry(text: string): string | undefined {
  const line = text.split('\n').find((candidate) => candidate.includes('_npx')) ?? '';
  return findMatch(line, /(?:^|[ '"(]|file:\/\/)(?<path>(?:[A-Za-z]:)?[/\\][^'"(:]*?_npx[/\\][\da-f]{16})/)?.path;
}

export function formatCacheRemoval(cacheEntry: string): string {
  return `delete the directory ${quoteText(cacheEntry)}, so that npx installs the server again`;
}

export function explainUninstalledDependency(name: string, manifest: Manifest, context: Context): Explanation {
  const { directory } = manifest;
  const command = formatCommand(context, [detectPackageManager(context, directory), 'install'], directory);
  const state = hasFile(context.facts, directory, 'node_modules') ? '' : ', which has no node_modules';
  return {
    code: 'dependency-missing',
    cause: `dependency ${quoteText(name)} is not installed in ${quoteText(directory)}${state}`,
    nextStep: `run ${command}`,
  };
}

/** Explains that the file `importer` cannot import the package in `specifier`. */
export function explainMissingPackage(specifier: string, importer: string, context: Context): Explanation {
  const name = getPackageName(specifier.split(/node_modules[/\\]/).at(-1) ?? specifier);
  const { path } = context.facts;
  const importerDirectory = path.dirname(path.resolve(context.entry.cwd, importer || context.launch.script || 'index'));
  const manifest = findManifest(context.facts, importerDirectory);
  const isUndeclared = manifest !== undefined && !isDeclaredDependency(manifest, name);
  const cacheEntry = findNpxCacheEntry(importer);
  if (cacheEntry && isUndeclared && !path.isAbsolute(specifier))
    return {
      cause: `package ${quoteText(path.basename(manifest.directory))} imports ${quoteText(name)}, which is missing from its dependencies`,
      nextStep: `pin another version of the server, or add ${formatArguments(`--package=${name}`, `--package=${context.launch.packageSpecifier}`)} at the start of "args" and name the executable`,
    };
  if (cacheEntry)
    return {
      code: 'cache-corrupt',
      cause: `${quoteText(name)} is missing or incomplete in the npx cache, as after an interrupted installation`,
      nextStep: formatCacheRemoval(cacheEntry),
    };
  if (manifest && !isUndeclared) return explainUninstalledDependency(name, manifest, context);
  const directory = manifest?.directory ?? importerDirectory;
  const manager = detectPackageManager(context, directory);
  return {
    cause: `package ${quoteText(name)} is not installed${manifest ? ', and package.json does not list it' : ''}`,
    nextStep: `run ${formatCommand(context, [manager, manager === 'npm' ? 'install' : 'add', name], directory)}`,
  };
}

export function explainMissingScript({ name }: Captures, context: Context): Explanation {
  const manifest = findManifest(context.facts, context.entry.cwd);
  const scripts = Object.keys(toObject(manifest?.json.scripts)).slice(0, 6);
  return {
    cause: `package.json has no script named ${quoteText(name)}`,
    nextStep:
      scripts.length > 0
        ? `name one of its scripts in "args" (${scripts.map(quoteText).join(', ')}), or add the script`
        : 'add the script to package.json, or correct its name in "args"',
  };
}

/** `option` is the package manager's option that selects the project directory. */
export function explainMissingManifest(option: string, { entry }: Context): Explanation {
  return {
    cause: `there is no package.json in the working directory ${quoteText(entry.cwd)}`,
    nextStep: `add "${option}" and the absolute path of the server's project at the start of "args"`,
  };
}
