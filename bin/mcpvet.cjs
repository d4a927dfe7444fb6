#!/usr/bin/env node
const { loadBundle } = require('../dist/launch.cjs');

const [command, ...args] = process.argv.slice(2);
// Claude Code runs `hook` after every edit, so it has its own small bundle. The CLI prints its help.
if (command === 'hook' && !args.some((argument) => ['--help', '-h', '--version'].includes(argument)))
  loadBundle('./hook.cjs');
// Each of these bundles contains the whole CLI, so a command needs only one. See scripts/build/bundles.ts.
else loadBundle(`./${['import', 'init', 'lsp', 'probe', 'tools'].includes(command) ? command : 'cli'}.cjs`).start();
