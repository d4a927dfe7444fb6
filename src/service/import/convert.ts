import type { Analysis } from '../../engine/analysis.ts';
import { defineRule, type Rule } from '../../engine/rule.ts';
import type { Host } from '../../host/host.ts';
import type { ServerDefinition } from '../../model/config.ts';
import { toReport } from '../../report/to-report.ts';
import { quoteText } from '../../secrets/redact.ts';
import { toValue } from '../../syntax/json.ts';
import { formatList } from '../../util/format.ts';
import { detectDialect } from './dialects.ts';
import { findEntryDisabledReason, readDisabledReasons } from './disabled-servers.ts';
import { type FixedDraft, fixDrafts, type ServerDraft } from './draft.ts';
import { describeAppliedFixes, ERROR_RULES, selectFixRules } from './fix-rules.ts';
import { findInputVariables, hasInputReference } from './input-variables.ts';
import { readLayout } from './layout.ts';
import { mayBeSecretName, pruneEntry } from './prune.ts';
import { findSecrets } from './secrets.ts';
import type { Source } from './source.ts';
import { translateEntry } from './translate.ts';
import type { Dialect, LayoutOptions, Note, SourceServer } from './types.ts';
import { createUniqueNameGenerator } from './unique-names.ts';
import type { PlatformDialect } from './variable-syntax.ts';
import { createNewVariables, listReferencedNames, listRequiredNames, type NewVariables } from './variables.ts';

export interface ConvertOptions extends LayoutOptions {
  /** Overrides the detected dialect. */
  readonly dialect?: Dialect | undefined;
  /** The servers that are already in the target file. */
  readonly existingServers: readonly ServerDefinition[];
  /** The target is private, so a literal secret stays in its entry. */
  readonly keepsSecrets?: boolean | undefined;
}

export interface ConvertedServer {
  readonly name: string;
  /** The entry as a plain value. It has no secrets unless `keepsSecrets` is set. */
  readonly entry: unknown;
  /** Maps each required variable to a description of its value, or to undefined if the source already used it. */
  readonly variables: ReadonlyMap<string, string | undefined>;
}

export interface Conversion {
  readonly dialect: Dialect;
  /** The number of servers in the source. */
  readonly found: number;
  readonly servers: readonly ConvertedServer[];
  readonly notes: readonly Note[];
}

/** A server with the defaults and variables of its client made explicit, before the fixes. */
interface SourceDraft extends ServerDraft {
  readonly sourceName: string;
  readonly notes: readonly Note[];
}

/** A server in Claude Code's format, before its secrets are extracted. */
interface TranslatedServer extends ServerDraft {
  readonly sourceName: string;
  readonly references: readonly string[];
}

/** The outcome of one conversion step for one server. `result` is absent if the server is skipped. */
interface StepResult<Result> {
  readonly result?: Result;
  readonly notes: readonly Note[];
}

function skipDisabledServer(reason: string): StepResult<never> {
  return { notes: [{ severity: 'note', text: `skipped because it is disabled ${reason}` }] };
}

function rejectServer(analysis: Analysis): StepResult<never> {
  const finding = toReport(analysis).findings.find(({ severity }) => severity === 'error');
  return { notes: [{ severity: 'error', text: `skipped: ${finding?.message ?? 'Claude Code would skip it'}` }] };
}

function createDraft(
  { name, node }: SourceServer,
  dialect: PlatformDialect,
  disabledReason: string | undefined,
): StepResult<SourceDraft> {
  if (disabledReason) return skipDisabledServer(disabledReason);
  const { json, notes } = translateEntry(node, dialect);
  return { result: { name: mayBeSecretName(name) ? 'server' : name, json, sourceName: name, notes }, notes: [] };
}

function pruneServer(fixed: FixedDraft<SourceDraft>): StepResult<TranslatedServer> {
  const { draft, server, before } = fixed;
  // A fix may have moved the disabled flag out of a nested object.
  const disabledReason = findEntryDisabledReason(server.node);
  if (disabledReason) return skipDisabledServer(disabledReason);
  const pruned = pruneEntry(fixed);
  return {
    result: {
      name: server.name,
      json: pruned.json,
      sourceName: draft.sourceName,
      references: listReferencedNames(server),
    },
    notes: [...draft.notes, ...describeAppliedFixes(before), ...pruned.notes],
  };
}

