import { toVariableName } from '../../../rules/support/fixes.ts';
import { createUnsafeFix, type Problem } from '../../engine/rule.ts';
import type { Server } from '../../model/config.ts';
import { quoteText } from '../../secrets/redact.ts';
import type { Json } from '../../syntax/document.ts';
import { replaceInString } from '../../syntax/edits.ts';
import { getArrayItems, getJsonPath, getProperty, getString, getValueSpan } from '../../syntax/json.ts';
import { formatReference } from '../../syntax/references.ts';
import { findAllMatches } from '../../util/matches.ts';
import { mayBeSecretName } from './prune.ts';
import type { NewVariables } from './variables.ts';

/**
 * A reference that the source client resolves from a prompt, a file or its own state. It becomes an environment
 * variable.
 */
const INPUT_REFERENCE =
  /\$\{(input|file|config|command|workspaceFolder|builtin|variable):(?![-=?+]|\d+:\d+\})([^{}]{1,400})\}/g;

export const hasInputReference = (text: string): boolean => text.search(INPUT_REFERENCE) >= 0;

const DESCRIPTIONS: Readonly<Record<string, string>> = {
  input: 'the value of the input',
  file: 'the content of the file',
  config: 'the value of the editor setting',
  command: 'the result of the editor command',
  builtin: "the value of the source client's built-in variable",
  variable: 'the value of the environment variable',
  workspaceFolder: 'the path of the workspace folder',
};

/** Maps the id of each non-password VS Code input to its default. */
export function readDefaults(inputs: Json | undefined): ReadonlyMap<string, string> {
  return new Map(
    getArrayItems(inputs).flatMap((input) => {
      const [id, fallback] = [getString(input, 'id'), getString(input, 'default')];
      // A default ends at the first closing brace.
      const isUsable = id && fallback && !getProperty(input, 'password')?.value && !fallback.value.includes('}');
      return isUsable ? [[id.value, fallback.value] as const] : [];
    }),
  );
}

export function findInputVariables(
  server: Server,
  defaults: ReadonlyMap<string, string>,
  variables: NewVariables,
): Problem[] {
  return server.entry.fields.flatMap(({ node }) =>
    findAllMatches(INPUT_REFERENCE, node.value).map(({ 0: sourceText, 1: kind = '', 2: id = '', index }) => {
      const isNamed = kind !== 'file' && !mayBeSecretName(id);
      const name = variables.allocateName({
        preferredName: isNamed ? toVariableName(id) : toVariableName(server.name, node.key?.value ?? 'value'),
        server,
        identity: sourceText,
        description: `${DESCRIPTIONS[kind]} ${quoteText(id)}`,
      });
      const end = index + sourceText.length;
      const edit = replaceInString(
        node,
        index,
        end,
        formatReference(name, kind === 'input' ? defaults.get(id) : undefined),
      );
      const help = `write ${formatReference(name)}`;
      const message = `${quoteText(getJsonPath(node, server.node))} contains a reference that only the source client can resolve`;
      return { at: getValueSpan(node, index, end), message, help, fix: createUnsafeFix(help, edit) };
    }),
  );
}
