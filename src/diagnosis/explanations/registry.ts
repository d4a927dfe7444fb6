// Explanations shared by the package managers.
import type { Context } from '../context.ts';
import { formatCommand, formatPlatform, formatServerName, quoteText } from '../format.ts';
import { getPackageName } from '../launch.ts';
import { findManifest } from '../local-files.ts';
import { type Captures, findMatch, hasMatch } from '../patterns.ts';
import type { Explanation } from '../signature.ts';

/** Returns the .npmrc file that sets `key`. Its value is never shown, since it can contain a credential. */
export function findNpmrc({ facts, entry }: Context, key: RegExp): string | undefined {
  return [findManifest(facts, entry.cwd)?.directory ?? entry.cwd, facts.homeDirectory]
    .map((directory) => facts.path.join(directory, '.npmrc'))
    .find((file) => hasMatch(facts.readTextFile(file) ?? '', key));
}

export function findRegistryNpmrc(context: Context): string | undefined {
  return findNpmrc(context, /^(?:@[\w.-]+:)?registry ?=/);
}

/** Whether `name` is another package than the one that the entry names. */
function isTransitiveDependency(name: string, { launch }: Context): boolean {
  const normalizeName = (value: string): string => value.toLowerCase().replace(/[_.]/g, '-');
  return launch.packageName !== undefined && normalizeName(launch.packageName) !== normalizeName(name);
}

export function explainPackageNotFound(specifier: string, context: Context, registryFile?: string): Explanation {
  const name = getPackageName(specifier.replace(/%2f/i, '/'));
  const registry = registryFile ? `the registry set in ${quoteText(registryFile)}` : 'the registry';
  if (isTransitiveDependency(name, context))
    return {
      cause: `package ${quoteText(name)}, a dependency of ${formatServerName(context)}, was not found in ${registry}`,
      nextStep: `use a registry that has ${quoteText(name)}, or pin another version of ${formatServerName(context)}`,
    };
  return {
    cause: `package ${quoteText(name)} was not found in ${registry}`,
    nextStep: 'check the spelling of the package name; if the package is private, configure its registry and log in',
  };
}

export function explainNpmPackageNotFound({ name }: Captures, context: Context): Explanation {
  return explainPackageNotFound(name, context, findRegistryNpmrc(context));
}

/** `listCommand` prints the published versions of the package `name`. */
export function explainVersionNotFound(
  { name, version }: Captures,
  context: Context,
  listCommand: readonly string[] = ['npm', 'view', name, 'versions'],
): Explanation {
  return {
    cause: `the registry has no version of ${quoteText(name)} that matches ${quoteText(version)}`,
    nextStep: isTransitiveDependency(name, context)
      ? `pin another version of ${formatServerName(context)}, which depends on it, or update the registry mirror`
      : `use a published version; ${formatCommand(context, listCommand)} lists them`,
  };
}

export function explainNpmAuthentication({ status }: Captures, context: Context): Explanation {
  const file = findNpmrc(context, /:_(?:authToken|auth|password) ?=/);
  const variable = findMatch((file && context.facts.readTextFile(file)) ?? '', /:_\w+ ?= ?"?\$\{(?<name>\w+)\}/)?.name;
  const cause = `the registry denied access to ${formatServerName(context)} (HTTP ${status || 401})`;
  if (file && variable && !context.facts.isVariableSet(variable))
    return {
      cause: `${cause}, and ${variable}, which ${quoteText(file)} uses as the token, is not set`,
      nextStep: `set ${variable} in "env" or in the shell that starts Claude Code`,
    };
  return {
    cause,
    nextStep: file
      ? `renew the token in ${quoteText(file)}, and check that its account may read the package`
      : 'run `npm login` with an account that may read the package, or add a token for the registry to .npmrc',
  };
}

export function explainRegistryError({ status }: Captures, context: Context): Explanation {
  return {
    cause: `the package registry responded with HTTP ${status} while installing ${formatServerName(context)}`,
    nextStep: 'try again later; if the error persists, check the configured registry and proxy',
  };
}

export function explainNoExecutable(_captures: Captures, context: Context): Explanation {
  return {
    cause: `package ${formatServerName(context)} has no executable, or has several and none with its own name`,
    nextStep: `check that this is the server's package and not a library; if it is, pass it with --package and add the name of its executable`,
  };
}

export function explainUnsupportedPlatform({ name, expected }: Captures, context: Context): Explanation {
  return {
    cause: `package ${quoteText(name)} does not support ${formatPlatform(context)}${expected && ` (it requires ${expected})`}`,
    nextStep: 'use a version of the server that supports this platform, or disable the server on this machine',
  };
}

export function explainInstallScriptFailure({ name }: Captures, context: Context): Explanation {
  const { packageSpecifier } = context.launch;
  const command = packageSpecifier
    ? ['npm', 'exec', '--yes', '--foreground-scripts', `--package=${packageSpecifier}`, '--', 'node', '--version']
    : ['npm', 'install', '--foreground-scripts'];
  return {
    cause: `the install script of ${name ? quoteText(name) : 'a package'} failed`,
    nextStep: `run ${formatCommand(context, command)} to see the output of the installation; a node-gyp build needs Python, make and a C++ compiler`,
  };
}

export function explainChecksumMismatch(cleanCommand?: string): Explanation {
  return {
    cause: 'a downloaded package does not match its checksum',
    nextStep: `${cleanCommand ? `run \`${cleanCommand}\`` : 'try again'}; if the error persists, the registry or a proxy serves a modified file`,
  };
}
