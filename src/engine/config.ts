import { config as validateConfig } from '#validators/config';
import { type IgnoreRules, isIgnored, withPatterns } from '../host/git.ts';
import { listPatternLiterals, toPathText } from '../host/git-patterns.ts';
import { type Host, iterateAncestors, toDisplayPath } from '../host/host.ts';
import { readRequiredFile } from '../host/required-file.ts';
import type { SchemaViolation } from '../model/config.ts';
import { findSchemaViolations, formatSchema, type Validator } from '../model/schema-validation.ts';
import type { ManagedPolicy } from '../model/workspace.ts';
import { quoteText } from '../secrets/redact.ts';
import {
  getPositionAt,
  getStartSpan,
  type Json,
  type JsonKey,
  type JsonString,
  type Span,
} from '../syntax/document.ts';
import { getArrayItems, getJsonPath, getProperties, getProperty, getString, isString } from '../syntax/json.ts';
import { parseJson, parseJsonWithComments } from '../syntax/parse-json.ts';
import { formatSyntaxError } from '../syntax/syntax-errors.ts';
import { findClosestMatch } from '../util/closest-match.ts';
import { formatList } from '../util/format.ts';
import { createLiteralLookup, delimitText, type Literals } from '../util/lookup.ts';
import { memoizeWeakly } from '../util/memoize.ts';
import { UsageError } from '../util/usage-error.ts';
import { loadPolicy } from './policy-file.ts';
import type { Finding, Rule, Severity } from './rule.ts';

export const CONFIG_NAME = 'mcpvet.json';
const MAX_BYTES = 16 * 2 ** 20;

export interface Suppression {
  readonly node: Json;
  readonly rule: string;
  readonly files: IgnoreRules | undefined;
  readonly server: string | undefined;
  /** The substrings of `toPathText(path)` for every `path` in `files`. */
  readonly fileLiterals: Literals;
}

export interface Config {
  /** The parsed `mcpvet.json`, if there is one. */
  readonly root: Json | undefined;
  readonly severities: ReadonlyMap<string, Severity | 'off'>;
  readonly ignored: IgnoreRules | undefined;
  /** The Markdown files to check in addition to the README files. */
  readonly docs?: IgnoreRules | undefined;
  readonly suppressions: readonly Suppression[];
  readonly policy?: ManagedPolicy | undefined;
}

export const DEFAULT_CONFIG: Config = { root: undefined, severities: new Map(), ignored: undefined, suppressions: [] };

/** Returns the nearest file called `name`, searching from each of `directories` up to its repository root. */
export function findToolFile(host: Host, name: string, directories: readonly string[]): string | undefined {
  for (const directory of directories) {
    for (const parent of iterateAncestors(host, directory)) {
      const path = host.path.join(parent, name);
      if (host.stat(path)) return path;
      if (host.stat(host.path.join(parent, '.git'))) break;
    }
  }
  return undefined;
}

/** Creates the error for a location in an mcpvet config, baseline or lock file. */
export function createLocatedError(host: Host, { document, start }: Span, message: string): UsageError {
  const { line, column } = getPositionAt(document, start);
  const error = new UsageError(`${toDisplayPath(host, document.path)}:${line}:${column}: ${message}`);
  error.inFile = { line, column, message };
  return error;
}

function formatViolation({ node, missing, expected, knownKeys }: SchemaViolation): string {
  const label = node.parent ? quoteText(getJsonPath(node)) : 'the file';
  if (missing) return `${label} is missing the required key "${missing}"`;
  const suggestion = knownKeys && findClosestMatch(node.key?.value ?? '', knownKeys);
  if (knownKeys)
    return `unknown key ${label}; ${suggestion ? `did you mean "${suggestion}"?` : `the valid keys are ${formatList(knownKeys.map(quoteText))}`}`;
  return `${label} must be ${formatSchema(expected)}`;
}

/** Reads an mcpvet config, baseline or lock file. Throws a `UsageError` for its first error. */
export function readToolFile(host: Host, path: string, validate: Validator, parse = parseJson): Json {
  const bytes = readRequiredFile(host, path, MAX_BYTES);
  const document = parse(path, new TextDecoder().decode(bytes));
  const [syntaxError] = document.syntaxErrors;
  if (syntaxError || !document.root)
    throw createLocatedError(host, syntaxError ?? getStartSpan(document), formatSyntaxError(syntaxError));
  const [duplicate] = document.replaced;
  if (duplicate) throw createLocatedError(host, duplicate.key, `${quoteText(duplicate.key.value)} is a duplicate key`);
  const [error] = findSchemaViolations(validate, document.root).sort(
    (a, b) => Number(!a.knownKeys) - Number(!b.knownKeys),
  );
  if (error)
    throw createLocatedError(
      host,
      error.knownKeys ? (error.node.key ?? error.node) : error.node,
      formatViolation(error),
    );
  return document.root;
}

