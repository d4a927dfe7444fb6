import { type Context, createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import type { Entry, Server } from '../src/model/config.ts';
import {
  type ContainerRun,
  getInvocation,
  getProgramName,
  parseContainerRun,
} from '../src/model/launcher-arguments.ts';
import { getSliceText, type LauncherOption } from '../src/model/launcher-options.ts';
import { quoteText } from '../src/secrets/redact.ts';
import type { JsonString, Property } from '../src/syntax/document.ts';
import { type Edit, insertItemsAfter, insertItemsBefore, removeNode, replaceValue } from '../src/syntax/edits.ts';
import { getArrayItems, getItemIndex } from '../src/syntax/json.ts';
import { findReferences, formatReference } from '../src/syntax/references.ts';
import { formatCount } from '../src/util/format.ts';
import { formatField, formatServerName } from './support/messages.ts';

const INCOMPATIBLE_FLAGS = [
  [
    't',
    'tty',
    'requires a terminal, which Claude Code does not provide, so the container fails or corrupts its messages',
  ],
  ['d', 'detach', 'runs the container in the background, so Claude Code cannot connect to its stdin and stdout'],
] as const;

const REFERENCE_HELP = 'write it in the form ${NAME}';

/** Excludes keys that are used as comments, such as `_COMMENT`. */
const VARIABLE_KEY = /^(?!comment|note$)[a-z]\w*$/i;
/** Variables that the Docker or Podman client, its credential helpers or its shell read themselves. */
const CLIENT_VARIABLE =
  /^(?:(?:DOCKER|PODMAN|CONTAINERS?|BUILDX|XDG|SSH|DBUS|MSYS2?|SSL_CERT)_\w+|\w+_PROXY|PATH|HOME|TMPDIR|REGISTRY_AUTH_FILE|USERPROFILE|(?:LOCAL)?APPDATA|Program(?:Files|Data)|SystemRoot)$/i;

function findFlag({ options }: ContainerRun, letter: string, longName: string): JsonString | undefined {
  const option = options.findLast(({ name }) => name === `-${letter}` || name === `--${longName}`);
  return option?.value && /^(?:f|false|0)$/i.test(getSliceText(option.value)) ? undefined : option?.node;
}

function removeFlag(flag: JsonString, letter: string): Edit {
  return /^-\w\w/.test(flag.value) ? replaceValue(flag, flag.value.replace(letter, '')) : removeNode(flag);
}

function checkContainer(server: Server, run: ContainerRun, { report }: Context): void {
  if (!findFlag(run, 'i', 'interactive') && !run.image?.value.startsWith('${')) {
    report({
      at: run.verb,
      message: `${formatServerName(server)} starts its container without -i, so the server has no stdin and the connection closes`,
      help: `add "-i" after "${run.verb.value}"`,
      fix: createUnsafeFix('add "-i"', insertItemsAfter(run.verb, ['-i'])),
    });
  }
  for (const [letter, longName, effect] of INCOMPATIBLE_FLAGS) {
    const flag = findFlag(run, letter, longName);
    if (!flag) continue;
    report({
      at: flag,
      message: `-${letter} in ${formatServerName(server)} ${effect}`,
      help: `remove -${letter}`,
      fix: createUnsafeFix(`remove -${letter}`, removeFlag(flag, letter)),
    });
  }
}

/** Returns the properties of `env` that neither reach the container nor configure the client. */
function findUnforwardedVariables({ env, args }: Entry, { options, image }: ContainerRun): Property<JsonString>[] {
  const mayForwardAny = ({ name, value }: LauncherOption): boolean =>
    name === '--env-file' ||
    name === '--env-host' ||
    ((name === '-e' || name === '--env') && value !== undefined && /^[^=]*[*$]/.test(getSliceText(value)));
  if (!image || image.value.startsWith('${') || options.some(mayForwardAny)) return [];
  const usedNames = new Set([
    ...args.filter(({ start }) => start < image.start).flatMap(({ value }) => value.match(/[\w.-]+/g) ?? []),
    ...options.flatMap(({ value }) => (value ? getSliceText(value).split('=', 1) : [])),
    ...args.flatMap(({ value }) => findReferences(value).map(({ name }) => name)),
  ]);
  return env.filter(
    ({ key }) => VARIABLE_KEY.test(key.value) && !usedNames.has(key.value) && !CLIENT_VARIABLE.test(key.value),
  );
}

function checkForwardedVariables(server: Server, run: ContainerRun, { report }: Context): void {
  const [first, ...others] = findUnforwardedVariables(server.entry, run);
  if (!first) return;
  const countSuffix = others.length > 0 ? ` (and ${formatCount(others.length, 'more variable')})` : '';
  const help = `add "-e", ${quoteText(first.key.value)} to "args" before the ${run.verb.value === 'run' ? 'image' : 'container name'}${others.length > 0 ? ', and the same for each other variable' : ''}`;
  report({
    at: first.key,
    severity: 'warning',
    message: `${formatField(server, first)}${countSuffix} is not forwarded with -e, so it is not set in the container`,
    help,
    fix: createUnsafeFix(
      'forward the variables with -e',
      insertItemsAfter(
        run.verb,
        [first, ...others].flatMap(({ key }) => ['-e', key.value]),
      ),
    ),
  });
}

function checkCmd(server: Server, command: JsonString, { report }: Context): void {
  const { args } = server.entry;
  const first = args.find(({ value }) => !/^\/[^ck](?::\w+)?$/i.test(value));
  if (/^\/[ck](?:\s|$)/i.test(first?.value ?? '')) return;
  // Git Bash converts /c to a drive path in the arguments of `claude mcp add`.
  const isMisspelledFlag = /^(?:C:[/\\]?|-c|\/\/c)$/i.test(first?.value ?? '');
  const help = isMisspelledFlag ? 'write "/c"' : 'make "/c" the first argument';
  report({
    at: first ?? command,
    message: `${formatServerName(server)} starts cmd without /c${first?.value.startsWith('C:') && isMisspelledFlag ? ' (a shell converted it to a drive path)' : ''}, so cmd runs nothing and waits for input`,
    help,
    fix:
      first && createUnsafeFix(help, isMisspelledFlag ? replaceValue(first, '/c') : insertItemsBefore(first, ['/c'])),
  });
}

/** `mcp dev` and `fastmcp dev` start the MCP Inspector, which does not serve on stdio. */
function checkInspectorCommand(server: Server, command: JsonString, { report }: Context): void {
  const { args } = server.entry;
  const previousArguments = [command, ...args];
  const subcommand = args.find(
    ({ value }, index) =>
      value === 'dev' && /^(?:fast)?mcp$/.test(getProgramName(previousArguments[index]?.value ?? '')),
  );
  const node = subcommand ?? args.find(({ value }) => /(?:^|[ /])(?:fast)?mcp dev /.test(value));
  if (!node || !args.some(({ value }) => /\.py\b/.test(value))) return;
  const help = 'replace "dev" with "run"';
  report({
    at: node,
    message: `${formatServerName(server)} runs mcp dev, which starts the MCP Inspector and does not respond on stdio`,
    help,
    fix: subcommand && createUnsafeFix(help, replaceValue(subcommand, 'run')),
  });
}

function checkBareNames(server: Server, { report }: Context): void {
  const { args, env, headers } = server.entry;
  const reportName = (node: JsonString, name: string, suggestion: string): void =>
    report({
      at: node,
      severity: 'warning',
      message: `${formatField(server, node)} is the name of a variable, so the server receives the name instead of the value`,
      help: REFERENCE_HELP,
      fix: createUnsafeFix(
        REFERENCE_HELP,
        replaceValue(
          node,
          node.value.replace(name, () => suggestion),
        ),
      ),
    });
  for (const argument of args.filter(({ value }) => /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(value))) {
    const flag = String(getArrayItems(argument.parent)[getItemIndex(argument) - 1]?.value);
    // `-e NAME` and `--token-env NAME` expect a variable name.
    const variable =
      /^-(?!e$)/.test(flag) && !/env|var|name/i.test(flag)
        ? env.find(({ key }) => key.value === argument.value)
        : undefined;
    if (variable)
      reportName(
        argument,
        argument.value,
        /^\$\{\w+\}$/.test(variable.value) ? variable.value : formatReference(argument.value),
      );
  }
  for (const pair of env)
    if (pair.value === pair.key.value && pair.value.includes('_'))
      reportName(pair, pair.value, formatReference(pair.value));
  for (const header of headers) {
    const name = /^(?:\w+ )?(?!YOUR_)((?:[A-Z]+_)+(?:TOKEN|KEY|PAT))$/.exec(header.value)?.[1];
    if (name) reportName(header, name, formatReference(name));
  }
}

export default defineRule({
  id: 'launcher-mistake',
  category: 'behaviour',
  severity: 'error',
  summary: 'The command line of a server cannot work as written',
  hasFix: true,
  serverFilter: /_[A-Za-z\d]*\0|[\0 ]dev[\0 ]|cmd|docker|podman/i,
  server(server, context) {
    const { command } = server.entry;
    checkBareNames(server, context);
    if (!command) return;
    checkInspectorCommand(server, command, context);
    if (getProgramName(command.value) === 'cmd') checkCmd(server, command, context);
    const invocation = getInvocation(server.entry);
    const run = invocation && parseContainerRun(invocation);
    if (!run) return;
    checkContainer(server, run, context);
    checkForwardedVariables(server, run, context);
  },
});
