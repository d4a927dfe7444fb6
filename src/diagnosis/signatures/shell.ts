// Shell wrappers, env and the dynamic loader.

import type { Context } from '../context.ts';
import { explainMissingProgram } from '../explanations/files.ts';
import { explainSyntaxError } from '../explanations/runtime.ts';
import { formatCommand, formatPlatform, quoteText } from '../format.ts';
import type { Captures } from '../patterns.ts';
import type { Explanation, Signature } from '../signature.ts';

function explainMissingShebang({ path }: Captures): Explanation {
  return {
    code: 'wrong-interpreter',
    cause: `${quoteText(path)} has no shebang line, so the shell runs it as a shell script`,
    nextStep: 'start that file with its interpreter, such as node, or add a shebang line to it',
  };
}

function explainWrongArchitecture(subject: string, context: Context): Explanation {
  return {
    code: 'wrong-architecture',
    cause: `${subject} is built for another architecture or operating system`,
    nextStep: `download or build it for the platform ${formatPlatform(context)}`,
  };
}

export const SHELL_SIGNATURES: readonly Signature[] = [
  {
    code: 'wrong-interpreter',
    patterns: [/^(?<path>[^:\n]+): (?:line )?\d+: (?:import|const|use strict|from): (?:command )?not found/],
    explain: explainMissingShebang,
  },
  {
    code: 'wrong-interpreter',
    patterns: [/: \d+: (?<detail>(?:source|\[\[): not found|Bad substitution|set: Illegal option -o pipefail)/],
    explain: ({ detail }) => ({
      cause: `the script uses bash syntax, but runs in a POSIX shell: ${quoteText(detail)}`,
      nextStep: 'run the script with bash, in "command" and in its shebang line',
    }),
  },
  {
    code: 'wrong-architecture',
    patterns: [
      /(?: (?<path>[./][^\s:]+): )?(?:exec format error|cannot execute binary file|bad CPU type in executable)/i,
    ],
    explain: ({ path }, context) => explainWrongArchitecture(path ? quoteText(path) : 'an executable', context),
  },
  {
    code: 'library-missing',
    patterns: [/[ :](?<name>lib[\w.+-]+): cannot open shared object file/, /Library not loaded: (?<name>\S+)/],
    explain: ({ name }) => ({
      cause: `the shared library ${quoteText(name)} is not installed`,
      nextStep: `install the system package that provides ${quoteText(name)}, or use a build of the server for this system`,
    }),
  },
  {
    code: 'library-missing',
    patterns: [/version '(?<name>(?:GLIBC|GLIBCXX|CXXABI)_[\d.]+)' not found/],
    explain: ({ name }) => ({
      cause: `the server requires ${name}, which is newer than the system's C or C++ library`,
      nextStep: 'use a static or musl build of the server, build it on this machine, or run it in a container',
    }),
  },
  {
    code: 'command-not-found',
    patterns: [
      /^(?:\/usr\/bin\/)?env: '?(?<name>[^':\s]+)'?: No such file/,
      /\d+: (?:exec: )?(?<name>[^:\s]+): (?:command )?not found$/,
      /^(?:ba)?sh: (?<name>[^:\s]+): command not found$/,
      /command not found: (?<name>\S+)/,
      /^'(?<name>[^']+)' is not recognized as an internal/,
      /spawn(?:Sync)? (?<name>\S+) ENOENT/,
      /exec: "(?<name>[^"]+)": executable file not found/,
    ],
    explain: ({ name }, context) => explainMissingProgram(name, context),
  },
  {
    code: 'not-executable',
    patterns: [/^\S+ (?:line )?\d+: (?:exec: )?(?<path>[./][^:\n]+): Permission denied/],
    explain: ({ path }, context) =>
      context.exitCode === 126
        ? {
            cause: `${quoteText(path)} is not executable`,
            nextStep: `run ${formatCommand(context, ['chmod', '+x', path])}`,
          }
        : undefined,
  },
  {
    code: 'compile-error',
    patterns: [/^(?<path>[^:\n]+): (?:line )?(?<line>\d+): (?<detail>[Ss]yntax error.*|unexpected EOF .+)/],
    explain(captures, context) {
      const { path } = captures;
      if (path.includes('node_modules')) return explainMissingShebang(captures);
      if (context.facts.readTextFile(context.facts.path.resolve(context.entry.cwd, path))?.startsWith('\x7fELF'))
        return explainWrongArchitecture(quoteText(path), context);
      return explainSyntaxError('the shell', captures);
    },
  },
];
