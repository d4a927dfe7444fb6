import type { ServerDefinition, Settings } from '../../model/config.ts';
import type { Workspace, WorkspaceDraft } from '../../model/workspace.ts';
import { getSourceText } from '../../syntax/document.ts';
import { evaluatePolicy, getFallback, mergePolicy } from '../config/policy.ts';
import { evaluateManagedPolicy } from './managed-policy.ts';
import {
  createDefinitionSteps,
  createStep,
  type Decision,
  finishWorkspace,
  runSteps,
  type Verdicts,
} from './verdict-steps.ts';
import { getSiblingSettings, getVisibleServers } from './visibility.ts';

function dependsOnMachine({ entry }: ServerDefinition): boolean {
  return entry.fields.some(({ role, references }) => role !== 'env' && role !== 'header' && references.length > 0);
}

/** Returns the servers that the lists in `settings` block. They stay `valid`, because a machine's lists can allow more. */
function findBlockedServers(draft: WorkspaceDraft, settings: Settings, verdicts: Verdicts): Decision[] {
  const { file, allowed, denied, level } = settings;
  if (!allowed && denied.length === 0) return [];
  const siblings = getSiblingSettings(draft, settings);
  const policy = mergePolicy(siblings, level === 'managed' ? siblings : [], getFallback);
  const hasVariables = policy.allowlist?.sources.some((source) =>
    source.allowed?.some(({ node }) => getSourceText(node).includes('${')),
  );
  return getVisibleServers(draft, file).flatMap((server) => {
    const isAffected =
      !verdicts.has(server) &&
      server.file.directory === file.directory &&
      (level === 'managed' ? server.scope === 'managed' : !draft.managedPolicy);
    const verdict = isAffected ? evaluatePolicy(draft, policy, server) : undefined;
    const isCertain = verdict?.reason === 'denied' || !(hasVariables || dependsOnMachine(server));
    return verdict && isCertain ? [[server, { ...verdict, state: 'valid' }] as const] : [];
  });
}

/** Assigns each server of `draft` the verdict that applies to every clone of the repository. */
export function resolveRepository(draft: WorkspaceDraft): Workspace {
  const { managedPolicy, servers, settings } = draft;
  const managedStep =
    managedPolicy && createStep('policy', servers, (server) => evaluateManagedPolicy(draft, managedPolicy, server));
  const resolution = runSteps([
    ...createDefinitionSteps(draft),
    {
      name: 'policy',
      run: (verdicts) => [
        ...settings.flatMap((item) => findBlockedServers(draft, item, verdicts)),
        ...(managedStep?.run(verdicts) ?? []),
      ],
    },
  ]);
  return finishWorkspace(draft, resolution, { state: 'valid' });
}
