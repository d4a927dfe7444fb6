// Indexes that narrow a long list to the items that can match, so that a search does not visit the whole list.

/** A subset of the indexed items. Both methods use the order of the original list. */
export interface Candidates<Item> {
  find(predicate: (item: Item) => unknown): Item | undefined;
  filter(predicate: (item: Item) => unknown): Item[];
}

function mergeBuckets(buckets: readonly (readonly number[])[]): readonly number[] {
  return buckets.length > 1 ? [...new Set(buckets.flat())].sort((left, right) => left - right) : (buckets[0] ?? []);
}

/** Each of `buckets` has ascending indexes into `items`. */
function toCandidates<Item>(items: readonly Item[], buckets: readonly (readonly number[])[]): Candidates<Item> {
  return {
    find(predicate) {
      let first = items.length;
      for (const bucket of buckets)
        first = Math.min(first, bucket.find((index) => index >= first || predicate(items[index] as Item)) ?? first);
      return items[first];
    },
    filter: (predicate) =>
      mergeBuckets(buckets)
        .map((index) => items[index] as Item)
        .filter(predicate),
  };
}

function groupIndexes(keysByIndex: readonly (readonly string[])[]): Map<string, number[]> {
  const buckets = new Map<string, number[]>();
  keysByIndex.forEach((keys, index) => {
    for (const key of keys) {
      const bucket = buckets.get(key);
      if (!bucket) buckets.set(key, [index]);
      else if (bucket.at(-1) !== index) bucket.push(index);
    }
  });
  return buckets;
}

/** Returns a lookup of the `items` that have one of the given keys. The first call builds the index. */
export function createKeyLookup<Item>(
  items: readonly Item[],
  listKeys: (item: Item) => readonly string[],
): (keys: readonly string[]) => Candidates<Item> {
  let buckets: Map<string, number[]> | undefined;
  return (keys) => {
    buckets ??= groupIndexes(items.map(listKeys));
    return toCandidates(
      items,
      keys.map((key) => buckets?.get(key) ?? []),
    );
  };
}

/** The substrings that a text must all contain to match a pattern. */
export type Literals = readonly string[];

/** Indexes each alternative under its literal that the fewest items share, and among those the longest. */
function groupByRarestLiteral(alternativesByIndex: readonly (readonly Literals[])[]): Map<string, number[]> {
  const sharing = groupIndexes(alternativesByIndex.map((alternatives) => alternatives.flat()));
  const countItems = (literal: string): number => sharing.get(literal)?.length ?? 0;
  const selectLiteral = (literals: Literals): string =>
    literals
      .filter(({ length }) => length > 1)
      .sort((a, b) => countItems(a) - countItems(b) || b.length - a.length)[0] ?? '';
  return groupIndexes(alternativesByIndex.map((alternatives) => alternatives.map(selectLiteral)));
}

/** Returns a small integer for the two characters at `offset`. Different pairs can have the same one. */
const encodePrefix = (text: string, offset: number): number =>
  (text.charCodeAt(offset) << 8) ^ text.charCodeAt(offset + 1);

/** Up to this count, a native search for each literal is faster than one pass over the text. */
const MAX_SEARCHED_LITERALS = 32;

/** Returns a function that lists the `literals` that a text contains. Each has no character, or at least two. */
function createLiteralSearch(literals: ReadonlySet<string>): (text: string) => string[] {
  const list = [...literals];
  if (list.length <= MAX_SEARCHED_LITERALS) return (text) => list.filter((literal) => text.includes(literal));
  const lengthsByPrefix = new Map<number, number[]>();
  for (const literal of list.filter(Boolean)) {
    const lengths = lengthsByPrefix.get(encodePrefix(literal, 0)) ?? [];
    if (!lengths.includes(literal.length)) lengths.push(literal.length);
    lengthsByPrefix.set(encodePrefix(literal, 0), lengths);
  }
  return (text) => {
    const found = new Set(literals.has('') ? [''] : undefined);
    for (let offset = 0; offset < text.length - 1; offset++) {
      const lengths = lengthsByPrefix.get(encodePrefix(text, offset));
      if (!lengths) continue;
      for (const length of lengths) {
        const substring = text.slice(offset, offset + length);
        if (literals.has(substring)) found.add(substring);
      }
    }
    return [...found];
  };
}

/**
 * Returns a lookup of the `items` that can match a text. It includes each item for which the text contains all literals
 * of one alternative, and may include others. The first call builds the index.
 */
export function createLiteralLookup<Item>(
  items: readonly Item[],
  listAlternatives: (item: Item) => readonly Literals[],
): (text: string) => Candidates<Item> {
  let buckets: Map<string, number[]> | undefined;
  let findLiterals: ((text: string) => string[]) | undefined;
  const getBucket = (literal: string): number[] => buckets?.get(literal) ?? [];
  return (text) => {
    buckets ??= groupByRarestLiteral(items.map(listAlternatives));
    findLiterals ??= createLiteralSearch(new Set(buckets.keys()));
    return toCandidates(items, findLiterals(text).map(getBucket));
  };
}

/** Marks both ends of `text`, so that as a literal it matches only the whole of another delimited text. */
export const delimitText = (text: string): string => `\0${text}\n`;
