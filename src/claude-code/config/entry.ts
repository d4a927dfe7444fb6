import { http, stdio, ws } from '#validators/entry';
import type { Entry, EntryError, Field, Transport } from '../../model/config.ts';
import { findSchemaViolations, type Validator } from '../../model/schema-validation.ts';
import type { Json, JsonString, Property } from '../../syntax/document.ts';
import { getArrayItems, getObject, getProperties, getProperty, getString, isString } from '../../syntax/json.ts';
import { findReferences } from '../../syntax/references.ts';
import { findClosestMatch } from '../../util/closest-match.ts';
import { KEY_ALIASES, TYPE_ALIASES } from './other-clients.ts';

const VALIDATORS: Readonly<Record<Transport, Validator>> = { stdio, http, sse: http, ws };

/** Types that only a program which embeds Claude Code may register. */
export const HOST_ONLY_TYPES: readonly string[] = ['sdk', 'claudeai-proxy', 'sse-ide', 'ws-ide'];

export const TRANSPORT_TYPES: ReadonlyMap<string, Transport> = new Map([
  ['stdio', 'stdio'],
  ['http', 'http'],
  ['streamable-http', 'http'],
  ['sse', 'sse'],
  ['ws', 'ws'],
]);

const OTHER_TYPE_NAMES: ReadonlyMap<string, Transport> = new Map([...TRANSPORT_TYPES, ...TYPE_ALIASES]);

/** The spellings of the required keys, `url` and `command`. */
const OTHER_KEY_NAMES: ReadonlyMap<string, 'url' | 'command'> = new Map(
  (['url', 'command'] as const).flatMap((key) => [
    [key, key] as const,
    ...[...KEY_ALIASES].filter(([, target]) => target === key).map(([alias]) => [alias, key] as const),
  ]),
);

export function parseTransportName(type: string): Transport | undefined {
  return OTHER_TYPE_NAMES.get(type) ?? OTHER_TYPE_NAMES.get(findClosestMatch(type, OTHER_TYPE_NAMES.keys()) ?? '');
}

const KEYS = new Map(
  [stdio, http, ws].map((validator) => [validator, ['type', ...Object.keys(validator.schema.properties)]]),
);
const OAUTH_SCHEMAS = http.schema.properties.oauth.properties;

export const OAUTH_KEYS: readonly string[] = Object.keys(OAUTH_SCHEMAS);

/** Returns the keys that Claude Code reads in an entry of `transport`. */
export function getEntryKeys(transport: Transport): readonly string[] {
  return KEYS.get(VALIDATORS[transport]) ?? [];
}

/** Returns the required JSON type of `key` in an entry or in its `oauth` object. */
export function getKeyType(key: string): string | undefined {
  const type = (stdio.schema.properties[key] ?? http.schema.properties[key] ?? OAUTH_SCHEMAS[key])?.type;
  return type === 'integer' ? 'number' : type;
}

/** Returns the property that specifies the transport under a key other than `type`. */
export function findTypeAlias(node: Json): Property<JsonString> | undefined {
  const candidates = getProperties(node).filter(isString);
  return candidates.find(
    ({ key, value }) => /^(?:transport(?:_?type)?|type)$/i.test(key.value) && parseTransportName(value),
  );
}

export function isServerLike(node: Json): boolean {
  if (getProperty(node, 'command') || getString(node, 'serverUrl') || getString(node, 'httpUrl')) return true;
  if (!getString(node, 'url')) return false;
  // Authors and repositories have a `url` too.
  const type = getString(node, 'type');
  return type
    ? parseTransportName(type.value) !== undefined
    : !getProperty(node, 'name') && !getProperty(node, 'email');
}

export function isCompleteSdkEntry(node: Json): boolean {
  return getProperty(node, 'type')?.value === 'sdk' && getString(node, 'name') !== undefined;
}

/** A well-formed entry of a type that only a program which embeds Claude Code can start. */
function isHostOnly(node: Json): boolean {
  const type = getString(node, 'type')?.value;
  return type === 'sdk' ? isCompleteSdkEntry(node) : HOST_ONLY_TYPES.includes(type ?? '');
}

/** To a plugin, an entry of a host-only type is well formed, though it never starts. */
export function isMalformed(node: Json, errors: readonly EntryError[]): boolean {
  return errors.length > 0 && !isHostOnly(node);
}

export function isAlwaysLoaded(node: Json | undefined): boolean {
  return getProperty(node, 'alwaysLoad')?.value === true;
}

