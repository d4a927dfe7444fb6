// A mock of the Messages API on loopback. It responds once with the given tool calls, and otherwise with "ok".
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface ToolCall {
  readonly name: string;
  readonly input: object;
}

export interface SentTool {
  readonly name: string;
  readonly description?: string;
  readonly input_schema?: unknown;
  readonly defer_loading?: boolean;
}

export interface ApiRequest {
  readonly model: string;
  readonly system?: unknown;
  readonly messages: unknown;
  readonly tools?: readonly SentTool[];
}

export interface MockApi {
  /** The variables that direct Claude Code to this mock. */
  readonly env: Readonly<Record<string, string>>;
  readonly requests: readonly ApiRequest[];
  stop(): void;
}

export const API_KEY = 'dummy';

export const getToolCallId = (index: number): string => `toolu_${index}`;

function* generateResponseEvents(
  model: string,
  calls: readonly ToolCall[],
): Generator<{ type: string; [key: string]: unknown }> {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const toolUses = calls.map(({ name, input }, index) => ({
    block: { type: 'tool_use', id: getToolCallId(index), name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }));
  const blocks =
    toolUses.length > 0 ? toolUses : [{ block: { type: 'text', text: '' }, delta: { type: 'text_delta', text: 'ok' } }];
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
  yield { type: 'message_start', message };
  for (const [index, { block, delta }] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block: block };
    yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield { type: 'message_delta', delta: { stop_reason: toolUses.length > 0 ? 'tool_use' : 'end_turn' }, usage };
  yield { type: 'message_stop' };
}

export async function startMockApi(calls: readonly ToolCall[]): Promise<MockApi> {
  const requests: ApiRequest[] = [];
  const pending = [...calls];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    if (!body || request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
    const apiRequest: ApiRequest = JSON.parse(body);
    requests.push(apiRequest);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    // A request without tools is internal to Claude Code, such as title generation.
    for (const event of generateResponseEvents(apiRequest.model, apiRequest.tools?.length ? pending.splice(0) : []))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      ANTHROPIC_API_KEY: API_KEY,
    },
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
