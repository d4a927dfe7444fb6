// Explanations that depend on the state of a Python project.

import type { Context } from '../context.ts';
import { formatArguments, formatCommand, formatServerName, quoteText } from '../format.ts';
import { findUpward } from '../local-files.ts';
import { type Captures, findMatch, hasMatch } from '../patterns.ts';
import type { Explanation } from '../signature.ts';

/** Common modules whose distribution has another name. */
const DISTRIBUTION_NAMES = new Map([
  ['yaml', 'pyyaml'],
  ['dotenv', 'python-dotenv'],
  ['PIL', 'pillow'],
  ['cv2', 'opencv-python'],
  ['bs4', 'beautifulsoup4'],
  ['sklearn', 'scikit-learn'],
  ['jwt', 'pyjwt'],
  ['git', 'gitpython'],
  ['dateutil', 'python-dateutil'],
  ['psycopg2', 'psycopg2-binary'],
  ['pkg_resources', 'setuptools<81'],
]);

function getScriptDirectory({ launch, entry, facts }: Context): string {
  return launch.script ? facts.path.dirname(launch.script) : entry.cwd;
}

function findVirtualEnvironmentPython(context: Context): string | undefined {
  const interpreter = context.facts.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
  return findUpward(context.facts, getScriptDirectory(context), `.venv/${interpreter}`, `venv/${interpreter}`);
}

/** Returns undefined unless the entry runs the interpreter of a virtual environment, since pip cannot change most others. */
function formatPipInstall(context: Context, ...args: readonly string[]): string | undefined {
  const { executable, facts, launch } = context;
  if (!executable || !launch.program.startsWith('python')) return undefined;
  const configuration = facts.readTextFile(facts.path.join(executable, '../../pyvenv.cfg'));
  if (configuration === undefined) return undefined;
  // An environment that uv created has no pip.
  const command = hasMatch(configuration, /^uv = /)
    ? ['uv', 'pip', 'install', '--python', executable]
    : [executable, '-m', 'pip', 'install'];
  return formatCommand(context, [...command, ...args]);
}

/** Says how to make the entry's launcher install `requirement`. */
export function formatRequirementStep(requirement: string, context: Context): string {
  const { launch } = context;
  if (launch.program === 'uvx' || launch.program === 'uv')
    return `add ${formatArguments('--with', requirement)} before the package or script in "args"`;
  if (launch.program === 'pipx')
    return `run the server with uvx and ${formatArguments('--with', requirement)}, or pin another version of it`;
  const command = formatPipInstall(context, requirement);
  return command ? `run ${command}` : `install ${quoteText(requirement)} into the virtual environment of the server`;
}

function formatUvStep(distribution: string, context: Context): string {
  const { facts, entry } = context;
  const projectFile = findUpward(facts, getScriptDirectory(context), 'pyproject.toml');
  if (!projectFile) return formatRequirementStep(distribution, context);
  const directory = facts.path.dirname(projectFile);
  const isSelected =
    entry.args.some((argument) => /^--(?:directory|project)\b/.test(argument)) ||
    findUpward(facts, entry.cwd, 'pyproject.toml') === projectFile;
  return isSelected
    ? `run ${formatCommand(context, ['uv', 'add', distribution], directory)}`
    : `add ${formatArguments('--directory', directory)} at the start of "args", so that uv uses the server's project`;
}

export function explainMissingModule(moduleName: string, context: Context): Explanation {
  const { launch, facts, executable } = context;
  const distribution = DISTRIBUTION_NAMES.get(moduleName) ?? moduleName.replaceAll('_', '-');
  const cause = `the Python module ${quoteText(moduleName)} is not installed`;
  if (launch.packageName)
    return {
      cause: `${cause} in the environment of ${formatServerName(context)}`,
      nextStep: formatRequirementStep(distribution, context),
    };
  if (launch.program === 'uv') return { cause, nextStep: formatUvStep(distribution, context) };
  if (!launch.program.startsWith('python')) return { cause, nextStep: formatRequirementStep(distribution, context) };

  const interpreterCause = `${cause} for ${quoteText(executable ?? launch.program)}`;
  const virtualPython = findVirtualEnvironmentPython(context);
  if (virtualPython && facts.path.dirname(virtualPython) !== facts.path.dirname(executable ?? ''))
    return {
      cause: `${interpreterCause}, which is not the interpreter of the project's virtual environment`,
      nextStep: `set "command" to ${quoteText(virtualPython)}`,
    };
  const requirements = findUpward(facts, getScriptDirectory(context), 'requirements.txt');
  const command = formatPipInstall(context, ...(requirements ? ['-r', requirements] : [distribution]));
  const source = requirements ? quoteText(requirements) : `the package that provides ${quoteText(moduleName)}`;
  return {
    cause: interpreterCause,
    nextStep: command
      ? `run ${command}`
      : `install ${source} in a virtual environment, and set "command" to its interpreter`,
  };
}

export function explainBuildFailure({ name }: Captures, { errorOutput }: Context): Explanation {
  const error = findMatch(
    errorOutput,
    /^ +(?:\S+ )?(?<detail>(?:fatal error|error|\w*Error): (?!subprocess-exited).+)/,
  );
  return {
    cause: `${quoteText(name)} failed to build from source${error ? `: ${quoteText(error.detail)}` : ''}`,
    nextStep:
      'install the build tools that the package needs, or select with "--python" a version that it has a wheel for',
  };
}
