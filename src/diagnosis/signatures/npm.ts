// npx and npm.

import type { Context } from '../context.ts';
import { explainJoinedArgument } from '../explanations/arguments.ts';
import { formatAddressSetting, formatPeer } from '../explanations/network.ts';
import {
  explainMissingManifest,
  explainMissingScript,
  findNpxCacheEntry,
  formatCacheRemoval,
} from '../explanations/node-project.ts';
import {
  explainChecksumMismatch,
  explainInstallScriptFailure,
  explainNoExecutable,
  explainNpmAuthentication,
  explainNpmPackageNotFound,
  explainRegistryError,
  explainUnsupportedPlatform,
  explainVersionNotFound,
} from '../explanations/registry.ts';
import { explainNodeEngine } from '../explanations/runtime.ts';
import { formatArguments, formatServerName, quoteText } from '../format.ts';
import { parseJsonObject } from '../json.ts';
import { findManifest, findUpward } from '../local-files.ts';
import { findMatch } from '../patterns.ts';
import type { Signature } from '../signature.ts';

function formatPrefixStep({ facts }: Context): string {
  return `add ${formatArguments('--prefix', facts.homeDirectory)} at the start of "args", so that npm ignores this project's package.json`;
}

/** npm does not name the file in an EJSONPARSE error. */
function findUnparsableCacheEntry({ facts, launch, errorOutput }: Context): string | undefined {
  if (!launch.packageName || !errorOutput.includes('EJSONPARSE')) return undefined;
  const cache = facts.path.join(
    facts.homeDirectory,
    facts.platform === 'win32' ? 'AppData/Local/npm-cache' : '.npm',
    '_npx',
  );
  return facts
    .listDirectory(cache)
    .map((name) => facts.path.join(cache, name))
    .find((directory) => !parseJsonObject(facts.readTextFile(facts.path.join(directory, 'package.json')) ?? '{}'));
}

