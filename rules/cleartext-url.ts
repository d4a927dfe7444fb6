import { expandVariables } from '../src/claude-code/config/variables.ts';
import { defineRule } from '../src/engine/rule.ts';
import type { Entry } from '../src/model/config.ts';
import type { JsonString } from '../src/syntax/document.ts';
import { isLoopback, parseUrl } from '../src/util/url.ts';
import { formatServerName } from './support/messages.ts';

/** Packages that connect a stdio client to the URL in their arguments. */
const BRIDGE_PACKAGE = /^mcp-(?:remote|proxy)(?:$|[@=])/;

function findBridgeUrl({ command, args }: Entry): JsonString | undefined {
  const index = command ? [command, ...args].findIndex(({ value }) => BRIDGE_PACKAGE.test(value)) : -1;
  // In a container, this host is the local machine.
  return index < 0
    ? undefined
    : args.slice(index).find(({ value }) => /^(?:\$\{\w+:-)?https?:\/\/(?!host\.docker\.internal)/.test(value));
}

export default defineRule({
  id: 'cleartext-url',
  category: 'security',
  severity: 'warning',
  summary: 'A remote server URL uses an unencrypted scheme',
  serverFilter: /(?:http|ws):|\$|mcp-/i,
  server(server, { workspace, report }) {
    const url = server.entry.url ?? findBridgeUrl(server.entry);
    if (!url || /^(?:https|wss):/.test(url.value)) return;
    if (server.errors.some(({ reason }) => reason === 'refused-as-managed')) return;
    const expandedUrl = expandVariables(workspace, server, url.value);
    const parsedUrl = /^\s*(?:http|ws):/i.test(expandedUrl)
      ? parseUrl(expandedUrl.replace(/:\$\{\w+\}/, ''))
      : undefined;
    if (!parsedUrl || isLoopback(parsedUrl.hostname) || /[${]/.test(parsedUrl.hostname)) return;
    const scheme = parsedUrl.protocol.slice(0, -1);
    report({
      at: url,
      message: `${formatServerName(server)} uses unencrypted ${scheme}://, so its headers, requests and responses can be read and modified in transit`,
      help: `use ${scheme}s://`,
    });
  },
});
