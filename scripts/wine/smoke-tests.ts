// The smoke tests. Each runs in `C:\srv\project`, with the home directory `C:\srv\home`.
import { type Case, createProjectCase } from '../../testkit/case.ts';
import type { ProcessOptions } from './machine.ts';

export interface SmokeTest extends Partial<ProcessOptions> {
  readonly args: readonly string[];
  readonly files?: Case['files'];
  /** The default is 0. */
  readonly expectedCode?: number;
  /** Must match stdout followed by stderr. */
  readonly expectedOutput: RegExp;
  /** Must match the project's `.mcp.json` after the run. */
  readonly expectedConfig?: RegExp;
}

const UNTYPED = '{\r\n  "mcpServers": {\r\n    "docs": { "url": "https://example.com/mcp" }\r\n  }\r\n}\r\n';
const UNTYPED_FILES = { 'project/.mcp.json': UNTYPED };
const MOCK_SERVER = { command: 'node', args: ['C:\\mock-server.mjs', 'stdio', 'legacy'] };

function createLocalServerFiles(entry: object, projectKey = 'C:/srv/project'): Case['files'] {
  const project = { hasTrustDialogAccepted: true, mcpServers: { notes: entry } };
  return { 'home/.claude.json': JSON.stringify({ projects: { [projectKey]: project } }) };
}

function encodeLspMessages(...messages: object[]): string {
  return messages
    .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
    .map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
    .join('');
}

