import { toVariableName } from '../../../rules/support/fixes.ts';
import { createUnsafeFix, type Problem } from '../../engine/rule.ts';
import type { Field, Server } from '../../model/config.ts';
import { quoteText } from '../../secrets/redact.ts';
import { isPlaceholder } from '../../secrets/secret-patterns.ts';
import type { JsonString } from '../../syntax/document.ts';
import { type Edit, replaceInString } from '../../syntax/edits.ts';
import { getJsonPath, getTokensInRange } from '../../syntax/json.ts';
import { findReferences, formatReference } from '../../syntax/references.ts';
import { findSecretParts, type SecretPart } from './secret-parts.ts';
import type { NewVariables } from './variables.ts';

function createReferenceEdit(server: Server, { node, references }: Field, { start, end, label }: SecretPart): Edit {
  const enclosing = references.find((reference) => reference.start < start && start < reference.end);
  if (enclosing) return replaceInString(node, enclosing.start, enclosing.end, formatReference(enclosing.name));
  const preferredName = /^[A-Z][A-Z\d_]*$/.test(label)
    ? label
    : toVariableName(server.name, label.replace(/^(?:x-|authorization$|-\w$)/i, '') || 'token');
  return replaceInString(node, start, end, formatReference(preferredName));
}

function findEdits(server: Server): Edit[] {
  return server.entry.fields.flatMap((field) =>
    findSecretParts(server.entry, field).map((part) => createReferenceEdit(server, field, part)),
  );
}

/** Renames the variable in `edit` so that it is not shared with a different value. */
function withUniqueName(server: Server, node: JsonString, edit: Edit, variables: NewVariables): Edit {
  const preferredName = findReferences(edit.text)[0]?.name;
  const sourceText = node.document.text.slice(edit.start, edit.end);
  if (!preferredName) return edit;
  const location = `${quoteText(getJsonPath(node, server.node))} of ${quoteText(server.name)}`;
  // If only a default is removed, the existing variable name is kept.
  if (sourceText.startsWith(`\${${preferredName}:-`)) {
    variables.recordRemovedDefault(preferredName, server, `the default extracted from ${location}`);
    return edit;
  }
  const isWhole = edit.start === node.start + 1 && edit.end === node.end - 1;
  const request = isPlaceholder(sourceText)
    ? { identity: `${server.name} ${sourceText}`, description: `your own value for ${location}` }
    : {
        identity: sourceText,
        isSecret: true,
        description: `the ${isWhole ? 'value' : 'part'} extracted from ${location}`,
      };
  return { ...edit, text: formatReference(variables.allocateName({ preferredName, server, ...request })) };
}

export function findSecrets(server: Server, variables: NewVariables): Problem[] {
  const { document } = server.file;
  return findEdits(server).map((edit) => {
    const node = getTokensInRange(document, edit.start, edit.end).at(-1) as JsonString;
    const help = 'move it to a variable';
    return {
      at: { document, start: edit.start, end: edit.end },
      message: `${quoteText(getJsonPath(node, server.node))} may contain a secret`,
      help,
      fix: createUnsafeFix(help, withUniqueName(server, node, edit, variables)),
    };
  });
}
