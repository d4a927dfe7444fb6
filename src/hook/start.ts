// The entry point of `mcpvet hook`. It loads the `run-hook` bundle only for an event that concerns MCP configuration.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseHookEvent } from './event.ts';
import { runHookProcess } from './run.ts';

export function startProgram(): void {
  // A hook must not fail Claude Code's run, even if stdin is unreadable, stdout is closed or a bundle is missing.
  process.on('uncaughtException', () => process.exit(0));

  const event = parseHookEvent(readFileSync(0, 'utf8'), {
    cwd: process.cwd(),
    path,
    env: process.env,
    exists: existsSync,
  });
  if (event) runHookProcess(event);
}
