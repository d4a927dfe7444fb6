import {
  readNumber,
  readNumberOrZero,
  readPlainNumber,
  readToolSearch,
} from '../src/claude-code/config/client-variables.ts';
import { defineRule } from '../src/engine/rule.ts';
import { getStartSpan } from '../src/syntax/document.ts';
import { getProperties, getProperty } from '../src/syntax/json.ts';
import { formatServerName } from './support/messages.ts';

/** Returns the effect and help text if Claude Code ignores or misreads `value`. */
type Validator = (value: string) => readonly [effect: string, help: string] | undefined;

const IGNORED_EFFECT = 'has a value that Claude Code cannot parse, so the default applies';

function createMillisecondsValidator(read: typeof readNumber): Validator {
  return (value) => {
    const number = read(value);
    const help = 'write an integer number of milliseconds without a unit, such as 30000';
    if (number === undefined) return [IGNORED_EFFECT, help];
    return number > 0 && number < 1000
      ? ['is in milliseconds and is below 1000, so the timeout is less than 1 second', help]
      : undefined;
  };
}

const validateCount: Validator = (value) => {
  const number = readNumber(value);
  const isTruncated = number !== undefined && number < 1000 && !/^\s*\d+\s*$/.test(value);
  return number === undefined || isTruncated
    ? [
        isTruncated ? 'is not an integer, so Claude Code reads only its leading digits' : IGNORED_EFFECT,
        'write a positive integer',
      ]
    : undefined;
};

const createEnumValidator =
  (...allowedValues: string[]): Validator =>
  (value) =>
    allowedValues.includes(value.trim()) ? undefined : [IGNORED_EFFECT, `write ${allowedValues.join(' or ')}`];

const validateToolSearch: Validator = (value) => {
  if (/^(?:true|yes|1|on|false|no|0|off)$/i.test(value.trim()) || /^auto(?::(?:\d{1,2}|100)%?)?$/.test(value))
    return undefined;
  return [
    `has an undocumented value, for which Claude Code ${readToolSearch(value) === 100 ? 'disables' : 'enables'} tool search`,
    'write true, false, auto, or auto:N with a percentage',
  ];
};

const VALIDATORS: ReadonlyMap<string, Validator> = new Map([
  ['MCP_TIMEOUT', createMillisecondsValidator(readNumber)],
  ['MCP_TOOL_TIMEOUT', createMillisecondsValidator(readNumber)],
  ['CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT', createMillisecondsValidator(readNumberOrZero)],
  ['CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS', createMillisecondsValidator(readNumberOrZero)],
  ['MAX_MCP_OUTPUT_TOKENS', validateCount],
  ['MCP_SERVER_CONNECTION_BATCH_SIZE', validateCount],
  [
    'CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH',
    (value) => (readPlainNumber(value) ? undefined : [IGNORED_EFFECT, 'write a positive integer with digits only']),
  ],
  ['ENABLE_TOOL_SEARCH', validateToolSearch],
  ['MCP_PROTOCOL_NEGOTIATION', createEnumValidator('auto', 'legacy')],
  ['MCP_SDK_GENERATION', createEnumValidator('v1', 'v2')],
]);

function validateVariable(name: string, value: string): { message: string; help: string } | undefined {
  const [effect, help] = (value !== '' && VALIDATORS.get(name)?.(value)) || [];
  return effect && help ? { message: `${name} ${effect}`, help } : undefined;
}

export default defineRule({
  id: 'invalid-client-variable',
  category: 'behaviour',
  severity: 'warning',
  summary: 'An MCP environment variable of Claude Code is invalid or misplaced',
  modes: ['files', 'session'],
  file({ kind, document }, { report }) {
    if (kind !== 'settings' && kind !== 'managed-settings' && kind !== 'global') return;
    for (const property of getProperties(getProperty(document.root, 'env'))) {
      const problem = validateVariable(property.key.value, String(property.value));
      if (problem) report({ at: property.key, ...problem });
    }
  },
  workspace({ session }, { report }) {
    for (const name of VALIDATORS.keys()) {
      const variable = session?.variables.get(name);
      const problem = variable && !variable.setAt ? validateVariable(name, variable.value) : undefined;
      if (problem && session) report({ at: getStartSpan(session.environment), ...problem });
    }
  },
  serverFilter: new RegExp([...VALIDATORS.keys()].join('|')),
  server(server, { report }) {
    for (const { key } of server.entry.env) {
      if (!VALIDATORS.has(key.value)) continue;
      report({
        at: key,
        severity: 'info',
        message: `${key.value} in this "env" is passed only to ${formatServerName(server)}, so it does not configure Claude Code`,
        help: 'set it in the shell, or under "env" in the settings',
      });
    }
  },
});
