// The Python interpreter.
import { explainMissingModule, formatRequirementStep } from '../explanations/python-project.ts';
import { explainSyntaxError, formatPythonUpgrade } from '../explanations/runtime.ts';
import { formatServerName, quoteText } from '../format.ts';
import { hasFile } from '../local-files.ts';
import { findMatch } from '../patterns.ts';
import { getPythonVersion, isOlderVersion } from '../runtime-version.ts';
import type { Signature } from '../signature.ts';

/** The first version that has each feature, by the text that its absence produces. */
const FEATURE_VERSIONS = [
  ['3.9', 'annotations such as "list[str]"', /TypeError: 'type' object is not subscriptable/],
  ['3.10', '"X | Y" type annotations', /unsupported operand type\(s\) for \|: '(?:type|types\.\w+|_?\w+Meta)'/],
  ['3.10', 'the "match" statement', /^ +match .+:\n +\^+\nSyntaxError/],
  ['3.11', '"tomllib"', /No module named 'tomllib'/],
  [
    '3.11',
    'a name that it imports',
    /cannot import name '(?:Self|StrEnum|UTC|NotRequired)' from '(?:typing|enum|datetime)'/,
  ],
  ['3.12', '"typing.override"', /cannot import name 'override' from 'typing'/],
] as const;
/** The version that removed each standard module. */
const REMOVED_MODULES = new Map([
  ['distutils', '3.12'],
  ['imp', '3.12'],
  ['cgi', '3.13'],
  ['audioop', '3.13'],
  ['imghdr', '3.13'],
  ['telnetlib', '3.13'],
]);

export const PYTHON_SIGNATURES: readonly Signature[] = [
  {
    code: 'runtime-version',
    explain(_, context) {
      const version = getPythonVersion(context);
      const [minimum, feature] = FEATURE_VERSIONS.find(([, , pattern]) => findMatch(context.output, pattern)) ?? [];
      if (!minimum || (version && !isOlderVersion(version, minimum))) return undefined;
      return {
        cause: `${version ? `Python ${version}` : 'this version of Python'} is too old for the server, which requires Python ${minimum} for ${feature}`,
        nextStep: formatPythonUpgrade(minimum, context),
      };
    },
  },
  {
    code: 'dependency-incompatible',
    patterns: [
      /No module named '[\w.]+'; '(?<name>\w+)' is not a package/,
      /partially initialized module '(?<name>\w+)'/,
    ],
    explain({ name }, { facts, launch }) {
      const file = launch.script && facts.path.join(facts.path.dirname(launch.script), `${name}.py`);
      if (!file || !hasFile(facts, file)) return undefined;
      return { cause: `${quoteText(file)} shadows the package ${quoteText(name)}`, nextStep: 'rename that file' };
    },
  },
  {
    code: 'dependency-incompatible',
    patterns: [/TypeError: (?<detail>[\w.]+\(\) (?:got an unexpected keyword argument|no longer accepts) '\w+')/],
    explain: ({ detail }) => ({
      cause: `the server passes an argument that the installed library does not accept: ${quoteText(detail)}`,
      nextStep: 'upgrade the server, or pin that library to the version that the server was written for',
    }),
  },
  {
    code: 'dependency-incompatible',
    patterns: [/No module named 'mcp\.server\.fastmcp'(?!; 'mcp)/],
    explain: (_, context) => ({
      cause: 'the installed version of "mcp" has no "mcp.server.fastmcp", which exists from 1.2 and was removed in 2.0',
      nextStep: `pin it below version 2: ${formatRequirementStep('mcp>=1.2,<2', context)}`,
    }),
  },
  {
    code: 'dependency-incompatible',
    patterns: [
      /(?<detail>cannot import name '\w+' from '(?<name>\w+)[\w.]*')/,
      /(?<detail>module '(?<name>\w+)[\w.]*' has no attribute '\w+')/,
      /(?<detail>No module named '(?<name>\w+)\.[\w.]+')/,
    ],
    explain: ({ name, detail }, context) => ({
      cause: `the installed version of ${quoteText(name)} does not have what ${formatServerName(context)} uses: ${quoteText(detail)}`,
      nextStep: `pin ${quoteText(name)} to a version that the server supports, or upgrade the server`,
    }),
  },
  {
    code: 'entry-point',
    patterns: [/No module named (?<name>[\w.]+)\.__main__/],
    explain: ({ name }) => ({
      cause: `package ${quoteText(name)} has no __main__ module, so "-m" cannot run it`,
      nextStep: 'name the submodule that starts the server, or set "command" to the executable of the package',
    }),
  },
  {
    code: 'entry-point',
    patterns: [/No server object found in/],
    explain: () => ({
      cause: 'the script has no server object named "mcp", "server" or "app"',
      nextStep: 'append ":" and the name of the server object to the script path in "args"',
    }),
  },
  {
    code: 'entry-point',
    patterns: [/attempted relative import with no known parent package/],
    explain: () => ({
      cause: 'the script uses relative imports, so it cannot be run by its file path',
      nextStep:
        'run it with "-m" and its module name, and set PYTHONPATH in "env" to the parent directory of its package',
    }),
  },
  {
    code: 'dependency-missing',
    patterns: [/No module named '?(?<name>\w+)/],
    explain({ name }, context) {
      const removedIn = REMOVED_MODULES.get(name);
      if (!removedIn) return explainMissingModule(name, context);
      return {
        code: 'runtime-version',
        cause: `the server imports ${quoteText(name)}, which Python ${removedIn} removed`,
        nextStep: `upgrade the server, or run it with a Python version below ${removedIn}`,
      };
    },
  },
  {
    code: 'variable-missing',
    patterns: [/^(?<name>\w+)\n +(?<detail>[^[\n]+) \[type=(?<status>\w+)/],
    explain({ name, detail, status }, { output }) {
      if (!output.includes('pydantic_settings')) return undefined;
      const variable = name.toUpperCase();
      if (status === 'missing')
        return {
          cause: `the required setting ${quoteText(name)} is missing`,
          nextStep: `set ${variable} in "env", with the server's variable prefix if it has one`,
        };
      if (status === 'extra_forbidden')
        return {
          code: 'invalid-config',
          cause: `the server rejects the unknown setting ${quoteText(name)}, which usually comes from the .env file of the working directory`,
          nextStep: `start the server in another directory, or remove ${variable} from that file`,
        };
      return {
        code: 'invalid-argument',
        cause: `the setting ${quoteText(name)} is invalid: ${quoteText(detail)}`,
        nextStep: `correct ${variable} in "env"`,
      };
    },
  },
  {
    code: 'compile-error',
    patterns: [/File "(?<path>[^"]+)", line (?<line>\d+)\n(?:.*\n){1,2}(?<detail>(?:Syntax|Indentation|Tab)Error: .+)/],
    matchesAllOutput: true,
    explain: (captures) => explainSyntaxError('Python', captures),
  },
  {
    code: 'dependency-missing',
    patterns: [/(?:is required|not installed)\b.{0,80}\bpip install ["']?(?<name>\w[\w.-]*\w(?:\[[\w,-]+\])?)/],
    explain: ({ name }, context) => ({
      cause: `the server requires the Python package ${quoteText(name)}, which is not installed`,
      nextStep: formatRequirementStep(name, context),
    }),
  },
];
