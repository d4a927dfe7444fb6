// npm run bench -- [SUITE...] [--seed N] [--scale N] [--pairs N] [--bin PATH] [--node PATH]
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchCheck, benchDoctor } from './bench/check.ts';
import { benchFeatures } from './bench/features.ts';
import { benchHook } from './bench/hook.ts';
import { benchImport } from './bench/import.ts';
import { benchLsp } from './bench/lsp.ts';
import type { Row, Suite } from './bench/measure.ts';
import { benchProbe } from './bench/probe.ts';
import { benchScaling } from './bench/scaling.ts';

const SUITES: Readonly<Record<string, Suite>> = {
  check: benchCheck,
  doctor: benchDoctor,
  features: benchFeatures,
  hook: benchHook,
  import: benchImport,
  lsp: benchLsp,
  probe: benchProbe,
  scaling: benchScaling,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    scale: { type: 'string', default: '1' },
    pairs: { type: 'string', default: '7' },
    bin: { type: 'string', default: join(import.meta.dirname, '..', 'bin', 'mcpvet.cjs') },
    node: { type: 'string', default: process.execPath },
  },
});

function readPositiveNumber(option: 'seed' | 'scale' | 'pairs'): number {
  const value = Number(values[option]);
  if (!(value > 0)) throw new Error(`--${option} must be a positive number, not "${values[option]}"`);
  return value;
}

function findSuite(name: string): Suite {
  const suite = SUITES[name];
  if (!suite) throw new Error(`unknown suite "${name}"; expected one of ${Object.keys(SUITES).join(', ')}`);
  return suite;
}

function formatRow({ name, milliseconds, ratio, mebibytes, target }: Row): string {
  const verdict = target ? `${target[0]}${target[1] ? '' : ' MISSED'}` : '';
  return `| ${[name, milliseconds.toFixed(milliseconds < 20 ? 1 : 0), ratio?.toFixed(2), mebibytes && Math.max(mebibytes, 0).toFixed(0), verdict].join(' | ')} |`;
}

const suites = (positionals.length > 0 ? positionals : Object.keys(SUITES)).map(findSuite);
const options = {
  seed: readPositiveNumber('seed'),
  scale: readPositiveNumber('scale'),
  pairs: readPositiveNumber('pairs'),
  bin: realpathSync(values.bin),
  node: realpathSync(values.node),
};

console.log('| Run | ms | × `node -e 0` | MiB | Limit |\n|---|--:|--:|--:|---|');
for (const suite of suites) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'mcpvet-bench-')));
  try {
    for await (const row of suite({ ...options, directory })) {
      console.log(formatRow(row));
      if (row.target?.[1] === false) process.exitCode = 1;
    }
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
