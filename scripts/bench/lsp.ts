// Measures the edit-to-diagnostics latency and heap growth of the language server over stdio.
import { once } from 'node:events';
import { join } from 'node:path';
import { type LspClient, startClient } from '../../testkit/lsp-client.ts';
import { createArray, createRoot, writeFiles } from './files.ts';
import { type BenchOptions, getMedian, measureNodeStartup, type Row } from './measure.ts';

const FILE = 'project/.mcp.json';
const SETTINGS = 'project/.claude/settings.json';
const TIMED_EDITS = 200;
const MEMORY_EDITS = 10_000;
/** JIT compilation grows the heap at first, so growth is measured after this fraction of the edits. */
const WARM_UP_FRACTION = 0.2;
const MAX_GROWTH_MIB = 2;
const NODE_OPTIONS = ['--expose-gc', '--require', join(import.meta.dirname, 'report-heap.cjs')];

function createEntry(index: number): object {
  return index % 2
    ? { command: 'npx', args: ['-y', `@example/tool-${index}@1.0.0`], env: { TOKEN: `\${TOKEN_${index}}` } }
    : { type: 'http', url: `https://mcp.example.org/${index}`, headers: { Authorization: 'Bearer ${TOKEN}' } };
}

/** Creates a project and opens `FILE` and `SETTINGS`. Line 3 of `FILE` contains the first `type` key. */
async function openProject({ node, bin }: BenchOptions, root: string, serverCount: number): Promise<LspClient> {
  const entries = Array.from({ length: serverCount }, (_, index) => [`server-${index}`, createEntry(index)]);
  writeFiles(root, {
    'project/.git/HEAD': '',
    [FILE]: { mcpServers: Object.fromEntries(entries) },
    [SETTINGS]: { permissions: { deny: ['mcp__server-1__delete'] } },
  });
  const client = await startClient(root, { node, bin, nodeOptions: NODE_OPTIONS });
  await client.open(SETTINGS);
  await client.open(FILE);
  return client;
}

/** Alternately replaces the `type` key with a unique invalid key and restores it. Returns each latency in ms. */
async function applyEdits(client: LspClient, editCount: number): Promise<number[]> {
  const times: number[] = [];
  for (let edit = 0; edit < editCount; edit++) {
    const isInvalid = edit % 2 === 0;
    const range = { start: { line: 3, character: 0 }, end: { line: 4, character: 0 } };
    const settingsDiagnostics = client.next(SETTINGS);
    const start = performance.now();
    const diagnostics = await client.change(FILE, { range, text: `"${isInvalid ? `key${edit}` : 'type'}": "http",\n` });
    times.push(performance.now() - start);
    if (diagnostics.some(({ code }) => code === 'url-without-type') !== isInvalid)
      throw new Error(`the diagnostics do not match edit ${edit}`);
    await settingsDiagnostics;
  }
  return times;
}

async function measureHeapMebibytes({ server }: LspClient): Promise<number> {
  server.send('heap');
  const [bytes] = await once(server, 'message');
  return bytes / 2 ** 20;
}

async function withProject(
  options: BenchOptions,
  serverCount: number,
  action: (client: LspClient, root: string) => Promise<Row>,
): Promise<Row> {
  const root = createRoot(options.directory, `servers-${serverCount}`);
  const client = await openProject(options, root, serverCount);
  try {
    return await action(client, root);
  } finally {
    await client.stop();
  }
}

function measureLatency(options: BenchOptions, serverCount: number, maxRatio: number): Promise<Row> {
  return withProject(options, serverCount, async (client, root) => {
    const milliseconds = getMedian(await applyEdits(client, TIMED_EDITS));
    const ratio = milliseconds / getMedian(createArray(options.pairs, () => measureNodeStartup(options, root)));
    const name = `lsp: edit to diagnostics, ${serverCount} servers`;
    return { name, milliseconds, ratio, target: [`${maxRatio}×`, ratio <= maxRatio] };
  });
}

function measureHeapGrowth(options: BenchOptions, editCount: number): Promise<Row> {
  return withProject(options, 5, async (client) => {
    const warmUpCount = Math.ceil(editCount * WARM_UP_FRACTION);
    await applyEdits(client, warmUpCount);
    const before = await measureHeapMebibytes(client);
    const milliseconds = getMedian(await applyEdits(client, editCount - warmUpCount));
    const growth = (await measureHeapMebibytes(client)) - before;
    return {
      name: `lsp: growth of the live heap, ${editCount} edits`,
      milliseconds,
      mebibytes: growth,
      target: [`at most ${MAX_GROWTH_MIB} MiB`, growth <= MAX_GROWTH_MIB],
    };
  });
}

export async function* benchLsp(options: BenchOptions): AsyncGenerator<Row> {
  yield measureLatency(options, 5, 0.5);
  yield measureLatency(options, 500, 2);
  yield measureHeapGrowth(options, Math.max(Math.round(MEMORY_EDITS * options.scale), 10));
}
