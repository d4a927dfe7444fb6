// One run of `claude -p` against the mock API.
import type { Sandbox } from './client.ts';
import { type ApiRequest, getToolCallId, startMockApi, type ToolCall } from './mock-api.ts';
import { parseJsonLines } from './output.ts';

export interface InitEvent {
  readonly subtype: 'init';
  readonly tools: readonly string[];
  readonly agents: readonly string[];
  readonly mcp_servers: readonly { readonly name: string; readonly status: string; readonly source?: string }[];
}

export interface ToolResult {
  readonly tool_use_id?: string;
  readonly is_error?: boolean;
  readonly content?: string | readonly { readonly text?: string }[];
}

interface MessageEvent {
  readonly subtype?: undefined;
  readonly message?: { readonly content: string | readonly ToolResult[] };
}

export interface SessionOptions {
  readonly prompt?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** The tool calls in the first response of the mock model. */
  readonly calls?: readonly ToolCall[];
}

export interface Session {
  readonly init: InitEvent;
  /** The stdout and stderr of Claude Code. */
  readonly output: string;
  readonly requests: readonly ApiRequest[];
  /** One result for each item of `calls`, in the same order. */
  readonly results: readonly (ToolResult | undefined)[];
}

/** Without these variables, older versions emit `init` while a server is still connecting. */
export const BLOCKING_STARTUP_ENV = { MCP_CONNECTION_NONBLOCKING: 'false', MCP_CONNECT_TIMEOUT_MS: '30000' };

// Any other failure throws, so that a broken mock is not recorded as a startup error.
const STARTUP_ERRORS = [
  /Invalid MCP configuration|enterprise MCP config|\(disableSideloadFlags\)/,
  /Settings file not found|Error processing settings|Invalid JSON provided to --settings|Invalid setting source/,
  /--agent '.*' not found/,
  /Configuration error in|Managed settings/,
];

/** Returns `undefined` if Claude Code exits with one of `STARTUP_ERRORS`. */
export async function tryRunSession(
  { claude }: Sandbox,
  { prompt = 'hi', args = [], env, calls = [] }: SessionOptions,
): Promise<Session | undefined> {
  const api = await startMockApi(calls);
  const { code, stdout, stderr } = await claude(
    ['-p', prompt, '--output-format', 'stream-json', '--verbose', ...args],
    { env: { ...api.env, ...env } },
  ).finally(api.stop);
  const events = parseJsonLines<InitEvent | MessageEvent>(stdout);
  const init = events.find((event) => event.subtype === 'init');
  if (!init && code !== 0 && STARTUP_ERRORS.some((pattern) => pattern.test(stderr))) return undefined;
  if (!init || code !== 0) throw new Error(`Claude Code exited with code ${code}: ${stderr}`);
  const blocks = events.flatMap((event) => {
    const content = 'message' in event ? event.message?.content : undefined;
    return typeof content === 'object' ? content : [];
  });
  const results = calls.map((_, index) => blocks.find(({ tool_use_id }) => tool_use_id === getToolCallId(index)));
  return { init, output: stdout + stderr, requests: api.requests, results };
}

export async function runSession(sandbox: Sandbox, script: SessionOptions): Promise<Session> {
  const session = await tryRunSession(sandbox, script);
  if (!session) throw new Error('Claude Code reported a startup error');
  return session;
}
