import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { type BenchOptions, createEnvironment, getMedian, type Row, withManagedDirectory } from './measure.ts';
import { writeWorkload } from './workloads.ts';

const MAX_UNRELATED_RATIO = 1.5;

/** Runs `node` with `args` and `input` on stdin. `cpuMs` is its user and system time, as measured by Bash. */
function runTimed(
  options: BenchOptions,
  root: string,
  args: readonly string[],
  input: string,
): { cpuMs: number; stdout: string } {
  const { stdout, stderr } = spawnSync('bash', ['--norc', '-c', 'time "$@"', 'bash', options.node, ...args], {
    cwd: join(root, 'project'),
    env: { ...createEnvironment(options, root), TIMEFORMAT: '%3U %3S' },
    input,
    encoding: 'utf8',
  });
  return { cpuMs: stderr.split(' ').reduce((sum, seconds) => sum + 1000 * Number(seconds), 0), stdout };
}

export function benchHook(options: BenchOptions): Row[] {
  const { root } = writeWorkload(options, 'one');
  const args = withManagedDirectory(root, [options.bin, 'hook']);

  function measureEvent(name: string, event: object, isOutputExpected: boolean): Row {
    const times = Array.from({ length: 3 * options.pairs }, () => {
      const { cpuMs, stdout } = runTimed(options, root, args, JSON.stringify(event));
      if (isOutputExpected ? !stdout.includes('.mcp.json:') : stdout !== '')
        throw new Error(`${name} printed unexpected output:\n${stdout}`);
      return [cpuMs, runTimed(options, root, ['-e', '0'], '').cpuMs] as const;
    });
    const ratio = getMedian(times.map(([hookMs, nodeMs]) => hookMs / nodeMs));
    return {
      name: `hook, ${name} (CPU time)`,
      milliseconds: getMedian(times.map(([hookMs]) => hookMs)),
      ratio,
      target: isOutputExpected ? undefined : [`${MAX_UNRELATED_RATIO}×`, ratio <= MAX_UNRELATED_RATIO],
    };
  }
  const createWriteEvent = (name: string): object => ({
    hook_event_name: 'PostToolUse',
    tool_name: 'Write',
    tool_input: { file_path: join(root, 'project', name), content: 'text\n'.repeat(2000) },
    tool_response: { originalFile: '{}' },
  });
  return [
    measureEvent('unrelated source file', createWriteEvent('src/index.ts'), false),
    measureEvent('unrelated JSON file', createWriteEvent('package.json'), false),
    measureEvent('.mcp.json', createWriteEvent('.mcp.json'), true),
    measureEvent('session start', { hook_event_name: 'SessionStart' }, true),
  ];
}
