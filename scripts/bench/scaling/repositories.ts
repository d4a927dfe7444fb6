// Dimensions that grow with the number of projects or plugins.
import { join } from 'node:path';
import { createArray, createRecord, type Files } from '../files.ts';
import { CONFIG, createConfig, createInvalidEntry, type Dimension, SETTINGS, TOOL_CONFIG } from './dimension.ts';

const INVALID_CONFIG = createConfig(1, createInvalidEntry);

function createProjects(count: number): Files {
  return createRecord(count, (index) => [`project/app-${index}/.mcp.json`, INVALID_CONFIG]);
}

/** Returns patterns of several forms. They match each project except the last. */
function createPatterns(count: number): string[] {
  return createArray(
    count - 1,
    (index) => [`app-${index}/`, `/app-${index}`, `**/app-${index}`][index % 3] ?? '',
  ).flatMap((pattern, index) => [pattern, `*.tmp${index}`, `generated/out-${index}/*`]);
}

function createProjectDimension(
  name: string,
  createFiles: (count: number) => Files,
  createArgs?: (count: number) => string[],
): Dimension {
  return {
    name,
    count: 200,
    commands: ['check'],
    createInput: (count) => ({
      files: { ...createProjects(count), ...createFiles(count) },
      args: createArgs?.(count) ?? [],
      marker: `app-${count - 1}/.mcp.json`,
    }),
  };
}

function createMarketplace(count: number, root: string): Files {
  const names = createArray(count, (index) => `plugin-${index}`);
  return {
    ...createRecord(count, (index) => [`project/${names[index]}/.claude-plugin/plugin.json`, { name: names[index] }]),
    ...createRecord(count, (index) => [`project/${names[index]}/.mcp.json`, INVALID_CONFIG]),
    ...createRecord(count, (index) => [
      `project/${names[index]}/hooks/hooks.json`,
      { hooks: { PreToolUse: [{ matcher: `mcp__plugin_${names[index]}_server-0__.*`, hooks: [] }] } },
    ]),
    'project/.claude-plugin/marketplace.json': {
      name: 'local',
      owner: { name: 'Example' },
      plugins: names.map((name) => ({ name, source: `./${name}` })),
    },
    [SETTINGS]: { enabledPlugins: createRecord(count, (index) => [`${names[index]}@local`, true]) },
    'home/.claude/plugins/known_marketplaces.json': {
      local: { source: { source: 'directory', path: join(root, 'project') } },
    },
  };
}

/** A plugin whose script imports `count` packages, of which the last is not installed. */
function createPluginWithDependencies(count: number): Files {
  const names = createArray(count, (index) => `package-${index}`);
  return {
    'project/.claude-plugin/plugin.json': {
      name: 'plugin',
      dependencies: names,
      mcpServers: { server: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.js'] } },
    },
    'project/package.json': { dependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])) },
    'project/server.js': names.map((name) => `import '${name}';\n`).join(''),
    ...createRecord(count - 1, (index) => [`project/node_modules/${names[index]}/index.js`, '']),
  };
}

export const REPOSITORY_DIMENSIONS: readonly Dimension[] = [
  createProjectDimension('.gitignore patterns', (count) => ({
    'project/.gitignore': createPatterns(count).join('\n'),
  })),
  createProjectDimension('ignore patterns', (count) => ({ [TOOL_CONFIG]: { ignore: createPatterns(count) } })),
  createProjectDimension('suppressions by file', (count) => ({
    [TOOL_CONFIG]: {
      suppress: createArray(count - 1, (index) => ({
        rule: 'url-without-type',
        file: `app-${index}/.mcp.json`,
        reason: 'intentional',
      })),
    },
  })),
  createProjectDimension('projects with settings', (count) =>
    createRecord(count, (index) => [
      `project/app-${index}/.claude/settings.json`,
      { enabledPlugins: { 'tools@local': true }, permissions: { allow: ['mcp__server-0'] }, deniedMcpServers: [] },
    ]),
  ),
  {
    ...createProjectDimension('root servers and projects with settings', (count) => ({
      [CONFIG]: createConfig(count),
      ...createRecord(count, (index) => [
        `project/app-${index}/.claude/settings.json`,
        { permissions: { allow: [`mcp__server-${index}`] }, enabledMcpjsonServers: [`server-${index}`] },
      ]),
    })),
    count: 100,
  },
  createProjectDimension("other clients' files", (count) =>
    createRecord(count, (index) => [`project/app-${index}/.cursor/mcp.json`, createConfig(2)]),
  ),
  createProjectDimension(
    'file arguments',
    () => ({}),
    (count) => createArray(count, (index) => `app-${index}/.mcp.json`),
  ),
  createProjectDimension(
    'directory arguments',
    () => ({}),
    (count) => createArray(count, (index) => `app-${index}`),
  ),
  {
    name: 'plugins in one marketplace',
    count: 200,
    createInput: (count, root) => ({ files: createMarketplace(count, root), marker: `plugin-${count - 1}/.mcp.json` }),
  },
  {
    name: 'servers in marketplace entries',
    count: 300,
    commands: ['check'],
    createInput: (count) => ({
      files: {
        'project/.claude-plugin/marketplace.json': {
          name: 'local',
          owner: { name: 'Example' },
          plugins: createArray(count, (index) => ({ name: `plugin-${index}`, source: './', ...INVALID_CONFIG })),
        },
      },
      marker: `${count} servers`,
    }),
  },
  {
    name: 'plugin dependencies',
    count: 400,
    commands: ['check'],
    createInput: (count) => ({ files: createPluginWithDependencies(count), marker: `"package-${count - 1}"` }),
  },
  {
    name: 'projects in ~/.claude.json',
    count: 800,
    commands: ['doctor'],
    createInput: (count) => ({
      files: {
        'home/.claude.json': {
          projects: createRecord(count, (index) => [
            `/srv/code/app-${index}`,
            { mcpServers: { [`server-${index}`]: createInvalidEntry(index) } },
          ]),
        },
      },
      marker: `${count} other directories`,
    }),
  },
];
