import type { Host } from '../host/host.ts';
import { createColorPalette } from '../report/colors.ts';
import type { TextOptions } from '../report/layout.ts';
import { type Palette, PLAIN_PALETTE } from '../report/palette.ts';

const MIN_COLUMNS = 40;

/** The process facilities that a command can use. */
export interface Terminal {
  readonly host: Host;
  readonly env: Readonly<Record<string, string | undefined>>;
  home(): string;
  readStdin(): Promise<Uint8Array>;
  /** Whether stdout should be colored. */
  supportsColor(): boolean;
  /** Returns the width of the terminal, if stdout is one. */
  getColumns?(): number | undefined;
  stdout(text: string): void;
  stderr(text: string): void;
  /** Returns a function that asks a yes-or-no question, if stdin is a terminal. */
  createPrompt?(): ((question: string) => Promise<boolean>) | undefined;
  /** Returns stderr if it is an interactive terminal. */
  getProgressStream?(): NodeJS.WriteStream | undefined;
  /** Converts termination signals such as SIGINT into an abort of `signal`. `release` re-raises a caught signal. */
  interceptSignals?(): { readonly signal: AbortSignal; release(): void };
}

export function selectPalette({ supportsColor }: Terminal): Palette {
  return supportsColor() ? createColorPalette() : PLAIN_PALETTE;
}

/** Returns the width at which to wrap text: `COLUMNS`, or else the width of the terminal, if any. */
export function getOutputWidth({ env, getColumns }: Terminal): number | undefined {
  const columns = Number.parseInt(env.COLUMNS ?? '', 10) || getColumns?.();
  return columns ? Math.max(columns, MIN_COLUMNS) : undefined;
}

export function getTextOptions(terminal: Terminal): TextOptions {
  return { palette: selectPalette(terminal), columns: getOutputWidth(terminal) };
}

/** CI runners execute `::command` at the start of a line and `##[command]` anywhere. The escapes are also valid JSON. */
function escapeCiCommands(text: string): string {
  if (!text.includes('::') && !text.includes('##')) return text;
  return text.replace(/^([ \t]*):(?=:)/gm, '$1\\u003a').replace(/##(vso)?\[/g, '##$1\\u005b');
}

export function printStdout(terminal: Terminal, text: string): void {
  terminal.stdout(escapeCiCommands(text));
}

/** Prints progress and error messages. */
export function printStderr(terminal: Terminal, text: string): void {
  terminal.stderr(escapeCiCommands(text));
}
