import { type Host, withOverlay } from '../host/host.ts';
import type { ConfigFile } from '../model/config.ts';
import { countLeading, createDocument, type Document } from '../syntax/document.ts';
import { applyEdits, type Edit } from '../syntax/edits.ts';
import { parseJson } from '../syntax/parse-json.ts';
import { getReliableEnd } from '../syntax/syntax-errors.ts';
import type { Analysis } from './analysis.ts';
import { findViolations, type Violation } from './fix-safety.ts';
import { groupFindings } from './group.ts';
import { type FileChange, type Finding, type Fix, listFileChanges } from './rule.ts';

/** Real files need two or three passes. The limit only ends a rule whose fix never removes its finding. */
const MAX_PASSES = 2000;

export interface PlannedChange {
  readonly path: string;
  /** Undefined if the file is created. */
  readonly before: ConfigFile | undefined;
  /** Undefined if the file is deleted. */
  readonly after: Document | undefined;
  /** The number of applied fixes whose finding is in this file. */
  readonly fixes: number;
  /** Whether a fix changes both this file and another one. */
  readonly isLinked: boolean;
  /** The edits that turn `before` into `after`. Those of each pass apply to the result of the previous pass. */
  readonly editsByPass: readonly (readonly Edit[])[];
}

export type FixableFinding = Finding & { readonly fix: Fix };

export interface FixPlan {
  readonly before: Analysis;
  /** The findings that remain after `changes`. */
  readonly after: Analysis;
  readonly changes: readonly PlannedChange[];
  /** The findings of `after` whose fixes were tried and reverted. */
  readonly rejections: ReadonlyMap<FixableFinding, Violation>;
}

export interface FixOptions {
  readonly allowsUnsafe: boolean;
  /** Analyzes the files of `host`, which is an overlay with the fixes so far. */
  analyze(host: Host): Analysis;
}

interface FixState {
  readonly analysis: Analysis;
  readonly overlay: ReadonlyMap<string, Uint8Array | null>;
}

interface PassResult {
  readonly next: FixState;
  readonly applied: readonly FixableFinding[];
  /** The fixes of `applied`, merged into one change for each file. */
  readonly changes: readonly FileChange[];
  readonly rejections: ReadonlyMap<FixableFinding, Violation>;
}

export function encodeText(text: string, file: ConfigFile | undefined): Uint8Array {
  return Buffer.from(text, file?.encoding);
}

/** Findings with severity `info` are not shown by default, so they are fixed only if the fix sets `appliesAsInfo`. */
export function getApplicableFix({ fix, severity, at }: Finding, allowsUnsafe: boolean): Fix | undefined {
  if (!fix || (severity === 'info' && !fix.appliesAsInfo) || Number.isFinite(getReliableEnd(at.document)))
    return undefined;
  return allowsUnsafe || fix.safety === 'safe' ? fix : undefined;
}

const isAppend = ({ start, end, text }: Edit): boolean => start === end && text.startsWith(',');

/** Edits conflict if they touch, unless both append to one container. Creating or deleting a file conflicts with all. */
function hasConflict(merged: FileChange | undefined, { operation, edits }: FileChange): boolean {
  if (!merged) return false;
  if (operation !== 'edit' || merged.operation !== 'edit') return true;
  return edits.some((edit) => {
    const previous = merged.edits[countLeading(merged.edits, ({ start }) => start <= edit.end) - 1];
    return previous !== undefined && previous.end >= edit.start && !(isAppend(previous) && isAppend(edit));
  });
}

/** Selects the findings whose fixes can be applied together, and merges their changes into one for each file. */
function selectCompatible(findings: readonly FixableFinding[]): { selected: FixableFinding[]; changes: FileChange[] } {
  const merged = new Map<string, FileChange & { edits: Edit[] }>();
  const selected = findings.filter(({ at, fix }) => {
    const changes = listFileChanges(fix, at.document);
    if (changes.some((change) => hasConflict(merged.get(change.document.path), change))) return false;
    for (const { operation, document, edits } of changes) {
      const sorted = merged.get(document.path)?.edits ?? [];
      for (const edit of edits)
        sorted.splice(
          countLeading(sorted, ({ start }) => start <= edit.start),
          0,
          edit,
        );
      merged.set(document.path, { operation, document, edits: sorted });
    }
    return true;
  });
  return { selected, changes: [...merged.values()] };
}

/** Returns a function that lists the findings among `selected` whose fixes can have caused a violation. */
function createCandidateFinder(
  selected: readonly FixableFinding[],
): (violation: Violation) => readonly FixableFinding[] {
  // The fix of an entry in a file that loads affects no other server, except in a plugin.
  const isLocal = ({ server, fix }: FixableFinding): boolean =>
    !fix.fileChanges && server?.file.errors.length === 0 && !server.plugin;
  const nonLocal = selected.filter((finding) => !isLocal(finding));
  const localByKey = new Map<unknown, FixableFinding[]>();
  for (const finding of selected.filter(isLocal))
    localByKey.set(finding.server?.key, [...(localByKey.get(finding.server?.key) ?? []), finding]);
  return ({ at }) => {
    if (at.end === 0)
      return selected.filter(({ fix, at: { document } }) =>
        listFileChanges(fix, document).some((change) => change.document.path === at.document.path),
      );
    const causes = [...(localByKey.get(at) ?? []), ...nonLocal];
    return causes.length > 0 ? causes : selected;
  };
}

