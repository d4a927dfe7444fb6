import { defineRule } from '../src/engine/rule.ts';
import { getString } from '../src/syntax/json.ts';
import { formatServerName } from './support/messages.ts';

const VARIABLE = 'NODE_TLS_REJECT_UNAUTHORIZED';
/** An assignment in an argument of `env`, `docker run -e` or a shell. */
const ASSIGNMENT = new RegExp(String.raw`(?:\b|^-e)${VARIABLE}=["']?0\b`);
const EFFECT = 'accepts any TLS certificate, and its connections can be intercepted';
const HELP = 'remove it, and set NODE_EXTRA_CA_CERTS to the path of the CA certificate';

export default defineRule({
  id: 'insecure-tls',
  category: 'security',
  severity: 'warning',
  summary: 'TLS certificate verification is disabled',
  serverFilter: new RegExp(VARIABLE),
  server(server, { report }) {
    const { entry } = server;
    const node =
      entry.env.find(({ key, value }) => key.value === VARIABLE && /^(?:0|\$\{\w+:-0\})$/.test(value))?.key ??
      entry.args.find(({ value }) => ASSIGNMENT.test(value));
    if (node) report({ at: node, message: `${VARIABLE} is 0, so ${formatServerName(server)} ${EFFECT}`, help: HELP });
  },
  settings({ values }, { report }) {
    const node = getString(values.get('env'), VARIABLE);
    if (node?.value === '0')
      report({ at: node.key, message: `${VARIABLE} is 0, so every Node.js server ${EFFECT}`, help: HELP });
  },
});
