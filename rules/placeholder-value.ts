import { OTHER_KEY_MARKER } from '../src/claude-code/config/entry.ts';
import { defineRule } from '../src/engine/rule.ts';
import { findCodeInterpreter } from '../src/model/launcher-arguments.ts';
import { getString } from '../src/syntax/json.ts';
import { formatField } from './support/messages.ts';
import { containsPlaceholder, PLACEHOLDER_HINT } from './support/placeholders.ts';

export default defineRule({
  id: 'placeholder-value',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A value is still a placeholder',
  serverFilter: new RegExp(`${PLACEHOLDER_HINT.source}|${OTHER_KEY_MARKER}oauth`, 'i'),
  server(server, { report }) {
    const { entry } = server;
    const clientId = getString(entry.oauth, 'clientId');
    for (const { node } of clientId ? [...entry.fields, { node: clientId }] : entry.fields) {
      if (!containsPlaceholder(node.value) || /^_*comment/i.test(node.key?.value ?? '')) continue;
      // In code, `<name>` and `...` are syntax.
      if (/\s/.test(node.value) && /<|\.\.\./.test(node.value) && findCodeInterpreter(entry, node)) continue;
      report({
        at: node,
        message: `${formatField(server, node)} is still a placeholder, which Claude Code uses literally`,
        help: 'replace it with the real value; for a secret or a personal path, use a variable such as ${NAME}',
      });
    }
  },
});
