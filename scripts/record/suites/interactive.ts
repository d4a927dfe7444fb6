// Records the dialogs of an interactive session, and the servers that start.
import type { Dialog, InteractiveCase, Unrecorded } from '../../../testkit/conformance.ts';
import type { Client } from '../client.ts';
import { API_KEY, startMockApi } from '../mock-api.ts';
import { classifyOutput, type OutputPatterns, omitIfEmpty, readStartedLabels, throwUnrecognized } from '../output.ts';
import { EXIT_TEXT, type Terminal, withTerminal } from '../terminal.ts';

type Spec = Unrecorded<InteractiveCase>;
type Observed = InteractiveCase['observed'];

const GLOBAL_CONFIG = 'home/.claude.json';
const COMPLETED_ONBOARDING = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [API_KEY] } };
const MAX_OPTION_COUNT = 10;

const SCREENS: OutputPatterns<Dialog | 'prompt' | 'exit'> = [
  [new RegExp(EXIT_TEXT), 'exit'],
  [/trust this folder/i, 'trust'],
  [/new MCP servers? found/i, 'approval'],
  [/Settings Error/, 'settings-error'],
  [/for shortcuts|mode on/, 'prompt'],
];

function withCompletedOnboarding(spec: Spec): Spec {
  const config = { ...COMPLETED_ONBOARDING, ...JSON.parse(String(spec.files[GLOBAL_CONFIG] ?? '{}')) };
  return { ...spec, files: { ...spec.files, [GLOBAL_CONFIG]: JSON.stringify(config) } };
}

/** Moves the cursor down to the option that matches `label`, and confirms it. */
async function selectOption(terminal: Terminal, screen: string, label: RegExp): Promise<void> {
  const isSelected = (text: string): boolean => label.test(/❯ (.*)/.exec(text)?.[1] ?? '');
  for (let index = 0, text = screen; !isSelected(text); index++)
    text = index < MAX_OPTION_COUNT ? await terminal.sendKey('Down') : throwUnrecognized(text);
  await terminal.sendKey('Enter');
}

async function answerDialog(terminal: Terminal, spec: Spec, dialog: Dialog, screen: string): Promise<void> {
  if (dialog === 'settings-error') await selectOption(terminal, screen, /Continue/);
  else if (dialog === 'trust' && !spec.declinesTrust) await selectOption(terminal, screen, /Yes/);
  else if (dialog === 'trust' || !spec.approvesServers) await terminal.sendKey('Escape');
  // In older versions, the list of servers has no button, and Enter confirms it.
  else if (/Space to select · Enter to confirm/.test(screen)) await terminal.sendKey('Enter');
  else await selectOption(terminal, screen, /Use this MCP server|Enable/);
}

function parseOfferedServers(screen: string): string[] {
  const names = Array.from(screen.matchAll(/(?:server found in this project:|\[✔\]) (\S+)/g), ([, name = '']) => name);
  return names.length > 0 ? names.sort() : throwUnrecognized(screen);
}

/** Opens `/mcp`, and waits until no server is connecting. */
async function waitForServers(terminal: Terminal): Promise<void> {
  await terminal.sendKey('/mcp');
  await terminal.sendKey('Enter');
  await terminal.waitForScreen(
    (screen) => /^ +\d+ servers?$|No MCP servers/m.test(screen) && !/connecting/i.test(screen),
  );
}

async function runDialogs(terminal: Terminal, spec: Spec, root: string): Promise<Omit<Observed, 'client'>> {
  const dialogs: Dialog[] = [];
  let offered: Observed['offered'];
  let startedBeforeTrust: Observed['startedBeforeTrust'];
  for (;;) {
    const screen = await terminal.waitForScreen((text) =>
      SCREENS.some(([pattern, kind]) => pattern.test(text) && kind !== dialogs.at(-1)),
    );
    const kind = classifyOutput(SCREENS, screen);
    if (kind === 'prompt') await waitForServers(terminal);
    if (kind === 'prompt' || kind === 'exit')
      return {
        dialogs,
        offered,
        startedBeforeTrust,
        started: readStartedLabels(root),
        exited: kind === 'exit' || undefined,
      };
    dialogs.push(kind);
    if (kind === 'approval') offered = parseOfferedServers(screen);
    if (kind === 'trust') startedBeforeTrust = omitIfEmpty(readStartedLabels(root));
    await answerDialog(terminal, spec, kind, screen);
  }
}

export async function observeInteractive(client: Client, spec: Spec): Promise<Observed> {
  const api = await startMockApi([]);
  const observation = await client
    .withSandbox(withCompletedOnboarding(spec), (sandbox) =>
      withTerminal(sandbox, api.env, (terminal) => runDialogs(terminal, spec, sandbox.root)),
    )
    .finally(api.stop);
  return { client: client.version, ...observation };
}
