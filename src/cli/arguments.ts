import parse from 'yargs-parser/browser';
import { quoteText, sanitizeExcerpt } from '../secrets/redact.ts';
import { findClosestMatch } from '../util/closest-match.ts';
import { formatList } from '../util/format.ts';
import { UsageError } from '../util/usage-error.ts';
import { type Arguments, type Command, GLOBAL_OPTIONS, type Option } from './command.ts';
import { COMMANDS } from './commands.ts';

export interface Invocation {
  readonly command: Command;
  /** False when `check` runs because no command was given. */
  readonly isNamed: boolean;
  readonly args: Arguments;
}

function suggestOption(name: string, command: Command): string {
  const suggestion = findClosestMatch(name, Object.keys({ ...command.options, ...GLOBAL_OPTIONS }));
  const commandNames = COMMANDS.filter(({ options }) => Object.hasOwn(options, name)).map(
    (candidate) => candidate.name,
  );
  if (commandNames.length > 0) return `it is an option of ${formatList(commandNames)}`;
  return suggestion ? `did you mean --${suggestion}?` : `see \`mcpvet help ${command.name}\``;
}

function validateOption(command: Command, name: string, values: readonly string[]): void {
  const options = { ...command.options, ...GLOBAL_OPTIONS };
  if (!Object.hasOwn(options, name)) {
    throw new UsageError(
      `${command.name} has no option ${name.length > 1 ? '--' : '-'}${sanitizeExcerpt(name)}; ${suggestOption(name, command)}`,
    );
  }
  const { choices, type } = options[name] as Option;
  // An empty --setting-sources is valid: it loads no source.
  if (type !== 'boolean' && !values.at(-1) && name !== 'setting-sources')
    throw new UsageError(`--${name} requires a value`);
  const invalidValue = values.find((value) =>
    type === 'integer' ? !/^-?\d+$/.test(value) : choices && !choices.includes(value),
  );
  if (invalidValue !== undefined)
    throw new UsageError(
      `--${name} must be ${choices ? formatList(choices, 'or') : 'an integer'}, not ${quoteText(invalidValue)}`,
    );
}

/** Accepts ESLint's `--color` and `--no-color` in addition to ruff's `--color WHEN`. */
function normalizeColorFlag(argument: string, nextArgument = ''): string {
  if (argument === '--no-color') return '--color=never';
  return argument === '--color' && !GLOBAL_OPTIONS.color?.choices?.includes(nextArgument) ? '--color=always' : argument;
}

/** Rewrites and validates the parts of `argv` that yargs-parser would misread. */
function normalizeArguments(argv: readonly string[], booleanNames: readonly string[]): string[] {
  const optionCount = argv.includes('--') ? argv.indexOf('--') : argv.length;
  return argv.map((argument, index) => {
    if (index >= optionCount) return argument;
    // yargs-parser reads every value except "true" as false, so `--fix=yes` would fix nothing.
    const name = /^--([\w-]+)=(?!(?:true|false)$)/.exec(argument)?.[1];
    if (name && booleanNames.includes(name)) throw new UsageError(`--${name} does not accept a value`);
    return normalizeColorFlag(argument, argv[index + 1]);
  });
}

function validatePositionals({ name, positionals: usage }: Command, positionals: readonly string[]): void {
  const extra = positionals[usage.includes('..') ? positionals.length : Number(usage !== '')];
  if (extra !== undefined) throw new UsageError(`unexpected argument ${quoteText(extra)}; see \`mcpvet help ${name}\``);
  if (usage.startsWith('<') && positionals.length === 0)
    throw new UsageError(`${name} requires the argument ${usage}; see \`mcpvet help ${name}\``);
}

/** Parses `argv` with yargs-parser. The full yargs package doubles the startup time, so only `completion` loads it. */
export function parseArguments(argv: readonly string[]): Invocation {
  const allOptions = Object.entries<Option>(
    Object.assign({}, GLOBAL_OPTIONS, ...COMMANDS.map(({ options }) => options)),
  );
  const listOptionNames = (...types: Option['type'][]): string[] =>
    allOptions.filter(([, { type }]) => types.includes(type)).map(([name]) => name);
  const {
    _: leading,
    '--': trailing = [],
    ...options
  } = parse(normalizeArguments(argv, listOptionNames('boolean')), {
    boolean: listOptionNames('boolean'),
    string: listOptionNames('string', 'integer', 'array'),
    array: listOptionNames('array'),
    alias: Object.fromEntries(allOptions.flatMap(([name, { alias }]) => (alias ? [[name, alias]] : []))),
    configuration: {
      'camel-case-expansion': false,
      'dot-notation': false,
      'boolean-negation': false,
      'parse-positional-numbers': false,
      'populate--': true,
      'strip-aliased': true,
    },
  });
  const operands = [...leading, ...trailing];
  const namedCommand = COMMANDS.find(({ name }) => name === operands[0]);
  const command = namedCommand ?? (COMMANDS[0] as Command);
  const getValues = (name: string): string[] => [options[name] ?? []].flat().map(String);
  const args: Arguments = {
    positionals: operands.slice(Number(Boolean(namedCommand))).map(String),
    trailing: trailing.map(String),
    hasFlag: (name) => getValues(name).at(-1) === 'true',
    getValue: (name) => getValues(name).at(-1),
    getValues,
  };

  if (!args.hasFlag('help') && !args.hasFlag('version')) {
    for (const name of Object.keys(options)) validateOption(command, name, getValues(name));
    validatePositionals(command, args.positionals);
  }
  return { command, isNamed: namedCommand !== undefined, args };
}
