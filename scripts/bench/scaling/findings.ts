// Dimensions within one file, and the entries that suppress its findings.
import { createArray, createRecord } from '../files.ts';
import { CONFIG, createConfig, createInvalidEntry, type Dimension, TOOL_CONFIG } from './dimension.ts';

const formatFinding = (index: number): string => `"server-${index}" has a "url" but no "type"`;

function createServerDimension(name: string, createEntry: (count: number) => object): Dimension {
  return {
    name,
    count: 800,
    createInput: (count) => ({
      files: { [CONFIG]: { mcpServers: { server: createEntry(count) } } },
      marker: `VALUE_${count - 1}`,
    }),
  };
}

/** A variable syntax that Claude Code does not expand, and an unset variable. */
const createValue = (index: number): string => `\${env:VALUE_${index}} \${OTHER_${index}}`;

/** Returns a Markdown section with two invalid snippets. */
export function createSnippets(index: number): string {
  const config = JSON.stringify({ mcpServers: { [`server-${index}`]: createInvalidEntry(index) } });
  const command = `claude mcp add --transport htp server-${index} https://corp.test/${index}`;
  return `## Server ${index}\n\nAdd this to \`.mcp.json\`:\n\n\`\`\`json\n${config}\n\`\`\`\n\n- Or run:\n  \`\`\`sh\n  ${command}\n  \`\`\`\n`;
}

export const FINDING_DIMENSIONS: readonly Dimension[] = [
  {
    name: 'findings in one file',
    count: 800,
    createInput: (count) => ({
      files: { [CONFIG]: createConfig(count, createInvalidEntry) },
      marker: formatFinding(count - 1),
    }),
  },
  {
    name: 'findings on one line',
    count: 800,
    createInput: (count) => ({
      files: { [CONFIG]: JSON.stringify(createConfig(count, createInvalidEntry)) },
      marker: formatFinding(count - 1),
    }),
  },
  createServerDimension('args of one server', (count) => ({ command: 'true', args: createArray(count, createValue) })),
  createServerDimension('env of one server', (count) => ({
    command: 'true',
    env: createRecord(count, (index) => [`NAME_${index}`, createValue(index)]),
  })),
  createServerDimension('headers of one server', (count) => ({
    type: 'http',
    url: 'https://corp.test/mcp',
    headers: createRecord(count, (index) => [`X-Name-${index}`, createValue(index)]),
  })),
  {
    name: 'Markdown snippets',
    count: 200,
    commands: ['check'],
    createInput: (count) => ({
      files: { 'project/README.md': createArray(count, createSnippets).join('\n') },
      marker: formatFinding(count - 1),
    }),
  },
  {
    name: 'suppressions by server',
    count: 800,
    createInput: (count) => ({
      files: {
        [CONFIG]: createConfig(count, createInvalidEntry),
        [TOOL_CONFIG]: {
          suppress: createArray(count - 1, (index) => ({
            rule: 'url-without-type',
            server: `server-${index}`,
            reason: 'intentional',
          })),
        },
      },
      marker: '1 error',
    }),
  },
  {
    name: 'baseline entries',
    count: 800,
    commands: ['check'],
    createInput: (count) => ({
      files: {
        [CONFIG]: createConfig(count, createInvalidEntry),
        'project/mcpvet-baseline.json': {
          version: 1,
          findings: createArray(count, (index) => ({
            file: '.mcp.json',
            rule: 'url-without-type',
            path: `mcpServers.server-${2 * index}`,
            count: 1,
          })),
        },
      },
      marker: `${count / 2} in the baseline`,
    }),
  },
  {
    name: 'tools',
    count: 800,
    commands: ['tools'],
    createInput: (count) => ({
      files: {
        'project/tools.json': {
          tools: createArray(count, (index) => ({
            name: `tool-${index}`,
            inputSchema: { type: 'object', properties: { limit: { type: index % 2 ? 'int' : 'integer' } } },
          })),
        },
      },
      args: ['tools.json'],
      marker: `gets ${count / 2} of ${count} tools`,
    }),
  },
];
