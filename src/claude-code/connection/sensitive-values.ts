// Collects a server's sensitive values: those that it receives, and can therefore reflect in its output.

import type { Field, ServerDefinition } from '../../model/config.ts';
import type { Workspace } from '../../model/workspace.ts';
import { findAssignedValues, findPasswordCandidates } from '../../secrets/command-values.ts';
import { getLabel } from '../../secrets/credentials.ts';
import { findPositionalPasswords } from '../../secrets/positional-passwords.ts';
import { findSensitiveRanges } from '../../secrets/redact-document.ts';
import { isHighEntropy } from '../../secrets/secret-patterns.ts';
import { type LabeledValue, type SensitiveValue, splitSensitiveValue } from '../../secrets/sensitive-value.ts';
import { findPasswordWords } from '../../secrets/unlabeled-passwords.ts';
import type { Range } from '../../syntax/document.ts';
import {
  expandVariables,
  findOptionReferences,
  getOptionValue,
  getServerVariable,
  OPTION_PREFIX,
} from '../config/variables.ts';
import { isFilteredFromHelper } from '../versions/credential-variables.ts';

/** In a message about the config, a shorter value is too often an ordinary word. */
const MIN_MESSAGE_VALUE_LENGTH = 8;

const getVariableName = ({ role, node }: Field): string | undefined => (role === 'env' ? getLabel(node) : undefined);

/** The values of the variables and plugin options that `field` refers to, and its private literal text. */
function collectFieldValues(workspace: Workspace, server: ServerDefinition, field: Field): LabeledValue[] {
  const { node, references } = field;
  const { plugin } = server;
  // `--password=${NAME}` and `?key=${NAME}` label the reference too.
  const getLabels = (start: number): (string | undefined)[] => [
    getLabel(node),
    /([\w-]+)[=:] ?$/.exec(node.value.slice(Math.max(start - 64, 0), start))?.[1],
  ];
  return [
    ...references.map(({ name, start }) => ({
      value: getServerVariable(workspace, server, name)?.value ?? '',
      variable: name,
      labels: getLabels(start),
    })),
    ...(plugin ? findOptionReferences(node.value) : []).map(({ name, start }) => ({
      value: (plugin?.installation && getOptionValue(plugin, name.slice(OPTION_PREFIX.length))) ?? '',
      variable: name,
      labels: getLabels(start),
    })),
    ...findSensitiveRanges(node).map(({ start, end }) => ({
      value: node.value.slice(start, end),
      variable: getVariableName(field),
      labels: getLabels(start),
    })),
  ];
}

/** Lists the complete values of an entry, which no rule's message about its config may contain. */
export function listEntryValues(workspace: Workspace, server: ServerDefinition): string[] {
  const isPublic = (value: string): boolean => server.name.includes(value) || server.file.document.path.includes(value);
  const values: string[] = [];
  for (const field of server.entry.fields) {
    if (field.references.length === 0 && field.node.value.length < MIN_MESSAGE_VALUE_LENGTH) continue;
    for (const { value } of collectFieldValues(workspace, server, field))
      if (value.length >= MIN_MESSAGE_VALUE_LENGTH && !isPublic(value)) values.push(value);
  }
  return values;
}

function collectExpandedValues(workspace: Workspace, server: ServerDefinition, field: Field): LabeledValue[] {
  const { role, node, references } = field;
  if (role === 'command' || role === 'argument') return [];
  const variable = getVariableName(field) ?? (references.length === 1 ? references[0]?.name : undefined);
  return [{ value: expandVariables(workspace, server, node.value), variable, labels: [getLabel(node)] }];
}

/** The passwords in `field` that only their position or form identifies. */
function collectUnlabeledPasswords(field: Field): LabeledValue[] {
  const { node } = field;
  const toValue = ({ start, end }: Range, label?: string): LabeledValue => ({
    value: node.value.slice(start, end),
    variable: getVariableName(field),
    labels: [label],
  });
  return [
    ...findPositionalPasswords(node).map((range) => toValue(range, 'password')),
    ...findPasswordWords(node).map((range) => toValue(range)),
  ];
}

/** The variables that the command line sets, and the arguments that could be passwords. */
function collectCommandValues(workspace: Workspace, server: ServerDefinition): LabeledValue[] {
  const { command, args } = server.entry;
  if (!command) return [];
  const argv = [command, ...args].map(({ value }) => expandVariables(workspace, server, value));
  return [...findAssignedValues(argv), ...args.flatMap(findPasswordCandidates)];
}

/** A process inherits the environment, and a proxy receives its own password. */
function collectInheritedValues({ session }: Workspace, { entry }: ServerDefinition): SensitiveValue[] {
  return (
    [...(session?.variables ?? [])]
      .filter(
        ([name, { value, setAt }]) =>
          /^https?_proxy$/i.test(name) ||
          (entry.transport === 'stdio' && (setAt !== undefined || isFilteredFromHelper(name, value))),
      )
      .flatMap(([variable, { value }]) => splitSensitiveValue({ value, variable }))
      // The entry does not use these, so a tool list that contains a path or URL among them does so by coincidence.
      .map((sensitiveValue) =>
        sensitiveValue.sensitivity === 'private' &&
        /[./\\]/.test(sensitiveValue.value) &&
        !isHighEntropy(sensitiveValue.value, 12)
          ? { ...sensitiveValue, sensitivity: 'setting' }
          : sensitiveValue,
      )
  );
}

/** A Windows program prints an absolute path with backslashes, however it was given. */
function addNativePath({ host }: Workspace, labeledValue: LabeledValue): LabeledValue[] {
  const { value } = labeledValue;
  return host.platform === 'win32' && /^[a-z]:.*\//i.test(value) && host.path.isAbsolute(value)
    ? [labeledValue, { ...labeledValue, value: value.replaceAll('/', '\\') }]
    : [labeledValue];
}

/** All values that `server` receives when it is started or contacted, with their components. */
export function collectSensitiveValues(workspace: Workspace, server: ServerDefinition): SensitiveValue[] {
  const { fields } = server.entry;
  const entryValues = [
    ...fields.flatMap((field) => collectFieldValues(workspace, server, field)),
    ...fields.flatMap((field) => collectExpandedValues(workspace, server, field)),
    ...collectCommandValues(workspace, server),
    ...fields.flatMap(collectUnlabeledPasswords),
  ].flatMap((value) => addNativePath(workspace, value));
  return [...entryValues.flatMap(splitSensitiveValue), ...collectInheritedValues(workspace, server)];
}
