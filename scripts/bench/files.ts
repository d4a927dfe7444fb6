// Writes benchmark inputs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** File contents by relative path. An object is written as JSON. */
export type Files = Readonly<Record<string, string | object>>;

export function createArray<Item>(count: number, createItem: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => createItem(index));
}

export function createRecord<Value>(
  count: number,
  createEntry: (index: number) => readonly [string, Value],
): Record<string, Value> {
  return Object.fromEntries(createArray(count, createEntry));
}

/** Creates the directory `name` with the subdirectories `project`, `home` and `managed`, and returns its path. */
export function createRoot(directory: string, name: string): string {
  const root = join(directory, name);
  for (const part of ['project', 'home', 'managed']) mkdirSync(join(root, part), { recursive: true });
  return root;
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}
