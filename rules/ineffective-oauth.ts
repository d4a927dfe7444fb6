import { OTHER_KEY_MARKER } from '../src/claude-code/config/entry.ts';
import { createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import { removeNode, replaceValue } from '../src/syntax/edits.ts';
import { getProperties, getProperty, getString } from '../src/syntax/json.ts';
import { formatServerName } from './support/messages.ts';

const MAX_PORT = 65_535;

export default defineRule({
  id: 'ineffective-oauth',
  category: 'behaviour',
  severity: 'warning',
  summary: 'An OAuth setting has no effect or is invalid',
  hasFix: true,
  serverFilter: new RegExp(`${OTHER_KEY_MARKER}oauth`),
  server(server, { report }) {
    const oauth = getProperty(server.node, 'oauth');
    if (!oauth || getProperties(oauth).length === 0) return;
    const { transport, headers } = server.entry;
    const fix = createUnsafeFix('delete "oauth"', removeNode(oauth));
    if (!server.entry.oauth) {
      const help =
        transport === 'ws'
          ? 'send a token in "headers", or use "type": "http"'
          : 'delete it; a stdio server handles its own authentication';
      report({
        at: oauth.key,
        message: `${formatServerName(server)} is a ${transport} server, so Claude Code ignores "oauth"`,
        help,
        fix,
      });
      return;
    }
    const authorization = headers.find(({ key }) => key.value.toLowerCase() === 'authorization');
    if (authorization) {
      report({
        at: oauth.key,
        message: `${formatServerName(server)} sends its own Authorization header, so Claude Code never starts the OAuth sign-in`,
        help: 'delete either "oauth" or the header',
        related: [{ at: authorization.key, label: 'the header' }],
        fix,
      });
    }
    const port = getProperty(oauth, 'callbackPort');
    if (port?.type === 'number' && port.value > MAX_PORT) {
      report({
        at: port,
        message: `the callback port of ${formatServerName(server)} is out of range, so the sign-in cannot finish`,
        help: `use a port up to ${MAX_PORT}`,
      });
    }
    const scopes = getString(oauth, 'scopes');
    if (scopes?.value.includes(',')) {
      report({
        at: scopes,
        message: `the scopes of ${formatServerName(server)} are separated by commas, which OAuth treats as part of the scope name`,
        help: 'separate them with spaces',
        fix: createUnsafeFix(
          'separate them with spaces',
          replaceValue(
            scopes,
            scopes.value
              .split(/[\s,]+/)
              .join(' ')
              .trim() || ' ',
          ),
        ),
      });
    }
  },
});
