// Loads a `.mcp.json` that exists only in memory, without the files and settings around it.
import { type Host, withOverlay } from '../../host/host.ts';
import type { ClientProfile } from '../../model/client-profile.ts';
import { createWorkspace, type Workspace } from '../../model/workspace.ts';
import { readServerFile } from '../config/server-map.ts';
import { resolveRepository } from './resolve-repository.ts';

const getFilePath = ({ path, cwd }: Host, index: number): string => path.join(cwd, `.mcp.json${index || ''}`);

/** Returns a host that has only one `.mcp.json` for each of `texts`. */
export function createIsolatedHost(host: Host, texts: readonly string[]): Host {
  const cwd = host.path.parse(host.cwd).root;
  const emptyHost: Host = { ...host, cwd, read: () => 'missing', list: () => [], stat: () => undefined };
  return withOverlay(
    emptyHost,
    new Map(texts.map((text, index) => [getFilePath(emptyHost, index), Buffer.from(text)])),
  );
}

/** Loads the files of a host from `createIsolatedHost`, in order. They are already in memory, so no size limit applies. */
export function loadIsolatedFiles(host: Host, profile: ClientProfile): Workspace {
  const workspace = createWorkspace({ ...host, read: (path) => host.read(path, Number.POSITIVE_INFINITY) }, profile);
  const options = { directory: host.cwd };
  for (let index = 0; readServerFile(workspace, 'project', getFilePath(host, index), 'project', options); index++);
  return resolveRepository(workspace);
}
