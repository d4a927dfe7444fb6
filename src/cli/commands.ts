import { startLanguageServer } from '../lsp/server.ts';
import { type Command, groupOptions, type Options } from './command.ts';
import { runCheck } from './commands/check.ts';
import { runDoctor, runExplain } from './commands/doctor.ts';
import { printHelp } from './commands/help.ts';
import { runHook } from './commands/hook.ts';
import { runImport } from './commands/import.ts';
import { runInit } from './commands/init.ts';
import { runProbe } from './commands/probe.ts';
import { runRulesCommand } from './commands/rules.ts';
import { runTools } from './commands/tools.ts';
import { createCompletionScript } from './completion.ts';
import { printStdout } from './terminal.ts';

const OUTPUT_OPTIONS = groupOptions('Output options', {
  format: {
    type: 'string',
    valueName: 'FORMAT',
    choices: ['text', 'json', 'sarif', 'github', 'gitlab', 'markdown'],
    description: 'Output format (default: text)',
  },
  'output-file': {
    type: 'string',
    alias: 'o',
    valueName: 'FILE',
    description: 'Write the output to this file instead of stdout',
  },
  quiet: { type: 'boolean', alias: 'q', description: 'Report errors only' },
  'max-warnings': { type: 'integer', description: 'Exit with code 1 if there are more than N warnings' },
  strict: { type: 'boolean', description: 'Exit with code 1 on warnings as well as errors' },
  verbose: { type: 'boolean', description: 'Show info findings and more detail' },
});

const CONFIG_OPTIONS = groupOptions('Config options', {
  config: {
    type: 'string',
    valueName: 'FILE',
    description: 'Path to the config file (default: the nearest mcpvet.json)',
  },
  'client-version': {
    type: 'string',
    valueName: 'VERSION',
    description: 'Claude Code version to model, such as 2.1.250',
  },
});

const REPORT_OPTIONS: Options = { ...CONFIG_OPTIONS, ...OUTPUT_OPTIONS };

const FIX_OPTIONS: Options = {
  fix: { type: 'boolean', description: 'Apply safe fixes' },
  'unsafe-fixes': { type: 'boolean', description: 'Include unsafe fixes in --fix or --diff' },
  diff: { type: 'boolean', description: 'Print the fixes as a diff without writing files' },
};

const SESSION_OPTIONS = groupOptions('Session options', {
  headless: { type: 'boolean', description: 'Model a non-interactive session (claude -p)' },
  'managed-dir': {
    type: 'string',
    valueName: 'DIR',
    description: "Managed settings directory (default: the platform's)",
  },
  'mcp-config': { type: 'array', valueName: 'CONFIG', description: 'Load servers from these files or JSON strings' },
  'strict-mcp-config': { type: 'boolean', description: 'Load only the servers from --mcp-config' },
  settings: {
    type: 'string',
    valueName: 'CONFIG',
    description: 'Load additional settings from this file or JSON string',
  },
  'setting-sources': {
    type: 'string',
    valueName: 'LIST',
    description: 'Comma-separated settings sources to load: user, project, local',
  },
  'plugin-dir': { type: 'string', valueName: 'DIR', description: 'Load the plugin in this directory; repeatable' },
  'plugin-option': {
    type: 'string',
    valueName: 'NAME=VALUE',
    description: 'Set an option of a --plugin-dir plugin; repeatable',
  },
  agent: { type: 'string', valueName: 'NAME', description: 'Model a session of this agent, including its servers' },
});

