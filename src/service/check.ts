import { RULES } from '../../rules/index.ts';
import { createProfileFromOption, DEFAULT_PROFILE } from '../claude-code/versions/profiles.ts';
import { toCanonicalPath } from '../claude-code/workspace/canonical-paths.ts';
import { loadRepository, type Targets } from '../claude-code/workspace/load-repository.ts';
import { type Analysis, analyzeWorkspace } from '../engine/analysis.ts';
import { BASELINE_NAME, readBaseline } from '../engine/baseline.ts';
import { CONFIG_NAME, type Config, DEFAULT_CONFIG, findToolFile, readConfigFile } from '../engine/config.ts';
import { loadPolicy } from '../engine/policy-file.ts';
import { demoteIrrelevantFindings } from '../engine/relevance.ts';
import type { Rule } from '../engine/rule.ts';
import { applyBaselineAndReportUnused } from '../engine/unused-suppressions.ts';
import { type Analyzer, analyzeVersionRange } from '../engine/version-range.ts';
import { findProjectRoot, findRepository, isIgnored } from '../host/git.ts';
import { createDirectoryFinder, type Host, isWithin, iterateAncestors } from '../host/host.ts';
import type { ClientProfile } from '../model/client-profile.ts';
import type { ConfigFile } from '../model/config.ts';
import { quoteText } from '../secrets/redact.ts';
import { getString } from '../syntax/json.ts';
import { memoize, memoizeWeakly } from '../util/memoize.ts';
import { UsageError } from '../util/usage-error.ts';

export interface RuleOptions {
  /** The path of `mcpvet.json`. The default is the nearest one. */
  readonly config?: string | undefined;
  /** The only Claude Code version to model. It overrides `minClientVersion`. */
  readonly clientVersion?: string | undefined;
  /** Replaces the built-in rules. */
  readonly rules?: readonly Rule[] | undefined;
}

export interface CheckOptions extends RuleOptions {
  /** Files and directories. The default is the working directory, and each `.mcp.json` above it in the repository. */
  readonly paths?: readonly string[] | undefined;
  /** Also reports the findings that the baseline records. */
  readonly ignoreBaseline?: boolean | undefined;
  /** The path of a managed settings file or directory. It overrides `policy` in `mcpvet.json`. */
  readonly policy?: string | undefined;
}

/** Loads `options.config`, or else the first `mcpvet.json` found upward from `directories`. */
export function loadConfigAndRules(
  host: Host,
  options: RuleOptions,
  directories: readonly string[],
): { config: Config; rules: readonly Rule[] } {
  const rules = options.rules ?? RULES;
  const path =
    options.config === undefined
      ? findToolFile(host, CONFIG_NAME, directories)
      : host.path.resolve(host.cwd, options.config);
  return { rules, config: path ? readConfigFile(host, path, rules) : DEFAULT_CONFIG };
}

/** Runs `analyzer` for `options.clientVersion`, else for the versions from `minClientVersion` up, else for the newest. */
export function analyzeTargetVersions({ clientVersion }: RuleOptions, config: Config, analyzer: Analyzer): Analysis {
  const analyze = (profile: ClientProfile): Analysis => analyzer.analyze(analyzer.load(profile));
  if (clientVersion !== undefined) return analyze(createProfileFromOption(clientVersion));
  const minVersion = getString(config.root, 'minClientVersion')?.value;
  return minVersion ? analyzeVersionRange(analyzer, minVersion) : analyze(DEFAULT_PROFILE);
}

/** Whether `path` exists, even as a dangling symlink. True in a directory that denies access. */
export function pathExists(host: Host, path: string): boolean {
  return (
    host.stat(path) !== undefined ||
    host.read(path, 0) === 'no-access' ||
    host.list(host.path.dirname(path)).some(({ name }) => name === host.path.basename(path))
  );
}

interface CheckScope extends Targets {
  /** The directories from which the config and baseline files are searched upward. */
  readonly searchDirectories: readonly string[];
  covers(path: string): boolean;
}

/** A path inside the working directory uses that directory's config, so that it gets the same findings as in a full run. */
function listSearchDirectories(host: Host, directories: readonly string[], files: ReadonlySet<string>): string[] {
  const [[directory], [file]] = [directories, files];
  const first = directory ?? host.path.dirname(file ?? host.cwd);
  // The config of one repository must not suppress the findings of another.
  const containsAllPaths = (root: string): boolean =>
    [...directories, ...files].every((path) => isWithin(host, root, path));
  if (!isWithin(host, host.cwd, first)) {
    const root = findProjectRoot(host, first);
    const repository = findRepository(host, first);
    return [repository === undefined || containsAllPaths(repository) ? root : host.cwd];
  }
  // A named repository, such as a fresh clone, can supply its own config.
  const isNamedRepository = directory && directory !== host.cwd && findRepository(host, directory) === directory;
  return isNamedRepository && containsAllPaths(directory) ? [host.cwd, directory] : [host.cwd];
}

