// Startup time is proportional to the bytes loaded, whether or not they are executed. So code that a plain `check`
// does not need goes into a separate bundle, which is loaded when one of its exports is first accessed.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { COMMAND_BUNDLES } from '../../src/cli/select-bundle.ts';
import { escapeUnicode } from '../../src/secrets/redact.ts';
import { memoize } from '../../src/util/memoize.ts';
import { CHECK_BUNDLES, ruleStubPlugin } from './rule-stubs.ts';

/** Entry points, by bundle name. */
const ENTRIES: Readonly<Record<string, string>> = {
  launch: 'src/cli/launch.ts',
  cli: 'src/cli/start.ts',
  hook: 'src/hook/start.ts',
  library: 'src/index.ts',
};

/** Modules that are loaded on first use. Each bundle has its own copy of what they import, so they must share no state. */
const DEFERRED: Readonly<Record<string, string>> = {
  doctor: 'src/cli/commands/doctor.ts',
  fix: 'src/cli/commands/fix.ts',
  import: 'src/cli/commands/import.ts',
  toml: 'src/service/import/toml.ts',
  init: 'src/cli/commands/init.ts',
  confirm: 'src/cli/confirm.ts',
  'run-hook': 'src/hook/run.ts',
  'command-hook': 'src/cli/commands/hook.ts',
  'respond-to-event': 'src/hook/respond.ts',
  lsp: 'src/lsp/server.ts',
  probe: 'src/cli/commands/probe.ts',
  'probe-service': 'src/service/probe.ts',
  network: 'src/probe/network.ts',
  'schema-issue': 'src/probe/schema-issue.ts',
  diagnosis: 'src/diagnosis/index.ts',
  tools: 'src/cli/commands/tools.ts',
  help: 'src/cli/commands/help.ts',
  completion: 'src/cli/completion.ts',
  'output-file': 'src/cli/output-file.ts',
  'rule-page': 'src/report/terminal-markdown.ts',
  colors: 'src/report/colors.ts',
  'fix-diff': 'src/report/diff.ts',
  sarif: 'src/report/sarif.ts',
  'secret-digest': 'src/engine/secret-digest.ts',
  gitlab: 'src/report/gitlab.ts',
  snippets: 'rules/support/snippets/problems.ts',
  'invalid-json': 'src/syntax/parse-invalid-json.ts',
  'node-builtins': 'src/util/node-builtins.ts',
  'front-matter': 'src/syntax/front-matter.ts',
  'npm-specifier': 'rules/support/npm-specifier.ts',
  sha256: 'src/util/sha256.ts',
  zip: 'src/util/zip.ts',
  'string-width': 'node_modules/string-width/index.js',
  'settings-schema': 'build/validators/settings.js',
  'plugin-schema': 'build/validators/plugin.js',
  'baseline-schema': 'build/validators/baseline.js',
  'config-schema': 'build/validators/config.js',
  'tool-schema': 'build/validators/tool.js',
  'lock-schema': 'build/validators/lock.js',
  'meta-schema': 'build/validators/meta-schema.js',
};

const OPTIONS: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  // The `main` of jsonc-parser hides its imports from bundlers.
  mainFields: ['module', 'main'],
  // commonmark only decodes entities, and the main module of this package also builds the tables for encoding.
  alias: { entities: 'entities/lib/decode.js' },
  // Bundles run as scripts, which have no `import()`.
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  define: { 'import.meta.dirname': '__dirname', 'import.meta.url': 'bundleUrl.value' },
  banner: {
    js: "'use strict';const bundleUrl={get value(){return require('node:url').pathToFileURL(__filename).href}};",
  },
  write: false,
  metafile: true,
  logLevel: 'warning',
};

/** Returns a CommonJS stub with the exports of the module at `path`. Accessing one loads the bundle `name`. */
async function createLazyStub(name: string, path: string): Promise<string> {
  const { metafile } = await build({
    entryPoints: [path],
    format: 'esm',
    metafile: true,
    write: false,
    outdir: 'build',
  });
  const exports = Object.values(metafile.outputs).flatMap((output) => output.exports);
  const loaded = `(loaded ??= require('./${name}.cjs'))`;
  const getters = exports.map((key) => `get ${key}() { return ${loaded}.${key}; }`);
  return `let loaded; module.exports = ${exports.includes('default') ? `(...args) => ${loaded}.default(...args)` : `{ ${getters.join(', ')} }`};`;
}

const getLazyStub = memoize((name: string) => createLazyStub(name, DEFERRED[name] ?? ''));

/** Matches the import specifiers that can resolve to a deferred module. Each match costs two calls into esbuild. */
function createSpecifierFilter(): RegExp {
  const moduleNames = Object.values(DEFERRED).map((path) => basename(path.replace(/(?:\/index)?\.[jt]s$/, '')));
  return new RegExp(`(?:^|/)(?:${moduleNames.join('|')})(?:/index)?(?:\\.[jt]s)?$`);
}

/** Replaces deferred modules with stubs, except `bundleName` and `<bundleName>-*`, which that bundle always needs. */
function createDeferPlugin(bundleName: string): Plugin {
  const namesByPath = new Map(
    Object.entries(DEFERRED)
      .filter(([name]) => name !== bundleName && !name.startsWith(`${bundleName}-`))
      .map(([name, path]) => [resolve(path), name]),
  );
  return {
    name: 'defer',
    setup(bundler) {
      bundler.onResolve({ filter: /./, namespace: 'lazy-stub' }, () => ({ external: true }));
      bundler.onResolve(
        { filter: createSpecifierFilter(), namespace: 'file' },
        async ({ path, kind, resolveDir, pluginData }) => {
          const name = pluginData
            ? undefined
            : namesByPath.get((await bundler.resolve(path, { kind, resolveDir, pluginData: true })).path);
          return name ? { path: name, namespace: 'lazy-stub' } : undefined;
        },
      );
      bundler.onLoad({ filter: /./, namespace: 'lazy-stub' }, async ({ path: name }) => ({
        contents: await getLazyStub(name),
      }));
    },
  };
}

/** esbuild leaves non-ASCII characters in regular expressions. One of them makes Node decode and store the file as UTF-16. */
function escapeNonAscii(code: string): string {
  return code.replace(/[^\0-\x7f]/g, escapeUnicode);
}

async function buildBundle(name: string, path: string): Promise<Metafile | undefined> {
  const contents = `export * from './${path}'; export * from './${ENTRIES.cli}';`;
  const { outputFiles = [], metafile } = await build({
    ...OPTIONS,
    ...(COMMAND_BUNDLES.includes(name) ? { stdin: { contents, resolveDir: '.' } } : { entryPoints: [path] }),
    outfile: `dist/${name}.cjs`,
    plugins: [createDeferPlugin(name), ...(CHECK_BUNDLES.includes(name) ? [ruleStubPlugin] : [])],
  });
  for (const file of outputFiles) writeFileSync(file.path, escapeNonAscii(file.text));
  return metafile;
}

export async function buildBundles(): Promise<Metafile[]> {
  rmSync('dist', { recursive: true, force: true });
  mkdirSync('dist');
  const bundles = Object.entries({ ...ENTRIES, ...DEFERRED });
  const metafiles = await Promise.all(bundles.map(([name, path]) => buildBundle(name, path)));
  return metafiles.flatMap((metafile) => metafile ?? []);
}
