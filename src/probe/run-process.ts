// Runs a short-lived process and captures its output.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { SpawnOptions } from '../claude-code/connection/spawn-options.ts';
import { isProbeError, withTimeout } from './failure.ts';
import { startProcess, terminateProcess, waitForExit } from './processes.ts';

const MAX_OUTPUT_LENGTH = 2 ** 20;

interface RunOptions extends SpawnOptions {
  readonly shell?: boolean;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

type RunResult = { readonly stdout: string } | 'failed' | 'timeout' | 'output-too-large';

/** Returns the stdout of a process that exits with code 0. Rejects only if `signal` aborts. */
export async function runProcess(
  command: string,
  args: readonly string[],
  { timeoutMs, signal, ...spawnOptions }: RunOptions,
): Promise<RunResult> {
  let child: ChildProcessWithoutNullStreams | undefined;
  try {
    signal.throwIfAborted();
    const startedChild = startProcess(command, args, spawnOptions);
    child = startedChild;
    const result = new Promise<RunResult>((resolve, reject) => {
      let stdout = '';
      waitForExit(startedChild).then((exit) => resolve(exit === 0 ? { stdout } : 'failed'), reject);
      signal.addEventListener('abort', reject);
      startedChild.stdin.end();
      startedChild.stderr.resume();
      startedChild.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        if (stdout.length > MAX_OUTPUT_LENGTH) resolve('output-too-large');
        else stdout += chunk;
      });
    });
    return await withTimeout(timeoutMs, result);
  } catch (error) {
    signal.throwIfAborted();
    return isProbeError(error) ? 'timeout' : 'failed';
  } finally {
    if (child) await terminateProcess(child);
  }
}
