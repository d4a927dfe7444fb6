import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createFakeSecret } from '../../testkit/case.ts';
import { createArray, createRecord, createRoot, writeFiles } from './files.ts';
import {
  type BenchOptions,
  measureCommand,
  type Row,
  scalePairs,
  withManagedDirectory,
  withRatioLimit,
} from './measure.ts';

const SERVER_COUNT = 20;
const PROBE_LIMIT_MS = 1500;
/** Half of the ratio of `claude mcp list` for the same kind of server. */
const INSTANT_RATIO_LIMIT = 3.15;
const LARGE_TOOL_COUNT = 5000;
const LARGE_RATIO_LIMIT = 14;
/** One tool in this many has an invalid schema. */
const INVALID_TOOL_INTERVAL = 100;

function measureProbe(options: BenchOptions, name: string, mcpServers: object): Row {
  const root = createRoot(options.directory, 'probe');
  const count = Object.keys(mcpServers).length;
  writeFiles(root, { 'home/.claude.json': { mcpServers } });
  return measureCommand(options, `probe, ${name}`, {
    root,
    args: withManagedDirectory(root, ['probe', ...Object.keys(mcpServers)]),
    isOutputValid: (stdout) => new RegExp(`\\b${count} of ${count} servers? connected`).test(stdout),
  });
}

function benchInstantServer(options: BenchOptions): Row {
  const instant = { command: 'sh', args: [join(import.meta.dirname, 'instant-server.sh')] };
  const row = measureProbe(scalePairs(options, 3), 'one instant stdio server', { instant });
  return withRatioLimit(options, row, INSTANT_RATIO_LIMIT);
}

async function benchSlowServers(options: BenchOptions): Promise<Row> {
  const server = spawn(process.execPath, [join(import.meta.dirname, 'slow-server.cjs')]);
  try {
    const port = Number(String(await once(server.stdout, 'data')));
    const servers = createRecord(SERVER_COUNT, (index) => [
      `slow-${index}`,
      { type: 'http', url: `http://127.0.0.1:${port}/${index}` },
    ]);
    const row = measureProbe(options, `${SERVER_COUNT} HTTP servers of 1 s each`, servers);
    return { ...row, target: [`${PROBE_LIMIT_MS} ms`, row.milliseconds <= PROBE_LIMIT_MS] };
  } finally {
    server.kill();
  }
}

function createTool(seed: number, index: number): object {
  const topic = createFakeSecret(6, `${seed}:${index}`, 'hex');
  return {
    name: `find_${topic}_${index}`,
    description: `Finds the records about ${topic} that match a query, the newest first.`,
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'The words to look for.' },
        limit: { type: index % INVALID_TOOL_INTERVAL === INVALID_TOOL_INTERVAL - 1 ? 'int' : 'integer', minimum: 1 },
      },
      required: ['query'],
    },
  };
}

function benchTools(options: BenchOptions, toolCount: number): Row {
  const root = createRoot(options.directory, 'tools');
  writeFiles(root, {
    'project/tools.json': { tools: createArray(toolCount, (index) => createTool(options.seed, index)) },
  });
  const isOutputValid = (stdout: string): boolean =>
    stdout.includes(`gets ${toolCount - Math.floor(toolCount / INVALID_TOOL_INTERVAL)} of ${toolCount} tools`);
  return measureCommand(options, `tools, ${toolCount} tools`, { args: ['tools', 'tools.json'], root, isOutputValid });
}

export async function* benchProbe(options: BenchOptions): AsyncGenerator<Row> {
  yield benchInstantServer(options);
  yield benchSlowServers(options);
  yield benchTools(scalePairs(options, 3), 20);
  yield withRatioLimit(options, benchTools(options, Math.ceil(LARGE_TOOL_COUNT * options.scale)), LARGE_RATIO_LIMIT);
}
