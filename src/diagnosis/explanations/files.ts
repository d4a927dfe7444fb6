// Explanations for a file or program that does not exist.
import { formatHomeReference } from '../../claude-code/config/editor-variables.ts';
import { formatReference } from '../../syntax/references.ts';
import type { Context } from '../context.ts';
import { formatCommand, quoteText } from '../format.ts';
import { toObject } from '../json.ts';
import {
  findInMainWorktree,
  findManifest,
  findProgramOnPath,
  findProgramOutsidePath,
  findUpward,
  hasFile,
} from '../local-files.ts';
import { findMatch } from '../patterns.ts';
import type { Explanation } from '../signature.ts';
import { detectPackageManager, explainUninstalledDependency, isDeclaredDependency } from './node-project.ts';

const BUILD_OUTPUT = /[/\\](?:dist|build|out|lib|target|bin)[/\\]/;
const BUILD_COMMANDS: Readonly<Record<string, readonly string[]>> = {
  'pom.xml': ['mvn', 'package'],
  gradlew: ['./gradlew', 'build'],
  'build.gradle': ['gradle', 'build'],
  'build.gradle.kts': ['gradle', 'build'],
  'Cargo.toml': ['cargo', 'build'],
};
/** The product that provides a program, where the names differ. */
const PROGRAM_PROVIDERS = new Map([
  ['node', 'Node.js'],
  ['npx', 'Node.js'],
  ['npm', 'Node.js'],
  ['uvx', 'uv'],
  ['bunx', 'Bun'],
  ['bundle', 'Bundler'],
  ['java', 'a Java runtime'],
  ['dotnet', '.NET'],
]);

function findBuildCommand(file: string, context: Context): string | undefined {
  if (!BUILD_OUTPUT.test(file) || file.includes('node_modules')) return undefined;
  const { path } = context.facts;
  const manifest = findManifest(context.facts, path.dirname(file));
  if (manifest && toObject(manifest.json.scripts).build && /\.[cm]?js$/.test(file))
    return formatCommand(
      context,
      [detectPackageManager(context, manifest.directory), 'run', 'build'],
      manifest.directory,
    );
  const buildFile = findUpward(context.facts, path.dirname(file), ...Object.keys(BUILD_COMMANDS));
  const command = BUILD_COMMANDS[path.basename(buildFile ?? '')];
  if (!buildFile || !command) return undefined;
  const options = command[0] === 'cargo' && file.includes('release') ? ['--release'] : [];
  return formatCommand(context, [...command, ...options], path.dirname(buildFile));
}

export function explainMissingFile(reportedPath: string, context: Context): Explanation {
  const { facts, entry } = context;
  const { path } = facts;
  const shellSyntax = findMatch(reportedPath, /(?:^|[/\\])(?<name>~|\$[A-Z_]+|%[A-Z_]+%)[/\\]/)?.name;
  if (shellSyntax) {
    const isHome = shellSyntax === '~' || shellSyntax === '$HOME';
    const reference = isHome ? formatHomeReference(facts.platform) : formatReference(shellSyntax.replace(/[$%]/g, ''));
    return {
      code: 'unexpanded-path',
      cause: `${quoteText(reportedPath)} does not exist, because no shell expands ${quoteText(shellSyntax)} in the entry`,
      nextStep: `replace ${quoteText(shellSyntax)} with "${reference}", or use an absolute path`,
    };
  }
  const file = path.resolve(entry.cwd, reportedPath);
  const buildCommand = findBuildCommand(file, context);
  if (buildCommand)
    return {
      code: 'build-missing',
      cause: `the build output ${quoteText(file)} does not exist`,
      nextStep: `build the project with ${buildCommand}`,
    };
  const original = findInMainWorktree(facts, file);
  if (original)
    return {
      code: 'worktree-file-missing',
      cause: `${quoteText(reportedPath)} exists in the main git worktree, but not in this one`,
      nextStep: `copy ${quoteText(original)} to ${quoteText(file)}`,
    };
  const isRelative = !path.isAbsolute(reportedPath) || entry.args.includes(path.relative(entry.cwd, file));
  const action = BUILD_OUTPUT.test(file) ? 'build the project' : 'create it';
  return {
    code: 'file-not-found',
    cause: `${quoteText(reportedPath)} does not exist${path.isAbsolute(reportedPath) ? '' : ` relative to ${quoteText(entry.cwd)}`}`,
    nextStep: isRelative
      ? `${action}, or use an absolute path, since the server starts in the directory of the session`
      : `correct the path, or ${action}`,
  };
}

/** Explains that the program `name` could not be started: by the entry itself, a script or a shebang line. */
export function explainMissingProgram(name: string, context: Context): Explanation {
  const { facts, entry } = context;
  if (/[/\\]/.test(name)) return explainMissingFile(name, context);
  const isCommand = name === entry.command;
  const manifest = findManifest(facts, entry.cwd);
  if (!isCommand && manifest && !hasFile(facts, manifest.directory, 'node_modules/.bin', name)) {
    const packageName = name === 'tsc' ? 'typescript' : name;
    if (isDeclaredDependency(manifest, packageName))
      return explainUninstalledDependency(packageName, manifest, context);
  }
  const location = isCommand ? '"command"' : 'the script';
  if (name === 'python' && findProgramOnPath(facts, 'python3'))
    return {
      code: 'command-not-found',
      cause: '"python" is not on PATH, but "python3" is',
      nextStep: `replace "python" with "python3" in ${location}`,
    };
  const installed = findProgramOutsidePath(facts, entry.cwd, name);
  if (installed)
    return {
      code: 'command-not-on-path',
      cause: `${quoteText(name)} is not on PATH, but is installed at ${quoteText(installed)}`,
      nextStep: isCommand
        ? `set "command" to ${quoteText(installed)}, or add its directory to PATH`
        : `add ${quoteText(facts.path.dirname(installed))} to PATH, so that ${quoteText(name)} is found`,
    };
  const isPackageScript = /^> \S{1,200}@/m.test(context.stdout);
  return {
    code: 'command-not-found',
    cause: `the program ${quoteText(name)} was not found on PATH`,
    nextStep: isPackageScript
      ? `install the dependencies of the project, and check that one of them provides ${quoteText(name)}`
      : `install ${PROGRAM_PROVIDERS.get(name) ?? quoteText(name)}, or add the directory that contains ${quoteText(name)} to PATH`,
  };
}
