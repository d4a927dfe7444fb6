// Loads fixtures/failures and converts a fixture to Evidence.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { DiagnosisCode, Evidence, LocalFacts, ServerEntry } from '../../src/diagnosis/index.ts';

const FIXTURE_DIRECTORY = path.join(import.meta.dirname, '../../fixtures/failures');

interface FixtureFile {
  readonly text?: string;
  readonly isDirectory?: boolean;
  readonly isExecutable?: boolean;
  readonly realPath?: string;
}

/** The fields are described in fixtures/failures/README.md. */
export interface Failure extends Partial<Omit<Evidence, 'entry' | 'facts'>> {
  readonly entry: Partial<ServerEntry>;
  readonly files?: Readonly<Record<string, FixtureFile>>;
  readonly variables?: readonly string[];
  readonly pathDirectories?: readonly string[];
  readonly runtimeVersion?: string;
  readonly platform?: NodeJS.Platform;
}

export interface Fixture extends Failure {
  readonly id: string;
  readonly expectedCode: DiagnosisCode;
}

export function loadFixtures(): Fixture[] {
  return readdirSync(FIXTURE_DIRECTORY)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => JSON.parse(readFileSync(path.join(FIXTURE_DIRECTORY, name), 'utf8')) as Fixture[]);
}

function createFacts(failure: Failure): LocalFacts {
  const files = new Map(Object.entries(failure.files ?? {}));
  const isWindows = failure.platform === 'win32';
  const platformPath = isWindows ? path.win32 : path.posix;
  return {
    readTextFile: (file) => files.get(file)?.text,
    getFileStatus: (file) => files.get(file) && { isDirectory: false, isExecutable: false, ...files.get(file) },
    listDirectory: (directory) => [
      ...new Set(
        [...files.keys()]
          .filter((file) => file.startsWith(directory + platformPath.sep))
          .flatMap((file) => file.slice(directory.length + 1).split(platformPath.sep, 1)),
      ),
    ],
    resolveRealPath: (file) => files.get(file) && (files.get(file)?.realPath ?? file),
    isVariableSet: (name) => failure.variables?.includes(name) ?? false,
    platform: failure.platform ?? 'linux',
    path: platformPath,
    architecture: 'x64',
    homeDirectory: isWindows ? 'C:\\Users\\user' : '/home/user',
    pathDirectories: failure.pathDirectories ?? ['/opt/bin', '/usr/bin', '/bin'],
    runtimeVersion: failure.runtimeVersion,
  };
}

export function toEvidence(failure: Failure): Evidence {
  return {
    stderr: '',
    stdout: '',
    timedOut: false,
    request: 'initialize',
    ...failure,
    entry: { args: [], envKeys: [], cwd: failure.platform === 'win32' ? 'C:\\project' : '/project', ...failure.entry },
    facts: createFacts(failure),
  };
}
