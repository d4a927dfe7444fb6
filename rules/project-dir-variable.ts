import { PROJECT_DIR } from '../src/claude-code/config/variables.ts';
import { createSafeFix, createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import { findCodeInterpreter, isShell } from '../src/model/launcher-arguments.ts';
import { replaceInString } from '../src/syntax/edits.ts';
import { getValueSpan } from '../src/syntax/json.ts';
import { formatReference } from '../src/syntax/references.ts';
import { formatField } from './support/messages.ts';

const REFERENCE_WITH_DEFAULT = formatReference(PROJECT_DIR, '.');

export default defineRule({
  id: 'project-dir-variable',
  category: 'behaviour',
  severity: 'warning',
  summary: '${CLAUDE_PROJECT_DIR} has no default outside a plugin',
  hasFix: true,
  serverFilter: /PROJECT_DIR\}/,
  server(server, { report }) {
    if (server.plugin && !server.file.alsoProject) return;
    for (const { node, references } of server.entry.fields) {
      for (const { name, fallback, start, end } of references) {
        // The variable is set in the server's environment, so a shell expands the remaining reference.
        if (name !== PROJECT_DIR || fallback !== undefined || isShell(findCodeInterpreter(server.entry, node) ?? ''))
          continue;
        // A remote server does not run in the project directory, so `.` does not refer to the project.
        const createFix = server.entry.url ? createUnsafeFix : createSafeFix;
        report({
          at: getValueSpan(node, start, end),
          message: `outside a plugin Claude Code does not expand ${formatReference(name)}, so ${formatField(server, node)} keeps it as text`,
          help: `write ${REFERENCE_WITH_DEFAULT}`,
          fix: createFix(`write ${REFERENCE_WITH_DEFAULT}`, replaceInString(node, start, end, REFERENCE_WITH_DEFAULT)),
        });
      }
    }
  },
});
