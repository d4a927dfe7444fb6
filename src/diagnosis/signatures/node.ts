// Node.js, and the module errors that Bun shares with it.

import type { Context } from '../context.ts';
import { explainMissingFile } from '../explanations/files.ts';
import { explainMissingPackage, findNpxCacheEntry, formatCacheRemoval } from '../explanations/node-project.ts';
import { explainSyntaxError } from '../explanations/runtime.ts';
import { formatCommand, formatDecisiveLines, formatPlatform, quoteText } from '../format.ts';
import { hasFile } from '../local-files.ts';
import { findMatch, hasMatch } from '../patterns.ts';
import type { Signature } from '../signature.ts';

const RUN_TYPESCRIPT = 'compile it and run the output, or set "command" to "npx" and start "args" with "-y", "tsx"';

function formatRebuildStep(context: Context): string {
  const cacheEntry = findNpxCacheEntry(context.output);
  if (cacheEntry) return formatCacheRemoval(cacheEntry);
  if (context.output.includes('.pnpm'))
    return 'allow its build script with `pnpm approve-builds`, then run `pnpm rebuild`';
  const directory = findMatch(
    context.output,
    /[ '](?:\\\\\?\\)?(?<path>(?:[A-Za-z]:|\/)[^' \n]+?)[/\\]node_modules[/\\]/,
  )?.path;
  const command = formatCommand(context, ['npm', 'rebuild', '--ignore-scripts=false'], directory);
  return `run ${command} with the Node.js version that starts the server`;
}

export const NODE_SIGNATURES: readonly Signature[] = [
  {
    code: 'native-addon',
    patterns: [
      /NODE_MODULE_VERSION (?<version>\d+)\. This version of Node\.js requires\sNODE_MODULE_VERSION (?<expected>\d+)/,
    ],
    explain: ({ version, expected }, context) => ({
      cause: `a native addon was built for another Node.js version (ABI ${version}, but this version requires ${expected})`,
      nextStep: formatRebuildStep(context),
    }),
  },
  {
    code: 'native-addon',
    patterns: [
      /Could not locate the bindings file|Cannot find module '[^']+\.node'|No native build was found/,
      /\.node: (?:invalid ELF header|wrong ELF class|file too short)|\.node' \(mach-o file, but is an incompatible/,
    ],
    explain: (_, context) => ({
      cause: `a native addon is not built for ${formatPlatform(context)}: ${formatDecisiveLines(context)}`,
      nextStep: formatRebuildStep(context),
    }),
  },
  {
    code: 'dependency-missing',
    patterns: [
      /Cannot find (?:module|package) ["'](?<name>[^"']+)["'](?:(?: imported)? from '?|\nRequire stack:\n- )?(?<path>[^'\n]*)/,
    ],
    explain({ name, path: importer }, context) {
      const { path } = context.facts;
      const isPath = name.startsWith('.') || path.isAbsolute(name);
      if (!isPath || (importer && name.includes('node_modules'))) return explainMissingPackage(name, importer, context);
      const file = path.resolve(context.entry.cwd, path.dirname(importer), name);
      if (!importer || !hasFile(context.facts, `${file}.js`)) return explainMissingFile(file, context);
      return {
        code: 'module-format',
        cause: `${quoteText(importer)} imports ${quoteText(path.basename(file))} without the file extension that an ES module requires`,
        nextStep: 'add ".js" to the import path',
      };
    },
  },
  {
    code: 'dependency-incompatible',
    patterns: [/ERR_PACKAGE_PATH_NOT_EXPORTED|does not provide an export named|Named export '\w+' not found/],
    explain: (_, context) => ({
      cause: `a dependency lacks an export that the server imports: ${formatDecisiveLines(context)}`,
      nextStep: 'install the version of that dependency that the server was written for, or pin another server version',
    }),
  },
  {
    code: 'module-format',
    patterns: [/ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX\]: (?<detail>.+)/, /(?<detail>Unknown file extension "\.[cm]?tsx?")/],
    explain: ({ detail }) => ({
      cause: `this version of Node.js cannot run the TypeScript file: ${quoteText(detail)}`,
      nextStep: RUN_TYPESCRIPT,
    }),
  },
  {
    code: 'module-format',
    patterns: [/Directory import '(?<path>[^']+)' is not supported/],
    explain: ({ path: directory }) => ({
      cause: `an ES module imports the directory ${quoteText(directory)}, which Node.js does not resolve`,
      nextStep: 'add "/index.js" to the import path',
    }),
  },
  {
    code: 'module-format',
    patterns: [/Cannot use import statement outside a module/],
    explain: (_, { launch }) => ({
      cause: 'the script is an ES module, but Node.js loads it as CommonJS',
      nextStep: launch.script?.endsWith('.ts')
        ? RUN_TYPESCRIPT
        : 'rename it to .mjs, or use .js and add "type": "module" to its package.json',
    }),
  },
  {
    code: 'module-format',
    patterns: [/(?<name>\w+) is not defined in ES module scope/],
    explain: ({ name }) => ({
      cause: `the script uses ${quoteText(name)} from CommonJS, but Node.js loads it as an ES module`,
      nextStep: 'rename it to .cjs, or use "import" and "import.meta" instead',
    }),
  },
  {
    code: 'compile-error',
    patterns: [/^(?:file:\/\/)?(?<path>(?:[A-Za-z]:|\/).+:\d+)\n.*\n[ ^]+\n(?<detail>SyntaxError: .+)/],
    matchesAllOutput: true,
    explain: (captures) => ({
      ...explainSyntaxError('Node.js', captures),
      ...(hasMatch(captures.path, /\.[cm]?ts:/) && { nextStep: RUN_TYPESCRIPT }),
    }),
  },
  {
    code: 'resource-exhausted',
    patterns: [/JavaScript heap out of memory/],
    explain: () => ({
      cause: 'Node.js ran out of memory at its heap limit',
      nextStep: 'raise --max-old-space-size in "args" or in NODE_OPTIONS, for example to 4096',
    }),
  },
  {
    code: 'interactive-prompt',
    patterns: [/^Debugger listening on ws:/],
    matchesAllOutput: true,
    explain: (_, { timedOut }) =>
      timedOut
        ? {
            cause: 'Node.js runs with the inspector and does not respond, as when it waits for a debugger',
            nextStep: 'remove --inspect-brk or --inspect-wait from "args" and NODE_OPTIONS',
          }
        : undefined,
  },
];
