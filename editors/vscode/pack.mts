// Packs the extension and the built server into mcpvet.vsix, at the root of the repository.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { buildSync } from 'esbuild';
import { version } from '../../package.json';
import manifest from './package.json';

const EXTENSION_DIRECTORY = import.meta.dirname;
const ROOT = join(EXTENSION_DIRECTORY, '..', '..');
const STAGING_DIRECTORY = join(ROOT, 'build', 'vscode');

rmSync(STAGING_DIRECTORY, { recursive: true, force: true });
// The server finds the rule pages next to `dist`, as it does in the npm package.
for (const name of ['bin', 'dist', 'rules', 'schemas'])
  cpSync(join(ROOT, name), join(STAGING_DIRECTORY, name), { recursive: true });
for (const path of [join(EXTENSION_DIRECTORY, 'README.md'), join(ROOT, 'LICENSE')].filter(existsSync))
  cpSync(path, join(STAGING_DIRECTORY, basename(path)));

buildSync({
  entryPoints: [join(EXTENSION_DIRECTORY, 'extension.ts')],
  outfile: join(STAGING_DIRECTORY, manifest.main),
  bundle: true,
  minify: true,
  platform: 'node',
  external: ['vscode'],
});

const { scripts: _scripts, devDependencies: _devDependencies, ...publishedManifest } = manifest;
writeFileSync(join(STAGING_DIRECTORY, 'package.json'), JSON.stringify({ ...publishedManifest, version }, null, 2));

await createVSIX({
  cwd: STAGING_DIRECTORY,
  packagePath: join(ROOT, 'mcpvet.vsix'),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
