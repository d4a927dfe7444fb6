// Measures how time and memory grow when one dimension of the input grows tenfold.
import { rmSync } from 'node:fs';
import { createRoot, writeFiles } from './files.ts';
import { type BenchOptions, measureCommand, type Row, scalePairs, withManagedDirectory } from './measure.ts';
import type { Dimension } from './scaling/dimension.ts';
import { FINDING_DIMENSIONS } from './scaling/findings.ts';
import { POLICY_DIMENSIONS } from './scaling/policies.ts';
import { REFERENCE_DIMENSIONS } from './scaling/references.ts';
import { REPOSITORY_DIMENSIONS } from './scaling/repositories.ts';

const DIMENSIONS = [...REFERENCE_DIMENSIONS, ...POLICY_DIMENSIONS, ...FINDING_DIMENSIONS, ...REPOSITORY_DIMENSIONS];
const MAX_GROWTH = 12;

/** Returns `largeRow` with its growth over `smallRow`, whose input has a tenth of the size, and the limit for that. */
export function withGrowthLimit(smallRow: Row, largeRow: Row): Row {
  const time = largeRow.milliseconds / smallRow.milliseconds;
  const memory = (largeRow.mebibytes ?? Number.NaN) / (smallRow.mebibytes ?? Number.NaN);
  const limit = `growth ${MAX_GROWTH}: time ${time.toFixed(1)}, memory ${memory.toFixed(1)}`;
  return { ...largeRow, target: [limit, time <= MAX_GROWTH && memory <= MAX_GROWTH] };
}

/** Returns one row for each command of `dimension`. */
function measureDimension(options: BenchOptions, dimension: Dimension, count: number): Row[] {
  const root = createRoot(options.directory, 'scaling');
  const { files, marker, args = [] } = dimension.createInput(count, root);
  writeFiles(root, { 'project/.git/HEAD': '', ...files });
  const rows = (dimension.commands ?? ['check', 'doctor']).map((command) =>
    measureCommand(options, `${command}, ${count} ${dimension.name}`, {
      root,
      args: command === 'doctor' ? withManagedDirectory(root, [command, ...args]) : [command, ...args],
      isOutputValid: (stdout) => stdout.includes(marker),
    }),
  );
  rmSync(root, { recursive: true });
  return rows;
}

export function* benchScaling(allOptions: BenchOptions): Generator<Row> {
  // A quadratic term exceeds the limit by much more than the variance, so few pairs suffice.
  const options = scalePairs(allOptions, 0.4);
  for (const dimension of DIMENSIONS) {
    const smallRows = measureDimension(options, dimension, dimension.count);
    const largeRows = measureDimension(options, dimension, 10 * dimension.count);
    yield* largeRows.map((row, index) => withGrowthLimit(smallRows[index] as Row, row));
  }
}
