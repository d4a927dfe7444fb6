import { formatHomeReference } from '../src/claude-code/config/editor-variables.ts';
import { isPersonal } from '../src/claude-code/workspace/commit-status.ts';
import { createUnsafeFix, defineRule, type Problem } from '../src/engine/rule.ts';
import type { Server } from '../src/model/config.ts';
import { getInvocation, getProgramName } from '../src/model/launcher-arguments.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { JsonString } from '../src/syntax/document.ts';
import { replaceInString, replaceValue } from '../src/syntax/edits.ts';
import { getValueSpan } from '../src/syntax/json.ts';
import { formatCount } from '../src/util/format.ts';
import { formatField, formatServerName } from './support/messages.ts';
import { containsPlaceholder } from './support/placeholders.ts';

/** Excludes the accounts of container images and CI runners, which are the same for all users. */
const HOME_DIRECTORY =
  /(?<=^|[\s=:;,"'])(?:(?:(?:\/mnt)?\/[a-z]\/Users|\/Users|\/home|[A-Za-z]:[\\/]+Users)[\\/]+(?!(?:Shared|Public|linuxbrew|node|vscode|runner|app|appuser|codespace|nonroot)(?:[\\/]|$))[\w.-]+|\/root(?=\/))/g;

/** The Homebrew prefixes. The group is the name of a program that Homebrew puts on the PATH. */
const HOMEBREW_PATH = /^\/(?:opt\/homebrew|usr\/local\/Cellar|home\/linuxbrew\/\.linuxbrew)\/(?:bin\/([\w.-]+)$)?/;

function findHomebrewProblem(server: Server, command: JsonString): Problem | undefined {
  const match = HOMEBREW_PATH.exec(command.value);
  if (!match) return undefined;
  const [, program] = match;
  const help = program ? `write ${quoteText(program)}, which is resolved on the PATH` : 'use a program on the PATH';
  return {
    at: command,
    message: `${formatField(server, command)} is in a Homebrew directory, so the server fails on machines without it`,
    help,
    fix: program ? createUnsafeFix('remove the directory', replaceValue(command, program)) : undefined,
  };
}

function findHomePaths(server: Server): { node: JsonString; start: number; end: number }[] {
  const { fields } = server.entry;
  const candidates = fields.filter(({ role }) => role !== 'url' && role !== 'header');
  const runsOnOtherHost = /^(?:docker|podman|ssh|kubectl)$/.test(getInvocation(server.entry)?.program ?? '');
  return candidates.flatMap(({ node, references }) =>
    Array.from(containsPlaceholder(node.value) ? [] : node.value.matchAll(HOME_DIRECTORY), ({ 0: path, index }) => ({
      node,
      start: index,
      end: index + path.length,
    }))
      .filter(({ start }) => !references.some((reference) => reference.start < start && start < reference.end))
      // Only the source of a mount is a path on this machine.
      .filter(
        ({ start }) =>
          !runsOnOtherHost ||
          /^[^:]{3,}:|^\w:.*:/.test(node.value.slice(start)) ||
          /(?:src|source)=$/.test(node.value.slice(0, start)),
      ),
  );
}

/** Matches an absolute Windows path, alone or as the value of a flag. */
const DRIVE_PATH = /^(?:--?[\w-]+=)?[A-Za-z]:(?:\\|\/(?!\/))./;

function findDrivePath(server: Server): Problem | undefined {
  const node = server.entry.fields.find(
    ({ node: { value } }) => DRIVE_PATH.test(value) && !containsPlaceholder(value),
  )?.node;
  return (
    node && {
      at: node,
      message: `${formatField(server, node)} is an absolute Windows path, so the server fails on other machines`,
      help: 'use a path inside the project, or a variable such as ${NAME}',
    }
  );
}

/** Returns the home directory variable of the platform whose path starts at `start` of `node`. */
function formatHomeVariable(node: JsonString, start: number): string {
  return formatHomeReference(node.value[start] === '/' ? 'linux' : 'win32');
}

function findProblem(server: Server): Problem | undefined {
  const paths = findHomePaths(server);
  const first = paths[0];
  if (first) {
    const countSuffix = paths.length > 1 ? ` (and ${formatCount(paths.length - 1, 'more path')} in the entry)` : '';
    const edits = paths.map(({ node, start, end }) =>
      replaceInString(node, start, end, formatHomeVariable(node, start)),
    );
    return {
      at: getValueSpan(first.node, first.start, first.end),
      message: `${formatField(server, first.node)}${countSuffix} is in one user's home directory, so the server fails for other users`,
      help: `use a path inside the project, a program on the PATH, or ${formatHomeVariable(first.node, first.start)}`,
      fix: createUnsafeFix('use a variable for the home directory', ...edits),
    };
  }
  const { command } = server.entry;
  if (!command) return undefined;
  const isWindowsOnly =
    /^[A-Za-z]:[\\/]|\.(?:exe|cmd|bat)$/i.test(command.value) ||
    /^(?:cmd|powershell|wsl)$/.test(getProgramName(command.value));
  if (!isWindowsOnly) return findHomebrewProblem(server, command) ?? findDrivePath(server);
  if (containsPlaceholder(command.value)) return undefined;
  return {
    at: command,
    message: `${formatServerName(server)} uses a Windows-only program, so it fails on macOS and Linux`,
    help: 'use a cross-platform program, and move this entry to your local scope',
  };
}

export default defineRule({
  id: 'machine-specific-path',
  category: 'portability',
  severity: 'warning',
  summary: 'A shared file works on one machine or system only',
  hasFix: true,
  serverFilter: /\/(?:users|home|root|opt|usr)\b|\\|[\0=][a-z]:\/|\.(?:exe|bat)|cmd|powershell|wsl/i,
  server(server, { workspace, report }) {
    const problem = server.scope === 'managed' ? undefined : findProblem(server);
    if (problem && !isPersonal(workspace, server.file)) report(problem);
  },
});