function createVariablesRule(
  defaults: ReadonlyMap<string, string>,
  variables: NewVariables,
  keepsSecrets: boolean,
): Rule {
  return defineRule({
    id: 'needs-variable',
    category: 'security',
    severity: 'error',
    summary: 'A value must come from the environment',
    server(server, context) {
      if (server.errors.length > 0) return;
      // Inputs are replaced first: `${file:…}` would be detected as a secret, and an input's default may be a secret.
      const inputProblems = findInputVariables(server, defaults, variables);
      for (const problem of inputProblems.length > 0 || keepsSecrets ? inputProblems : findSecrets(server, variables))
        context.report(problem);
    },
  });
}

function finishServer(
  host: Host,
  { draft, server, after }: FixedDraft<TranslatedServer>,
  variables: NewVariables,
): StepResult<ConvertedServer> {
  if (server.errors.length > 0) {
    const [explained] = fixDrafts(host, [draft], ERROR_RULES);
    return rejectServer(explained?.before ?? after);
  }
  // A value that could not be replaced may be a secret.
  if (after.findings.length > 0) return rejectServer(after);
  const requiredVariables = new Map(
    listRequiredNames(server).map((name) => [name, variables.getDescription(name, server)]),
  );
  return {
    result: { name: draft.name, entry: toValue(server.node), variables: requiredVariables },
    notes: draft.name === draft.sourceName ? [] : [{ severity: 'note', text: `renamed to ${quoteText(draft.name)}` }],
  };
}

/** Returns a note if `source` is stdin, since no file then retains the secrets that were replaced by variables. */
function describeDiscardedSecrets(
  source: Source,
  servers: readonly ConvertedServer[],
  variables: NewVariables,
): Note[] {
  const names = new Set(servers.flatMap((server) => [...server.variables.keys()]).filter(variables.replacesSecret));
  if (!source.isStdin || names.size === 0) return [];
  const text = `the source is standard input, so no file contains the value of ${formatList([...names])}; copy it from the original text`;
  return [{ severity: 'note', text }];
}

/** Converts the servers of another client's file. Writes nothing. */
export function convertSource(host: Host, source: Source, options: ConvertOptions): Conversion {
  const layout = readLayout(host, source, options);
  const dialect = options.dialect ?? detectDialect(source.path, source.root, layout.servers);
  const getDisabledReason = readDisabledReasons(host, source);
  const notesByServer = new Map<string, Note[]>(layout.servers.map(({ name }) => [name, []]));
  const collectResult = <Result>(server: string, { result, notes }: StepResult<Result>): Result[] => {
    for (const { severity, text } of notes) notesByServer.get(server)?.push({ severity, text, server });
    return result ? [result] : [];
  };

  const platformDialect = { ...dialect, platform: host.platform };
  const sourceDrafts = layout.servers.flatMap((server) => {
    const disabledReason = getDisabledReason(server.node.key?.value ?? server.name, server.node);
    return collectResult(server.name, createDraft(server, platformDialect, disabledReason));
  });
  const translatedServers = Array.from(fixDrafts(host, sourceDrafts, selectFixRules(dialect)), (fixed) =>
    collectResult(fixed.draft.sourceName, pruneServer(fixed)),
  ).flat();
  const isRenamed = ({ name, sourceName }: TranslatedServer): boolean => name !== sourceName;
  const createUniqueName = createUniqueNameGenerator(
    new Set(translatedServers.filter((draft) => !isRenamed(draft)).map(({ name }) => name)),
    '-',
  );
  const drafts = translatedServers.map((draft) =>
    isRenamed(draft) ? { ...draft, name: createUniqueName(draft.name) } : draft,
  );

  const variables = createNewVariables(
    drafts.flatMap(({ references }) => references),
    options.existingServers,
  );
  const rule = createVariablesRule(layout.defaults, variables, options.keepsSecrets === true);
  // Variables are named in the order of the servers, and the secrets of a server with inputs need a second pass.
  const servers = Array.from(
    fixDrafts(host, drafts, [rule], ({ json }) => hasInputReference(json)),
    (fixed) => collectResult(fixed.draft.sourceName, finishServer(host, fixed, variables)),
  ).flat();

  const dialectNotes = (dialect.caveats ?? []).map((text): Note => ({ severity: 'note', text }));
  const notes = [
    ...layout.notes,
    ...dialectNotes,
    ...[...notesByServer.values()].flat(),
    ...describeDiscardedSecrets(source, servers, variables),
  ];
  return { dialect, found: layout.serverCount, servers, notes };
}
