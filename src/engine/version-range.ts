// Implements `minClientVersion`: analyzes each version that can give a different result, and merges the findings.

import { createProfile } from '../claude-code/versions/profiles.ts';
import { type Behavior, getFirstVersion, NEWEST_VERSION } from '../model/client-behaviors.ts';
import type { ClientProfile } from '../model/client-profile.ts';
import type { Workspace } from '../model/workspace.ts';
import { memoize } from '../util/memoize.ts';
import { compareVersions, getPreviousVersion } from '../util/version.ts';
import type { Analysis } from './analysis.ts';
import type { Finding, Severity } from './rule.ts';
import { compareFindings } from './run.ts';

/** The two phases of an analysis. Versions for which `load` cannot differ share its result. */
export interface Analyzer {
  load(profile: ClientProfile): Workspace;
  analyze(workspace: Workspace): Analysis;
}

/** An analysis that holds for every version from `firstVersion` up to the next segment. */
interface Segment {
  readonly analysis: Analysis;
  /** Undefined if the segment includes the minimum version. */
  readonly firstVersion: string | undefined;
}

const SEVERITY_RANKS: Readonly<Record<Severity, number>> = { info: 0, warning: 1, error: 2 };

const getFindingId = ({ rule, at }: Finding): string => `${rule} ${at.start} ${at.document.path}`;

interface TrackedProfile {
  readonly profile: ClientProfile;
  /** The oldest version above the minimum that agrees on every behavior read so far. Undefined if the minimum does. */
  firstVersion: string | undefined;
}

/** A result can differ only on a version that lacks a behavior which it has read, so the others are skipped. */
function createTrackedProfile(version: string, minVersion: string): TrackedProfile {
  const recordRead = memoize((behavior: Behavior) => {
    const candidate = getFirstVersion(behavior);
    if (compareVersions(candidate, version) <= 0 && compareVersions(candidate, tracked.firstVersion ?? minVersion) > 0)
      tracked.firstVersion = candidate;
  });
  const tracked: TrackedProfile = {
    profile: createProfile({ version, source: 'default' }, recordRead),
    firstVersion: undefined,
  };
  return tracked;
}

/** Returns the segments from the newest version down to `minVersion`. */
function analyzeSegments({ load, analyze }: Analyzer, minVersion: string): [Segment, ...Segment[]] {
  let loadProfile = createTrackedProfile(NEWEST_VERSION, minVersion);
  let workspace = load(loadProfile.profile);
  const isLoadedFor = (version: string): boolean => compareVersions(loadProfile.firstVersion ?? version, version) <= 0;
  function analyzeSegment(version: string): Segment {
    if (!isLoadedFor(version)) {
      loadProfile = createTrackedProfile(version, minVersion);
      workspace = load(loadProfile.profile);
    }
    const ruleProfile = createTrackedProfile(version, minVersion);
    const analysis = analyze({ ...workspace, profile: ruleProfile.profile });
    // A rule can read `loadProfile` through a file, and so find that the workspace does not apply to `version`.
    if (!isLoadedFor(version)) return analyzeSegment(version);
    const firstVersions = [loadProfile, ruleProfile].flatMap(({ firstVersion }) => firstVersion ?? []);
    return { analysis, firstVersion: firstVersions.sort(compareVersions).at(-1) };
  }
  let segment = analyzeSegment(NEWEST_VERSION);
  const segments: [Segment, ...Segment[]] = [segment];
  while (segment.firstVersion) {
    segment = analyzeSegment(getPreviousVersion(segment.firstVersion));
    segments.push(segment);
  }
  return segments;
}

/** The fix is removed, because its edits belong to another parse of the file. */
function toOlderVersionFinding(finding: Finding, firstWorkingVersion: string): Finding {
  return {
    ...finding,
    message: `before version ${firstWorkingVersion}, ${finding.message}`,
    help: `${finding.help}; ${firstWorkingVersion} is the first version without this problem`,
    fix: undefined,
  };
}

function mergeFindings([newest, ...older]: readonly [Segment, ...Segment[]]): Finding[] {
  let findings = newest.analysis.findings;
  let firstWorkingVersion = newest.firstVersion;
  for (const { analysis, firstVersion } of older) {
    const ranks = new Map<string, number>();
    for (const finding of findings)
      ranks.set(
        getFindingId(finding),
        Math.max(SEVERITY_RANKS[finding.severity], ranks.get(getFindingId(finding)) ?? 0),
      );
    const added = analysis.findings.filter(
      (finding) => SEVERITY_RANKS[finding.severity] > (ranks.get(getFindingId(finding)) ?? 0),
    );
    const [addedIds, olderIds] = [new Set(added.map(getFindingId)), new Set(analysis.findings.map(getFindingId))];
    // An info finding is a recommendation, so it must be valid on every version.
    const retained = findings.filter(
      (finding) =>
        !addedIds.has(getFindingId(finding)) && (finding.severity !== 'info' || olderIds.has(getFindingId(finding))),
    );
    findings = [
      ...retained,
      ...added.map((finding) => toOlderVersionFinding(finding, firstWorkingVersion ?? NEWEST_VERSION)),
    ];
    firstWorkingVersion = firstVersion;
  }
  return findings.toSorted(compareFindings);
}

/** Returns the analysis of the newest version, with the errors and warnings of every version from `minVersion` added. */
export function analyzeVersionRange(analyzer: Analyzer, minVersion: string): Analysis {
  const segments = analyzeSegments(analyzer, minVersion);
  const [{ analysis }] = segments;
  const unusedSets = segments.map((segment) => new Set(segment.analysis.unusedSuppressions));
  return {
    ...analysis,
    findings: mergeFindings(segments),
    unusedSuppressions: analysis.unusedSuppressions.filter((item) => unusedSets.every((unused) => unused.has(item))),
    minClientVersion: minVersion,
  };
}
