import { createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import type { Server } from '../src/model/config.ts';
import { getInvocation, parsePackageRun } from '../src/model/launcher-arguments.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { formatInlineArray, replaceRange } from '../src/syntax/edits.ts';
import { getProperty } from '../src/syntax/json.ts';
import { formatServerName } from './support/messages.ts';

/** Packages that start another process, and have an `--env` option for it. */
const PROCESS_WRAPPER = /docker|podman|inspector|proxy|gateway|fastmcp|dotenv|^(?:run|--)$/;

/** Whether the entry has the keys that `claude mcp add` always writes, or is in a scope that only it writes. */
function isAddedByCommand({ node, scope }: Server): boolean {
  const hasGeneratedKeys = getProperty(node, 'type') !== undefined && getProperty(node, 'env') !== undefined;
  return scope === 'local' || (hasGeneratedKeys && (scope === 'user' || scope === 'project'));
}

function passesArgsToServer({ entry }: Server): boolean {
  const invocation = getInvocation(entry);
  if (!invocation || entry.args.some(({ value }) => PROCESS_WRAPPER.test(value))) return false;
  return /^(?:node|python[\d.]*)$/.test(invocation.program) || parsePackageRun(invocation) !== undefined;
}

export default defineRule({
  id: 'misplaced-option',
  category: 'behaviour',
  severity: 'warning',
  summary: 'An option of claude mcp add is stored in "args"',
  hasFix: true,
  serverFilter: /\0(?:-[se]|--scope|--env)[\0=]/,
  server(server, { report }) {
    const { args } = server.entry;
    if (!isAddedByCommand(server)) return;
    const checksEnv = passesArgsToServer(server);
    for (const [index, node] of args.entries()) {
      const text = node.value.includes('=') ? node.value : `${node.value}=${args[index + 1]?.value}`;
      const scope = /^(?:-s|--scope)=(local|project|user)$/.exec(text)?.[1];
      const variable = checksEnv && index > 0 ? /^(?:-e|--env)=([A-Z][A-Z\d_]*)=/.exec(text)?.[1] : undefined;
      const subject = `is an option of claude mcp add, but is in the "args" of ${formatServerName(server)}`;
      if (scope) {
        const hasScope = scope === server.scope;
        const remaining = args.toSpliced(index, node.value.includes('=') ? 1 : 2).map(({ value }) => value);
        const title = 'delete the option and its value from "args"';
        report({
          at: node,
          message: `--scope ${scope} ${subject}, so the server receives it${hasScope ? '' : ` and the entry has ${server.scope} scope`}`,
          help: hasScope ? title : `${title}; in claude mcp add, --scope ${scope} goes before the -- separator`,
          fix:
            node.parent && createUnsafeFix(title, replaceRange(node.parent, formatInlineArray(remaining, node.parent))),
        });
      } else if (variable) {
        report({
          at: node,
          message: `--env ${subject}, so ${quoteText(variable)} is not set for the server`,
          help: 'move the variable to "env"; in claude mcp add, --env goes before the -- separator',
        });
      }
    }
  },
});
