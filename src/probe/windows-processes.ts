// Terminates a process tree on Windows, which has no process groups and reuses the PID of an exited process at once.
import { type ChildProcess, execFile, spawnSync } from 'node:child_process';

const POWERSHELL_TIMEOUT_MS = 10_000;
/** A FILETIME counts intervals of 100 ns since 1601. */
const FILE_TIME_EPOCH_MS = Date.UTC(1601, 0);

/** An interval in which a PID belonged to one process, in milliseconds since the Unix epoch. */
export interface Lifetime {
  readonly startTime: number;
  /** Undefined while the process runs. */
  exitTime?: number;
}

/** The programs that terminating a tree needs. Neither reports a failure. */
export interface WindowsSystem {
  killTree(pid: number): void;
  runPowerShell(script: string): Promise<void>;
}

/** Always absolute, because a relative path would select a program in the project. */
const getSystemProgram = (path: string): string => `${process.env.SystemRoot || 'C:\\Windows'}\\System32\\${path}`;

const WINDOWS_SYSTEM: WindowsSystem = {
  killTree(pid) {
    spawnSync(getSystemProgram('taskkill.exe'), ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  },
  runPowerShell: (script) =>
    new Promise((resolve) => {
      execFile(
        getSystemProgram('WindowsPowerShell\\v1.0\\powershell.exe'),
        ['-NoProfile', '-NonInteractive', '-Command', script],
        { timeout: POWERSHELL_TIMEOUT_MS, windowsHide: true },
        () => resolve(),
      ).stdin?.end();
    }),
};

/** Call this after `child` is spawned. Node.js holds a handle to it until its `exit` event, which reserves the PID. */
export function trackLifetime(child: ChildProcess): Lifetime {
  const lifetime: Lifetime = { startTime: Date.now() };
  child.once('exit', () => {
    lifetime.exitTime = Date.now();
  });
  return lifetime;
}

const toFileTime = (time: number): bigint => BigInt(time - FILE_TIME_EPOCH_MS) * 10_000n;

/**
 * Returns a script that kills the tree of each process that `parentPid` created between `startTime` and `exitTime`.
 * Reading `Handle` opens the process, so its PID cannot be reused between the comparison and `taskkill`.
 */
function createOrphanScript(parentPid: number, startTime: number, exitTime: number): string {
  const creationTime = '$_.StartTime.ToFileTime()';
  return [
    `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${parentPid}'`,
    'ForEach-Object { Get-Process -Id $_.ProcessId }',
    `Where-Object { $_.Handle -and ${creationTime} -ge ${toFileTime(startTime)} -and ${creationTime} -le ${toFileTime(exitTime)} }`,
    "ForEach-Object { & ($env:SystemRoot + '\\System32\\taskkill.exe') /pid $_.Id /T /F }",
  ].join(' | ');
}

/**
 * Kills the tree of `pid` synchronously if the process is running. Otherwise `pid` can belong to an unrelated
 * process, so only the children that were created during `lifetime` are killed.
 */
export async function killWindowsTree(pid: number, lifetime: Lifetime, system = WINDOWS_SYSTEM): Promise<void> {
  const { startTime, exitTime } = lifetime;
  if (exitTime === undefined) system.killTree(pid);
  else await system.runPowerShell(createOrphanScript(pid, startTime, exitTime));
}
