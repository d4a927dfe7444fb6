// Dimensions that refer to servers by name. The number of servers grows with each.
import { createArray, createRecord } from '../files.ts';
import { CONFIG, createConfig, type Dimension, SETTINGS } from './dimension.ts';

/** Returns a valid name, a typo of it, or an unrelated name, in turn. */
const createServerName = (index: number): string => `${['server', 'sarver', 'absent'][index % 3]}-${index}`;

function createSettingsDimension(name: string, createSettings: (count: number) => object, marker: string): Dimension {
  return {
    name,
    count: 400,
    createInput: (count) => ({ files: { [CONFIG]: createConfig(count), [SETTINGS]: createSettings(count) }, marker }),
  };
}

function createComponentDimension(name: string, createFile: (index: number) => [string, string]): Dimension {
  return {
    name,
    count: 200,
    createInput: (count) => ({
      files: { [CONFIG]: createConfig(count), ...createRecord(count, createFile) },
      marker: 'write "mcp__server-1__read"',
    }),
  };
}

const createHookGroup = (index: number): object => ({
  matcher: `mcp__${createServerName(index)}__.*`,
  hooks: [{ type: 'mcp_tool', server: createServerName(index), tool: 'read' }],
});

export const REFERENCE_DIMENSIONS: readonly Dimension[] = [
  createSettingsDimension(
    'permission rules',
    (count) => ({
      permissions: {
        allow: createArray(count, (index) => `mcp__${createServerName(index)}__read`),
        ask: createArray(count, (index) => `Bash(mcp__${createServerName(index)})`),
        deny: createArray(count, (index) => `mcp_${createServerName(index)}_write`),
      },
    }),
    'write "mcp__server-1__read"',
  ),
  createSettingsDimension(
    'hooks',
    (count) => ({ hooks: { PreToolUse: createArray(count, createHookGroup) } }),
    'write "mcp__server-1__.*"',
  ),
  createSettingsDimension(
    'names in one hook matcher',
    (count) => ({
      hooks: { PreToolUse: [{ matcher: createArray(count, (index) => `mcp__server-${index}`).join('|'), hooks: [] }] },
    }),
    'write "mcp__server-0__.*"',
  ),
  createSettingsDimension(
    'approved names',
    (count) => ({ enabledMcpjsonServers: createArray(count, createServerName) }),
    'did you mean "server-1"?',
  ),
  createComponentDimension('agents', (index) => [
    `project/.claude/agents/item-${index}.md`,
    `---\nname: item-${index}\ndescription: text\ntools: mcp__${createServerName(index)}__read\nmcpServers:\n  - inline-${index}:\n      command: env\n---\n`,
  ]),
  createComponentDimension('skills', (index) => [
    `project/.claude/skills/item-${index}/SKILL.md`,
    `---\nname: item-${index}\ndescription: text\nallowed-tools: mcp__${createServerName(index)}__read\n---\n`,
  ]),
];
