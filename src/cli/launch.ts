// Starts the CLI. It loads the bundles in `dist` as `require` would, but through the code cache.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compileWithCache, disableInlining } from './code-cache.ts';
import { selectBundle } from './select-bundle.ts';

const modules = new Map<string, { exports: unknown }>();

/** `require` for the bundles, which import each other as `./<name>.cjs`. */
function loadBundle(id: string): unknown {
  if (!id.startsWith('./')) return require(id);
  const path = join(import.meta.dirname, id);
  let module = modules.get(path);
  if (!module) {
    module = { exports: {} };
    // The build writes only ASCII.
    const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(path, 'latin1')}\n})`;
    const script = compileWithCache(path, source, `mcpvet/dist/${basename(path)}`);
    modules.set(path, module);
    script.runInThisContext()(module, module.exports, loadBundle, path, import.meta.dirname);
  }
  return module.exports;
}

const name = selectBundle(process.argv.slice(2));
const { startProgram } = loadBundle(`./${name}.cjs`) as { startProgram(onLargeInput?: () => void): void };
// The language server runs long enough to gain from inlining.
startProgram(name === 'lsp' ? undefined : disableInlining);
