import { defineRule } from '../src/engine/rule.ts';
import { formatServerName } from './support/messages.ts';

const DOWNLOADER = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b`;
const SHELL = String.raw`(?:\S{0,40}/)?(?:ba|z|da)?sh`;
const DOWNLOAD_AND_EXECUTE = new RegExp(
  [
    String.raw`${DOWNLOADER}(?:(?!&&)[^|;]){0,500}\| *(?:sudo +(?:-\w+ +)*)?(?:(?:${SHELL}|iex|Invoke-Expression)\b(?! +-c)|(?:node|python3?|ruby|perl) *(?:-(?: |$)|$|[;&]))`,
    String.raw`(?:\b${SHELL}|source|node|python3?) +<\( *${DOWNLOADER}`,
    String.raw`(?:\beval|sh +-c) +["']?(?:\$\(|\x60) *${DOWNLOADER}`,
    String.raw`^\$\( *${DOWNLOADER}`,
    String.raw`\biex\b[ (&]+${DOWNLOADER}`,
  ].join('|'),
  'i',
);

export default defineRule({
  id: 'remote-script',
  category: 'security',
  severity: 'warning',
  summary: 'A server downloads and executes a script',
  serverFilter: /[|(`]/,
  server(server, { report }) {
    const { command, args, headersHelper } = server.entry;
    for (const node of [command, ...args, headersHelper]) {
      if (!node || !DOWNLOAD_AND_EXECUTE.test(node.value)) continue;
      report({
        at: node,
        message: `${formatServerName(server)} downloads and executes a script, so the owner of that URL can run arbitrary code at every start`,
        help: 'keep a reviewed copy of the script in the repository, or use a package with a pinned version',
      });
    }
  },
});
