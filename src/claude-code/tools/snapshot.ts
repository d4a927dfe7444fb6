// Redacted copies of a tool list, for saved lists and the lock file.

import type { ToolList } from '../../model/tool.ts';
import type { SensitiveValue } from '../../secrets/sensitive-value.ts';
import { findSecretsInToolText, findValuesInToolText, redactToolText } from '../../secrets/server-text.ts';
import type { Json, JsonKey } from '../../syntax/document.ts';
import { applyEdits, replaceRange } from '../../syntax/edits.ts';
import { getProperties } from '../../syntax/json.ts';
import { compareStrings } from '../../util/format.ts';
import { memoize } from '../../util/memoize.ts';
import { computeSha256 } from '../../util/sha256.ts';

/** The keys and fixed values of a list and its schemas. A password that equals one must not change their meaning. */
const KEYWORDS: ReadonlySet<string> = new Set(
  `resultType complete cacheScope public private instructions inputSchema outputSchema description annotations
  object string number integer boolean properties additionalProperties patternProperties propertyNames required default
  format pattern minimum maximum definitions $schema tools name title type array null items enum const`.split(/\s+/),
);
const DIALECT = /^https?:\/\/json-schema\.org\/draft[-/][\d-]+\/schema#?$/;
const PROSE_KEYS: readonly unknown[] = ['description', 'instructions', 'title'];

const isKeyword = (text: string): boolean => KEYWORDS.has(text) || DIALECT.test(text);

/** Returns the redacted form of a key or scalar, or `text` itself. */
type Redactor = (text: string, node: Json | JsonKey) => string | number;

function copyRedacted(node: Json, redactText: Redactor, isSorted: boolean): unknown {
  if (node.type === 'array') return node.value.map((item) => copyRedacted(item, redactText, isSorted));
  if (node.type !== 'object') {
    const redacted = redactText(String(node.value), node);
    return redacted === String(node.value) ? node.value : redacted;
  }
  const entries = getProperties(node).map(
    (property) =>
      [String(redactText(property.key.value, property.key)), copyRedacted(property, redactText, isSorted)] as const,
  );
  return Object.fromEntries(isSorted ? entries.sort(([a], [b]) => compareStrings(a, b)) : entries);
}

/**
 * The list as `mcpvet tools` reads it. A replacement has the type and length of its secret, and in a name also its
 * validity and uniqueness, so that each rule gives the same result as for the live list.
 */
export function toSavedList({ document: { root }, sensitiveValues }: ToolList): unknown {
  const findSecrets = memoize((text: string) => (isKeyword(text) ? [] : findSecretsInToolText(text, sensitiveValues)));
  let secretCount = 0;
  const getNameReplacement = memoize((secret: string) => {
    const prefix = /[^\w.-]/.test(secret) ? '*' : secret.includes('.') ? '.' : 'x';
    return prefix + String(secretCount++).padStart(secret.length - 1, 'x');
  });
  const redactText: Redactor = (text, node) => {
    const matches = findSecrets(text);
    if (matches.length === 0) return text;
    if (node.type === 'number') return Number(text.replace(/\d/g, '1'));
    const isProse = node.type !== 'key' && PROSE_KEYS.includes(node.key?.value);
    const getReplacement = (secret: string): string =>
      isProse ? '*'.repeat(secret.length) : getNameReplacement(secret);
    return applyEdits(
      text,
      matches.map((match) => replaceRange(match, getReplacement(text.slice(match.start, match.end)))),
    );
  };
  return root && copyRedacted(root, redactText, false);
}

/** `text` with `null` in the position of each of `values`: a rotated credential is no change, and no hash confirms a guess. */
function splitAtValues(text: string, values: readonly SensitiveValue[]): string | (string | null)[] {
  const matches = isKeyword(text) ? [] : findValuesInToolText(text, values);
  if (matches.length === 0) return text;
  const parts = matches.flatMap(({ start }, index) => [text.slice(matches[index - 1]?.end ?? 0, start), null]);
  return [...parts, text.slice(matches.at(-1)?.end)];
}

/** Returns a function that hashes all of a tool or an instruction text but the occurrences of `values`. */
export function createItemHasher(values: readonly SensitiveValue[]): (node: Json) => string {
  const splitText = memoize((text: string) => splitAtValues(text, values));
  const serializeScalar = (value: unknown): string => {
    const parts = splitText(String(value));
    return typeof parts === 'string' ? JSON.stringify(value) : `<${JSON.stringify(parts)}>`;
  };
  const serializeNode = (node: Json): string => {
    if (node.type === 'array') return `[${node.value.map(serializeNode).join()}]`;
    if (node.type !== 'object') return serializeScalar(node.value);
    return `{${getProperties(node)
      .map((property) => `${serializeScalar(property.key.value)}:${serializeNode(property)}`)
      .sort()
      .join()}}`;
  };
  return (node) => computeSha256(serializeNode(node));
}

export interface LockedItem {
  readonly content: unknown;
  readonly sha256: string;
}

export interface LockedServer {
  /** The config file that defines it, relative to the lock file. */
  readonly source?: string | undefined;
  /** It is defined outside the repository, and was named on the command line. */
  readonly personal?: true | undefined;
  /** Its items were written in version 1 of the lock file, and the server has not been probed for an update since. */
  readonly itemVersion?: 1 | undefined;
  readonly instructions?: LockedItem | undefined;
  readonly tools: Readonly<Record<string, LockedItem>>;
}

export interface LiveItem extends LockedItem {
  readonly node: Json;
}

/** The instructions, and the tools by redacted name in sorted order. */
export function createLiveItems({ tools, instructions, sensitiveValues }: ToolList): {
  instructions: LiveItem | undefined;
  tools: Map<string, LiveItem>;
} {
  const redactText = memoize((text: string) => (isKeyword(text) ? text : redactToolText(text, sensitiveValues)));
  const hashItem = createItemHasher(sensitiveValues);
  const createItem = (node: Json): LiveItem => ({
    node,
    content: copyRedacted(node, redactText, true),
    sha256: hashItem(node),
  });
  const items = new Map<string, LiveItem>();
  for (const { name, node } of tools) {
    if (!name) continue;
    // Claude Code may keep any one of several tools with the same name, so all are locked.
    const [key, item] = [redactText(name.value), createItem(node)];
    items.set(items.has(key) ? `${key} ${item.sha256.slice(0, 8)}` : key, item);
  }
  return {
    instructions: instructions && createItem(instructions),
    tools: new Map([...items].sort(([a], [b]) => compareStrings(a, b))),
  };
}

export function toLockedServer(list: ToolList): LockedServer {
  const { instructions, tools } = createLiveItems(list);
  const toLockedItem = ({ content, sha256 }: LiveItem): LockedItem => ({ content, sha256 });
  return {
    instructions: instructions && toLockedItem(instructions),
    tools: Object.fromEntries(Array.from(tools, ([name, item]) => [name, toLockedItem(item)])),
  };
}
