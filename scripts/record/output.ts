// Helpers for parsing the output and files that Claude Code produces.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Launched } from '../../testkit/conformance.ts';

/** Maps patterns in the output of Claude Code to codes. The first match is used. */
export type OutputPatterns<Code extends string = string> = readonly (readonly [RegExp, Code])[];

/** Throws, so that a changed message is not recorded as the absence of a diagnostic. */
export function throwUnrecognized(text: string): never {
  throw new Error(`unrecognized output: ${text}`);
}

export function classifyOutput<Code extends string>(patterns: OutputPatterns<Code>, text: string): Code {
  return patterns.find(([pattern]) => pattern.test(text))?.[1] ?? throwUnrecognized(text);
}

export function readFileOrEmpty(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

export function parseJsonLines<Line>(text: string): Line[] {
  return text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
}

/** Returns the arguments, variables and working directory that the case's `spy.cjs` recorded. */
export function readLaunched(root: string): Launched | undefined {
  const text = readFileOrEmpty(join(root, 'launched.json'));
  return text ? JSON.parse(text.replaceAll(root, '{{ROOT}}')) : undefined;
}

/** Returns the labels of the `touch {{ROOT}}/ran.LABEL` servers that ran, which identify the effective definitions. */
export function readStartedLabels(root: string): string[] {
  return readdirSync(root)
    .flatMap((name) => /^ran\.(.*)/.exec(name)?.[1] ?? [])
    .sort();
}

export function omitIfEmpty<Item>(items: readonly Item[]): readonly Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function compareByName(left: { readonly name: string }, right: { readonly name: string }): number {
  return left.name < right.name ? -1 : 1;
}
