// Compares the model with recordings of Claude Code.
import { toRelativePath } from '../src/host/host.ts';
import type { PatternUse } from '../src/model/config.ts';
import type { ReportData, ReportServer } from '../src/report/report.ts';
import { compareVersions } from '../src/util/version.ts';
import type { Case } from './case.ts';
import { createMemoryEnvironment, getReport, runCommand, type TestEnvironment } from './test-environment.ts';

/** A diagnostic that Claude Code reports. */
export interface ObservedServer {
  readonly file: string | null;
  readonly server: string | null;
  readonly kind: string;
  readonly fields?: readonly string[];
  readonly variables?: readonly string[];
  readonly key?: string;
}

export interface Launched {
  readonly args: readonly string[];
}

interface Observation {
  readonly client: string;
  readonly fatal?: boolean;
  readonly launched?: Launched;
}

export interface LoadingCase extends Case {
  readonly observed: Observation & {
    readonly servers: readonly { readonly name: string; readonly scope?: string; readonly state: string }[];
    /** Only the output of `claude mcp list` was recorded: no scopes, rejected servers or diagnostics. */
    readonly abridged?: true;
    readonly skipped?: readonly ObservedServer[];
    readonly rejectedFiles?: readonly string[];
    readonly warnings?: readonly ObservedServer[];
    readonly pluginErrors?: readonly string[];
  };
}

export interface HeadlessCase extends Case {
  readonly headless?: boolean;
  readonly args?: readonly string[];
  readonly observed: Observation & {
    readonly loaded: readonly string[];
    readonly disabled?: readonly string[];
    readonly sources?: Readonly<Record<string, string>>;
    readonly started?: readonly string[];
    readonly agents?: readonly string[];
  };
}

export type Dialog = 'trust' | 'approval' | 'settings-error';

export interface InteractiveCase extends Case {
  /** By default, the user accepts the trust dialog and rejects the servers in the approval dialog. */
  readonly declinesTrust?: boolean;
  readonly approvesServers?: boolean;
  readonly observed: {
    readonly client: string;
    readonly dialogs: readonly Dialog[];
    /** The names in the approval dialog. */
    readonly offered?: readonly string[];
    readonly startedBeforeTrust?: readonly string[];
    readonly started: readonly string[];
    readonly exited?: boolean;
  };
}

/** Whether one pattern matched one tool. */
export interface GuardRow {
  readonly kind: Exclude<PatternUse, 'hook-condition' | 'hook-server'>;
  readonly pattern: string;
  readonly server: string;
  readonly plugin?: string;
  readonly tool: string;
  readonly observed: { readonly client: string; readonly matches: boolean };
}

export function guardedServer({ plugin, server }: Unrecorded<GuardRow>): string {
  return plugin ? `plugin:${plugin}:${server}` : server;
}

export type Unrecorded<Recorded> = Omit<Recorded, 'observed'>;

const LISTED_STATES = ['active', 'pending-approval', 'rejected', 'disabled', 'not-configured'];

function compareLists(label: string, modeled: readonly string[], observedNames: readonly string[]): string[] {
  const [modeledText, observedText] = [modeled.toSorted().join(', '), observedNames.toSorted().join(', ')];
  return modeledText === observedText ? [] : [`${label}: the model has [${modeledText}], the client [${observedText}]`];
}

function findMissedFindings(
  { findings }: ReportData,
  { observed, cwd = 'project' }: LoadingCase,
  { host, root }: TestEnvironment,
): string[] {
  const isReported = ({ file, server }: Omit<ObservedServer, 'kind'>, isLoadError: boolean): boolean =>
    findings.some((finding) => {
      const path = toRelativePath(host, root, host.path.resolve(host.realPath(host.cwd), finding.file));
      // Claude Code attributes every managed diagnostic to managed-settings.json.
      const isSameFile = !file || path === file || (file.startsWith('managed/') && path.startsWith('managed/'));
      const hasSufficientSeverity = isLoadError
        ? finding.severity === 'error' && finding.category === 'load'
        : finding.severity !== 'info';
      return isSameFile && hasSufficientSeverity && (server === null || finding.server === server);
    });
  const errors = [
    ...(observed.skipped ?? []),
    ...(observed.rejectedFiles ?? []).map((file) => ({ file, server: null, kind: 'rejected file' })),
  ];
  const missed = [
    ...errors.filter((diagnostic) => !isReported(diagnostic, true)),
    ...(observed.warnings ?? []).filter((diagnostic) => !isReported(diagnostic, false)),
  ];
  return missed.map(({ kind, file, server }) => `no finding for ${kind} on ${server} in ${file}, started in ${cwd}`);
}

