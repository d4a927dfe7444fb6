// A Windows machine under Wine, with no external network and no access to the host's files.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandResult } from '../../testkit/test-environment.ts';
import { assertOffline } from '../record/network.ts';
import { readFileOrEmpty } from '../record/output.ts';

export const NODE_PATH = 'C:\\node\\node.exe';
export const SYSTEM_PATH = 'C:\\node;C:\\windows\\system32;C:\\windows';
const DEFAULT_TIMEOUT_MS = 300_000;
const POLL_INTERVAL_MS = 100;

export interface ProcessOptions {
  readonly cwd: string;
  /** The value of `USERPROFILE`. */
  readonly home: string;
  /** Added to the system variables. */
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Keeps stdin open until stdout contains this text. */
  readonly closeInputAfter?: string;
  readonly timeoutMs?: number;
}

export interface WindowsMachine {
  /** The Linux path of `C:\`. */
  readonly driveDirectory: string;
  runProcess(command: string, args: readonly string[], options: ProcessOptions): Promise<CommandResult>;
  stop(): Promise<void>;
}

/** Returns the variables of a Windows login, with the case that Windows gives their names. */
function createSystemVariables(home: string): Record<string, string> {
  return {
    Path: SYSTEM_PATH,
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    SystemRoot: 'C:\\windows',
    ComSpec: 'C:\\windows\\system32\\cmd.exe',
    TEMP: 'C:\\temp',
    TMP: 'C:\\temp',
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
  };
}

/** Merges `overrides` into `variables`. Names that differ only in case are one variable. */
function mergeVariables(variables: Record<string, string>, overrides: ProcessOptions['env'] = {}): object {
  const pairs = [...Object.entries(variables), ...Object.entries(overrides)];
  return Object.fromEntries(new Map(pairs.map((pair) => [pair[0].toUpperCase(), pair])).values());
}

export function getDriveDirectory(stateDirectory: string, prefixName: string): string {
  return join(stateDirectory, 'prefixes', prefixName, 'drive_c');
}

/** Starts Wine. The prefix `prefixName` is created in `stateDirectory` on first use. */
export async function startMachine(stateDirectory: string, prefixName: string): Promise<WindowsMachine> {
  assertOffline();
  const driveDirectory = getDriveDirectory(stateDirectory, prefixName);
  const [prefixDirectory, portPath] = [join(driveDirectory, '..'), join(driveDirectory, 'agent.port')];
  for (const path of [portPath, join(driveDirectory, 'temp')]) rmSync(path, { recursive: true, force: true });
  mkdirSync(join(driveDirectory, 'temp'), { recursive: true });
  copyFileSync(join(import.meta.dirname, 'agent.cjs'), join(driveDirectory, 'agent.cjs'));
  const script = join(import.meta.dirname, 'sandbox.sh');
  const sandbox = spawn(
    'unshare',
    ['--mount', '--pid', '--fork', '--kill-child', 'sh', script, stateDirectory, prefixDirectory],
    { env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' }, stdio: ['ignore', 'ignore', 'inherit'] },
  );
  const exited = once(sandbox, 'exit');
  process.once('exit', () => sandbox.kill('SIGKILL'));
  while (!readFileOrEmpty(portPath)) {
    if (sandbox.exitCode !== null)
      throw new Error(
        `Wine exited with code ${sandbox.exitCode}: ${readFileOrEmpty(join(prefixDirectory, 'agent.log'))}`,
      );
    await sleep(POLL_INTERVAL_MS);
  }
  const port = Number(readFileOrEmpty(portPath));
  return {
    driveDirectory,
    async runProcess(command, args, { home, env, timeoutMs = DEFAULT_TIMEOUT_MS, ...options }) {
      const body = { command, args, env: mergeVariables(createSystemVariables(home), env), timeoutMs, ...options };
      const pending = request({ host: '127.0.0.1', port, method: 'POST', agent: false }).end(JSON.stringify(body));
      const [response] = await once(pending, 'response');
      const result = (await json(response)) as CommandResult;
      if (result.code === null) throw new Error(`${command} has no exit code: ${result.stdout}${result.stderr}`);
      return result;
    },
    async stop() {
      sandbox.kill('SIGKILL');
      await exited;
    },
  };
}
