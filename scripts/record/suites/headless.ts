// Records the servers that `claude -p` loads.
import type { HeadlessCase, Unrecorded } from '../../../testkit/conformance.ts';
import type { Client } from '../client.ts';
import { compareByName, omitIfEmpty, readLaunched, readStartedLabels } from '../output.ts';
import { runSession, tryRunSession } from '../session.ts';

let builtInAgents: readonly string[] | undefined;

export async function observeHeadless(
  client: Client,
  spec: Unrecorded<HeadlessCase>,
): Promise<HeadlessCase['observed']> {
  builtInAgents ??= (await client.withSandbox({ files: {} }, (sandbox) => runSession(sandbox, {}))).init.agents;
  return client.withSandbox(spec, async (sandbox) => {
    const init = (await tryRunSession(sandbox, { args: spec.args?.map(sandbox.fill) }))?.init;
    if (!init) return { client: client.version, loaded: [], fatal: true };
    const servers = init.mcp_servers.toSorted(compareByName);
    const sources = servers.flatMap(({ name, source }) => (source ? [[name, source] as const] : []));
    return {
      client: client.version,
      loaded: servers.filter(({ status }) => status !== 'disabled').map(({ name }) => name),
      disabled: omitIfEmpty(servers.filter(({ status }) => status === 'disabled').map(({ name }) => name)),
      sources: sources.length > 0 ? Object.fromEntries(sources) : undefined,
      launched: readLaunched(sandbox.root),
      started: omitIfEmpty(readStartedLabels(sandbox.root)),
      agents: omitIfEmpty(init.agents.filter((name) => !builtInAgents?.includes(name)).sort()),
    };
  });
}