/** Returns the state that `claude mcp list` of `version` prints for a server, or undefined if it omits the server. */
function getListedState({ name, state, scope, transport }: ReportServer, version: string): string | undefined {
  const isBefore = (firstVersion: string): boolean => compareVersions(version, firstVersion) < 0;
  // The list has no rejected server, and the recorder queries only those of `.mcp.json`.
  if (state === 'rejected') return scope === 'plugin' ? undefined : state;
  // These are defects of the list command only. A session of the same version behaves as the model says.
  if (transport === 'ws' && isBefore('2.1.285')) return undefined;
  if (state === 'pending-approval' && name in Object.prototype && isBefore('2.1.206')) return undefined;
  if ((state === 'disabled' && isBefore('2.1.238')) || (state === 'not-configured' && isBefore('2.1.208')))
    return 'active';
  return LISTED_STATES.includes(state) ? state : undefined;
}

/** Returns the mismatches between `doctor` and `claude mcp list`. Servers must match exactly; `doctor` can have more findings. */
export async function findLoadingMismatches(spec: LoadingCase): Promise<string[]> {
  const { client, abridged } = spec.observed;
  const environment = createMemoryEnvironment(spec);
  const report = await getReport(environment, 'doctor', '--client-version', client);
  const label = ({ name, scope, state }: LoadingCase['observed']['servers'][number]): string =>
    abridged ? `${name}:${state}` : `${name}:${scope}:${state}`;
  const listed = report.servers.flatMap((server) => {
    const state = getListedState(server, client);
    return state === undefined || (abridged && state === 'rejected') ? [] : { ...server, state };
  });
  return [
    ...compareLists('servers', listed.map(label), spec.observed.servers.map(label)),
    ...findMissedFindings(report, spec, environment),
  ];
}

const SCOPE_OF_SOURCE: Readonly<Record<string, string>> = { dynamic: 'flag', enterprise: 'managed' };

/** Returns the mismatches between `doctor --headless` and `claude -p`. */
export async function findHeadlessMismatches(spec: HeadlessCase): Promise<string[]> {
  const { observed, args = [] } = spec;
  const { code, stdout, stderr } = await runCommand(createMemoryEnvironment(spec), [
    'doctor',
    '--headless',
    '--format',
    'json',
    '--client-version',
    observed.client,
    ...args,
  ]);
  if (code === 2) return observed.fatal ? [] : [stderr];
  const { servers }: ReportData = JSON.parse(stdout);
  // Older versions report no sources, so only the names are compared.
  const formatLabel = (name: string, scope: string | undefined): string =>
    observed.sources ? `${name}:${scope}` : name;
  const listModeled = (...states: string[]): string[] =>
    servers.filter(({ state }) => states.includes(state)).map(({ name, scope }) => formatLabel(name, scope));
  // An `sdk` server is listed for a program that embeds Claude Code, and cannot start without one.
  // Without sources, it is a name for which the model has an `sdk` entry and no listed server.
  const isSdkServer = (name: string): boolean =>
    observed.sources
      ? observed.sources[name] === 'sdk'
      : servers.some((server) => server.name === name && server.why?.text.includes('has the type "sdk"')) &&
        !listModeled('active', 'not-configured', 'disabled').includes(name);
  const listObserved = (names: readonly string[] = []): string[] =>
    names
      .filter((name) => !isSdkServer(name))
      .map((name) => formatLabel(name, SCOPE_OF_SOURCE[observed.sources?.[name] ?? ''] ?? observed.sources?.[name]));
  return [
    ...compareLists('loaded', listModeled('active', 'not-configured'), listObserved(observed.loaded)),
    ...compareLists('disabled', listModeled('disabled'), listObserved(observed.disabled)),
    ...(observed.fatal && code === 0 ? ['no error, though the client refuses to start'] : []),
  ];
}
