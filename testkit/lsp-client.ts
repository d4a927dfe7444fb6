// A minimal LSP client, which spawns `mcpvet lsp` and communicates with it over stdio.
import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import {
  type ClientCapabilities,
  createMessageConnection,
  type Diagnostic,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type TextDocumentContentChangeEvent,
} from 'vscode-languageserver/node';
import { createHomeVariables } from './platform.ts';
import { BIN } from './test-environment.ts';

interface ClientOptions {
  /** The workspace folders. Like every `name` parameter, they are relative to `root`. */
  readonly directories?: readonly string[];
  readonly capabilities?: ClientCapabilities;
  readonly nodeOptions?: readonly string[];
  /** The Node.js binary and the `bin/mcpvet.cjs` to run. The defaults are this process's and this checkout's. */
  readonly node?: string;
  readonly bin?: string;
}

export interface LspClient {
  readonly server: ChildProcess;
  readonly connection: MessageConnection;
  /** The latest diagnostics, by URI. */
  readonly diagnostics: ReadonlyMap<string, readonly Diagnostic[]>;
  /** The methods that the server registered for. */
  readonly registered: readonly string[];
  uri(name: string): string;
  /** `open` and `change` wait for the diagnostics of the new text, so the server must publish some for the file. */
  open(name: string, text?: string): Promise<Diagnostic[]>;
  change(name: string, change: TextDocumentContentChangeEvent): Promise<Diagnostic[]>;
  /** Waits for the next diagnostics of the file `name` that satisfy `predicate`. */
  next(name: string, predicate?: (published: PublishDiagnosticsParams) => boolean): Promise<Diagnostic[]>;
  /** Shuts the server down and returns its exit code. */
  stop(): Promise<number>;
}

export async function startClient(root: string, options: ClientOptions = {}): Promise<LspClient> {
  const {
    directories = ['project'],
    capabilities = {},
    nodeOptions = [],
    node = process.execPath,
    bin = BIN,
  } = options;
  const server = spawn(node, [...nodeOptions, bin, 'lsp', '--stdio'], {
    cwd: root,
    // PATH contains no program, which verifies that the server depends on none.
    env: { ...createHomeVariables(join(root, 'home')), PATH: join(root, 'home') },
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createMessageConnection(server.stdout as Readable, server.stdin as Writable);
  const uri = (name: string): string => pathToFileURL(join(root, name)).href;
  const diagnostics = new Map<string, readonly Diagnostic[]>();
  const registered: string[] = [];
  const events = new EventEmitter();
  let lastVersion = 0;

  connection.onNotification('textDocument/publishDiagnostics', (published: PublishDiagnosticsParams) => {
    diagnostics.set(published.uri, published.diagnostics);
    events.emit(published.uri, published);
  });
  connection.onRequest('client/registerCapability', ({ registrations }: { registrations: { method: string }[] }) => {
    registered.push(...registrations.map(({ method }) => method));
  });
  connection.listen();
  const workspaceFolders = directories.map((name) => ({ name, uri: uri(name) }));
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities, workspaceFolders });
  await connection.sendNotification('initialized', {});

  const next: LspClient['next'] = async (name, predicate = () => true) => {
    for await (const [published] of on(events, uri(name))) if (predicate(published)) return published.diagnostics;
  };
  async function sendDocument(method: string, name: string, item: object, rest: object = {}): Promise<Diagnostic[]> {
    const version = ++lastVersion;
    const nextDiagnostics = next(name, (published) => (published.version ?? 0) >= version);
    await connection.sendNotification(method, { textDocument: { uri: uri(name), version, ...item }, ...rest });
    return nextDiagnostics;
  }

  return {
    server,
    connection,
    diagnostics,
    registered,
    uri,
    next,
    open: (name, text = readFileSync(join(root, name), 'utf8')) =>
      sendDocument('textDocument/didOpen', name, { languageId: 'json', text }),
    change: (name, change) => sendDocument('textDocument/didChange', name, {}, { contentChanges: [change] }),
    async stop() {
      await connection.sendRequest('shutdown');
      const [[code]] = await Promise.all([once(server, 'exit'), connection.sendNotification('exit')]);
      connection.dispose();
      return code;
    },
  };
}
