// File system errors of any program.
import { explainMissingFile } from '../explanations/files.ts';
import { formatCommand, formatDecisiveLines, quoteText } from '../format.ts';
import { hasFile } from '../local-files.ts';
import type { Signature } from '../signature.ts';

export const FILE_SYSTEM_SIGNATURES: readonly Signature[] = [
  {
    code: 'file-not-found',
    patterns: [
      /no such file or directory(?: \(os error 2\))?(?:[,:] \w+ |: )['"](?<path>[^'"\n]+)['"]/i,
      /No such file or directory (?:@ \w+ -|--) (?<path>\S+)/,
      /(?:can't open file|cannot open|Could not find file) '?(?<path>[^':\n]+)'?(?:: .{0,12}No such file|\.$)/,
      /(?:FileNotFoundException|NoSuchFileException): (?<path>[^\s:]*[./][^\s:]+)/,
      /(?:^| )(?<path>[^\s:]*[./][^\s:]+): (?:no such file or directory|(?:directory )?not found$)/i,
      /\b(?:open|stat|cd:) (?<path>[^\s:]+): no such file or directory/i,
      /can't cd to (?<path>.+)/,
      /(?:file|directory|path)\b.{0,40}? (?:not found|does not exist)(?::| at:?) '?(?<path>[^\s']*[./][^\s']+)/i,
      /(?:file|directory|path) ['"]?(?<path>[~./][^\s'"]+)['"]? (?:does not exist|(?:was )?not found)/i,
    ],
    explain: ({ path: file }, context) => explainMissingFile(file, context),
  },
  {
    code: 'file-not-found',
    patterns: [/Cannot access directory (?<path>.+), skipping/],
    matchesAllOutput: true,
    explain: ({ path: directory }, context) =>
      context.errorOutput.includes('None of the specified directories') &&
      !hasFile(context.facts, context.facts.path.resolve(context.entry.cwd, directory))
        ? explainMissingFile(directory, context)
        : undefined,
  },
  {
    code: 'file-not-found',
    patterns: [/File not found/i],
    explain: (_, context) => {
      const { script } = context.launch;
      return script && !hasFile(context.facts, script) ? explainMissingFile(script, context) : undefined;
    },
  },
  {
    code: 'file-not-found',
    patterns: [/unable to open database file|SQLITE_CANTOPEN/],
    explain(_, context) {
      const file = context.entry.args.find((argument) => /^[^-].{0,999}\.(?:db|sqlite3?)$/.test(argument));
      const directory = file && context.facts.path.dirname(context.facts.path.resolve(context.entry.cwd, file));
      return directory && !hasFile(context.facts, directory)
        ? {
            cause: `SQLite is unable to open the database file, because ${quoteText(directory)} does not exist`,
            nextStep: `correct the path, or run ${formatCommand(context, ['mkdir', '-p', directory])}`,
          }
        : {
            cause: 'SQLite is unable to open the database file',
            nextStep: 'use an absolute path for the database, in a directory that exists and is writable',
          };
    },
  },
  {
    code: 'permission-denied',
    patterns: [
      /(?:permission denied|operation not permitted|read-only file system)(?:, \w+ |: | @ \w+ - )'?(?<path>[^'\n]+)/i,
      /[ '](?<path>[./][^\s:']+)'?:? \(?(?:permission denied|read-only file system)/i,
    ],
    explain: ({ path: file }) => ({
      cause: `this user has no permission to access ${quoteText(file)}`,
      nextStep: 'correct its owner and permissions, or configure a path that this user can access',
    }),
  },
  {
    code: 'resource-locked',
    patterns: [
      /database is locked|could not (?:set|acquire|obtain) (?:\w+ )?lock|another instance .{0,30}running|(?:server|instance|process|browser|chrome|daemon) (?:is )?already running/i,
    ],
    explain: (_, context) => ({
      cause: `another process uses a resource that the server needs: ${formatDecisiveLines(context)}`,
      nextStep: 'stop the other instance, which may belong to another session, or give each one its own data directory',
    }),
  },
  {
    code: 'resource-exhausted',
    patterns: [/ENOSPC(?!: System limit)|No space left on device/i],
    explain: () => ({
      cause: 'the disk is full',
      nextStep: 'free disk space; `df -h` shows which file system is full',
    }),
  },
  {
    code: 'resource-exhausted',
    patterns: [/EMFILE|Too many open files/i],
    explain: () => ({
      cause: 'the server reached the limit on open files',
      nextStep: 'run `ulimit -n 10240` in the shell that starts Claude Code',
    }),
  },
];
