import { isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from 'yaml';
import { createDocument, type Document, MAX_DEPTH, type ParseError, type Scalar } from './document.ts';
import { createTreeBuilder } from './json.ts';
import { type Aliases, exceedsAliasLimits, findUnresolvedAlias, resolveAliases } from './yaml-aliases.ts';

const PARSE_OPTIONS = { uniqueKeys: false, prettyErrors: false };
const MERGE_KEY = '<<';

interface ParsedYaml {
  readonly yaml: ReturnType<typeof parseDocument>;
  readonly aliases: Aliases;
  /** The offset of the first syntax error or unresolved alias. */
  readonly errorOffset: number | undefined;
}

function parseStrictly(source: string): ParsedYaml {
  const yaml = parseDocument(source, PARSE_OPTIONS);
  const aliases: Aliases = source.includes('*') ? resolveAliases(yaml) : new Map();
  return { yaml, aliases, errorOffset: yaml.errors[0]?.pos[0] ?? findUnresolvedAlias(aliases)?.range?.[0] };
}

/**
 * After a parse error, Claude Code retries with two common errors fixed: tab indentation, and an unquoted single-line
 * value that contains `: `, `&`, `*` or brackets.
 */
function parseLeniently(source: string): ParsedYaml {
  const strict = parseStrictly(source);
  if (strict.errorOffset === undefined) return strict;
  const repairedSource = source
    .replace(/^\t+/gm, (tabs) => ' '.repeat(tabs.length))
    .replace(/^([\w-]+: +)([^"'\s].*)$/gm, (line, key: string, value: string) =>
      value.startsWith('&') || parseStrictly(line).errorOffset !== undefined
        ? key + value.replace(/[^\w ,()-]/g, '_')
        : line,
    );
  return parseStrictly(repairedSource);
}

/** A node, and the outermost alias through which it was reached, which determines its source position. */
interface LocatedNode {
  readonly node: unknown;
  readonly alias: Node | undefined;
}

interface Property {
  readonly name: string;
  readonly key: LocatedNode;
  readonly value: LocatedNode;
  readonly isMerged: boolean;
}

function resolveNode(aliases: Aliases, node: unknown, alias: Node | undefined): LocatedNode {
  return isAlias(node) ? { node: aliases.get(node), alias: alias ?? node } : { node, alias };
}

/**
 * Returns the properties of `map` in source order, with merge keys resolved. An explicit key overrides a merged key,
 * and an earlier merge overrides a later one.
 */
function listProperties(aliases: Aliases, map: YAMLMap, alias: Node | undefined): Property[] {
  const listMergedProperties = (source: LocatedNode): Property[] =>
    (isSeq(source.node) ? source.node.items.map((item) => resolveNode(aliases, item, source.alias)) : [source])
      .flatMap((item) => (isMap(item.node) ? listProperties(aliases, item.node, item.alias) : []))
      .map((property) => ({ ...property, isMerged: true }));
  const properties = map.items.flatMap((pair): Property[] => {
    const [key, value] = [resolveNode(aliases, pair.key, alias), resolveNode(aliases, pair.value, alias)];
    if (!isScalar(key.node)) return [];
    const name = String(key.node.value);
    return name === MERGE_KEY ? listMergedProperties(value) : [{ name, key, value, isMerged: false }];
  });
  const names = new Set(properties.filter(({ isMerged }) => !isMerged).map(({ name }) => name));
  return properties.filter(({ name, isMerged }) => !isMerged || (!names.has(name) && names.add(name)));
}

/** Parses the YAML in `text.slice(start, end)` into the same node types as JSON. */
export function parseFrontMatter(path: string, text: string, start: number, end: number): Document {
  const document = createDocument(path, text, 'yaml');
  const tree = createTreeBuilder(document);
  const { yaml, aliases: allAliases, errorOffset } = parseLeniently(text.slice(start, end));
  const isOverLimit = exceedsAliasLimits(yaml, allAliases, end - start);
  const aliases: Aliases = isOverLimit ? new Map() : allAliases;

  function getRange({ node, alias }: LocatedNode): [number, number] {
    const [rangeStart = 0, rangeEnd = 0] = (alias ?? (node as Node)).range ?? [];
    return [start + rangeStart, start + rangeEnd];
  }

  function addNode(located: LocatedNode, depth: number): void {
    const { node, alias } = located;
    if (!isNode(node) || !node.range || depth > MAX_DEPTH) return;
    const [rangeStart, rangeEnd] = getRange(located);
    if (isScalar(node)) {
      tree.scalar(toScalar(node.value), rangeStart, rangeEnd);
    } else if (isSeq(node)) {
      tree.open('array', rangeStart);
      for (const item of node.items) addNode(resolveNode(aliases, item, alias), depth + 1);
      tree.close(rangeEnd);
    } else if (isMap(node)) {
      tree.open('object', rangeStart);
      for (const { name, key, value } of listProperties(aliases, node, alias)) {
        tree.key(name, ...getRange(key));
        addNode(value, depth + 1);
      }
      tree.close(rangeEnd);
    }
  }

  function addError(kind: ParseError['kind'], offset: number): void {
    const errorStart = Math.min(start + offset, end);
    document.syntaxErrors.push({ document, kind, start: errorStart, end: errorStart + 1 });
  }

  addNode({ node: yaml.contents, alias: undefined }, 0);
  if (errorOffset !== undefined) addError('yaml', errorOffset);
  else if (isOverLimit) addError('yaml-alias-limit', [...allAliases.keys()][0]?.range?.[0] ?? 0);
  return document;
}

function toScalar(value: unknown): Scalar['value'] {
  return value === null || typeof value === 'number' || typeof value === 'boolean' ? value : String(value);
}
