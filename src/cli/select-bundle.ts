/** These deferred bundles also contain the whole CLI, so a command loads one of them in place of `cli`. */
export const COMMAND_BUNDLES: readonly string[] = ['doctor', 'fix', 'import', 'init', 'lsp', 'probe', 'tools'];

const FIX_FLAGS = ['--fix', '--diff', '--update-baseline'];
const HELP_FLAGS = ['--help', '-h', '--version'];

/** Returns the bundle that runs `argv` fastest. Each bundle except `hook` can run every command line. */
export function selectBundle(argv: readonly string[]): string {
  const [command = ''] = argv;
  // Claude Code runs `hook` after every edit, so it has its own small bundle.
  if (command === 'hook') return argv.some((argument) => HELP_FLAGS.includes(argument)) ? 'cli' : 'hook';
  if (command === 'explain') return 'doctor';
  if (COMMAND_BUNDLES.includes(command)) return command;
  return argv.some((argument) => FIX_FLAGS.includes(argument)) ? 'fix' : 'cli';
}