/** Returns the property that another client uses for a required field that `node` lacks. */
function findForeignField(node: Json): (EntryError & { reason: 'foreign-field' }) | undefined {
  const command = getProperty(node, 'command');
  if (command?.type === 'string') return undefined;
  if (command && (getArrayItems(command).length > 0 || getString(command, 'path')))
    return { reason: 'foreign-field', node: command, suggestion: 'command' };
  if (command || getProperty(node, 'url')) return undefined;
  for (const property of getProperties(node)) {
    if (isServerLike(property)) return { reason: 'foreign-field', node: property, suggestion: 'entry' };
    const suggestion =
      isString(property) && OTHER_KEY_NAMES.get(findClosestMatch(property.key.value, OTHER_KEY_NAMES.keys()) ?? '');
    if (suggestion) return { reason: 'foreign-field', node: property, suggestion };
  }
  return undefined;
}

function inferTransport(node: Json, url: Json | undefined): Transport {
  if (!url) return 'stdio';
  const typeAlias = findTypeAlias(node);
  const aliasTransport = typeAlias && parseTransportName(typeAlias.value);
  if (aliasTransport && aliasTransport !== 'stdio') return aliasTransport;
  return isString(url) && /^wss?:/i.test(url.value) ? 'ws' : 'http';
}

/** Validates `node` as Claude Code does, but continues after the first error with the inferred transport. */
export function readEntry(node: Json): { entry: Entry; errors: EntryError[] } {
  const type = getProperty(node, 'type');
  const declared = type?.type === 'string' ? TRANSPORT_TYPES.get(type.value) : undefined;
  const foreign = findForeignField(node);
  const url =
    foreign?.suggestion === 'url' ? foreign.node : getProperty(node, 'command') ? undefined : getProperty(node, 'url');
  const transport = declared ?? inferTransport(node, url);
  const errors: EntryError[] = foreign ? [foreign] : [];

  if (!type && url && !foreign) errors.push({ reason: 'url-without-type' });
  if (type && !declared) {
    errors.push(
      isString(type)
        ? { reason: 'unknown-type', node: type }
        : { reason: 'invalid-field', node: type, expected: { type: 'string' } },
    );
  }
  for (const error of findSchemaViolations(VALIDATORS[transport], node)) {
    const isExplained = error.node === node ? errors.length > 0 : error.node === foreign?.node;
    if (!isExplained) errors.push({ reason: 'invalid-field', ...error });
  }
  return { entry: collectFields(node, transport, type), errors };
}

const EMPTY_ARRAY: readonly never[] = [];
export const OTHER_KEY_MARKER = '\x01';

/** Avoids copying an array of only strings: a filtered copy retains spare capacity for the lifetime of the workspace. */
function filterStrings<Item extends Json>(list: readonly Item[]): readonly (Item & JsonString)[] {
  return list.every(isString) ? list : list.filter(isString);
}

function collectFields(node: Json, transport: Transport, type: Json | undefined): Entry {
  const isLocal = transport === 'stdio';
  const endpoint = getString(node, isLocal ? 'command' : 'url');
  const list = isLocal ? getProperty(node, 'args') : undefined;
  const args = list ? filterStrings(getArrayItems(list)) : EMPTY_ARRAY;
  const map = getProperty(node, isLocal ? 'env' : 'headers');
  const pairs = map ? filterStrings(getProperties(map)) : EMPTY_ARRAY;
  const readCount = (type ? 1 : 0) + (endpoint ? 1 : 0) + (list ? 1 : 0) + (map ? 1 : 0);
  const hasOtherKeys = node.type === 'object' && node.value.size > readCount;
  const headersHelper = hasOtherKeys && !isLocal ? getString(node, 'headersHelper') : undefined;

  const fields: Field[] = [];
  // `join` gives a flat string. A concatenation would keep its pieces, and be copied at the first search.
  const textParts = ['', headersHelper?.value ?? ''];
  const addField = (field: JsonString): void => {
    const isPair = field.parent === map;
    const role = isPair ? (isLocal ? 'env' : 'header') : !isLocal ? 'url' : field === endpoint ? 'command' : 'argument';
    fields.push({ role, node: field, references: findReferences(field.value) });
    if (isPair && field.key) textParts.push(field.key.value);
    textParts.push(field.value);
  };
  if (endpoint) addField(endpoint);
  args.forEach(addField);
  pairs.forEach(addField);
  if (hasOtherKeys)
    for (const property of getProperties(node))
      if (![type, endpoint, list, map].includes(property)) textParts.push(OTHER_KEY_MARKER + property.key.value);
  textParts.push('');

  return {
    transport,
    command: isLocal ? endpoint : undefined,
    args,
    env: isLocal ? pairs : EMPTY_ARRAY,
    url: isLocal ? undefined : endpoint,
    headers: isLocal ? EMPTY_ARRAY : pairs,
    headersHelper,
    oauth: hasOtherKeys && !isLocal && transport !== 'ws' ? getObject(node, 'oauth') : undefined,
    // The copy has no spare capacity.
    fields: fields.slice(),
    text: textParts.join('\0'),
  };
}
