import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isVersion } from '../../src/util/version.ts';

const SUITE_NAMES = ['loading', 'headless', 'interactive', 'tool-patterns', 'probe', 'tools'] as const;
export type SuiteName = (typeof SUITE_NAMES)[number];

const NEW_VERSION_CASE_COUNT = '200';

const USAGE = `usage: npm run record -- VERSION [SUITE...] [--only REGEX] [--write] [--client-dir DIRECTORY]
       npm run record -- VERSION --random N [--seed S] [--no-shrink] [--only REGEX] [--client-dir DIRECTORY]
       npm run record -- VERSION --new-version [SUITE...] [--random N] [--client-dir DIRECTORY]
suites: ${SUITE_NAMES.join(', ')}`;

export interface RandomOptions {
  readonly count: number;
  readonly seed: string;
  readonly shouldShrink: boolean;
}

export interface Options {
  readonly version: string;
  readonly suites: readonly SuiteName[];
  readonly only: RegExp;
  readonly shouldWrite: boolean;
  /** Records and stores the suites, checks generated cases, and prints the profile change. */
  readonly isNewVersion: boolean;
  readonly clientDir: string | undefined;
  readonly random: RandomOptions | undefined;
}

function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      only: { type: 'string' },
      write: { type: 'boolean' },
      'new-version': { type: 'boolean' },
      'client-dir': { type: 'string' },
      random: { type: 'string' },
      seed: { type: 'string' },
      'no-shrink': { type: 'boolean' },
    },
  });
  const [version = '', ...suiteNames] = positionals;
  const { only = '', write = false, 'client-dir': clientDir, 'new-version': isNewVersion = false } = values;
  const { random = isNewVersion ? NEW_VERSION_CASE_COUNT : undefined, seed = '1' } = values;
  const unknown = suiteNames.find((name) => !SUITE_NAMES.some((suite) => suite === name));
  if (!isVersion(version)) throw new Error('VERSION must be an exact version, such as 2.1.358');
  if (unknown !== undefined) throw new Error(`unknown suite "${unknown}"`);
  if (random !== undefined && !/^[1-9]\d*$/.test(random)) throw new Error('--random must be a positive integer');
  if (random !== undefined && !isNewVersion && (write || suiteNames.length > 0))
    throw new Error('--random cannot be combined with SUITE or --write');
  if (!/^\w+$/.test(seed)) throw new Error('--seed must contain only letters, digits and underscores');
  if (process.platform !== 'linux') throw new Error('recording requires Linux namespaces');
  return {
    version,
    suites: SUITE_NAMES.filter((suite) => suiteNames.length === 0 || suiteNames.includes(suite)),
    only: new RegExp(only),
    shouldWrite: write || isNewVersion,
    isNewVersion,
    clientDir: clientDir && resolve(clientDir),
    random: random === undefined ? undefined : { count: Number(random), seed, shouldShrink: !values['no-shrink'] },
  };
}

/** Returns the result of `parse`. If it throws, prints the error and `usage`, and exits with code 2. */
export function parseOrExit<Result>(parse: () => Result, usage: string): Result {
  try {
    return parse();
  } catch (error) {
    console.error(`${getErrorMessage(error)}\n${usage}`);
    return process.exit(2);
  }
}

/** Prints the usage and exits with code 2 if `args` is invalid. */
export function readOptions(args: string[]): Options {
  return parseOrExit(() => parseOptions(args), USAGE);
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
