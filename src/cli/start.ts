// Connects the CLI to `process`.

import { fstatSync, writeSync } from 'node:fs';
import { createNodeHost } from '../host/node/node-host.ts';
import { detectColorSupport } from '../report/colors.ts';
import { describeFailure } from '../service/failure.ts';
import { askConfirmation } from './confirm.ts';
import { watchInputSize } from './input-size.ts';
import { main } from './main.ts';
import type { Terminal } from './terminal.ts';

const STDOUT = 1;
let usesStream: boolean | undefined;
let mayHaveQueuedOutput = false;

/** A TTY needs `process.stdout`. A pipe or file does not, and loading the stream takes a tenth of a short run. */
function needsStream(): boolean {
  usesStream ??= fstatSync(STDOUT).isCharacterDevice();
  return usesStream;
}

function onWriteError({ code }: NodeJS.ErrnoException): void {
  // EPIPE means that the reader, such as `head`, closed the pipe. Other errors, such as ENOSPC, are failures.
  if (code === 'EPIPE') return;
  process.stderr.write(`mcpvet: cannot write to stdout (${code})\n`);
  process.exit(2);
}

function writeStream(stream: NodeJS.WriteStream, text: string | Uint8Array): void {
  if (stream.listenerCount('error') === 0) stream.on('error', onWriteError);
  mayHaveQueuedOutput = true;
  stream.write(text);
}

function writeStdout(text: string): void {
  let remaining = Buffer.from(text);
  try {
    while (remaining.length > 0 && !needsStream()) remaining = remaining.subarray(writeSync(STDOUT, remaining));
  } catch {
    // The stream handles a full pipe (EAGAIN), and reports any other error through `onWriteError`.
    usesStream = true;
  }
  if (remaining.length > 0) writeStream(process.stdout, remaining);
}

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

const interceptSignals: Terminal['interceptSignals'] = () => {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of TERMINATION_SIGNALS) process.on(name, abort);
  return {
    signal: controller.signal,
    release() {
      for (const name of TERMINATION_SIGNALS) process.off(name, abort);
      // A shell aborts its script only if the command was terminated by the signal.
      if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
    },
  };
};

const terminal: Terminal = {
  host: createNodeHost(),
  env: process.env,
  home: () => process.getBuiltinModule('node:os').homedir(),
  readStdin: () => process.getBuiltinModule('node:stream/consumers').buffer(process.stdin),
  // Detection loads chalk, which a pipe needs only if FORCE_COLOR is set.
  supportsColor: () => !process.env.NO_COLOR && (needsStream() || 'FORCE_COLOR' in process.env) && detectColorSupport(),
  getColumns: () => (needsStream() ? process.stdout.columns : undefined),
  stdout: writeStdout,
  createPrompt: () => (process.stdin.isTTY ? (question) => askConfirmation(question) : undefined),
  stderr: (text) => writeStream(process.stderr, text),
  getProgressStream: () =>
    process.stderr.isTTY && process.env.TERM !== 'dumb' && !process.env.CI ? process.stderr : undefined,
  interceptSignals,
};

/** Runs the command line of this process, and exits. Calls `onLargeInput` at most once. */
export async function startProgram(onLargeInput?: () => void): Promise<void> {
  process.on('uncaughtException', (error) => {
    terminal.stderr(describeFailure(error));
    process.exit(2);
  });
  // A file that fits in half of the pool needs no allocation of its own, which is slower than reading it.
  Buffer.poolSize = 2 ** 17;
  const host = onLargeInput ? watchInputSize(terminal.host, onLargeInput) : terminal.host;
  process.exitCode = await main(process.argv.slice(2), { ...terminal, host });
  // `process.exit` skips the garbage collection of a normal exit.
  if (!mayHaveQueuedOutput) process.exit();
}
