import { spawnSync } from 'node:child_process';
import { win32 } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { collectSensitiveValues } from '../../src/claude-code/connection/sensitive-values.ts';
import { loadSession } from '../../src/claude-code/workspace/load-session.ts';
import { getSecureContext } from '../../src/probe/certificates.ts';
import { withTimeout } from '../../src/probe/failure.ts';
import { createPathRedactor } from '../../src/probe/local-facts.ts';
import { killWindowsTree } from '../../src/probe/windows-processes.ts';
import { createProjectCase } from '../../testkit/case.ts';
import { createMemoryEnvironment, runCommand } from '../../testkit/test-environment.ts';
import { skipWithout } from '../support/requirements.ts';

const START_TIME = Date.parse('2026-01-01T10:00:00Z');

test('the tree of a running process is killed by its PID', async () => {
  const system = { killTree: vi.fn(), runPowerShell: vi.fn() };
  await killWindowsTree(100, { startTime: START_TIME }, system);
  expect([system.killTree.mock.calls, system.runPowerShell.mock.calls]).toEqual([[[100]], []]);
});

describe('after a process has exited', () => {
  /** A function takes precedence over a cmdlet or a program, so the script lists and kills no real process. */
  const STUBS = String.raw`
    $env:SystemRoot = 'Stub'
    $processes = @(
      @{ Id = 200; Parent = 100; Handle = 1; StartTime = [datetime]'2026-01-01T09:59:59.9999Z' },
      @{ Id = 204; Parent = 100; Handle = 1; StartTime = [datetime]'2026-01-01T10:00:00.0001Z' },
      @{ Id = 208; Parent = 100; Handle = 1; StartTime = [datetime]'2026-01-01T10:00:02.0001Z' },
      @{ Id = 212; Parent = 100; Handle = $null; StartTime = [datetime]'2026-01-01T10:00:01Z' },
      @{ Id = 216; Parent = 100; Handle = 1; StartTime = $null },
      @{ Id = 220; Parent = 104; Handle = 1; StartTime = [datetime]'2026-01-01T10:00:01Z' },
      @{ Id = 224; Parent = 100; Handle = 1; StartTime = [datetime]'2026-01-01T10:00:01.9999Z' })
    function Get-CimInstance($ClassName, $Filter) {
      foreach ($row in $processes) { if ($Filter -eq 'ParentProcessId=' + $row.Parent) { @{ ProcessId = $row.Id } } }
    }
    function Get-Process($Id) { $processes | Where-Object { $_.Id -eq $Id } }
    function Stub\System32\taskkill.exe { $args -join ' ' }`;

  async function listTaskkillArguments(stubs: string): Promise<string[]> {
    skipWithout('PowerShell 7');
    const system = { killTree: vi.fn(), runPowerShell: vi.fn() };
    await killWindowsTree(100, { startTime: START_TIME, exitTime: START_TIME + 2000 }, system);
    expect(system.killTree).not.toHaveBeenCalled();
    const script = `${stubs}\n${system.runPowerShell.mock.calls[0][0]}`;
    const { stdout } = spawnSync('pwsh', ['-NoProfile', '-NonInteractive', '-Command', script], {
      env: { ...process.env, TZ: 'Asia/Kolkata', POWERSHELL_TELEMETRY_OPTOUT: '1' },
      encoding: 'utf8',
    });
    return stdout.match(/.+/g) ?? [];
  }

  test('only the children that were created while it had the PID are killed', async () => {
    expect(await listTaskkillArguments(STUBS)).toEqual(['/pid 204 /T /F', '/pid 224 /T /F']);
  });

  test.each(['Get-CimInstance', 'Get-Process'])('nothing is killed if %s fails', async (name) => {
    expect(await listTaskkillArguments(`${STUBS}\nfunction ${name} { Write-Error 'Access is denied' }`)).toEqual([]);
  });
});

test('a result that is ready when the timeout expires is returned', async () => {
  const result = new Promise((resolve) => setTimeout(() => setImmediate(resolve, 'ready'), 0));
  expect(await withTimeout(0, result)).toBe('ready');
});

test.each(['HTTPS_PROXY', 'Https_Proxy'])('a proxy error names %s as it is spelled', async (name) => {
  const mcpServers = { a: { type: 'http', url: 'https://127.0.0.1:9/mcp' } };
  const environment = createMemoryEnvironment({
    platform: 'win32',
    files: { 'home/.claude.json': JSON.stringify({ mcpServers }) },
    env: { [name]: 'socks5://127.0.0.1:3' },
  });
  expect((await runCommand(environment, ['probe'])).stdout).toContain(name);
});

function loadWindowsSession(spec) {
  const { host, machine } = createMemoryEnvironment({ ...spec, platform: 'win32' });
  return loadSession(host, machine);
}

test.each(['D:\\tools\\notes', 'D:/tools/notes'])('a path below the variable value %s survives redaction', (value) => {
  const spec = createProjectCase({ a: { command: 'node', args: ['${TOOL_DIRECTORY}/index.js'] } });
  const workspace = loadWindowsSession({ ...spec, env: { TOOL_DIRECTORY: value } });
  const redactor = createPathRedactor(workspace, collectSensitiveValues(workspace, workspace.servers[0]));
  const path = win32.resolve('E:\\project', redactor.redact('D:\\tools\\notes\\index.js'));
  expect([redactor.removePrefixes(path), redactor.restore(path)]).toEqual([
    '${TOOL_DIRECTORY}\\index.js',
    'D:\\tools\\notes\\index.js',
  ]);
});

test('no certificate bundle is read from a Unix system path', () => {
  const workspace = loadWindowsSession({ files: {} });
  const stat = vi.spyOn(workspace.host, 'stat');
  getSecureContext(workspace);
  expect(stat).not.toHaveBeenCalled();
});
