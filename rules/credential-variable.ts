import { getExpansionOutcome, getServerVariable, SCRUB_VARIABLE } from '../src/claude-code/config/variables.ts';
import { findFilteredHelperVariables } from '../src/claude-code/connection/headers-helper.ts';
import { isWithheldVariable } from '../src/claude-code/versions/credential-variables.ts';
import { defineRule } from '../src/engine/rule.ts';
import { getValueSpan } from '../src/syntax/json.ts';
import { formatReference } from '../src/syntax/references.ts';
import { toVariableName } from './support/fixes.ts';
import { formatField, formatServerName } from './support/messages.ts';

export default defineRule({
  id: 'credential-variable',
  category: 'behaviour',
  severity: 'error',
  summary: 'An entry references a variable that Claude Code does not pass to servers',
  modes: ['files', 'session'],
  serverFilter: /\$/,
  server(server, { workspace, report }) {
    const { fields, transport, headersHelper } = server.entry;
    for (const { node, references } of fields) {
      for (const reference of references) {
        if (getExpansionOutcome(workspace, server, reference) !== 'withheld') continue;
        const { name, start, end } = reference;
        if (!isWithheldVariable(transport, name, getServerVariable(workspace, server, name)?.value)) {
          report({
            at: getValueSpan(node, start, end),
            message: `${SCRUB_VARIABLE} is set, so ${name} expands to an empty string in ${formatField(server, node)}`,
            help: `unset ${SCRUB_VARIABLE}, or have the server read the credential from a file`,
          });
          continue;
        }
        report({
          at: getValueSpan(node, start, end),
          message: `Claude Code never passes ${name} to a ${transport === 'stdio' ? 'server' : 'remote server'}, so it expands to an empty string in ${formatField(server, node)}`,
          help: `copy the value to a variable with another name, such as ${formatReference(toVariableName('my', name.replace(/^OTEL_/i, '')))}`,
        });
      }
    }
    if (!headersHelper) return;
    for (const { name, start, end } of findFilteredHelperVariables(workspace, server)) {
      report({
        at: getValueSpan(headersHelper, start, end),
        message: `the "headersHelper" of ${formatServerName(server)} comes from a ${server.scope}, so Claude Code runs it without ${name}`,
        help: `read the value from a file or keychain, or put ${formatReference(name)} in "headers"`,
      });
    }
  },
});
