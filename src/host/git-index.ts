// Reads the paths in git's index, as gitformat-index(5) describes it.

import type { GitDirectories } from './git-config.ts';
import type { Host } from './host.ts';
import { toBuffer } from './host.ts';

const MAX_BYTES = 500 * 2 ** 20;
const HEADER_SIZE = 12;
/** The timestamps, device, inode, mode, owner, group and size that start an entry. */
const STAT_SIZE = 40;
/** In the first byte of the flags. */
const EXTENDED_FLAG = 0x40;

interface IndexFile {
  /** One character for each byte, so that string order is git's order. */
  readonly paths: string[];
  /** The data of the `link` extension, which a split index has. */
  readonly link: Buffer | undefined;
}

function readIndexFile(host: Host, path: string, hashSize: number): IndexFile {
  const content = host.read(path, MAX_BYTES);
  if (typeof content === 'string') throw new Error(`cannot read the index: ${content}`);
  const bytes = toBuffer(content);
  const text = bytes.toString('latin1');
  const version = bytes.readUInt32BE(4);
  if (!text.startsWith('DIRC') || version < 2 || version > 4) throw new Error('unsupported index signature or version');

  const paths: string[] = [];
  let offset = HEADER_SIZE;
  for (let remaining = bytes.readUInt32BE(8); remaining > 0; remaining--) {
    const flagsOffset = offset + STAT_SIZE + hashSize;
    let start = flagsOffset + (text.charCodeAt(flagsOffset) & EXTENDED_FLAG ? 4 : 2);
    let prefix = '';
    if (version === 4) {
      // A variable-width integer: how many bytes to remove from the end of the previous path.
      let removedCount = -1;
      do removedCount = (removedCount + 1) * 128 + (bytes.readUInt8(start) & 127);
      while (bytes.readUInt8(start++) & 128);
      const previous = paths.at(-1) ?? '';
      prefix = previous.slice(0, Math.max(previous.length - removedCount, 0));
    }
    const end = text.indexOf('\0', start);
    if (end < 0) throw new Error('unterminated index entry');
    paths.push(prefix + text.slice(start, end));
    // Before version 4, NUL bytes pad each entry to a multiple of 8 bytes.
    offset = version === 4 ? end + 1 : offset + ((end - offset + 8) & ~7);
  }

  let link: Buffer | undefined;
  while (offset < bytes.length - hashSize) {
    const end = offset + 8 + bytes.readUInt32BE(offset + 4);
    if (text.startsWith('link', offset)) link = bytes.subarray(offset + 8, end);
    offset = end;
  }
  if (offset !== bytes.length - hashSize) throw new Error('truncated index');
  return { paths, link };
}

/** The positions below `limit` of the set bits in an EWAH-compressed bitmap. */
function decodeBitmap(bytes: Buffer, limit: number): Set<number> {
  const positions = new Set<number>();
  const wordCount = bytes.readUInt32BE(4);
  const readWord = (index: number): bigint => bytes.readBigUInt64BE(8 + index * 8);
  for (let index = 0, position = 0; index < wordCount && position < limit; ) {
    // A marker word contains 1 repeated bit, 32 bits for the run length in words, and the count of literal words.
    const marker = readWord(index++);
    const runEnd = Math.min(position + Number((marker >> 1n) & 0xffffffffn) * 64, limit);
    if (marker & 1n) while (position < runEnd) positions.add(position++);
    position = runEnd;
    for (let literalCount = Number(marker >> 33n); literalCount > 0; literalCount--) {
      const word = readWord(index++);
      for (let bit = 0n; bit < 64n; bit++, position++) if ((word >> bit) & 1n) positions.add(position);
    }
  }
  return positions;
}

/**
 * The sorted paths in `indexFile`, in Latin-1. That of a sparse directory ends in `/`.
 * Throws when the index is unreadable or corrupt.
 */
export function readIndexPaths(host: Host, { gitDirectory, indexFile }: GitDirectories, hashSize: number): string[] {
  const { paths, link } = readIndexFile(host, indexFile, hashSize);
  const sharedId = link?.toString('hex', 0, hashSize) ?? '';
  if (!link || /^0+$/.test(sharedId)) return paths;
  const shared = readIndexFile(host, host.path.join(gitDirectory, `sharedindex.${sharedId}`), hashSize).paths;
  const deleted = link.length > hashSize ? decodeBitmap(link.subarray(hashSize), shared.length) : undefined;
  // An entry that replaces a shared one has an empty path.
  return [...shared.filter((_, index) => !deleted?.has(index)), ...paths.filter(Boolean)].sort();
}
