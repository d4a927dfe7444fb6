// Measures plain `check` and `doctor` on each workload.
import { existsSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { MAX_PROJECT_FILE_BYTES } from '../../src/claude-code/config/file-kinds.ts';
import {
  type BenchOptions,
  type Command,
  countOccurrences,
  measureCommand,
  type Row,
  scalePairs,
  withManagedDirectory,
  withRatioLimit,
} from './measure.ts';
import { type Workload, writeWorkload } from './workloads.ts';

const CHECK_RATIO_LIMITS = [
  ['one', 2],
  ['typical-project', 2.5],
  ['monorepo', 10],
  ['marketplace', 12],
  ['many-servers', 7],
] as const;
const DOCTOR_RATIO_LIMIT = 11;
const DOCTOR_MEMORY_LIMIT_MIB = 130;
const MAX_CLAUDELINT_PAIRS = 3;

/** The `claudelint` command of the npm package claude-code-lint, when it is on the PATH. */
function findClaudelint(): string | undefined {
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .map((directory) => join(directory, 'claudelint'))
    .find(existsSync);
  return path && realpathSync(path);
}

/** Whether the `.mcp.json` of `workload` is reported as too large, and not checked. */
export function exceedsSizeLimit({ root }: Workload): boolean {
  return (statSync(join(root, 'project', '.mcp.json'), { throwIfNoEntry: false })?.size ?? 0) > MAX_PROJECT_FILE_BYTES;
}

export function createCheckCommand(workload: Workload): Command {
  const [marker, count] = exceedsSizeLimit(workload)
    ? ['[unreadable-file]', 1]
    : ['[url-without-type]', workload.errorCount];
  return {
    root: workload.root,
    args: ['check'],
    isOutputValid: (stdout) => countOccurrences(stdout, marker) === count,
  };
}

/** Measures plain `check`, to which the limits of other commands refer. */
export function measureReferenceCheck(options: BenchOptions, workload: Workload): Row {
  return measureCommand(options, `check, ${workload.name}`, createCheckCommand(workload));
}

export function withCheckLimit(options: BenchOptions, row: Row, checkRow: Row): Row {
  return withRatioLimit(options, row, 2 * (checkRow.ratio ?? Number.NaN), ', twice `check`');
}

function* benchColdStart(options: BenchOptions, workload: Workload): Generator<Row> {
  const command = createCheckCommand(workload);
  const TMPDIR = join(workload.root, 'temporary');
  const reset = (): void => {
    rmSync(TMPDIR, { recursive: true, force: true });
    mkdirSync(TMPDIR);
  };
  yield measureCommand(options, `check, ${workload.name}, first run`, { ...command, env: { TMPDIR }, reset });
  yield measureCommand(options, `check, ${workload.name}, cache disabled`, {
    ...command,
    env: { MCPVET_NO_CACHE: '1' },
  });
}

export function* benchCheck(options: BenchOptions): Generator<Row> {
  const claudelint = findClaudelint();
  for (const [name, maxRatio] of CHECK_RATIO_LIMITS) {
    const workload = writeWorkload(options, name);
    const isSmall = name === 'one' || name === 'typical-project';
    yield withRatioLimit(options, measureReferenceCheck(scalePairs(options, isSmall ? 3 : 1), workload), maxRatio);
    if (isSmall) yield* benchColdStart(options, workload);
    if (!claudelint) continue;
    yield measureCommand(
      { ...options, pairs: Math.min(options.pairs, MAX_CLAUDELINT_PAIRS) },
      `claudelint validate-mcp, ${name}`,
      { root: workload.root, script: claudelint, args: ['validate-mcp'], isOutputValid: (stdout) => stdout !== '' },
    );
  }
}

export function* benchDoctor(options: BenchOptions): Generator<Row> {
  const { root } = writeWorkload(options, 'big-home');
  const row = measureCommand(options, 'doctor, big-home', {
    root,
    args: withManagedDirectory(root, ['doctor']),
    isOutputValid: (stdout) => /^placeholder +user/m.test(stdout) && stdout.includes('[url-without-type]'),
  });
  const { target } = withRatioLimit(options, row, DOCTOR_RATIO_LIMIT, `, ${DOCTOR_MEMORY_LIMIT_MIB} MiB`);
  yield { ...row, target: target && [target[0], target[1] && (row.mebibytes ?? 0) <= DOCTOR_MEMORY_LIMIT_MIB] };
}
