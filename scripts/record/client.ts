// Runs Claude Code with a scratch home directory, an empty environment, a private /etc and no external network.
import { execFile } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Case } from '../../testkit/case.ts';
import { buildMockServerScript } from '../../testkit/start-mock-server.ts';
import { type CommandResult, createDiskEnvironment, type TestEnvironment } from '../../testkit/test-environment.ts';
import { assertOffline } from './network.ts';

const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const COPIED_ETC_PATHS = ['passwd', 'group', 'hosts', 'nsswitch.conf', 'ld.so.cache', 'alternatives', 'ssl/certs'];
const RUN_TIMEOUT_MS = 240_000;

interface RunOptions {
  /** Extra variables. The `env` of the case takes precedence. */
  readonly env?: Readonly<Record<string, string>>;
  /** A shell command that runs after Claude Code exits and before its child processes are killed. */
  readonly exitCommand?: string;
  /** A command that runs in the sandbox in place of Claude Code, and gets its command line as further arguments. */
  readonly launcher?: readonly string[];
}

/** A case written to disk, in which Claude Code can run. */
export interface Sandbox extends TestEnvironment {
  claude(args: readonly string[], options?: RunOptions): Promise<CommandResult>;
}

export interface Client {
  readonly version: string;
  /** Writes `spec` to disk while `action` runs. `values` defines placeholders other than `ROOT` and `MOCK_SERVER`. */
  withSandbox<Result>(
    spec: Case,
    action: (sandbox: Sandbox) => Promise<Result>,
    values?: Readonly<Record<string, string>>,
  ): Promise<Result>;
}

/** Creates the mount points that sandbox.sh requires. */
function prepareScratchDirectory(scratchDirectory: string): void {
  for (const directory of ['client', 'bin', 'tmp', 'etc/claude-code'])
    mkdirSync(join(scratchDirectory, directory), { recursive: true });
  writeFileSync(join(scratchDirectory, 'bin', 'node'), '');
  copyFileSync(buildMockServerScript(), join(scratchDirectory, 'mock-server.mjs'));
  for (const name of COPIED_ETC_PATHS.filter((path) => existsSync(join('/etc', path))))
    cpSync(join('/etc', name), join(scratchDirectory, 'etc', name), { recursive: true });
}

function createBaseEnvironment(scratchDirectory: string, home: string): Record<string, string> {
  const temporaryDirectory = join(scratchDirectory, 'tmp');
  return {
    HOME: home,
    LANG: 'C.UTF-8',
    PATH: `${join(scratchDirectory, 'bin')}:${SYSTEM_PATH}`,
    TMPDIR: temporaryDirectory,
    CLAUDE_CODE_TMPDIR: temporaryDirectory,
    XDG_RUNTIME_DIR: temporaryDirectory,
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    npm_config_offline: 'true',
  };
}

function runInNamespaces(command: readonly string[], cwd: string): Promise<CommandResult> {
  const args = ['--mount', '--pid', '--fork', '--mount-proc', '--kill-child', ...command];
  const limits = { timeout: RUN_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 } as const;
  return new Promise((resolve, reject) => {
    execFile('unshare', args, { cwd, env: { PATH: SYSTEM_PATH }, ...limits }, (error, stdout, stderr) => {
      const code = error ? error.code : 0;
      if (typeof code === 'number') resolve({ code, stdout, stderr });
      else reject(new Error(`Claude Code did not exit (${code ?? error?.signal}): ${stderr}`));
    }).stdin?.end();
  });
}

/** Returns a runner for the Claude Code in `installDirectory`. Throws if it is not `version`. */
export async function openClient(version: string, installDirectory: string, scratchDirectory: string): Promise<Client> {
  assertOffline();
  prepareScratchDirectory(scratchDirectory);
  const realHome = process.env.HOME ?? userInfo().homedir;
  const sandboxCommand = [
    'sh',
    join(import.meta.dirname, 'sandbox.sh'),
    scratchDirectory,
    installDirectory,
    process.execPath,
    realHome,
  ];
  const program = join(scratchDirectory, 'client', 'node_modules', '.bin', 'claude');

  const withSandbox: Client['withSandbox'] = async (spec, action, values) => {
    const environment = createDiskEnvironment(spec, {
      ...values,
      MOCK_SERVER: join(scratchDirectory, 'mock-server.mjs'),
    });
    const { home, managedDir } = environment.machine;
    const caseVariables = Object.keys(spec.env ?? {}).map((name) => [name, environment.machine.env[name]]);
    const claude: Sandbox['claude'] = (args, { env, exitCommand = '', launcher = [] } = {}) => {
      const variables = Object.entries({
        ...createBaseEnvironment(scratchDirectory, home),
        ...env,
        ...Object.fromEntries(caseVariables),
      });
      const assignments = variables.map((pair) => pair.join('='));
      return runInNamespaces(
        [...sandboxCommand, managedDir, exitCommand, 'env', '-i', ...assignments, ...launcher, program, ...args],
        environment.host.cwd,
      );
    };
    try {
      return await action({ ...environment, claude });
    } finally {
      environment.remove();
    }
  };

  const { stdout, stderr } = await withSandbox({ files: {} }, ({ claude }) => claude(['--version']));
  if (stdout.split(' ')[0] !== version)
    throw new Error(`expected Claude Code ${version}, but --version printed: ${stdout}${stderr}`);
  return { version, withSandbox };
}
