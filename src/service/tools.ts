import { isTooLarge, LIST_LIMITS, MAX_LIST_BYTES, MAX_TOOLS } from '../claude-code/tools/limits.ts';
import { evaluateToolLists, getToolsNode } from '../claude-code/tools/list.ts';
import { readSavedContext } from '../claude-code/tools/saved-context.ts';
import { resolveRepository } from '../claude-code/workspace/resolve-repository.ts';
import type { SessionOptions } from '../claude-code/workspace/session-paths.ts';
import { type Analysis, analyzeWorkspace } from '../engine/analysis.ts';
import type { Host } from '../host/host.ts';
import { readRequiredFile } from '../host/required-file.ts';
import type { ClientProfile } from '../model/client-profile.ts';
import { createWorkspace, type Workspace } from '../model/workspace.ts';
import { quoteText } from '../secrets/redact.ts';
import type { Document } from '../syntax/document.ts';
import { hasUtf16ByteOrderMark } from '../syntax/document.ts';
import { getArrayItems, getProperty } from '../syntax/json.ts';
import { parseJson } from '../syntax/parse-json.ts';
import { UsageError } from '../util/usage-error.ts';
import { analyzeTargetVersions, loadConfigAndRules, type RuleOptions } from './check.ts';

interface SavedList {
  /** A `tools/list` result, its JSON-RPC envelope, or a bare array of tools. */
  readonly file: string;
  /** The server's configured name. Defaults to the file name without its extension. */
  readonly server?: string | undefined;
}

function readList(host: Host, path: string, displayPath: string): Document {
  const createTooLargeError = (): UsageError =>
    new UsageError(`${quoteText(displayPath)} exceeds the limit of ${LIST_LIMITS}`);
  const bytes = readRequiredFile(host, path, MAX_LIST_BYTES);
  // Windows PowerShell redirects output as UTF-16.
  const text = new TextDecoder(hasUtf16ByteOrderMark(bytes) ? 'utf-16le' : 'utf-8').decode(bytes);
  const document = isTooLarge(text) ? undefined : parseJson(path, text);
  if (!document || getArrayItems(getToolsNode(document.root)).length > MAX_TOOLS) throw createTooLargeError();
  return document;
}

/** Analyzes saved tool lists as the servers of one session. Starts and contacts no server. */
export function checkToolLists(
  host: Host,
  { env }: Pick<SessionOptions, 'env'>,
  lists: readonly SavedList[],
  options: RuleOptions = {},
): Analysis {
  const { rules, config } = loadConfigAndRules(host, options, [host.cwd]);
  const listsByPath = new Map(lists.map((list) => [host.path.resolve(host.cwd, list.file), list]));
  const sources = Array.from(listsByPath, ([path, { file, server }]) => {
    const document = readList(host, path, file);
    const serverName = server ?? host.path.parse(path).name;
    return { serverName, server: undefined, document, ...readSavedContext(document.root), sensitiveValues: [] };
  });
  const duplicate = sources.find(
    ({ serverName }, index) => sources.findIndex((other) => other.serverName === serverName) < index,
  );
  if (duplicate)
    throw new UsageError(`two files have the server name ${quoteText(duplicate.serverName)}; check them separately`);
  const load = (profile: ClientProfile): Workspace => {
    const toolLists = evaluateToolLists(profile, sources, (name) => env[name]);
    const live = {
      connections: [],
      toolLists,
      changes: [],
      unmatchedPatterns: [],
      budget: getProperty(config.root, 'toolBudget'),
    };
    return { ...resolveRepository(createWorkspace(host, profile)), live };
  };
  return analyzeTargetVersions(options, config, {
    load,
    analyze: (workspace) => analyzeWorkspace(workspace, rules, config, () => true),
  });
}
