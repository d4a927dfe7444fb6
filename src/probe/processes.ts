// Starts processes so that each can be terminated together with its descendants.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { SpawnOptions } from '../claude-code/connection/spawn-options.ts';
import { createUuid } from '../util/uuid.ts';
import { killWindowsTree, type Lifetime, trackLifetime } from './windows-processes.ts';

const IS_WINDOWS = process.platform === 'win32';
const MAX_POLL_INTERVAL_MS = 10;
/** The sequence that Claude Code uses: each signal, and its grace period in milliseconds. */
const TERMINATION_SIGNALS = [
  ['SIGINT', 100],
  ['SIGTERM', 400],
  ['SIGKILL', 100],
] as const;

interface ProcessGroup {
  readonly pid: number;
  readonly lifetime: Lifetime;
  /** Whether the leader is a shell, which waits for its children. */
  readonly isShell: boolean;
  /** Finds the processes that have the group's marker variable. */
  findMarkedPids(): number[];
}

/** Keyed by leader. A PID is not a key, because the next process can get the PID of an exited one. */
const runningGroups = new Map<ChildProcessWithoutNullStreams, ProcessGroup>();

/** Returns whether `target` exists. */
export function sendSignal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
}

/** Includes descendants that left the process group, as browsers do. Only Linux lists them. */
function listDescendants(pid: number): number[] {
  try {
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [])
      .flatMap((child) => [Number(child), ...listDescendants(Number(child))]);
  } catch {
    return [];
  }
}

function listPids(): number[] {
  try {
    return readdirSync('/proc').map(Number).filter(Boolean);
  } catch {
    return [];
  }
}

function hasVariable(pid: number, name: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(`${name}=`);
  } catch {
    return false;
  }
}

/** A daemon is reparented, but inherits the `marker` variable. Processes that already exist are never inspected. */
function createMarkerSearch(marker: string): () => number[] {
  const existingPids = new Set(listPids());
  return () => listPids().filter((pid) => !existingPids.has(pid) && hasVariable(pid, marker));
}

function hasRunnableThread(pid: number): boolean {
  try {
    return readdirSync(`/proc/${pid}/task`).some((thread) =>
      /\) [RD] [^)]*$/.test(readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8')),
    );
  } catch {
    return false;
  }
}

/** Whether no started process or descendant is using or waiting for a CPU. Only Linux reports this. */
export function areProcessesIdle(): boolean {
  // The newest process is the most likely to be busy.
  const pids = Array.from(runningGroups.values(), ({ pid }) => pid).reverse();
  return (
    process.platform === 'linux' &&
    !pids.some((pid) => hasRunnableThread(pid) || listDescendants(pid).some(hasRunnableThread))
  );
}

/** A negative ID denotes the process group that the process leads. */
function listSignalTargets({ pid, findMarkedPids }: ProcessGroup): number[] {
  const markedPids = findMarkedPids().filter((markedPid) => markedPid !== pid);
  return [-pid, ...[...listDescendants(pid), ...markedPids].flatMap((child) => [child, -child])];
}

/** Runs if this process exits before `terminateProcess` has finished. */
function killAllProcessTrees(): void {
  for (const group of runningGroups.values()) {
    if (!IS_WINDOWS) for (const target of listSignalTargets(group)) sendSignal(target, 'SIGKILL');
    else if (group.lifetime.exitTime === undefined) void killWindowsTree(group.pid, group.lifetime);
  }
}

export function startProcess(
  command: string,
  args: readonly string[],
  options: SpawnOptions & { readonly shell?: boolean },
): ChildProcessWithoutNullStreams {
  // The variable name is unique, so that a nested probe keeps both markers.
  const marker = `MCPVET_PROBE_${createUuid().replaceAll('-', '')}`;
  const findMarkedPids = createMarkerSearch(marker);
  const child = spawn(command, args, {
    ...options,
    env: { ...options.env, [marker]: '1' },
    detached: !IS_WINDOWS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  if (child.pid !== undefined) {
    const lifetime = trackLifetime(child);
    runningGroups.set(child, { pid: child.pid, lifetime, isShell: options.shell === true, findMarkedPids });
    if (runningGroups.size === 1) process.on('exit', killAllProcessTrees);
  }
  // The `exit` event reports a terminated process, so write errors are ignored.
  child.stdin?.on('error', () => {});
  return child;
}

async function signalUntilExit(group: ProcessGroup): Promise<void> {
  let targets: number[] = [];
  for (const [name, graceMs] of TERMINATION_SIGNALS) {
    // A process may spawn another while it exits.
    targets = [...new Set([...targets, ...listSignalTargets(group)])].filter((target) => sendSignal(target, name));
    if (targets.length === 0) return;
    for (let elapsedMs = 0; targets.length > 0 && elapsedMs < graceMs; ) {
      // Most processes exit at once, so the interval starts at 1 ms and doubles.
      const intervalMs = Math.min(elapsedMs || 1, MAX_POLL_INTERVAL_MS, graceMs - elapsedMs);
      await sleep(intervalMs);
      elapsedMs += intervalMs;
      targets = targets.filter((target) => sendSignal(target, 0));
    }
  }
}

async function terminateGroup(group: ProcessGroup): Promise<void> {
  const { pid, lifetime, isShell } = group;
  if (!IS_WINDOWS) await signalUntilExit(group);
  // Searching for orphans starts PowerShell, which would delay each connection that has a `headersHelper`.
  else if (!isShell || lifetime.exitTime === undefined) await killWindowsTree(pid, lifetime);
}

export async function terminateProcess(child: ChildProcessWithoutNullStreams): Promise<void> {
  const { stdin, stdout, stderr } = child;
  const group = runningGroups.get(child);
  if (group) {
    const exited = terminateGroup(group);
    // `docker run` and similar launchers stop their workload when stdin closes.
    stdin.destroy();
    await exited;
    if (runningGroups.delete(child) && runningGroups.size === 0) process.off('exit', killAllProcessTrees);
  }
  for (const stream of [stdin, stdout, stderr]) stream?.destroy();
}

/** How long the pipes are drained after an exit. A grandchild process may keep them open indefinitely. */
const DRAIN_TIMEOUT_MS = 200;

/** Resolves with the exit code or the terminating signal. Rejects if `child` could not be spawned. */
export function waitForExit(child: ChildProcessWithoutNullStreams): Promise<number | string> {
  return new Promise((resolve, reject) => {
    const resolveWithStatus = (): void => resolve(child.exitCode ?? child.signalCode ?? 0);
    child.on('error', reject).on('close', resolveWithStatus);
    // If the event loop was blocked, the timer fires before the pipes are polled. An immediate runs after that poll.
    child.on('exit', () => setTimeout(() => setImmediate(resolveWithStatus), DRAIN_TIMEOUT_MS).unref());
  });
}
