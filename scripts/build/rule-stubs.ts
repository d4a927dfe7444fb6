// `check` needs only the metadata of a rule that has no findings in files, so its bundles omit that rule's code.
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';
import { getModes } from '../../src/engine/rule.ts';

/** The bundles that run only `check`. They load another bundle for each command that has a session or a tool list. */
export const CHECK_BUNDLES: readonly string[] = ['cli', 'fix'];

export const ruleStubPlugin: Plugin = {
  name: 'rule-stubs',
  async setup(bundler) {
    // The rules import the validators, which exist only once the build has started.
    const { RULES } = await import('../../rules/index.ts');
    bundler.onLoad({ filter: /[\\/]rules[\\/][\w-]+\.ts$/ }, ({ path }) => {
      const rule = RULES.find(({ id }) => id === basename(path, '.ts'));
      // JSON omits the visitors.
      return rule && !getModes(rule).includes('files')
        ? { contents: `export default ${JSON.stringify(rule)};` }
        : undefined;
    });
  },
};
