import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureReferenceCheck, withCheckLimit } from './check.ts';
import { createRoot, writeFiles } from './files.ts';
import { type BenchOptions, measureCommand, type Row, scalePairs } from './measure.ts';
import { withGrowthLimit } from './scaling.ts';
import { writeWorkload } from './workloads.ts';

/** Generates servers that all need renaming and whose secrets collide on the same variable name. */
function generateSource(serverCount: number, seed: number): string {
  const entries = Array.from({ length: serverCount }, (_, index) => {
    const secret = createHash('sha256').update(`${seed}:${index}`).digest('hex');
    const entry =
      index % 2 === 0
        ? { command: 'tool', args: ['${workspaceFolder}'], env: { API_KEY: secret }, autoApprove: ['read'] }
        : {
            type: 'streamableHttp',
            url: `https://example.com/${index}`,
            headers: { Authorization: `Bearer ${secret}` },
          };
    return [`server ${index}`, entry];
  });
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2);
}

function measureImport(options: BenchOptions, serverCount: number, shouldWrite: boolean): Row {
  const root = createRoot(options.directory, 'import');
  writeFiles(root, { 'project/source.json': generateSource(serverCount, options.seed) });
  const readTarget = (): string => readFileSync(join(root, 'project', '.mcp.json'), 'utf8');
  return measureCommand(options, `import${shouldWrite ? ' --write' : ''}, ${serverCount} servers`, {
    root,
    args: ['import', 'source.json', ...(shouldWrite ? ['--write'] : [])],
    reset: () => writeFiles(root, { 'project/.mcp.json': { mcpServers: {} } }),
    isOutputValid: (stdout) =>
      Object.keys(JSON.parse(shouldWrite ? readTarget() : stdout).mcpServers).length === serverCount,
  });
}

export function* benchImport(options: BenchOptions): Generator<Row> {
  yield measureImport(scalePairs(options, 3), 5, false);
  const baseCount = Math.ceil(500 * options.scale);
  const baseRow = measureImport(options, baseCount, true);
  yield baseRow;
  const scaledRow = measureImport(options, baseCount * 10, true);
  yield withGrowthLimit(baseRow, scaledRow);
  if (options.scale !== 1) return;
  const checkRow = measureReferenceCheck(options, writeWorkload(options, 'many-servers'));
  yield checkRow;
  yield withCheckLimit(options, scaledRow, checkRow);
}
