// A server's verdict is decided by a named, ordered list of steps. Loading assigns none.
import type { Server, ServerDefinition, StepName, Verdict } from '../../model/config.ts';
import type { Workspace, WorkspaceDraft } from '../../model/workspace.ts';
import { findPluginVerdicts } from '../plugins/plugin-verdicts.ts';

/** The verdicts so far. A server without one is unresolved: no step has stopped it yet. */
export type Verdicts = ReadonlyMap<ServerDefinition, Verdict>;
export type Decision = readonly [server: ServerDefinition, verdict: Verdict];

export interface VerdictStep {
  readonly name: StepName;
  /** Returns the verdicts that this step adds or replaces. */
  run(verdicts: Verdicts): readonly Decision[];
}

/** Creates a step that calls `evaluate` for each unresolved server in `servers`. */
export function createStep(
  name: StepName,
  servers: readonly ServerDefinition[],
  evaluate: (server: ServerDefinition) => Verdict | undefined,
): VerdictStep {
  const run = (verdicts: Verdicts): Decision[] => {
    const decisions: Decision[] = [];
    servers.forEach((server) => {
      const verdict = verdicts.has(server) ? undefined : evaluate(server);
      if (verdict) decisions.push([server, verdict]);
    });
    return decisions;
  };
  return { name, run };
}

export const INVALID_ENTRY: Verdict = { state: 'skipped', reason: 'invalid-entry' };
const DROPPED_FILE: Verdict = { state: 'skipped', reason: 'dropped-file' };

/**
 * The steps that depend only on the files. They come first, in a repository and in a session.
 * The servers in `accepted` pass the `entry` step despite their errors.
 */
export function createDefinitionSteps(
  { servers, plugins }: WorkspaceDraft,
  accepted?: ReadonlySet<ServerDefinition>,
): VerdictStep[] {
  return [
    createStep('location', servers, ({ locationVerdict }) => locationVerdict),
    createStep('entry', servers, (server) =>
      server.errors.length > 0 && !accepted?.has(server) ? INVALID_ENTRY : undefined,
    ),
    createStep('file', servers, ({ file }) => (file.errors.length > 0 ? DROPPED_FILE : undefined)),
    {
      name: 'plugin',
      run: (verdicts) => plugins.flatMap(findPluginVerdicts).filter(([server]) => !verdicts.has(server)),
    },
  ];
}

/** The outcome of a list of steps. */
export interface Resolution {
  readonly verdicts: Verdicts;
  readonly steps: readonly StepName[];
}

/** Runs `steps` in order, after those of `previous`. Each verdict records the step that decided it. */
export function runSteps(steps: readonly VerdictStep[], previous?: Resolution): Resolution {
  const verdicts = new Map(previous?.verdicts);
  for (const { name, run } of steps) {
    // On Node.js 20, a spread that adds a property takes more than twice as long.
    for (const [server, verdict] of run(verdicts)) verdicts.set(server, Object.assign({}, verdict, { step: name }));
  }
  return { verdicts, steps: [...(previous?.steps ?? []), ...steps.map(({ name }) => name)] };
}

/** Attaches each verdict to its definition, which completes `draft`. A server that no step stopped gets `defaultVerdict`. */
export function finishWorkspace(draft: WorkspaceDraft, resolution: Resolution, defaultVerdict: Verdict): Workspace {
  // Files and plugins refer to the same objects, so the verdict is added to them and not to copies.
  const servers = draft.servers.map(
    (server): Server => Object.assign(server, { verdict: resolution.verdicts.get(server) ?? defaultVerdict }),
  );
  return { ...draft, servers, steps: resolution.steps };
}