/**
 * Applies as many of `candidates` as are compatible and cause no violation. The cause of a violation is found by
 * bisection. The result depends only on `state`, so a pass that applies nothing is a fixed point of `--fix`.
 */
function runPass(
  host: Host,
  state: FixState,
  candidates: readonly FixableFinding[],
  { analyze, allowsUnsafe }: FixOptions,
): PassResult {
  const files = new Map(state.analysis.workspace.files.map((file) => [file.document, file]));
  const rejections = new Map<FixableFinding, Violation>();
  const deferred = new Set<FixableFinding>();
  const order = new Map(candidates.map((finding, index) => [finding, index]));
  for (;;) {
    const { selected, changes } = selectCompatible(
      candidates.filter((finding) => !rejections.has(finding) && !deferred.has(finding)),
    );
    const overlay = new Map(state.overlay);
    let hasChanges = false;
    for (const { operation, document, edits } of changes) {
      const text = applyEdits(document.text, edits);
      hasChanges ||= operation !== 'edit' || text !== document.text;
      overlay.set(document.path, operation === 'delete' ? null : encodeText(text, files.get(document)));
    }
    if (!hasChanges) return { next: state, applied: [], changes: [], rejections };

    const analysis = analyze(withOverlay(host, overlay));
    const violations = findViolations(state.analysis.workspace, analysis.workspace, changes, allowsUnsafe);
    if (violations.length === 0) return { next: { analysis, overlay }, applied: selected, changes, rejections };

    const findCauses = createCandidateFinder(selected);
    const rejectionCount = rejections.size;
    for (const violation of violations) {
      const causes = findCauses(violation).toSorted((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
      const [first] = causes;
      if (first && causes.length === 1 && !rejections.has(first)) rejections.set(first, violation);
      for (const cause of causes.slice(Math.ceil(causes.length / 2))) deferred.add(cause);
    }
    if (rejections.size > rejectionCount) deferred.clear();
  }
}

/** Returns the violation that the fix of `finding` causes when it is applied alone, if any. */
export function verifyFix(analysis: Analysis, finding: FixableFinding, options: FixOptions): Violation | undefined {
  return runPass(analysis.workspace.host, { analysis, overlay: new Map() }, [finding], options).rejections.get(finding);
}

/** Applies fixes in memory until none is left. Writes nothing. */
export function planFixes(
  host: Host,
  analyze: FixOptions['analyze'],
  allowsUnsafe: boolean,
  isSelected: (finding: Finding) => boolean = () => true,
): FixPlan {
  const before = analyze(host);
  const allApplied: (readonly FixableFinding[])[] = [];
  const editsByPath = new Map<string, readonly (readonly Edit[])[]>();
  let state: FixState = { analysis: before, overlay: new Map() };
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const candidates = state.analysis.findings.filter(
      (finding): finding is FixableFinding =>
        getApplicableFix(finding, allowsUnsafe) !== undefined && isSelected(finding),
    );
    const { next, applied, changes, rejections } = runPass(host, state, candidates, { analyze, allowsUnsafe });
    if (applied.length === 0) {
      return {
        before,
        after: withRejections(state.analysis, rejections),
        changes: listChanges(before, state.analysis, groupFindings(allApplied.flat()), editsByPath),
        rejections,
      };
    }
    allApplied.push(applied);
    for (const { document, edits } of changes)
      editsByPath.set(document.path, [...(editsByPath.get(document.path) ?? []), edits]);
    state = next;
  }
  throw new RangeError(`the fixes did not converge in ${MAX_PASSES} passes`);
}

function listChanges(
  before: Analysis,
  after: Analysis,
  applied: readonly FixableFinding[],
  editsByPath: ReadonlyMap<string, PlannedChange['editsByPass']>,
): PlannedChange[] {
  const indexFiles = ({ workspace }: Analysis): Map<string, ConfigFile> =>
    new Map(workspace.files.map((file) => [file.document.path, file]));
  const [originals, results] = [indexFiles(before), indexFiles(after)];
  const changes = new Map<string, PlannedChange>();
  for (const { at, fix } of applied) {
    const fileChanges = listFileChanges(fix, at.document);
    for (const { operation, document, edits } of fileChanges) {
      const { path } = document;
      const previous = changes.get(path);
      // A file that no longer mentions MCP is not in the final workspace.
      const parseResult = (): Document => {
        const text = applyEdits(document.text, edits);
        return document.syntax === 'markdown' ? createDocument(path, text, 'markdown') : parseJson(path, text);
      };
      changes.set(path, {
        path,
        before: originals.get(path),
        after: operation === 'delete' ? undefined : (results.get(path)?.document ?? parseResult()),
        fixes: (previous?.fixes ?? 0) + Number(document === at.document),
        isLinked: previous?.isLinked === true || fileChanges.length > 1,
        editsByPass: editsByPath.get(path) ?? [],
      });
    }
  }
  return [...changes.values()];
}

/** Marks each rejected fix as unsafe or removes it, so that the report offers only what can be applied. */
function withRejections(analysis: Analysis, rejections: ReadonlyMap<Finding, Violation>): Analysis {
  const findings = analysis.findings.map((finding): Finding => {
    const violation = rejections.get(finding);
    if (!violation || !finding.fix) return finding;
    return { ...finding, fix: violation.isAllowedWhenUnsafe ? { ...finding.fix, safety: 'unsafe' } : undefined };
  });
  return { ...analysis, findings };
}
