import { distance } from 'fastest-levenshtein';
import { memoize } from './memoize.ts';

export const normalizeWord = (word: string): string => word.toLowerCase().replace(/[\s_.-]/g, '');

const getMaxEditCount = ({ length }: string): number => (length < 3 ? 0 : length < 8 ? 1 : 2);

function isTransposition(left: string, right: string): boolean {
  const mismatchIndex = [...left].findIndex((character, index) => character !== right[index]);
  return (
    `${left.slice(0, mismatchIndex)}${left[mismatchIndex + 1]}${left[mismatchIndex]}${left.slice(mismatchIndex + 2)}` ===
    right
  );
}

/** Compares two words, ignoring letter case and separators. */
export function isEqualNormalized(left: string, right: string): boolean {
  return normalizeWord(left) === normalizeWord(right);
}

/** Returns the candidate of which `word` is most likely a typo, if any is close enough. */
export function findClosestMatch(word: string, candidates: Iterable<string>): string | undefined {
  const normalized = normalizeWord(word);
  let closest: string | undefined;
  let maxEditCount = getMaxEditCount(normalized);
  for (const candidate of candidates) {
    const normalizedCandidate = normalizeWord(candidate);
    if (Math.abs(normalizedCandidate.length - normalized.length) > maxEditCount) continue;
    const levenshteinDistance = distance(normalized, normalizedCandidate);
    const editCount =
      levenshteinDistance === 2 && isTransposition(normalized, normalizedCandidate) ? 1 : levenshteinDistance;
    if (editCount > maxEditCount) continue;
    closest = candidate;
    maxEditCount = editCount - 1;
  }
  return closest;
}

interface TrieNode {
  readonly children: Map<string, TrieNode>;
  /** The index of the first word that ends at this node. */
  index?: number;
}

function createTrie(words: readonly string[]): TrieNode {
  const root: TrieNode = { children: new Map() };
  words.forEach((word, index) => {
    let node = root;
    for (const character of word.split('')) {
      const child = node.children.get(character) ?? { children: new Map() };
      node.children.set(character, child);
      node = child;
    }
    node.index ??= index;
  });
  return root;
}

/** Returns the ascending indexes of the words that are at most `maxEditCount` edits or transpositions from `word`. */
function searchTrie(root: TrieNode, word: string, maxEditCount: number): number[] {
  const indexes = new Set<number>();
  const visitEdits = (node: TrieNode, offset: number, editCount: number): void => {
    for (const child of node.children.values()) {
      visit(child, offset, editCount);
      visit(child, offset + 1, editCount);
    }
    visit(node, offset + 1, editCount);
    visit(node.children.get(word.charAt(offset + 1))?.children.get(word.charAt(offset)), offset + 2, editCount);
  };
  function visit(start: TrieNode | undefined, startOffset: number, editCount: number): void {
    for (let node = start, offset = startOffset; node && offset <= word.length; offset++) {
      if (offset === word.length && node.index !== undefined) indexes.add(node.index);
      if (editCount < maxEditCount) visitEdits(node, offset, editCount + 1);
      node = node.children.get(word.charAt(offset));
    }
  }
  visit(root, 0, 0);
  return [...indexes].sort((left, right) => left - right);
}

/** Returns `findClosestMatch` for many words and the same `candidates`. It compares a word only with similar ones. */
export function createClosestMatchFinder(candidates: readonly string[]): (word: string) => string | undefined {
  let trie: TrieNode | undefined;
  return memoize((word: string) => {
    trie ??= createTrie(candidates.map(normalizeWord));
    const normalized = normalizeWord(word);
    for (let editCount = 0; editCount <= getMaxEditCount(normalized); editCount++) {
      const similar = searchTrie(trie, normalized, editCount).map((index) => candidates[index] as string);
      if (similar.length > 0) return findClosestMatch(word, similar);
    }
    return undefined;
  });
}
