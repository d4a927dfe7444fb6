import { isUnsupportedParameterRule } from '../src/claude-code/config/permission-rules.ts';
import { defineRule } from '../src/engine/rule.ts';
import { getFirstVersion } from '../src/model/client-behaviors.ts';
import { getHeadSpan } from '../src/syntax/json.ts';
import { formatFileErrorEffect, formatServerName, formatViolation } from './support/messages.ts';

export default defineRule({
  id: 'unsupported-feature',
  category: 'load',
  severity: 'error',
  summary: 'The configuration needs a newer Claude Code version',
  server(server, { report }) {
    if (server.locationVerdict?.reason !== 'unsupported-version') return;
    report({
      at: server.key,
      message: `Claude Code ignores "managedMcpServers", so ${formatServerName(server)} does not load`,
      help: `update Claude Code to ${getFirstVersion('supportsManagedServers')} or later`,
    });
  },
  pattern({ use, text, node }, { workspace, report }) {
    if ((use !== 'deny' && use !== 'ask') || !isUnsupportedParameterRule(workspace.profile, text)) return;
    report({
      at: node,
      message: `Claude Code ignores a rule for a parameter of an MCP tool, so this ${use} rule never applies`,
      help: 'delete the parentheses and their content, so that the rule covers the whole tool',
    });
  },
  invalidFile(file, { report }) {
    for (const error of file.kind === 'project' ? file.errors : []) {
      if (error.reason !== 'wrong-shape') continue;
      report({
        at: getHeadSpan(error.node),
        message: `${formatViolation(error)}, ${formatFileErrorEffect(file, error.reason)}`,
        help: 'rename the server',
      });
    }
  },
});
