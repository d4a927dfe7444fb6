// Policy entries. The number of servers grows with them, and each list matches half of the servers.
import { createArray, createRecord } from '../files.ts';
import { CONFIG, createConfig, createHttpEntry, createStdioEntry, type Dimension, SETTINGS } from './dimension.ts';

const POLICY = 'project/policy.json';

interface EntryKind {
  readonly name: string;
  createServer(index: number): object;
  /** Returns a policy entry that matches the server with the same `index`. */
  createEntry(index: number): object;
}

const ENTRY_KINDS: readonly EntryKind[] = [
  { name: 'names', createServer: createStdioEntry, createEntry: (index) => ({ serverName: `server-${index}` }) },
  {
    name: 'commands',
    createServer: createStdioEntry,
    createEntry: (index) => ({ serverCommand: ['true', `tool-${index}`] }),
  },
  {
    name: 'URL hosts',
    createServer: createHttpEntry,
    createEntry: (index) => ({ serverUrl: `https://h${index}.${index % 3 ? 'corp' : '*'}.test/*` }),
  },
  {
    name: 'URL paths',
    createServer: (index) => ({ type: 'http', url: `https://corp.test/${index}/mcp` }),
    createEntry: (index) => ({ serverUrl: `https://corp.test/${index}/*` }),
  },
];

function createPolicy(count: number, { createEntry }: EntryKind): object {
  return {
    allowedMcpServers: createArray(count, (index) => createEntry(2 * index)),
    deniedMcpServers: createArray(count, (index) => createEntry(index + count / 2)),
  };
}

const formatDenial = (index: number): string => `"server-${index}" is on a denylist`;

const LIST_DIMENSIONS: readonly Dimension[] = ENTRY_KINDS.flatMap((kind): Dimension[] => [
  {
    name: `policy ${kind.name}`,
    count: 300,
    createInput: (count) => ({
      files: { [CONFIG]: createConfig(count, kind.createServer), [SETTINGS]: createPolicy(count, kind) },
      marker: formatDenial(count - 1),
    }),
  },
  {
    name: `--policy ${kind.name} and projects`,
    count: 200,
    commands: ['check'],
    createInput: (count) => ({
      files: {
        [POLICY]: createPolicy(count, kind),
        ...createRecord(count, (index) => [
          `project/app-${index}/.mcp.json`,
          { mcpServers: { [`server-${index}`]: kind.createServer(index) } },
        ]),
      },
      args: ['--policy', 'policy.json'],
      marker: formatDenial(count - 1),
    }),
  },
]);

export const POLICY_DIMENSIONS: readonly Dimension[] = [
  ...LIST_DIMENSIONS,
  {
    name: '--policy commands and servers with variables',
    count: 500,
    commands: ['check'],
    createInput: (count) => ({
      files: {
        [POLICY]: {
          allowedMcpServers: createArray(count, (index) => ({ serverCommand: ['true', `tool-${index}`, 'eu'] })),
        },
        [CONFIG]: createConfig(count, (index) => ({ command: 'true', args: [`tool-${index}`, '${REGION}'] })),
      },
      args: ['--policy', 'policy.json'],
      marker: `"server-${count - 1}" is on the allowlist only if`,
    }),
  },
];
