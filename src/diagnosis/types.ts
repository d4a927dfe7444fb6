// The input and output of diagnoseFailure.
import type { PlatformPath } from 'node:path';

export interface FileStatus {
  readonly isDirectory: boolean;
  readonly isExecutable: boolean;
}

/** Read-only access to the machine. Paths are absolute. No method throws. */
export interface LocalFacts {
  /** The text of a regular file, or its first 64 KiB. Returns undefined if `path` is unreadable. */
  readTextFile(path: string): string | undefined;
  /** Follows symlinks. Returns undefined if `path` does not exist. */
  getFileStatus(path: string): FileStatus | undefined;
  /** The entry names of a directory. Returns an empty array if `path` is unreadable. */
  listDirectory(path: string): readonly string[];
  resolveRealPath(path: string): string | undefined;
  /** Whether `name` has a non-empty value in the environment of the server process. */
  isVariableSet(name: string): boolean;
  readonly platform: NodeJS.Platform;
  /** The path functions of `platform`. */
  readonly path: PlatformPath;
  /** As `process.arch`. */
  readonly architecture: string;
  readonly homeDirectory: string;
  /** The directories in the PATH of the server process. */
  readonly pathDirectories: readonly string[];
  /** The output of the command that `getRuntimeVersionCommand` returned, if the caller ran it. */
  readonly runtimeVersion?: string;
}

/** A server entry after variable expansion. A private value appears as `${NAME}`. */
export interface ServerEntry {
  /** Absent for a remote server. */
  readonly command?: string;
  readonly args: readonly string[];
  /** The keys of "env". */
  readonly envKeys: readonly string[];
  /** The absolute working directory of the server process. */
  readonly cwd: string;
}

/** An HTTP or JSON-RPC error response. */
export interface ErrorResponse {
  readonly httpStatus?: number;
  /** The JSON-RPC error message or the HTTP body, redacted. */
  readonly message: string;
}

export interface Evidence {
  /** Redacted, as is `stdout`. */
  readonly stderr: string;
  readonly stdout: string;
  /** Set only if the process exited by itself, as is `signal`. */
  readonly exitCode?: number;
  readonly signal?: string;
  readonly timedOut: boolean;
  /** The error code of a failed spawn, such as ENOENT. */
  readonly spawnErrorCode?: string;
  /** The JSON-RPC method that failed. */
  readonly request: string;
  readonly errorResponse?: ErrorResponse;
  readonly entry: ServerEntry;
  /** The absolute path that `entry.command` resolved to. */
  readonly executable?: string;
  readonly facts: LocalFacts;
}

export const DIAGNOSIS_CODES = [
  // Package installation
  'package-not-found',
  'version-not-found',
  'registry-authentication',
  'registry-error',
  'offline-mode',
  'package-executable',
  'dependency-conflict',
  'install-failed',
  'install-timeout',
  'cache-corrupt',
  'package-manager-mismatch',
  'local-package-shadows',
  'unsupported-platform',
  // The runtime and the project
  'runtime-version',
  'dependency-missing',
  'dependency-incompatible',
  'native-addon',
  'module-format',
  'build-missing',
  'compile-error',
  'project-not-found',
  'script-not-found',
  'entry-point',
  'lockfile-outdated',
  'library-missing',
  // The command and its arguments
  'command-not-found',
  'command-not-on-path',
  'not-executable',
  'wrong-interpreter',
  'crlf-line-endings',
  'wrong-architecture',
  'unknown-option',
  'joined-arguments',
  'missing-argument',
  'invalid-argument',
  'subcommand',
  'usage',
  // Configuration and files
  'variable-missing',
  'credential-missing',
  'credential-rejected',
  'invalid-config',
  'file-not-found',
  'unexpanded-path',
  'worktree-file-missing',
  'permission-denied',
  'resource-locked',
  'resource-exhausted',
  // The network
  'port-in-use',
  'connection-refused',
  'connection-lost',
  'proxy',
  'dns',
  'tls-untrusted',
  'tls-invalid',
  'http-error',
  'insecure-url',
  'oauth-sign-in',
  'oauth-registration',
  // Containers
  'daemon-unavailable',
  'image-not-found',
  'container-conflict',
  'container-option',
  // The protocol
  'http-server',
  'content-length-framing',
  'not-json-rpc',
  'interactive-prompt',
  'notification-rejected',
  'single-session',
  'error-response',
  // Termination
  'signal',
  'silent-exit',
  'timeout',
  'unrecognized',
] as const;

export type DiagnosisCode = (typeof DIAGNOSIS_CODES)[number];

export interface Diagnosis {
  readonly code: DiagnosisCode;
  readonly cause: string;
  /** A shell command in it is enclosed in backticks. */
  readonly nextStep: string;
}
