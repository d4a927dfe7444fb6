// Benchmark inputs, deterministic for a given seed and scale.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createArray, createRoot } from './files.ts';
import type { BenchOptions } from './measure.ts';
import { createBuilder, type WorkloadBuilder } from './workload-builder.ts';

function writeSingleFile({ writeFile, createServers }: WorkloadBuilder): void {
  writeFile('project/.mcp.json', { mcpServers: createServers(6) });
}

function writeManyServers({ writeFile, createServers, scaleCount }: WorkloadBuilder): void {
  writeFile('project/.mcp.json', { mcpServers: createServers(scaleCount(5000)) });
}

/** Writes `count` source files below `directory`, ten in each subdirectory. */
function writeSources(
  { writeFile, randomWord, randomSentence }: WorkloadBuilder,
  directory: string,
  count: number,
): void {
  for (let index = 0; index < count; index++)
    writeFile(
      `${directory}/part-${Math.floor(index / 10)}/${randomWord()}-${index}.js`,
      `export default '${randomSentence(4)}';\n`,
    );
}

/** 1,000 configs (700 of projects, 150 of plugins, 150 inline) among 30,000 other files and 20,000 ignored ones. */
function writeMonorepo(builder: WorkloadBuilder): void {
  const { writeFile, createServers, scaleCount, randomInteger, randomWord, randomSentence } = builder;
  writeFile('project/.gitignore', 'node_modules/\ndist/\n*.log\n!keep.log\n/coverage\n');
  for (let index = 0; index < scaleCount(1000); index++) {
    const name = `${randomWord()}-${index}`;
    const mcpServers = createServers(1 + randomInteger(6));
    const kind = index % 20;
    const directory = index === 0 ? 'project' : `project/${kind < 14 ? 'packages' : 'plugins'}/${name}`;
    const manifest = { name, version: '1.0.0', description: randomSentence(6) };
    if (kind < 17) writeFile(`${directory}/.mcp.json`, { mcpServers });
    if (kind >= 14)
      writeFile(`${directory}/.claude-plugin/plugin.json`, kind < 17 ? manifest : { ...manifest, mcpServers });
    writeSources(builder, `${directory}/src`, 30);
    writeSources(builder, `${directory}/dist`, 5);
    writeSources(builder, `project/node_modules/${name}`, 15);
    for (const ignored of kind === 1 ? [`${directory}/dist`, `project/node_modules/${name}`] : []) {
      writeFile(`${ignored}/.mcp.json`, { mcpServers: { ignored: { url: 'https://ignored.example.com' } } });
    }
  }
}

/** A 20 MB `~/.claude.json` in which nearly every byte is prompt history. */
function writeLargeHome(builder: WorkloadBuilder): void {
  const { writeFile, createServers, scaleCount, randomInteger, randomWord, randomSentence } = builder;
  const createHistoryEntry = (index: number): object => ({
    display: randomSentence(8 + randomInteger(20)),
    pastedContents:
      index % 10 === 0 ? { 1: { id: 1, type: 'text', content: `"${randomSentence(60)}" → ok\n`.repeat(2) } } : {},
  });
  const createProjectState = (index: number): object => ({
    allowedTools: [],
    history: createArray(33, createHistoryEntry),
    mcpServers: index % 200 === 0 ? createServers(2) : {},
    enabledMcpjsonServers: [],
    disabledMcpjsonServers: [],
    hasTrustDialogAccepted: true,
    lastDuration: randomInteger(1e6),
  });
  const projects = Object.fromEntries(
    createArray(scaleCount(2000), (index) => [`/srv/code/${randomWord()}-${index}`, createProjectState(index)]),
  );
  writeFile('home/.claude.json', { projects, mcpServers: { placeholder: { type: 'http', url: '' } } });
  writeSingleFile(builder);
}