export const NPM_SIGNATURES: readonly Signature[] = [
  {
    code: 'package-not-found',
    patterns: [/^npm \S+ 404 +(?:The requested resource )?'(?<name>[^']+)'/],
    explain: explainNpmPackageNotFound,
  },
  {
    code: 'version-not-found',
    patterns: [/No matching version found for (?<name>@?\w[^@\s]*)@(?<version>\S*[^\s.])/],
    explain: explainVersionNotFound,
  },
  {
    code: 'registry-authentication',
    patterns: [/^npm \S+ code (?:E(?<status>40[13])|ENEEDAUTH)/],
    explain: explainNpmAuthentication,
  },
  {
    code: 'registry-error',
    patterns: [/^npm \S+ invalid json response body at/],
    explain: (_, context) => ({
      cause: `the response of ${formatPeer(context)} is not JSON, as from a sign-in page or a web site`,
      nextStep: `check ${formatAddressSetting(context)}, and whether the network or proxy requires a sign-in`,
    }),
  },
  { code: 'registry-error', patterns: [/^npm \S+ code E(?<status>5\d\d|429)/], explain: explainRegistryError },
  {
    code: 'offline-mode',
    patterns: [/^npm \S+ code ENOTCACHED/, /ERR_PNPM_NO_OFFLINE/],
    explain: (_, context) => ({
      cause: `offline mode is enabled, and ${formatServerName(context)} is not in the cache`,
      nextStep: 'remove --offline from "args", or the "offline" setting from .npmrc and the environment',
    }),
  },
  { code: 'package-executable', patterns: [/^npm \S+ could not determine executable/], explain: explainNoExecutable },
  {
    code: 'unsupported-platform',
    patterns: [/Unsupported platform for (?<name>\S+): wanted (?<expected>\{[^}]*\})/],
    explain: explainUnsupportedPlatform,
  },
  {
    code: 'runtime-version',
    patterns: [/notsup Required: \{"node":"(?<expected>[^"]+)".*\n.*Actual: .*"node":"v(?<version>[\d.]+)/],
    explain: explainNodeEngine,
  },
  {
    code: 'package-manager-mismatch',
    patterns: [/^npm \S+ code EBADDEVENGINES/],
    explain: (_, context) => ({
      cause: `npm does not run here, because it does not satisfy "devEngines" in ${quoteText(findUpward(context.facts, context.entry.cwd, 'package.json') ?? 'package.json')}`,
      nextStep: formatPrefixStep(context),
    }),
  },
  {
    code: 'dependency-conflict',
    patterns: [/^npm \S+ code ERESOLVE/],
    explain: (_, context) => ({
      cause: `the peer dependencies of ${formatServerName(context)} conflict (ERESOLVE)`,
      nextStep: 'add "--legacy-peer-deps" at the start of "args", or pin another version of the server',
    }),
  },
  {
    code: 'dependency-conflict',
    patterns: [/^npm \S+ (?<detail>Override for \S+ conflicts with direct dependency)/],
    explain: ({ detail }, context) => ({
      cause: `npm rejects "overrides" in this project's package.json: ${quoteText(detail)}`,
      nextStep: `correct the override, or ${formatPrefixStep(context)}`,
    }),
  },
  {
    code: 'install-failed',
    patterns: [/^npm \S+ Unsupported URL Type "(?<name>workspace|catalog|link):"/],
    explain: ({ name }, context) => ({
      cause: `${formatServerName(context)} has a "${name}:" dependency, which npm cannot install`,
      nextStep: 'pin another version of the server, and report the defect to its maintainer',
    }),
  },
  {
    code: 'joined-arguments',
    patterns: [/^npm \S+ Invalid (?:tag|package) name "(?<name>[^"\s]+) /],
    explain: ({ name }, context) => explainJoinedArgument(name, context),
  },
  {
    code: 'permission-denied',
    patterns: [/Your cache folder contains root-owned files/],
    explain: (_, { errorOutput }) => ({
      cause: `the npm cache is not writable: permission denied for ${quoteText(findMatch(errorOutput, /^npm \S+ path (?<path>.+)/)?.path ?? '.npm')}`,
      nextStep: 'restore its ownership with `sudo chown -R "$(id -u):$(id -g)" "$(npm config get cache)"`',
    }),
  },
  {
    code: 'cache-corrupt',
    patterns: [/^npm \S+ code (?<name>ENOTEMPTY|ENOENT|EJSONPARSE|EEXIST)/],
    explain({ name }, context) {
      const directory = findNpxCacheEntry(context.errorOutput) ?? findUnparsableCacheEntry(context);
      if (!directory) return undefined;
      return {
        cause: `the npx cache entry of the server is damaged (${name})`,
        nextStep: formatCacheRemoval(directory),
      };
    },
  },
  {
    code: 'cache-corrupt',
    patterns: [/^npm \S+ code EINTEGRITY/],
    explain: () => explainChecksumMismatch('npm cache verify'),
  },
  {
    code: 'install-failed',
    patterns: [/^npm \S+ path .*node_modules[/\\](?<name>\S+)\nnpm \S+ command failed/, /gyp ERR! /],
    explain: explainInstallScriptFailure,
  },
  { code: 'script-not-found', patterns: [/Missing script: "?(?<name>[^"\s]+)/i], explain: explainMissingScript },
  {
    code: 'project-not-found',
    patterns: [/^npm \S+ enoent .*package\.json/],
    explain: (_, context) => explainMissingManifest('--prefix', context),
  },
  {
    code: 'local-package-shadows',
    patterns: [/^sh: (?:\d+: )?(?<name>\S+): (?:command )?not found/],
    explain(_, { launch: { packageName, packageSpecifier }, facts, entry }) {
      if (!packageName || packageName !== packageSpecifier) return undefined;
      const link = findUpward(facts, entry.cwd, facts.path.join('node_modules', packageName));
      const manifest = findManifest(facts, (link && facts.resolveRealPath(link)) || entry.cwd);
      if (manifest?.json.name !== packageName) return undefined;
      return {
        cause: `npx resolves ${quoteText(packageName)} to the local package in ${quoteText(manifest.directory)}, whose executable is not built or linked`,
        nextStep: `write ${quoteText(`${packageName}@latest`)} in "args" to use the published package, or build and install the local one`,
      };
    },
  },
  {
    code: 'cache-corrupt',
    patterns: [/^sh: (?:\d+: )?(?<name>\S+): (?:command )?not found/],
    explain: ({ name }, { launch: { program, packageName = '' } }) =>
      program === 'npx' && packageName.split('/').at(-1) === name
        ? {
            cause: `npx resolved ${quoteText(packageName)}, but its executable ${quoteText(name)} is not linked`,
            nextStep:
              'delete the _npx directory in the cache that `npm config get cache` prints, so that npx reinstalls it',
          }
        : undefined,
  },
  {
    code: 'runtime-version',
    patterns: [/^ERROR: You must supply a command\./],
    explain: (_, { entry }) =>
      entry.args.includes('-y') || entry.args.includes('--yes')
        ? {
            cause: 'the npx on PATH is from npm 6 or older, which has no "-y" option',
            nextStep: 'upgrade Node.js and npm, and put the new version first on the PATH that Claude Code starts with',
          }
        : undefined,
  },
];
