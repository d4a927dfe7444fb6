// Errors that a Node.js version causes.
import type { Context } from '../context.ts';
import { explainNodeEngine, explainOldNode } from '../explanations/runtime.ts';
import { formatDecisiveLines, quoteText } from '../format.ts';
import { toObject } from '../json.ts';
import { findManifest } from '../local-files.ts';
import { findMatch } from '../patterns.ts';
import { getNodeVersion, isOlderVersion } from '../runtime-version.ts';
import type { Signature } from '../signature.ts';

/** The minimum version of the MCP TypeScript SDK. */
const SDK_MINIMUM = '18';
const RECOMMENDED_VERSION = '22';
/** The first major version that has each global, method, built-in module or option. */
const API_VERSIONS = new Map(
  Object.entries({
    18: 'fetch Headers Request Response FormData Blob ReadableStream WritableStream TransformStream structuredClone AbortController findLast node:test node:readline/promises',
    20: 'File crypto CustomEvent toSorted toReversed tracingChannel canParse --env-file',
    22: 'WebSocket navigator Iterator withResolvers groupBy fromAsync styleText loadEnvFile globSync getBuiltinModule node:sqlite --experimental-strip-types --env-file-if-exists',
  }).flatMap(([version, names]) => names.split(' ').map((name) => [name, version] as const)),
);

/** Reads "engines.node" from the package of the script or of the first file in the stack trace. */
function findRequiredRange({ output, launch, facts }: Context): string | undefined {
  const file = findMatch(output, /^(?:file:\/\/)?(?<path>(?:[A-Za-z]:|\/).+):\d+$/)?.path ?? launch.script;
  const range = file && toObject(findManifest(facts, facts.path.dirname(file))?.json.engines).node;
  return typeof range === 'string' ? range : undefined;
}

export const NODE_VERSION_SIGNATURES: readonly Signature[] = [
  {
    code: 'runtime-version',
    patterns: [
      /node: bad option: (?<name>[\w-]+)/,
      /ReferenceError: (?<name>\w+) is not defined/,
      /\.(?<name>\w+)\)? is not a function/,
      /module 'node:[\w/]+' does not provide an export named '(?<name>\w+)'/,
      /(?:No such built-in module: |Cannot find module ')(?<name>node:[\w/]+)/,
    ],
    explain({ name }, context) {
      const minimum = API_VERSIONS.get(name);
      const version = getNodeVersion(context);
      if (!minimum || (version && !isOlderVersion(version, minimum))) return undefined;
      return explainOldNode(version, `it lacks ${quoteText(name)}, which version ${minimum} has`, RECOMMENDED_VERSION);
    },
  },
  {
    code: 'runtime-version',
    patterns: [/ERR_REQUIRE_ESM/],
    explain: (_, context) =>
      explainOldNode(getNodeVersion(context), 'it cannot require() an ES module (ERR_REQUIRE_ESM)', '22.12'),
  },
  {
    code: 'runtime-version',
    patterns: [/\b(?:Syntax|Type|Reference)Error\b/],
    explain(captures, context) {
      const version = getNodeVersion(context);
      if (!version) return undefined;
      const warning = findMatch(context.output, /EBADENGINE +required: \{ node: '(?<expected>[^']+)'/);
      const expected = warning?.expected ?? findRequiredRange(context) ?? '';
      const minimum = findMatch(expected, /^[>=^~ v]*(?<version>\d+(?:\.\d+){0,2})/)?.version;
      if (minimum && isOlderVersion(version, minimum)) return explainNodeEngine({ ...captures, expected, version });
      if (!isOlderVersion(version, SDK_MINIMUM)) return undefined;
      return {
        ...explainOldNode(version, '', RECOMMENDED_VERSION),
        cause: `Node.js ${version} is older than the version ${SDK_MINIMUM} that the MCP SDK requires, and the server fails with ${formatDecisiveLines(context)}`,
      };
    },
  },
  {
    code: 'runtime-version',
    patterns: [
      /(?:requires?|needs|upgrade to) (?:at least )?Node(?:\.js)?(?: version)? (?:>= ?)?v?(?<expected>\d+(?:\.\d+){0,2})/i,
      /Node(?:\.js)?(?: version)? (?:>= ?)?v?(?<expected>\d+(?:\.\d+){0,2})\+? (?:or \w+ )?is required/i,
    ],
    explain: ({ expected }, context) => {
      const version = getNodeVersion(context);
      if (version && !isOlderVersion(version, expected)) return undefined;
      return explainOldNode(version, `it requires version ${expected}`, expected);
    },
  },
];
