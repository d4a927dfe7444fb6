import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createArray } from './files.ts';

/** One line of the benchmark's table. */
export interface Row {
  readonly name: string;
  readonly milliseconds: number;
  /** The run time divided by that of `node -e 0`. */
  readonly ratio?: number | undefined;
  readonly mebibytes?: number | undefined;
  /** The formatted limit for this row, and whether it is met. */
  readonly target?: readonly [limit: string, isMet: boolean] | undefined;
}

export interface BenchOptions {
  /** An empty temporary directory, deleted after the suite. */
  readonly directory: string;
  readonly seed: number;
  readonly scale: number;
  readonly pairs: number;
  /** The `bin/mcpvet.cjs` of the installation to measure. */
  readonly bin: string;
  /** The Node.js binary that runs it. */
  readonly node: string;
}

export type Suite = (options: BenchOptions) => Iterable<Row> | AsyncIterable<Row>;

export interface Command {
  /** The script that Node.js runs. The default is `options.bin`. */
  readonly script?: string;
  readonly args: readonly string[];
  /** Contains `project`, the working directory, and `home`, the value of `HOME`. */
  readonly root: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Returns true if `stdout` contains the expected result. */
  isOutputValid(stdout: string): boolean;
  /** Called before each run, and not timed. */
  reset?(): void;
}

export function getMedian(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
}

export function countOccurrences(text: string, substring: string): number {
  return text.split(substring).length - 1;
}

/** Returns the arguments of a command that reads this machine's configuration, with `managed` in `root` as its policy. */
export function withManagedDirectory(root: string, args: readonly string[]): string[] {
  return [...args, '--managed-dir', join(root, 'managed')];
}

/** Returns the whole environment of a run. The code cache is in the temporary directory, so each suite has its own. */
export function createEnvironment({ directory }: BenchOptions, root: string): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: join(root, 'home'), TMPDIR: directory };
}

function runNode(
  options: BenchOptions,
  args: readonly string[],
  { root, env }: Pick<Command, 'root' | 'env'>,
): { milliseconds: number; stdout: string; stderr: string } {
  const spawnOptions = { cwd: join(root, 'project'), env: { ...createEnvironment(options, root), ...env } };
  const start = performance.now();
  const { error, stdout, stderr } = spawnSync(options.node, args, { ...spawnOptions, maxBuffer: 2 ** 30 });
  const milliseconds = performance.now() - start;
  if (error) throw error;
  return { milliseconds, stdout: stdout.toString(), stderr: stderr.toString() };
}

/** Returns the wall time of one `node -e 0`. */
export function measureNodeStartup(options: BenchOptions, root: string): number {
  return runNode(options, ['-e', '0'], { root }).milliseconds;
}

const REPORT_MEMORY = join(import.meta.dirname, 'report-memory.cjs');

/**
 * Alternates `command` and `node -e 0`, `options.pairs` times. Throws if a run prints unexpected output.
 * An untimed run before them fills the caches, and one after them measures peak memory.
 */
export function measureCommand(options: BenchOptions, name: string, command: Command): Row {
  const runCommand = (...nodeOptions: string[]): ReturnType<typeof runNode> => {
    command.reset?.();
    const result = runNode(options, [...nodeOptions, command.script ?? options.bin, ...command.args], command);
    if (!command.isOutputValid(result.stdout))
      throw new Error(`${name} printed unexpected output:\n${result.stdout.slice(-500)}${result.stderr.slice(-500)}`);
    return result;
  };
  runCommand();
  const times = createArray(
    options.pairs,
    () => [runCommand().milliseconds, measureNodeStartup(options, command.root)] as const,
  );
  const { stderr } = runCommand('--require', REPORT_MEMORY);
  return {
    name,
    milliseconds: getMedian(times.map(([commandMs]) => commandMs)),
    ratio: getMedian(times.map(([commandMs, nodeMs]) => commandMs / nodeMs)),
    mebibytes: Number(/maxRSS (\d+)/.exec(stderr)?.[1]) / 1024,
  };
}

/** Returns `options` with `factor` times the pairs. Short runs have a higher variance, so they need more. */
export function scalePairs(options: BenchOptions, factor: number): BenchOptions {
  return { ...options, pairs: Math.ceil(options.pairs * factor) };
}

/** Adds `maxRatio` to `row` as its limit. The limits apply to the default input sizes only. */
export function withRatioLimit({ scale }: BenchOptions, row: Row, maxRatio: number, note = ''): Row {
  const limit = `${Number(maxRatio.toFixed(2))}×${note}`;
  return scale === 1 ? { ...row, target: [limit, (row.ratio ?? Number.NaN) <= maxRatio] } : row;
}
