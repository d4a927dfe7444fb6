// Probes one server. All of its processes and connections are closed before `probeServer` settles.
import { setMaxListeners } from 'node:events';
import { triggersSignIn } from '../claude-code/connection/classification.ts';
import type { ProbeTarget } from '../claude-code/connection/select-targets.ts';
import { collectSensitiveValues } from '../claude-code/connection/sensitive-values.ts';
import { MODERN_PROTOCOL } from '../claude-code/versions/protocol.ts';
import type { Observations } from '../model/connection.ts';
import type { ListSource } from '../model/tool.ts';
import type { Workspace } from '../model/workspace.ts';
import { getUptimeMs } from './clock.ts';
import { type ConnectionContext, connectServer } from './connect.ts';
import { diagnoseConnection } from './diagnose-connection.ts';
import { toFailure } from './failure.ts';
import type { NegotiatedConnection } from './handshake.ts';
import { toListDocument } from './list-document.ts';
import { discoverSignIn } from './network.ts';
import { countItems, listTools, type Pages } from './pagination.ts';
import { prepareRemote } from './prepare-remote.ts';
import type { Remote } from './remote.ts';
import { formatReproductionCommand } from './reproduction-command.ts';

export interface ProbeResult {
  readonly observations: Observations;
  readonly source: ListSource | undefined;
}

const NO_PAGES: Pages = { pages: [], firstResult: {}, stopReason: undefined };

async function readServerLists(
  { server, observations, timeoutMs, signal }: ConnectionContext,
  negotiated: NegotiatedConnection,
): Promise<ListSource> {
  const hasTools = Boolean(negotiated.capabilities.tools);
  const [toolPages, promptCount, resourceCount] = await Promise.all([
    hasTools ? listTools(negotiated, timeoutMs, signal) : NO_PAGES,
    countItems(negotiated, 'prompts'),
    countItems(negotiated, 'resources'),
  ]);
  observations.promptCount = promptCount;
  observations.resourceCount = resourceCount;
  const pageSizes = toolPages.pages.map(({ length }) => length);
  if (toolPages.stopReason) observations.notes.add(toolPages.stopReason);
  if (!pageSizes.some(Boolean)) observations.notes.add(hasTools ? 'no-tools' : 'no-tools-capability');
  return {
    server,
    serverName: server.name,
    document: toListDocument(server.name, toolPages, negotiated.instructions),
    isModern: hasTools && negotiated.protocol === MODERN_PROTOCOL,
    isHttp: server.entry.transport === 'http',
    pageSizes,
    isPartial: toolPages.stopReason !== undefined,
    sensitiveValues: observations.sensitiveValues,
  };
}

export async function probeServer(
  workspace: Workspace,
  target: ProbeTarget,
  timeoutMs: number,
  abortSignal: AbortSignal,
): Promise<ProbeResult> {
  const { server } = target;
  const observations: Observations = { notes: new Set(), sensitiveValues: collectSensitiveValues(workspace, server) };
  const cleanupController = new AbortController();
  const signal = AbortSignal.any([abortSignal, cleanupController.signal]);
  setMaxListeners(0, signal);
  const connectionContext = { workspace, server, observations, timeoutMs, signal };
  let remote: Remote | undefined;
  let negotiated: NegotiatedConnection | undefined;
  try {
    signal.throwIfAborted();
    if (server.entry.transport !== 'stdio') remote = await prepareRemote(workspace, target, observations, signal);
    const startTime = getUptimeMs();
    negotiated = await connectServer(connectionContext, remote);
    observations.startMs = Math.round(getUptimeMs() - startTime);
    observations.protocol = negotiated.protocol;
    observations.serverInfo = negotiated.serverInfo;
    return { observations, source: await readServerLists(connectionContext, negotiated) };
  } catch (error) {
    observations.failure = toFailure(error);
    if (remote && triggersSignIn(server, observations)) observations.signIn = await discoverSignIn(server, remote);
    observations.diagnosis = await diagnoseConnection(connectionContext, observations.failure);
    observations.reproductionCommand = formatReproductionCommand(workspace, server);
    return { observations, source: undefined };
  } finally {
    await negotiated?.rpc.close();
    cleanupController.abort();
  }
}
