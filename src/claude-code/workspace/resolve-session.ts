// The steps that resolve each valid server in a session. Their order matches Claude Code's.
import { isWithin } from '../../host/host.ts';
import type { ServerDefinition, Verdict } from '../../model/config.ts';
import type { Session, Workspace, WorkspaceDraft } from '../../model/workspace.ts';
import { isCompleteSdkEntry } from '../config/entry.ts';
import { evaluatePolicy } from '../config/policy.ts';
import { needsApproval, readApprovals, readDisabledServers } from './approval.ts';
import { findDuplicatePluginServers, findShadowedServers, isCandidate } from './shadowing.ts';
import type { ResolutionContext } from './source-exclusion.ts';
import { findExclusion } from './source-exclusion.ts';
import { findStartupError } from './startup-errors.ts';
import {
  createDefinitionSteps,
  createStep,
  type Decision,
  finishWorkspace,
  INVALID_ENTRY,
  runSteps,
  type VerdictStep,
  type Verdicts,
} from './verdict-steps.ts';

/** Policy applies to flag and agent servers before precedence, so a blocked one does not shadow another scope. */
function createScreeningSteps(
  draft: WorkspaceDraft,
  { policy }: ResolutionContext,
  source: 'flag' | 'agent',
  groups: readonly (readonly ServerDefinition[])[],
): VerdictStep[] {
  return [
    {
      name: `${source}-precedence`,
      run: (verdicts) =>
        groups.flatMap((servers) => findShadowedServers(servers.filter((server) => isCandidate(verdicts, server)))),
    },
    createStep(`${source}-policy`, groups.flat(), (server) => evaluatePolicy(draft, policy, server)),
  ];
}

/** A disabled plugin is not read, so its errors are not the reason that its servers do not load. */
function findDisabledPluginVerdicts(verdicts: Verdicts): Decision[] {
  return [...verdicts.keys()].flatMap((server) => {
    const verdict = server.plugin?.installation?.disabledVerdict;
    return verdict ? [[server, verdict] as const] : [];
  });
}

function createSessionSteps(draft: WorkspaceDraft, session: Session, context: ResolutionContext): VerdictStep[] {
  const { host, files, servers } = draft;
  const { agent, managedDirectory, policy } = context;
  const approvals = readApprovals(session);
  const disabledServers = readDisabledServers(session);
  const findApprovalVerdict = (server: ServerDefinition): Verdict | undefined =>
    needsApproval(server) ? approvals.findBlockingVerdict(server) : undefined;
  const agentServers = files.filter(({ kind }) => kind === 'agent').map((file) => file.servers);
  const isUserAgent = [session.configDirectory, managedDirectory].some(
    (directory) => agent && isWithin(host, directory, agent.document.path),
  );
  const outranksManagedServers = agent && (isUserAgent || !draft.profile.ranksProjectAgentsBelowManagedServers);
  /** The servers that reached the `precedence` step, whatever the later steps decided. */
  const listCandidates = (verdicts: Verdicts): ServerDefinition[] =>
    servers.filter((server) => isCandidate(verdicts, server) || LATE_STEPS.has(verdicts.get(server)?.step));

  return [
    { name: 'plugin-enabled', run: findDisabledPluginVerdicts },
    createStep('source', servers, (server) => findExclusion(draft, session, context, server)),
    ...createScreeningSteps(draft, context, 'agent', agentServers),
    createStep('agent-selected', agentServers.flat(), ({ file }) =>
      file === agent ? undefined : { state: 'valid', reason: 'agent-only' },
    ),
    {
      name: 'precedence',
      run: (verdicts) =>
        findShadowedServers(
          listCandidates(verdicts).filter(({ scope }) => scope !== 'agent'),
          findApprovalVerdict,
        ),
    },
    createStep('policy', servers, (server) => evaluatePolicy(draft, policy, server)),
    createStep('approval', servers, findApprovalVerdict),
    createStep('enabled', servers, ({ name }) => {
      const cause = disabledServers.get(name);
      return cause && { state: 'disabled', reason: 'toggled-off', cause };
    }),
    createStep('url', servers, ({ entry: { url } }) =>
      url?.value.trim() === '' ? { state: 'not-configured', reason: 'empty-url', cause: url } : undefined,
    ),
    { name: 'endpoint', run: (verdicts) => findDuplicatePluginServers(draft, verdicts) },
    // This comes last, so a server that the agent replaces has already shadowed its duplicate in a plugin.
    {
      name: 'agent-override',
      run: (verdicts) =>
        agent
          ? findShadowedServers(
              listCandidates(verdicts),
              findApprovalVerdict,
              outranksManagedServers ? agent : undefined,
            )
          : [],
    },
  ];
}

const LATE_STEPS: ReadonlySet<Verdict['step']> = new Set([
  'precedence',
  'policy',
  'approval',
  'enabled',
  'url',
  'endpoint',
] as const);

/** Returns the `sdk` entries outside `--mcp-config` that this version resolves like valid servers. */
function findAcceptedSdkEntries({ servers, profile }: WorkspaceDraft): ServerDefinition[] {
  return servers.filter(
    ({ errors, node, scope, locationVerdict }) =>
      errors.length > 0 &&
      isCompleteSdkEntry(node) &&
      scope !== 'flag' &&
      !locationVerdict &&
      errors.every(({ reason }) => reason !== 'reserved-name') &&
      !profile.skipsSdkEntries,
  );
}

/** Assigns each server of `draft` its verdict in `session`. */
export function resolveSession(draft: WorkspaceDraft, session: Session, context: ResolutionContext): Workspace {
  const flagServers = draft.servers.filter(({ file }) => file.kind === 'flag');
  const sdkEntries = findAcceptedSdkEntries(draft);
  const screened = runSteps([
    ...createDefinitionSteps(draft, new Set(sdkEntries)),
    ...createScreeningSteps(draft, context, 'flag', [flagServers]),
  ]);
  // Whether Claude Code starts depends on the --mcp-config servers that are left.
  const started = { ...session, startupError: findStartupError(draft, context, screened.verdicts) };
  const steps = createSessionSteps(draft, started, context);
  // An `sdk` entry never starts, whichever servers it has shadowed.
  if (sdkEntries.length > 0)
    steps.push({ name: 'entry', run: () => sdkEntries.map((server) => [server, INVALID_ENTRY]) });
  const resolution = runSteps(steps, screened);
  return finishWorkspace({ ...draft, session: started }, resolution, { state: 'active' });
}
