// Generates the parts of a workload, deterministically for a given seed. All hosts and commands are fake.
import { createArray, writeFiles } from './files.ts';

const WORDS =
  'audit billing cache deploy events files graph index ledger metrics notes orders queue reports search tickets users vault wiki zones'.split(
    ' ',
  );

const toVariableName = (name: string, suffix: string): string => `${name.toUpperCase().replaceAll('-', '_')}_${suffix}`;

const ENTRY_FACTORIES: readonly ((name: string) => object)[] = [
  (name) => ({ command: 'example-runner', args: ['-y', `@example/${name}@1.2.3`] }),
  (name) => ({
    type: 'http',
    url: `https://${name}.example.com/mcp`,
    headers: { Authorization: `Bearer \${${toVariableName(name, 'TOKEN')}:-}` },
  }),
  (name) => ({
    type: 'stdio',
    command: 'example-runner',
    args: [`${name}-mcp`, '--root', '${CLAUDE_PROJECT_DIR:-.}'],
    env: { LOG_LEVEL: 'warn', REGION: `\${${toVariableName(name, 'REGION')}:-eu}` },
  }),
  (name) => ({ type: 'sse', url: `https://${name}.example.com/sse` }),
  (name) => ({ type: 'ws', url: `wss://${name}.example.com/mcp`, timeout: 30000 }),
  // An intentional `url-without-type` error, which proves that the entry was checked.
  (name) => ({ url: `https://${name}.example.com/mcp` }),
];

export interface WorkloadBuilder {
  /** Returns an integer in the range [0, `limit`). */
  randomInteger(limit: number): number;
  randomWord(): string;
  randomSentence(length: number): string;
  scaleCount(count: number): number;
  writeFile(path: string, content: string | object): void;
  createServers(count: number): Record<string, unknown>;
  /** Returns the number of `url-without-type` errors in the servers created so far. */
  countErrors(): number;
}

export function createBuilder(root: string, seed: number, scale: number): WorkloadBuilder {
  let state = seed >>> 0;
  let errorCount = 0;
  const randomInteger = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const randomWord = (): string => WORDS[randomInteger(WORDS.length)] ?? '';
  return {
    randomInteger,
    randomWord,
    randomSentence: (length) => createArray(length, randomWord).join(' '),
    scaleCount: (count) => Math.max(1, Math.round(count * scale)),
    writeFile: (path, content) => writeFiles(root, { [path]: content }),
    createServers(count) {
      errorCount += Math.floor(count / ENTRY_FACTORIES.length);
      const entries = createArray(count, (index) => {
        const server = `${randomWord()}-${index}`;
        return [server, ENTRY_FACTORIES[index % ENTRY_FACTORIES.length]?.(server)];
      });
      return Object.fromEntries(entries);
    },
    countErrors: () => errorCount,
  };
}