/** Lists the `.mcp.json` files above the working directory, up to the repository root. Claude Code loads them too. */
function listParentConfigs(host: Host): string[] {
  const root = findProjectRoot(host, host.cwd);
  return [...iterateAncestors(host, host.cwd)]
    .filter((directory) => directory !== host.cwd && isWithin(host, root, directory))
    .map((directory) => host.path.join(directory, '.mcp.json'))
    .filter((path) => host.stat(path));
}

export function resolveCheckScope(host: Host, paths: readonly string[] = []): CheckScope {
  const directories: string[] = [];
  const files = new Set<string>();
  for (const inputPath of paths.length > 0 ? paths : ['.', ...listParentConfigs(host)]) {
    const path = toCanonicalPath(host, host.path.resolve(host.cwd, inputPath));
    if (!inputPath || !pathExists(host, path)) throw new UsageError(`${quoteText(inputPath)} does not exist`);
    // A directory called `.mcp.json` is reported, not searched.
    if (host.stat(path)?.isDirectory && !path.endsWith('.mcp.json')) directories.push(path);
    else files.add(path);
  }
  const findDirectory = createDirectoryFinder(host, directories);
  return {
    directories,
    files: [...files],
    searchDirectories: listSearchDirectories(host, directories, files),
    covers: (path) => files.has(path) || findDirectory(path) !== undefined,
  };
}

/**
 * Returns a predicate that tests whether `analysis` has every finding for a path, so that a missing finding is gone.
 * A file that cannot be parsed also hides findings in the other files of its project or plugin.
 */
export function createCoverageTest({ workspace, config }: Analysis, scope: CheckScope): (path: string) => boolean {
  const { host, files } = workspace;
  const isUnparsed = ({ errors }: ConfigFile): boolean =>
    errors.some(({ reason }) => reason === 'unreadable' || reason === 'invalid-json');
  const getIndex = memoizeWeakly((allFiles: readonly ConfigFile[]) => ({
    filesByPath: new Map(allFiles.map((file) => [file.document.path, file])),
    incomplete: new Set(
      allFiles
        .filter(isUnparsed)
        .map(({ kind, directory, document }) => (kind === 'directory' ? document.path : directory)),
    ),
  }));
  return memoize((path: string) => {
    if (!scope.covers(path) || isIgnored(host, config.ignored, path)) return false;
    const { filesByPath, incomplete } = getIndex(files);
    const file = filesByPath.get(path);
    if (file) return !incomplete.has(file.directory) && !isUnparsed(file);
    const content = host.read(path, 0);
    if (content === 'missing' || host.stat(path)?.isDirectory) return true;
    if ([...iterateAncestors(host, path)].some((directory) => incomplete.has(directory))) return false;
    // The file exists: either it is no longer configuration, or the walk skipped its directory.
    return !loadRepository(host, { directories: [], files: [path] }).files.some(
      ({ document }) => document.path === path,
    );
  });
}

/** Checks the configuration that every clone of a repository gets, without a home directory or an environment. */
export function checkRepository(host: Host, options: CheckOptions = {}): Analysis {
  const scope = resolveCheckScope(host, options.paths);
  // A repository that is audited against a policy must not suppress the findings.
  const searchDirectories = options.policy === undefined ? scope.searchDirectories : [host.cwd];
  const { rules, config } = loadConfigAndRules(host, options, searchDirectories);
  const baselinePath = options.ignoreBaseline ? undefined : findToolFile(host, BASELINE_NAME, searchDirectories);
  const baseline = baselinePath ? readBaseline(host, baselinePath) : undefined;
  const policy =
    options.policy === undefined ? config.policy : loadPolicy(host, host.path.resolve(host.cwd, options.policy));
  const targets = { ...scope, docs: config.docs };
  const analysis = analyzeTargetVersions(options, config, {
    load: (profile) => loadRepository(host, targets, config.ignored, profile, policy),
    analyze: (workspace) => analyzeWorkspace(workspace, rules, config, ({ document }) => scope.covers(document.path)),
  });
  const isPathChecked = createCoverageTest(analysis, scope);
  return applyBaselineAndReportUnused(host, demoteIrrelevantFindings(analysis, scope), baseline, isPathChecked);
}
