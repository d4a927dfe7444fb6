// Skips a test that needs a feature that this machine lacks, and prints the reason.
import { lstatSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type TestContext, TestRunner } from 'vitest';
import { memoize } from '../../src/util/memoize.ts';
import type { Case } from '../../testkit/case.ts';
import { findProgram, IS_WINDOWS } from '../../testkit/platform.ts';

/** Windows requires Developer Mode or an administrator, and Wine reports success without creating the symlink. */
function canCreateSymlinks(): boolean {
  const directory = mkdtempSync(join(tmpdir(), 'mcpvet-'));
  try {
    symlinkSync('target', join(directory, 'link'));
    return lstatSync(join(directory, 'link')).isSymbolicLink();
  } catch {
    return false;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

const REQUIREMENTS = {
  Linux: () => process.platform === 'linux',
  'a Unix shell': () => !IS_WINDOWS,
  'Unix file modes': () => !IS_WINDOWS,
  'case-sensitive variable names': () => !IS_WINDOWS,
  'Unix signals': () => !IS_WINDOWS,
  'a Unix user other than root': () => !IS_WINDOWS && process.getuid?.() !== 0,
  root: () => process.getuid?.() === 0,
  symlinks: canCreateSymlinks,
  git: () => findProgram('git') !== undefined,
  'PowerShell 7': () => findProgram('pwsh') !== undefined,
  openssl: () => findProgram('openssl') !== undefined,
};

type Requirement = keyof typeof REQUIREMENTS;
export type SkipContext = Pick<TestContext, 'skip'>;

const isMet = memoize((requirement: Requirement) => REQUIREMENTS[requirement]());

/** A concurrent test must pass its own `context`. */
export function skipWithout(requirement: Requirement, context?: SkipContext): void {
  if (!isMet(requirement)) (context ?? TestRunner.getCurrentTest()?.context)?.skip(`requires ${requirement}`);
}

/** Skips the test if `spec` cannot be written to disk on this machine. */
export function skipUnsupportedCase({ files, git }: Case, context?: SkipContext): void {
  const fileObjects = Object.values(files).filter((file) => typeof file === 'object');
  if (git) skipWithout('git', context);
  if (fileObjects.some((file) => 'symlink' in file)) skipWithout('symlinks', context);
  if (fileObjects.some((file) => 'mode' in file)) skipWithout('Unix file modes', context);
}
