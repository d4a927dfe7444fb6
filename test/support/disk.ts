import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Case } from '../../testkit/case.ts';
import { IS_WINDOWS } from '../../testkit/platform.ts';
import { BIN, createDiskEnvironment, type TestEnvironment, withManagedDir } from '../../testkit/test-environment.ts';
import { skipUnsupportedCase, skipWithout } from './requirements.ts';

const TIMEOUT_MS = 60_000;

/** A script for `--require` that prints the name of each loaded bundle to stderr. */
export const LOG_BUNDLE_READS = `const fs = require('node:fs'), { readFileSync } = fs;
fs.readFileSync = (path, ...rest) => {
  const name = /dist.([\\w-]+)\\.cjs$/.exec(path)?.[1];
  if (name) fs.writeSync(2, name + '\\n');
  return readFileSync(path, ...rest);
};`;

/** Writes `spec` to a temporary directory that is removed when the test ends. */
export function createTestEnvironment(
  spec: Case,
): TestEnvironment & { path(name: string): string; read(name: string): string } {
  skipUnsupportedCase(spec);
  const environment = createDiskEnvironment(spec);
  const path = (name: string): string => join(environment.root, 'project', name);
  onTestFinished(environment.remove);
  return { ...environment, path, read: (name) => readFileSync(path(name), 'utf8') };
}

function runProcess(
  { host, machine }: TestEnvironment,
  command: string,
  args: readonly string[],
  input?: string,
): SpawnSyncReturns<string> {
  const env = { ...machine.env, MANAGED: machine.managedDir };
  // A detached process leads a process group, so that a timeout can also kill its children.
  const limits = { detached: !IS_WINDOWS, timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 } as const;
  const result = spawnSync(command, args, { cwd: host.cwd, env, input, encoding: 'utf8', ...limits });
  if (result.error && result.pid > 0 && !IS_WINDOWS) spawnSync('sh', ['-c', `kill -9 -${result.pid}`]);
  return result;
}

/** Runs Node.js with `args` in the working directory of `environment`, with only its variables. */
export function runNode(environment: TestEnvironment, ...args: string[]): SpawnSyncReturns<string> {
  return runProcess(environment, process.execPath, args);
}

/** Runs the built CLI with `argv` in a new process. */
export function runBuiltCli(
  environment: TestEnvironment,
  argv: readonly string[] = [],
  { nodeOptions = [], input }: { readonly nodeOptions?: readonly string[]; readonly input?: string } = {},
): SpawnSyncReturns<string> {
  return runProcess(environment, process.execPath, [...nodeOptions, BIN, ...withManagedDir(environment, argv)], input);
}

/**
 * Runs `commandLine` in bash, with `mcpvet` defined as the built CLI. Skips the test on Windows, so use `runBuiltCli`
 * unless the test needs the shell.
 */
export function runInShell(environment: TestEnvironment, commandLine: string): SpawnSyncReturns<string> {
  skipWithout('a Unix shell');
  const script = `mcpvet() { '${process.execPath}' $NODE_FLAGS '${BIN}' "$@"; }; ${commandLine}`;
  return runProcess(environment, 'bash', ['-c', script]);
}
