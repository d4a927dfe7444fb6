// Runs Claude Code in tmux. The tmux server is inside the sandbox, and the recorder controls it through its socket.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Sandbox } from './client.ts';

const POLL_INTERVAL_MS = 500;
const SCREEN_TIMEOUT_MS = 90_000;
/** Claude Code ignores the keys that arrive just after it draws a dialog. */
const INPUT_DELAY_MS = 1500;

/** The screen has this text after Claude Code exits. */
export const EXIT_TEXT = 'Claude Code exited';

export interface Terminal {
  /** Returns the text on the screen as soon as `isExpected` accepts it. Throws after `SCREEN_TIMEOUT_MS`. */
  waitForScreen(isExpected: (screen: string) => boolean): Promise<string>;
  /** Sends a tmux key name or literal text, and returns the screen as soon as it has changed. */
  sendKey(key: string): Promise<string>;
}

/** Runs an interactive session with the extra variables `env` until `action` returns. */
export async function withTerminal<Result>(
  { claude, root }: Sandbox,
  env: Readonly<Record<string, string>>,
  action: (terminal: Terminal) => Promise<Result>,
): Promise<Result> {
  const tmuxOptions = ['-u', '-f', '/dev/null', '-S', join(root, 'tmux.socket')];
  const runTmux = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)('tmux', [...tmuxOptions, ...args])).stdout;
  // The socket does not exist until the server has started.
  const readScreen = (): Promise<string> => runTmux('capture-pane', '-p').catch(() => '');
  const waitForScreen: Terminal['waitForScreen'] = async (isExpected) => {
    const deadline = Date.now() + SCREEN_TIMEOUT_MS;
    for (let screen = await readScreen(); ; screen = await readScreen()) {
      if (isExpected(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`timeout at this screen:\n${screen.trim()}`);
      await sleep(POLL_INTERVAL_MS);
    }
  };
  const sendKey: Terminal['sendKey'] = async (key) => {
    await sleep(INPUT_DELAY_MS);
    const previousScreen = await readScreen();
    await runTmux('send-keys', key);
    return waitForScreen((screen) => screen !== previousScreen);
  };

  await runTmux('-V');
  const shell = ['sh', '-c', `"$@"; echo ${EXIT_TEXT}; exec sleep infinity`, 'sh'];
  // `wait-for` keeps the sandbox alive, because `new-session -d` returns at once.
  const launcher = ['tmux', ...tmuxOptions, 'new-session', '-d', '-x', '150', '-y', '70', ...shell];
  const exited = claude([';', 'wait-for', 'stop'], { env: { SHELL: '/bin/sh', ...env }, launcher });
  const stop = (): Promise<string> => runTmux('wait-for', '-S', 'stop');
  const [result] = await Promise.all([action({ waitForScreen, sendKey }).finally(stop), exited]);
  return result;
}
