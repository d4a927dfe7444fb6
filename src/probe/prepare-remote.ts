// The URL and headers with which Claude Code contacts a remote server.
import { expandEndpoint } from '../claude-code/config/variables.ts';
import type { ProbeTarget } from '../claude-code/connection/select-targets.ts';
import { expandPairs, getHelperSpawnOptions, type NameValuePair } from '../claude-code/connection/spawn-options.ts';
import type { Server } from '../model/config.ts';
import type { Observations } from '../model/connection.ts';
import type { Workspace } from '../model/workspace.ts';
import { decodePercent, splitSensitiveValue } from '../secrets/sensitive-value.ts';
import { parseUrl } from '../util/url.ts';
import { ProbeError } from './failure.ts';
import { runHelper } from './headers-helper.ts';
import { createAgent, joinHeaders } from './network.ts';
import type { Remote } from './remote.ts';

const isAuthorization = ([name]: NameValuePair): boolean => name.toLowerCase() === 'authorization';

function readUrl(workspace: Workspace, server: Server): URL {
  const url = parseUrl(expandEndpoint(workspace, server)[0] ?? '');
  const schemes = server.entry.transport === 'ws' ? /^(?:http|ws)s?:$/ : /^https?:$/;
  if (!url || !schemes.test(url.protocol)) throw new ProbeError('invalid-url');
  url.hash = '';
  return url;
}

export async function prepareRemote(
  workspace: Workspace,
  { server, mayRunHelper }: ProbeTarget,
  observations: Observations,
  signal: AbortSignal,
): Promise<Remote> {
  const url = readUrl(workspace, server);
  const configuredHeaders = expandPairs(workspace, server, server.entry.headers);
  let helperHeaders: NameValuePair[] = [];
  if (server.entry.headersHelper) {
    const outcome = mayRunHelper ? await runHelper(getHelperSpawnOptions(workspace, server), signal) : 'helper-not-run';
    if (typeof outcome === 'string') observations.helperProblem = outcome;
    else helperHeaders = outcome;
  }
  const pairs: NameValuePair[] = [...new Map([...configuredHeaders, ...helperHeaders])];
  if ((url.username || url.password) && !pairs.some(isAuthorization)) {
    const credentials = Buffer.from(decodePercent(`${url.username}:${url.password}`));
    pairs.push(['authorization', `Basic ${credentials.toString('base64')}`]);
  }
  url.username = url.password = '';
  for (const [label, value] of pairs)
    for (const component of splitSensitiveValue({ value, labels: [label] }))
      observations.sensitiveValues.push(component);
  observations.authorizationHeaderCount = pairs.filter(isAuthorization).length;

  return {
    url,
    headers: joinHeaders(pairs),
    observations,
    signal,
    createAgent: (target) => createAgent(workspace, target, observations, signal),
  };
}
