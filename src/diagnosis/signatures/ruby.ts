// ruby and bundle.

import { explainMissingFile } from '../explanations/files.ts';
import { explainSyntaxError } from '../explanations/runtime.ts';
import { formatCommand, quoteText } from '../format.ts';
import { findUpward } from '../local-files.ts';
import type { Signature } from '../signature.ts';

export const RUBY_SIGNATURES: readonly Signature[] = [
  {
    code: 'dependency-missing',
    patterns: [/Could not find (?:gem ')?(?<name>[\w.-]+).* in (?:locally installed gems|any of the)/],
    explain: ({ name }) => ({
      cause: `the gem ${quoteText(name)} is not installed`,
      nextStep: "run `bundle install` in the server's project",
    }),
  },
  {
    code: 'project-not-found',
    patterns: [/Could not locate Gemfile/],
    explain: (_, { entry }) => ({
      cause: `there is no Gemfile in the working directory ${quoteText(entry.cwd)}`,
      nextStep: `set BUNDLE_GEMFILE in "env" to the absolute path of the server's Gemfile`,
    }),
  },
  {
    code: 'runtime-version',
    patterns: [/Your Ruby version is (?<version>[\d.]+), but your Gemfile specified (?<expected>[^(\n]+)/],
    explain: ({ version, expected }) => ({
      cause: `the Gemfile requires Ruby ${expected.trim()}, but the server runs on Ruby ${version}`,
      nextStep: `install that version of Ruby, and set "command" to the absolute path of its executable`,
    }),
  },
  {
    code: 'dependency-missing',
    patterns: [/cannot load such file -- (?<name>[\w/.]\S*)/],
    explain({ name }, context) {
      if (context.facts.path.isAbsolute(name)) return explainMissingFile(name, context);
      const gemfile = findUpward(context.facts, context.launch.script ?? context.entry.cwd, 'Gemfile');
      return {
        cause: `Ruby cannot load the library ${quoteText(name)}`,
        nextStep: gemfile
          ? `run ${formatCommand(context, ['bundle', 'install'], context.facts.path.dirname(gemfile))}, and start the server with "bundle exec"`
          : `install the gem that provides it, usually with ${formatCommand(context, ['gem', 'install', name.split('/')[0] ?? name])}`,
      };
    },
  },
  {
    code: 'compile-error',
    patterns: [/^(?:\S+ )?(?<path>\S+\.rb:\d+): (?<detail>syntax error.*)/],
    matchesAllOutput: true,
    explain: (captures) => explainSyntaxError('Ruby', captures),
  },
];
