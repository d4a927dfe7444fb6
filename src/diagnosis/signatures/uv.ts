// uv and uvx.

import { selectServerExecutable } from '../explanations/arguments.ts';
import { explainMissingFile } from '../explanations/files.ts';
import { explainBuildFailure } from '../explanations/python-project.ts';
import { explainPackageNotFound, explainRegistryError, explainVersionNotFound } from '../explanations/registry.ts';
import { formatPythonUpgrade } from '../explanations/runtime.ts';
import { formatArguments, formatPlatform, formatServerName, quoteText } from '../format.ts';
import { findOptionValue } from '../launch.ts';
import { hasFile } from '../local-files.ts';
import { iterateMatches } from '../patterns.ts';
import type { Signature } from '../signature.ts';

export const UV_SIGNATURES: readonly Signature[] = [
  {
    code: 'registry-authentication',
    patterns: [/An index (?:URL )?\((?<path>\S+)\) (?:could not be queried|returned a).*?(?<status>40[13])/],
    explain: ({ path: url, status }) => ({
      cause: `the package index ${quoteText(url)} denied access (HTTP ${status})`,
      nextStep:
        'add valid credentials for the index to ~/.netrc, or to the UV_INDEX_<NAME>_USERNAME and _PASSWORD variables',
    }),
  },
  {
    code: 'registry-error',
    patterns: [/HTTP status \w+ error \((?<status>5\d\d|429) /],
    explain: explainRegistryError,
  },
  {
    code: 'package-not-found',
    explain: (_, { launch, entry, exitCode }) =>
      launch.program === 'uvx' && launch.packageName?.startsWith('@') && exitCode
        ? {
            cause: `${quoteText(launch.packageName)} is the name of an npm package, but uvx installs Python packages`,
            nextStep: `set "command" to "npx"${entry.args.includes('-y') ? '' : ', and add "-y" at the start of "args"'}`,
          }
        : undefined,
  },
  {
    code: 'file-not-found',
    patterns: [/^error: No such file or directory/],
    explain(_, context) {
      const directory = findOptionValue(context.entry.args, /^--directory$/);
      if (!directory || hasFile(context.facts, context.facts.path.resolve(context.entry.cwd, directory)))
        return undefined;
      return explainMissingFile(directory, context);
    },
  },
  {
    code: 'offline-mode',
    patterns: [/because the network was disabled|Network connectivity is disabled/],
    explain: (_, context) => ({
      cause: `uv is in offline mode, and ${formatServerName(context)} is not in its cache`,
      nextStep: 'remove --offline from "args", and unset UV_OFFLINE',
    }),
  },
  {
    code: 'package-not-found',
    patterns: [/(?<name>\b\w[\w.-]*)\s+was\s+not\s+found\s+in\s+the\s+package\s+registry/],
    explain: ({ name }, context) => explainPackageNotFound(name, context),
  },
  {
    code: 'version-not-found',
    patterns: [/there\s+is\s+no\s+version\s+of\s+(?<name>\w[\w.-]*)==(?<version>\S+)/],
    explain: (captures, context) =>
      explainVersionNotFound(captures, context, ['uvx', 'pip', 'index', 'versions', captures.name]),
  },
  {
    code: 'unsupported-platform',
    patterns: [/ (?<name>\S+) has no wheels with a matching (?<detail>platform|Python \w+) tag/],
    explain: ({ name, detail }, context) => ({
      cause: `${quoteText(name)} has no wheel for ${detail === 'platform' ? `the platform ${formatPlatform(context)}` : 'this Python version'}`,
      nextStep:
        detail === 'platform'
          ? 'pin a version of the server whose dependencies support this platform'
          : 'add "--python" and a version that the package supports at the start of "args"',
    }),
  },
  {
    code: 'runtime-version',
    patterns: [
      /The Python request from '(?<path>[^']+)' resolved to Python (?<version>[\d.]+), .*requirement: '(?<expected>[^']+)'/,
    ],
    explain: ({ path: file, version, expected }) => ({
      cause: `${quoteText(file)} selects Python ${version}, but the project requires ${quoteText(expected)}`,
      nextStep: `change ${quoteText(file)} to a version that satisfies ${quoteText(expected)}`,
    }),
  },
  {
    code: 'runtime-version',
    patterns: [
      /Because \S+ requires Python ?>=(?<expected>\d+\.\d+)/,
      /Python version \((?<version>[^)]+)\) does not satisfy Python>=(?<expected>\d+\.\d+)/,
      /resolved to Python (?<version>[\d.]+), which is incompatible .*'>=(?<expected>\d+\.\d+)/,
    ],
    explain: ({ version, expected }, context) => ({
      cause: `${formatServerName(context)} requires Python ${expected} or later, but uv selected ${version || 'an older version'}`,
      nextStep: formatPythonUpgrade(expected, context),
    }),
  },
  {
    code: 'runtime-version',
    patterns: [/No interpreter found for (?<name>Python \S+)/],
    explain: ({ name }) => ({
      cause: `uv found no interpreter for ${name}`,
      nextStep: 'install that version, or request one that `uv python list --only-installed` lists',
    }),
  },
  {
    code: 'dependency-conflict',
    patterns: [/No solution found when resolving.*\n(?: *cause:)?(?<detail>.+)/],
    explain: ({ detail }) => ({
      cause: `uv cannot resolve the dependencies: ${quoteText(detail)}`,
      nextStep: 'relax the conflicting requirement, or pin another version of the server',
    }),
  },
  {
    code: 'package-executable',
    patterns: [
      /executable (?:named )?'(?<name>[^']+)' (?:is not provided|was not found)/,
      /does not provide any executables/,
    ],
    matchesAllOutput: true,
    explain({ name }, context) {
      const executable = selectServerExecutable(
        [...iterateMatches(context.output, /^- (?<name>\S+)$/)].map((match) => match.name),
      );
      return {
        cause: `package ${formatServerName(context)} has no executable${name && ` named ${quoteText(name)}`}`,
        nextStep: executable
          ? `write ${formatArguments('--from', context.launch.packageSpecifier ?? name, executable)} in "args"`
          : "check that this is the server's package and not a library",
      };
    },
  },
  {
    code: 'install-failed',
    patterns: [/Failed to (?:download and )?build '(?<name>[^']+)'/],
    explain: explainBuildFailure,
  },
  {
    code: 'lockfile-outdated',
    patterns: [/The lockfile at '[^']+' needs to be updated|Unable to find lockfile at/],
    explain: () => ({
      cause: 'uv.lock is missing or does not match pyproject.toml, and the entry forbids updating it',
      nextStep: "run `uv lock` in the server's project",
    }),
  },
  {
    code: 'command-not-found',
    patterns: [/Failed to spawn: '(?<name>[^']+)'\n.*(?:No such file|program not found)/],
    explain({ name }, { entry }) {
      const directory = findOptionValue(entry.args, /^--(?:directory|project)$/);
      return {
        code: name.endsWith('.py') ? 'file-not-found' : undefined,
        cause: `uv cannot find ${quoteText(name)} in ${quoteText(directory ?? entry.cwd)} or on PATH`,
        nextStep: directory
          ? 'correct the name in "args", or declare it under [project.scripts] in pyproject.toml'
          : `add "--directory" and the absolute path of the server's project at the start of "args"`,
      };
    },
  },
];
