import { getEntryKeys, isServerLike, OTHER_KEY_MARKER } from '../src/claude-code/config/entry.ts';
import { SERVERS_KEY } from '../src/claude-code/config/server-map.ts';
import { type Context, createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { JsonObject, Property } from '../src/syntax/document.ts';
import { copyProperty, removeNode } from '../src/syntax/edits.ts';
import { getObject, getProperties, getProperty } from '../src/syntax/json.ts';
import { isReliable } from '../src/syntax/syntax-errors.ts';
import { formatServerName } from './support/messages.ts';

/** Keys that mark a server as intentionally disabled or as an example. */
const DISABLED_KEY = /^[^A-Za-z\d]|disabled|inactive|unused|example|optional|template|backup/i;
/** Metadata keys whose values can contain a `url` or `command` without being servers. */
const METADATA_KEY =
  /^(?:author|bugs|contact|funding|homepage|license|metadata|repository|build|install|setup|health_?check)$/i;

const isIntendedToLoad = ({ key }: Property): boolean => !DISABLED_KEY.test(key.value) && !METADATA_KEY.test(key.value);

function reportMisplacedServer(property: Property, map: JsonObject, location: string, { report }: Context): void {
  if (!isIntendedToLoad(property) || getProperty(map, property.key.value) || !isReliable(property)) return;
  report({
    at: property.key,
    message: `server ${quoteText(property.key.value)} is defined ${location}, so Claude Code does not load it`,
    help: 'move it directly inside "mcpServers"',
    fix: createUnsafeFix('move it into "mcpServers"', removeNode(property), copyProperty(property, map)),
  });
}

export default defineRule({
  id: 'stray-server',
  category: 'load',
  severity: 'warning',
  summary: 'A server is defined outside "mcpServers", or inside another server',
  hasFix: true,
  file({ kind, document: { root } }, context) {
    const map = getObject(root, SERVERS_KEY);
    if (!map || !['project', 'plugin-mcp', 'managed-mcp', 'flag'].includes(kind)) return;
    for (const sibling of getProperties(root)) {
      if (sibling === map || !isIntendedToLoad(sibling)) continue;
      if (isServerLike(sibling)) reportMisplacedServer(sibling, map, 'outside "mcpServers"', context);
      else {
        for (const inner of getProperties(sibling).filter(isServerLike))
          reportMisplacedServer(inner, map, `under ${quoteText(sibling.key.value)}`, context);
      }
    }
  },
  serverFilter: new RegExp(OTHER_KEY_MARKER),
  server(server, context) {
    const { node, entry, errors } = server;
    if (node.type !== 'object' || node.parent?.type !== 'object' || errors.length > 0) return;
    for (const inner of node.value.values()) {
      if (inner.type !== 'object' || !isServerLike(inner)) continue;
      if ([...getEntryKeys(entry.transport), 'env', 'headers', 'transport'].includes(inner.key.value)) continue;
      reportMisplacedServer(inner, node.parent, `inside ${formatServerName(server)}`, context);
    }
  },
});
