import { OTHER_KEY_MARKER } from '../src/claude-code/config/entry.ts';
import { createUnsafeFix, defineRule } from '../src/engine/rule.ts';
import { replaceValue } from '../src/syntax/edits.ts';
import { getProperty } from '../src/syntax/json.ts';
import { formatServerName } from './support/messages.ts';

export default defineRule({
  id: 'timeout-in-seconds',
  category: 'behaviour',
  severity: 'warning',
  summary: 'A "timeout" appears to be in seconds instead of milliseconds',
  hasFix: true,
  serverFilter: new RegExp(`${OTHER_KEY_MARKER}timeout`),
  server(server, { workspace, report }) {
    const timeout = getProperty(server.node, 'timeout');
    if (timeout?.type !== 'number' || !Number.isInteger(timeout.value)) return;
    if (timeout.value < 1 || timeout.value >= workspace.profile.minToolTimeoutMs) return;
    const milliseconds = timeout.value * 1000;
    report({
      at: timeout,
      message: `the "timeout" of ${formatServerName(server)} is in milliseconds, and Claude Code ignores values below ${workspace.profile.minToolTimeoutMs}`,
      help: `for ${timeout.value} s, write ${milliseconds}`,
      fix: createUnsafeFix(`write ${milliseconds}`, replaceValue(timeout, milliseconds)),
    });
  },
});