export const SMOKE_TESTS: Readonly<Record<string, SmokeTest>> = {
  'check reports one relative path for two spellings of a file': {
    args: ['check', 'c:\\SRV\\project\\.mcp.json', '.MCP.json', '--format', 'github'],
    files: UNTYPED_FILES,
    expectedCode: 1,
    expectedOutput: /^::error .*,file=\.mcp\.json,.*\n$/,
  },
  'check writes a relative SARIF URI for a lower-case drive letter': {
    args: ['check', 'c:\\srv\\project\\.mcp.json', '--format', 'sarif'],
    files: UNTYPED_FILES,
    expectedCode: 1,
    expectedOutput: /"uri": ?"\.mcp\.json"/,
  },
  'check suggests ${USERPROFILE} for a path in a home directory': {
    args: ['check'],
    files: createProjectCase({ notes: { command: 'node', args: ['C:\\Users\\maria\\notes.js'] } }).files,
    expectedOutput: /\$\{USERPROFILE\}/,
  },
  'check finds .MCP.json': {
    args: ['check'],
    files: { 'project/.MCP.json': UNTYPED },
    expectedCode: 1,
    expectedOutput: /url-without-type/,
  },
  'check --fix keeps CRLF': {
    args: ['check', '--fix'],
    files: UNTYPED_FILES,
    expectedOutput: /no problems/,
    expectedConfig: /\{\r\n.*"type": "http".*\r\n/,
  },
  'doctor loads a server stored under the other drive letter case': {
    args: ['doctor', '--format', 'json'],
    files: createLocalServerFiles(MOCK_SERVER, 'c:/srv/project'),
    expectedOutput: /"state": "active"/,
  },
  'doctor uses the working directory as it was typed for the project key': {
    args: ['doctor', '--format', 'json'],
    files: createLocalServerFiles(MOCK_SERVER, 'c:/SRV/Project'),
    cwd: 'c:\\SRV\\Project',
    expectedOutput: /"state": "active"/,
  },
  'explain describes a server': {
    args: ['explain', 'notes'],
    files: createLocalServerFiles(MOCK_SERVER),
    expectedOutput: /~\/\.claude\.json/,
  },
  "probe runs the .cmd file on PATH, not the project's": {
    args: ['probe', '--format', 'json'],
    files: {
      ...createLocalServerFiles({ command: 'notes' }),
      'bin/notes.cmd': '@node C:\\mock-server.mjs stdio legacy\r\n',
      'project/notes.cmd': '@exit 1\r\n',
    },
    env: { Path: 'C:\\srv\\bin;C:\\node' },
    expectedOutput: /"status": "connected"/,
  },
  "probe keeps the case of variable names, and ignores the entry's Path": {
    args: ['probe'],
    files: {
      ...createLocalServerFiles({ command: 'node', args: ['list.cjs'], env: { myVar: '1', Path: 'C:\\srv\\bin' } }),
      'bin/node.cmd': '@exit 2\r\n',
      'project/list.cjs': `console.error(Object.keys(process.env).filter((name) => /^(myvar|nodefault)/i.test(name)).join())`,
    },
    expectedCode: 1,
    expectedOutput: /myVar,NoDefaultCurrentDirectoryInExePath/,
  },
  'probe names the proxy variable as it is spelled': {
    args: ['probe'],
    files: createLocalServerFiles({ type: 'http', url: 'https://127.0.0.1:9/mcp' }),
    env: { HTTPS_PROXY: 'socks5://127.0.0.1:3' },
    expectedCode: 1,
    expectedOutput: /HTTPS_PROXY/,
  },
  'tools checks a saved tool list': {
    args: ['tools', 'tools.json'],
    files: { 'project/tools.json': '{"tools": [{"name": "search", "inputSchema": {"type": "array"}}]}' },
    expectedCode: 1,
    expectedOutput: /tool-invalid/,
  },
  'import --write converts ${userHome} to a variable that Windows sets': {
    args: ['import', '.vscode\\mcp.json', '--write'],
    files: {
      ...createProjectCase({}).files,
      'project/.vscode/mcp.json': '{"servers": {"notes": {"command": "node", "args": ["${userHome}/notes.js"]}}}',
    },
    expectedOutput: /Added 1 of 1 server/,
    expectedConfig: /\$\{USERPROFILE\}\/notes\.js/,
  },
  'lsp publishes diagnostics for a URI with a lower-case drive letter': {
    args: ['lsp', '--stdio'],
    input: encodeLspMessages(
      { id: 1, method: 'initialize', params: { processId: null, rootUri: null, capabilities: {} } },
      { method: 'initialized', params: {} },
      {
        method: 'textDocument/didOpen',
        params: {
          textDocument: { uri: 'file:///c%3A/srv/project/.mcp.json', languageId: 'json', version: 1, text: UNTYPED },
        },
      },
    ),
    closeInputAfter: 'publishDiagnostics',
    // The protocol requires this code if the connection closes without a shutdown request.
    expectedCode: 1,
    expectedOutput: /"uri":"file:\/\/\/c%3A\/srv\/project\/\.mcp\.json".*url-without-type/,
  },
  'probe reports a server that exits': {
    args: ['probe'],
    files: createLocalServerFiles({ command: 'node', args: ['-e', 'process.exit(3)'] }),
    expectedCode: 1,
    expectedOutput: /exited with\s+code 3/,
  },
  'init prints the hook that it would add': {
    args: ['init'],
    files: { ...UNTYPED_FILES, 'project/.git/HEAD': '', 'project/.husky/_/h': '' },
    expectedOutput: /\.husky\/pre-commit/,
  },
  'hook reports a finding in a file that Claude Code wrote': {
    args: ['hook'],
    files: UNTYPED_FILES,
    input: JSON.stringify({
      hook_event_name: 'PostToolUse',
      cwd: 'c:\\srv\\project',
      tool_name: 'Write',
      tool_input: { file_path: 'C:\\srv\\project\\.mcp.json', content: UNTYPED },
      tool_response: { type: 'create', originalFile: null },
    }),
    expectedOutput: /url-without-type/,
  },
  'help describes a command': { args: ['help', 'check'], expectedOutput: /--fix/ },
  'rules lists the rules': { args: ['rules'], expectedOutput: /url-without-type/ },
  'completion prints a script': { args: ['completion'], expectedOutput: /complete .*mcpvet/ },
};
