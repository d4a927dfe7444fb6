// Runs the unit tests on Windows, in a copy of the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../../testkit/case.ts';
import { readFileOrEmpty } from '../record/output.ts';
import { getDriveDirectory, NODE_PATH, SYSTEM_PATH, type WindowsMachine } from './machine.ts';

const NPM_PATH = 'C:\\node\\node_modules\\npm\\bin\\npm-cli.js';
/** Contains `openssl.exe`. */
const CONDA_PROGRAMS = 'C:\\node\\Library\\bin';
const TIMEOUT_MS = 3_600_000;
/** A copy of `package-lock.json` that marks a complete install. */
const INSTALLED_LOCK = 'node_modules/.installed-lock.json';

/** Copies the files of the working tree to `C:\src`, and installs the Windows builds of the dependencies. */
export function copyCheckout(stateDirectory: string): void {
  const directory = join(getDriveDirectory(stateDirectory, 'test'), 'src');
  mkdirSync(directory, { recursive: true });
  for (const name of readdirSync(directory))
    if (name !== 'node_modules') rmSync(join(directory, name), { recursive: true });
  const paths = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const path of paths.split('\0'))
    if (path && existsSync(join(REPOSITORY, path))) cpSync(join(REPOSITORY, path), join(directory, path));
  const lockPath = join(directory, 'package-lock.json');
  if (readFileOrEmpty(join(directory, INSTALLED_LOCK)) === readFileSync(lockPath, 'utf8')) return;
  execFileSync('npm', ['ci', '--os=win32', '--cpu=x64', '--ignore-scripts', '--no-bin-links', '--no-audit'], {
    cwd: directory,
    stdio: ['ignore', 2, 2],
  });
  cpSync(lockPath, join(directory, INSTALLED_LOCK));
}

/** Runs `npm test` in `C:\src`, prints its output and returns whether it passed. */
export async function runTestSuite(machine: WindowsMachine, vitestArguments: readonly string[]): Promise<boolean> {
  const runNpm = async (...args: string[]): Promise<boolean> => {
    const { code, stdout, stderr } = await machine.runProcess(NODE_PATH, [NPM_PATH, '--offline', ...args], {
      cwd: 'C:\\src',
      home: 'C:\\home',
      env: { NO_COLOR: '1', Path: `${SYSTEM_PATH};${CONDA_PROGRAMS}` },
      timeoutMs: TIMEOUT_MS,
    });
    console.log(stdout + stderr);
    return code === 0;
  };
  // Only npm on Windows writes the `.cmd` shims.
  const hasShims = existsSync(join(machine.driveDirectory, 'src', 'node_modules', '.bin'));
  return (hasShims || (await runNpm('rebuild', '--ignore-scripts'))) && runNpm('test', '--', ...vitestArguments);
}