/** Writes agents and skills below `directory`. Every fourth names a tool that starts with `toolPrefix`. */
function writeComponents(
  { writeFile, randomWord, randomSentence }: WorkloadBuilder,
  directory: string,
  toolPrefix: string,
  counts: { readonly agents: number; readonly skills: number },
): void {
  const writeComponent = (path: string, index: number, toolsKey: string): void => {
    const tools = index % 4 === 0 ? `${toolPrefix}__${randomWord()}` : 'Grep';
    const frontMatter = [`name: item-${index}`, `description: ${randomSentence(20)}`, `${toolsKey}: Read, ${tools}`];
    const body = createArray(60, () => randomSentence(12));
    writeFile(`${directory}/${path}`, ['---', ...frontMatter, '---', '', ...body, ''].join('\n'));
  };
  for (let index = 0; index < counts.agents; index++) writeComponent(`agents/item-${index}.md`, index, 'tools');
  for (let index = 0; index < counts.skills; index++) {
    writeComponent(`skills/item-${index}/SKILL.md`, index, 'allowed-tools');
    writeFile(`${directory}/skills/item-${index}/references/notes.md`, `${randomSentence(40)}\n`);
  }
}

/** 6 servers, 30 permission rules, a hook, 5 agents, 10 skills, a README and 500 source files. */
function writeTypicalProject(builder: WorkloadBuilder): void {
  const { writeFile, createServers, randomWord, randomSentence } = builder;
  const mcpServers = createServers(6);
  const toolPrefix = `mcp__${Object.keys(mcpServers)[0]}`;
  const createRule = (index: number): string =>
    index % 3 === 0 ? `${toolPrefix}__tool_${index}` : `Bash(npm run ${randomWord()}:*)`;
  writeFile('project/.mcp.json', { mcpServers });
  writeFile('project/.claude/settings.json', {
    permissions: { allow: createArray(30, createRule) },
    hooks: { PreToolUse: [{ matcher: `${toolPrefix}__.*`, hooks: [{ type: 'command', command: 'true' }] }] },
  });
  writeFile('project/.gitignore', 'node_modules/\ndist/\n');
  writeFile('project/README.md', ['# Project', '', ...createArray(100, () => randomSentence(12)), ''].join('\n'));
  writeComponents(builder, 'project/.claude', toolPrefix, { agents: 5, skills: 10 });
  writeSources(builder, 'project/src', 500);
}

/** 400 plugins with 600 servers, 1,200 agents and 3,200 skills. */
function writeMarketplace(builder: WorkloadBuilder): void {
  const { writeFile, createServers, scaleCount, randomWord, randomSentence } = builder;
  const names = createArray(scaleCount(400), (index) => `${randomWord()}-${index}`);
  for (const [index, name] of names.entries()) {
    const directory = `project/plugins/${name}`;
    const mcpServers = createServers(index % 10 === 0 ? 6 : 1);
    writeFile(`${directory}/.claude-plugin/plugin.json`, { name, version: '1.0.0', description: randomSentence(12) });
    writeFile(`${directory}/.mcp.json`, { mcpServers });
    writeFile(`${directory}/README.md`, `# ${name}\n\n${randomSentence(200)}\n`);
    writeComponents(builder, directory, `mcp__plugin_${name}_${Object.keys(mcpServers)[0]}`, { agents: 3, skills: 8 });
  }
  writeFile('project/.claude-plugin/marketplace.json', {
    name: 'example',
    owner: { name: 'Example' },
    plugins: names.map((name) => ({ name, source: `./plugins/${name}`, description: randomSentence(12) })),
  });
}

/** Makes `directory` a git repository whose index lists every file that is not ignored. */
function createRepository(directory: string): void {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  for (const args of [['init'], ['add', '--intent-to-add', '.']])
    execFileSync('git', args, { cwd: directory, env, stdio: 'ignore' });
}

const WORKLOADS = {
  one: writeSingleFile,
  'typical-project': writeTypicalProject,
  monorepo: writeMonorepo,
  marketplace: writeMarketplace,
  'many-servers': writeManyServers,
  'big-home': writeLargeHome,
};

export type WorkloadName = keyof typeof WORKLOADS;

const GIT_WORKLOADS: readonly WorkloadName[] = ['typical-project', 'monorepo', 'marketplace'];

export interface Workload {
  readonly name: WorkloadName;
  /** Contains `project`, `home` and `managed`. */
  readonly root: string;
  /** The number of `url-without-type` errors. */
  readonly errorCount: number;
}

export function writeWorkload({ directory, seed, scale }: BenchOptions, name: WorkloadName): Workload {
  const root = createRoot(directory, name);
  const builder = createBuilder(root, seed, scale);
  WORKLOADS[name](builder);
  if (GIT_WORKLOADS.includes(name)) createRepository(join(root, 'project'));
  return { name, root, errorCount: builder.countErrors() };
}