const toPattern = ({ value }: JsonString): string => value.replace(/^\.\//, '/');

export function readConfigFile(host: Host, path: string, rules: readonly Rule[]): Config {
  const root = readToolFile(host, path, validateConfig, parseJsonWithComments);
  const ids = rules.map(({ id }) => id);
  const readRuleId = (node: JsonString | JsonKey): string => {
    if (ids.includes(node.value)) return node.value;
    const suggestion =
      findClosestMatch(node.value, ids) ?? ids.find((id) => node.value.length > 3 && id.includes(node.value));
    throw createLocatedError(
      host,
      node,
      `unknown rule ${quoteText(node.value)}; ${suggestion ? `did you mean "${suggestion}"?` : 'run `mcpvet rules` to list the rule ids'}`,
    );
  };
  const parsePatterns = (lines: readonly Json[]): IgnoreRules | undefined =>
    withPatterns(undefined, host.path.dirname(path), lines.filter(isString).map(toPattern).join('\n'));

  const policyPath = getString(root, 'policy')?.value;

  return {
    root,
    policy: policyPath ? loadPolicy(host, host.path.resolve(path, '..', policyPath)) : undefined,
    severities: new Map(
      getProperties(getProperty(root, 'rules')).map(({ key, value }) => [
        readRuleId(key),
        value === 'warn' ? 'warning' : (value as Severity | 'off'),
      ]),
    ),
    ignored: parsePatterns(getArrayItems(getProperty(root, 'ignore'))),
    docs: parsePatterns(getArrayItems(getProperty(root, 'docs'))),
    suppressions: getArrayItems(getProperty(root, 'suppress')).map((node) => {
      const file = getString(node, 'file');
      return {
        node,
        rule: readRuleId(getProperty(node, 'rule') as JsonString),
        files: file && parsePatterns([file]),
        fileLiterals: file && !file.value.includes('\n') ? listPatternLiterals(toPattern(file)) : [],
        server: getString(node, 'server')?.value,
      };
    }),
  };
}

function matchesSuppression(host: Host, { rule, server, files }: Suppression, finding: Finding): boolean {
  return (
    rule === finding.rule &&
    (server === undefined || server === finding.server?.key.value) &&
    (!files || isIgnored(host, files, finding.at.document.path))
  );
}

const getSuppressionLookup = memoizeWeakly((suppressions: readonly Suppression[]) =>
  createLiteralLookup(suppressions, ({ rule, server, fileLiterals }) => [
    [delimitText(rule), ...(server === undefined ? [] : [delimitText(server)]), ...fileLiterals],
  ]),
);

/** Returns the suppressions of `config` that match `finding`. */
function findSuppressions(host: Host, { suppressions }: Config, finding: Finding): Suppression[] {
  if (suppressions.length === 0) return [];
  const { rule, server, at } = finding;
  const path = toPathText(at.document.path.replaceAll(host.path.sep, '/'));
  return getSuppressionLookup(suppressions)(delimitText(rule) + delimitText(server?.key.value ?? '') + path).filter(
    (suppression) => matchesSuppression(host, suppression, finding),
  );
}

/** Removes the suppressed findings and applies the configured severity to the others. Also returns the suppressions that matched none. */
export function applyConfig(
  host: Host,
  config: Config,
  allFindings: readonly Finding[],
): { findings: Finding[]; unusedSuppressions: Suppression[] } {
  const unused = new Set(config.suppressions);
  if (config.severities.size === 0 && unused.size === 0) return { findings: [...allFindings], unusedSuppressions: [] };
  const findings = allFindings.flatMap((finding) => {
    const severity = config.severities.get(finding.rule) ?? finding.severity;
    const suppressions = findSuppressions(host, config, finding);
    for (const suppression of suppressions) unused.delete(suppression);
    if (severity === 'off' || suppressions.length > 0) return [];
    return severity === finding.severity ? finding : { ...finding, severity };
  });
  return { findings, unusedSuppressions: [...unused] };
}