// Each `run` is an arrow function, because the build loads a command's bundle on the first use of its export.
export const COMMANDS: readonly Command[] = [
  {
    name: 'check',
    positionals: '[paths..]',
    summary: "Check a repository's MCP configuration (the default)",
    options: {
      ...FIX_OPTIONS,
      'stdin-filename': {
        type: 'string',
        valueName: 'FILE',
        description: 'Read from stdin, as the content of this file',
      },
      policy: {
        type: 'string',
        valueName: 'PATH',
        description: 'Apply this managed settings file or directory, and list each decision',
      },
      'update-baseline': { type: 'boolean', description: 'Write the current findings to the baseline' },
      'ignore-baseline': { type: 'boolean', description: 'Also report and fix the findings in the baseline' },
      ...REPORT_OPTIONS,
    },
    examples: [
      ['mcpvet', 'Check the working directory'],
      ['mcpvet check .mcp.json --fix', 'Fix one file'],
      ['mcpvet check --policy policy.json repos/*', 'Show what a managed policy would block'],
      ['mcpvet check --format sarif', 'Print a report for code scanning'],
    ],
    run: (args, terminal) => runCheck(args, terminal),
  },
  {
    name: 'doctor',
    positionals: '',
    summary: 'Show which servers Claude Code loads, and why',
    options: { ...FIX_OPTIONS, ...SESSION_OPTIONS, ...REPORT_OPTIONS },
    examples: [
      ['mcpvet doctor', 'Find out why a server is missing'],
      ['mcpvet doctor --fix', "Repair this machine's configuration"],
      ['mcpvet doctor --headless --mcp-config ci.json', 'Show what a CI run loads'],
    ],
    run: (args, terminal) => runDoctor(args, terminal),
  },
  {
    name: 'explain',
    positionals: '<name>',
    summary: "Show how a server is resolved, or a rule's documentation",
    options: { ...SESSION_OPTIONS, ...REPORT_OPTIONS },
    examples: [
      ['mcpvet explain github', 'Show every definition of the server "github"'],
      ['mcpvet explain url-without-type', 'Show the documentation of a rule'],
    ],
    run: (args, terminal) => runExplain(args, terminal),
  },
  {
    name: 'import',
    positionals: '<file>',
    summary: "Convert another client's MCP configuration or a snippet",
    options: {
      write: { type: 'boolean', description: 'Add the servers to .mcp.json instead of printing them' },
      scope: {
        type: 'string',
        valueName: 'SCOPE',
        choices: ['project', 'user', 'local'],
        description: 'Scope that --write adds the servers to (default: project)',
      },
      from: {
        type: 'string',
        valueName: 'CLIENT',
        choices: [
          'claude-desktop',
          'codex',
          'opencode',
          'registry',
          'devcontainer',
          'vscode',
          'gemini',
          'windsurf',
          'cline',
          'roo',
          'cursor',
          'snippet',
        ],
        description: 'Source client format (default: detected from the file path and keys)',
      },
      name: { type: 'string', valueName: 'NAME', description: 'Server name, if the file defines one server' },
      variant: {
        type: 'string',
        valueName: 'VARIANT',
        description: 'Package or remote to select from a registry server.json, such as npm or remote',
      },
      strict: { type: 'boolean', description: 'Exit with code 1 on warnings as well as errors' },
      verbose: { type: 'boolean', description: 'Show info findings and more detail' },
      config: {
        type: 'string',
        valueName: 'FILE',
        description: 'Path to the config file (default: the nearest mcpvet.json)',
      },
    },
    examples: [
      ['mcpvet import .cursor/mcp.json', "Print Cursor's servers as a .mcp.json"],
      ['mcpvet import .vscode/mcp.json --write', "Add VS Code's servers to .mcp.json"],
      ['mcpvet import ~/.cursor/mcp.json --write --scope user', "Use Cursor's servers in every project"],
      ['mcpvet import - --name docs', 'Convert one entry from stdin'],
    ],
    run: (args, terminal) => runImport(args, terminal),
  },
  {
    name: 'probe',
    positionals: '[names..]',
    summary: 'Connect to servers and list the tools the model receives',
    options: {
      timeout: {
        type: 'integer',
        valueName: 'MS',
        description: 'Connection timeout in milliseconds (default: MCP_TIMEOUT, or 30000)',
      },
      concurrency: { type: 'integer', description: 'Maximum number of concurrent probes (default: 32)' },
      header: {
        type: 'string',
        valueName: 'HEADER',
        description: 'Header to send to the URL, as "Name: value"; repeatable',
      },
      name: { type: 'string', valueName: 'NAME', description: 'Server name for the URL or command (default: server)' },
      'save-tools': {
        type: 'string',
        valueName: 'DIR',
        description: "Write each server's tool list to this directory",
      },
      'update-lock': { type: 'boolean', description: 'Write the current tools to mcpvet-lock.json' },
      ...SESSION_OPTIONS,
      ...REPORT_OPTIONS,
    },
    examples: [
      ['mcpvet probe', 'Probe the servers that Claude Code would start'],
      ['mcpvet probe github --verbose', 'Probe one server, even if it is not approved'],
      ['mcpvet probe --headless', "Probe the repository's servers in CI"],
      ['mcpvet probe -- node server.js', 'Probe a command that is in no config file'],
      ['mcpvet probe http://localhost:3000/mcp', 'Probe a URL that is in no config file'],
    ],
    run: (args, terminal) => runProbe(args, terminal),
  },
  {
    name: 'tools',
    positionals: '<files..>',
    summary: 'Check how Claude Code handles saved tool lists',
    options: {
      server: {
        type: 'string',
        valueName: 'NAME',
        description: 'Configured server name, for one file (default: the file name)',
      },
      ...REPORT_OPTIONS,
    },
    examples: [
      ['mcpvet tools tools.json --strict', "Check a server's tools in CI"],
      ['mcpvet tools - --server docs', 'Read the tool list from stdin'],
    ],
    run: (args, terminal) => runTools(args, terminal),
  },
  {
    name: 'init',
    positionals: '[targets..]',
    summary: 'Set up git hooks, CI and the Claude Code hook',
    options: {
      yes: { type: 'boolean', description: 'Apply the changes without confirmation' },
      source: {
        type: 'string',
        valueName: 'SOURCE',
        description: "mcpvet's git repository, as URL#COMMIT (default: the installed source)",
      },
    },
    examples: [
      ['mcpvet init', 'Set up the tools that the repository uses'],
      ['mcpvet init husky github --yes', 'Set up only these tools'],
    ],
    run: (args, terminal) => runInit(args, terminal),
  },
  {
    name: 'hook',
    positionals: '',
    summary: 'Respond to a Claude Code hook event on stdin',
    options: {
      'managed-dir': { type: 'string', valueName: 'DIR', description: 'Path to the managed settings directory' },
    },
    examples: [['mcpvet hook', 'The command to configure as a Claude Code hook']],
    run: (args, terminal) => runHook(args, terminal),
  },
  {
    name: 'rules',
    positionals: '',
    summary: 'List the rules',
    options: {
      format: {
        type: 'string',
        valueName: 'FORMAT',
        choices: ['text', 'json'],
        description: 'Output format (default: text)',
      },
    },
    examples: [['mcpvet rules --format json', 'List the rules as JSON']],
    run: (args, terminal) => runRulesCommand(args, terminal),
  },
  {
    name: 'lsp',
    positionals: '',
    summary: 'Start the language server on stdin and stdout',
    options: {
      stdio: { type: 'boolean', description: 'Ignored; accepted because many editors pass it' },
      clientProcessId: { type: 'integer', valueName: 'PID', description: 'Exit when the process with this ID exits' },
    },
    examples: [['mcpvet lsp', 'The command to configure in an editor']],
    run: (_args, { host }) => startLanguageServer(host),
  },
  {
    name: 'completion',
    positionals: '',
    summary: 'Print the completion script for bash or zsh (from SHELL)',
    options: {},
    examples: [['mcpvet completion >> ~/.bashrc', 'Enable completion in new shells']],
    async run(_args, terminal) {
      printStdout(terminal, await createCompletionScript());
      return 0 as const;
    },
  },
  {
    name: 'help',
    positionals: '[command]',
    summary: 'Show the options and examples of a command',
    options: {},
    examples: [['mcpvet help probe', 'Show the help of probe']],
    run: (args, terminal) => printHelp(COMMANDS, args.positionals[0], terminal),
  },
];
