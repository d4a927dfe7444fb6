// Measures the other options, formats and commands that read the files which `check` reads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { OLDEST_VERSION } from '../../src/model/client-behaviors.ts';
import { createCheckCommand, exceedsSizeLimit, measureReferenceCheck, withCheckLimit } from './check.ts';
import { createArray, writeFiles } from './files.ts';
import {
  type BenchOptions,
  type Command,
  countOccurrences,
  measureCommand,
  type Row,
  scalePairs,
  withManagedDirectory,
} from './measure.ts';
import { createSnippets } from './scaling/findings.ts';
import { type Workload, writeWorkload } from './workloads.ts';

type Commands = Readonly<Record<string, Command>>;

const RULE_ID = 'url-without-type';
/** On 5,000 servers, these may take at most twice as long as `check`. */
const LIMITED_COMMANDS = ['doctor', 'check --diff', 'check --fix'];

/** Returns the commands that apply to any repository. Their config and policy files are outside `project`. */
function createRepositoryCommands({ bin }: BenchOptions, workload: Workload): Commands {
  const { root, errorCount } = workload;
  const check = createCheckCommand(workload);
  writeFiles(root, {
    'range.json': { minClientVersion: OLDEST_VERSION },
    'docs.json': { docs: ['*.md'] },
    'policy.json': {
      allowedMcpServers: [{ serverUrl: 'https://*.example.com/*' }, { serverCommand: ['example-runner', '--help'] }],
      deniedMcpServers: createArray(20, (index) => ({ serverName: `denied-${index}` })),
    },
  });
  return {
    'check, version range': { ...check, args: ['check', '--config', '../range.json'] },
    'check, all Markdown files': { ...check, args: ['check', '--config', '../docs.json'] },
    'check --policy': {
      root,
      args: ['check', '--policy', '../policy.json'],
      isOutputValid: (stdout) => check.isOutputValid(stdout) && stdout.includes('[blocked-by-policy]'),
    },
    'library check()': {
      root,
      script: join(import.meta.dirname, 'library-check.mjs'),
      args: [pathToFileURL(join(bin, '..', '..', 'dist', 'index.js')).href],
      isOutputValid: (stdout) => countOccurrences(stdout, RULE_ID) === errorCount,
    },
  };
}

/** Returns the commands for a workload that is one `.mcp.json`. Those that write to it come last. */
function createFileCommands({ root, errorCount }: Workload): Commands {
  const original = readFileSync(join(root, 'project', '.mcp.json'), 'utf8');
  const reset = (): void => writeFiles(root, { 'project/.mcp.json': original });
  const createCommand = (args: string[], marker: string, minCount = errorCount): Command => ({
    root,
    args: args[0] === 'check' ? args : withManagedDirectory(root, args),
    isOutputValid: (stdout) => countOccurrences(stdout, marker) >= minCount,
  });
  const invalidName = Object.keys(JSON.parse(original).mcpServers)[5] ?? '';
  return {
    ...Object.fromEntries(
      ['json', 'sarif', 'github', 'gitlab'].map((format) => [
        `check --format ${format}`,
        createCommand(['check', '--format', format], RULE_ID),
      ]),
    ),
    'check --diff': createCommand(['check', '--diff'], '+      "type": "http"'),
    doctor: createCommand(['doctor'], RULE_ID),
    explain: createCommand(['explain', invalidName], RULE_ID, 1),
    'check --fix': { ...createCommand(['check', '--fix'], `Applied ${errorCount} fix`, 1), reset },
    'doctor --fix': { ...createCommand(['doctor', '--fix'], `Applied ${errorCount} fix`, 1), reset },
  };
}

function measureReadme(options: BenchOptions, root: string, sectionCount: number): Row {
  writeFiles(root, { 'project/README.md': createArray(sectionCount, createSnippets).join('\n') });
  return measureCommand(options, `check, README with ${2 * sectionCount} snippets`, {
    root,
    args: ['check', 'README.md'],
    isOutputValid: (stdout) => countOccurrences(stdout, '[invalid-snippet]') === 2 * sectionCount,
  });
}

export function* benchFeatures(options: BenchOptions): Generator<Row> {
  for (const name of ['one', 'many-servers', 'marketplace'] as const) {
    const workload = writeWorkload(options, name);
    if (exceedsSizeLimit(workload)) continue;
    const checkRow = measureReferenceCheck(options, workload);
    yield checkRow;
    const commands = {
      ...createRepositoryCommands(options, workload),
      ...(name !== 'marketplace' && createFileCommands(workload)),
    };
    for (const [label, command] of Object.entries(commands)) {
      const hasLimit = name === 'many-servers' && LIMITED_COMMANDS.includes(label);
      const row = measureCommand(
        scalePairs(options, name === 'one' || hasLimit ? 1 : 0.4),
        `${label}, ${name}`,
        command,
      );
      yield hasLimit ? withCheckLimit(options, row, checkRow) : row;
    }
    if (name === 'one') yield* [3, 250].map((sectionCount) => measureReadme(options, workload.root, sectionCount));
  }
}
