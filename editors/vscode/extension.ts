import type { ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

/** The server decides which of these files are MCP configuration. Markdown is for agents, skills and commands. */
const DOCUMENT_SELECTOR = [
  { scheme: 'file', language: 'json' },
  { scheme: 'file', language: 'jsonc' },
  // Matched by path, because VS Code assigns some of these files a language ID other than Markdown.
  { scheme: 'file', pattern: '**/{agents,skills,commands}/**/*.md' },
];

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): Promise<void> {
  // With `module`, the server runs on the Node.js bundled with VS Code, so no separate installation is required.
  // The code cache sets V8 flags, which the editor's own runtime may forbid.
  const options = { env: { MCPVET_NO_CACHE: '1' } };
  const server = {
    module: context.asAbsolutePath('bin/mcpvet.cjs'),
    args: ['lsp'],
    transport: TransportKind.stdio,
    options,
  };
  client = new LanguageClient('mcpvet', server, { documentSelector: DOCUMENT_SELECTOR });
  return client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}
