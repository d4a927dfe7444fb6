import { getServerVariable } from '../src/claude-code/config/variables.ts';
import { findHelperVariables } from '../src/claude-code/connection/headers-helper.ts';
import { isFilteredFromHelper, isWithheldVariable } from '../src/claude-code/versions/credential-variables.ts';
import { defineRule } from '../src/engine/rule.ts';
import { getValueSpan } from '../src/syntax/json.ts';
import { formatField, formatServerName } from './support/messages.ts';

export default defineRule({
  id: 'credential-leak',
  category: 'security',
  severity: 'error',
  summary: 'An older Claude Code version passes a credential that newer versions withhold',
  modes: ['files', 'session'],
  serverFilter: /\$/,
  server(server, { workspace, report }) {
    const { profile } = workspace;
    const { fields, transport, headersHelper } = server.entry;
    if (transport === 'stdio') return;
    const getValue = (name: string): string | undefined => getServerVariable(workspace, server, name)?.value;
    const isCredential = (name: string): boolean => isWithheldVariable(transport, name, getValue(name));
    for (const { node, references } of fields) {
      for (const { name, start, end } of references) {
        if (!isCredential(name) || profile.withholdsCredentials) continue;
        report({
          at: getValueSpan(node, start, end),
          // Users chose the URL of their own servers.
          severity: server.scope === 'user' || server.scope === 'local' ? 'warning' : 'error',
          message: `Claude Code sends the value of ${name} to the server in ${formatField(server, node)}`,
          help: `reference a credential for this server only, under a name other than ${name}`,
        });
      }
    }
    if (!headersHelper) return;
    for (const { name, start, end } of findHelperVariables(server)) {
      const isFilteredLater = isCredential(name) && isFilteredFromHelper(name, getValue(name));
      if (!isFilteredLater || isFilteredFromHelper(name, getValue(name), profile)) continue;
      report({
        at: getValueSpan(headersHelper, start, end),
        message: `Claude Code passes the value of ${name} to the "headersHelper" of ${formatServerName(server)}`,
        help: 'read a credential for this server only from a file or keychain',
      });
    }
  },
});
