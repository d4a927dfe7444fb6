import { TRANSPORT_TYPES } from '../src/claude-code/config/entry.ts';
import { isWithheldVariable } from '../src/claude-code/versions/credential-variables.ts';
import { isCommitted } from '../src/claude-code/workspace/commit-status.ts';
import { type Context, defineRule, type Problem } from '../src/engine/rule.ts';
import type { ConfigFile, ServerDefinition } from '../src/model/config.ts';
import {
  type Credential,
  findCredentials,
  findCredentialsInNode,
  findKnownTokens,
} from '../src/secrets/credentials.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { isServerObject } from '../src/secrets/redact-document.ts';
import { isHighEntropy, mayContainRandomText } from '../src/secrets/secret-patterns.ts';
import { type Document, getPositionAt, type Json, type JsonString } from '../src/syntax/document.ts';
import { getTokensInRange, getValueSpan } from '../src/syntax/json.ts';
import { findReferences, formatReference } from '../src/syntax/references.ts';
import { findAllMatches } from '../src/util/matches.ts';
import { memoizeWeakly } from '../src/util/memoize.ts';
import { toVariableName } from './support/fixes.ts';
import { CLIENT_SECRET_HELP, formatField } from './support/messages.ts';

const NOTE_KEY = /description|comment|notes?$|^title$|^\/\//i;
const MOVE_HELP = 'move it to a file that is not committed';
const REVOKE_HELP = 'if it was ever committed, revoke it';

/** Returns the `env` keys that have different values in different servers of a file. */
const getConflictingEnvNames = memoizeWeakly(({ servers }: ConfigFile): ReadonlySet<string> => {
  const pairs = servers.flatMap(({ entry }) => entry.env);
  const lastValues = new Map(pairs.map(({ key, value }) => [key.value, value]));
  return new Set(pairs.filter(({ key, value }) => lastValues.get(key.value) !== value).map(({ key }) => key.value));
});

function suggestVariableName(
  server: ServerDefinition,
  node: JsonString,
  { label = '', isPassword }: Credential,
): string {
  const isWithheld = (name: string): boolean => isWithheldVariable(server.entry.transport, name);
  if (/^[A-Z][A-Z\d_]*$/.test(label) && !isWithheld(label) && !getConflictingEnvNames(server.file).has(label))
    return label;
  const suffix = label.replace(/^(?:x-|(?:authorization|url)$)/i, '') || (isPassword ? 'password' : 'token');
  const name = toVariableName(
    server.key.value,
    /^[A-Za-z]/.test(node.key?.value ?? '') && isPassword ? 'password' : suffix,
  );
  return isWithheld(name) ? `MY_${name}` : name;
}

function supportsVariables({ entry, file, scope }: ServerDefinition, node: JsonString): boolean {
  const role = entry.fields.find((field) => field.node === node)?.role;
  return role !== undefined && file.kind !== 'managed-settings' && (scope !== 'agent' || role === 'header');
}

function formatHelp(server: ServerDefinition | undefined, node: JsonString, credential: Credential): string {
  const { start, end } = credential;
  if (server?.entry.oauth && node.parent === server.entry.oauth) return CLIENT_SECRET_HELP;
  if (!server || !supportsVariables(server, node)) return MOVE_HELP;
  const enclosingReference = findReferences(node.value).find(
    (reference) => reference.start < start && end <= reference.end,
  );
  const name = enclosingReference?.name ?? suggestVariableName(server, node, credential);
  return `export the value as ${name} in your shell profile, then write ${formatReference(name)} here`;
}

function formatMessage(subject: string, kind: string, isCertain: boolean): string {
  return `${subject} ${isCertain ? 'contains' : 'may contain'} ${kind}, which everyone with this file can read`;
}

function describeCredential(server: ServerDefinition | undefined, node: JsonString, credential: Credential): Problem {
  const { kind, isCertain, start, end } = credential;
  return {
    at: getValueSpan(node, start, end),
    severity: isCertain ? 'error' : 'warning',
    message: formatMessage(
      server ? formatField(server, node) : node.key ? quoteText(node.key.value) : 'this value',
      kind,
      isCertain,
    ),
    help: `${formatHelp(server, node, credential)}; ${REVOKE_HELP}`,
    // Permission rules often repeat one secret. In a server entry, each field needs its own change.
    cause: server ? undefined : node.value.slice(start, end),
  };
}

/** Whether `node` is in the environment, headers or arguments of something that is not loaded as a server. */
function isLaunchValue({ parent }: JsonString): boolean {
  return /^(?:env|environment|headers|args|command)$/.test(parent?.key?.value ?? '') || isServerObject(parent);
}

/** In prose, a word after `token:` is not a credential, so only high-entropy values are reported. */
function findSecretsInProse(text: string): Credential[] {
  if (!mayContainRandomText(text)) return [];
  if (!/[A-Za-z\d]{12}/.test(text)) return findKnownTokens(text);
  return findCredentials(text).filter(({ start, end }) => {
    const value = text.slice(start, end);
    return isHighEntropy(value, 16) || findKnownTokens(value).length > 0;
  });
}

/** A quarter of the strings in a typical config are these. */
const isTransportType = ({ key, value }: JsonString): boolean => key?.value === 'type' && TRANSPORT_TYPES.has(value);

function findSecretsInValues({ document, servers }: ConfigFile): Problem[] {
  const problems: Problem[] = [];
  let serversByNode: ReadonlyMap<Json, ServerDefinition> | undefined;
  for (const token of document.tokens) {
    if (token.type !== 'string' || isTransportType(token)) continue;
    const isNote = NOTE_KEY.test(token.key?.value ?? '') && !/^(?:env|headers)$/.test(token.parent?.key?.value ?? '');
    for (const credential of isNote ? findSecretsInProse(token.value) : findCredentialsInNode(token)) {
      serversByNode ??= new Map(servers.map((server) => [server.node, server]));
      let serverNode: Json | undefined = token;
      while (serverNode && !serversByNode.has(serverNode)) serverNode = serverNode.parent;
      // Outside an entry, a short value under a name such as "key" is rarely a secret.
      if (serverNode || credential.isCertain || isLaunchValue(token))
        problems.push(describeCredential(serverNode && serversByNode.get(serverNode), token, credential));
    }
  }
  return problems;
}

/** Comments, text after a syntax error, and TOML and YAML files are not in the tree. */
function* findSecretsInUnparsedText(document: Document): Generator<Problem> {
  const knownTokens = findKnownTokens(document.text);
  const otherCredentials = findAllMatches(/.{16,}/g, document.text).flatMap(({ 0: line, index }) =>
    findCredentials(line)
      .filter(({ start, end, isCertain }) => isCertain || isHighEntropy(line.slice(start, end), 16))
      .map((credential) => ({ ...credential, start: index + credential.start, end: index + credential.end }))
      .filter(({ start, end }) => !knownTokens.some((token) => token.start < end && start < token.end)),
  );
  for (const { start, end, kind, isCertain } of [...knownTokens, ...otherCredentials]) {
    if (getTokensInRange(document, start, end).some(({ type }) => type === 'string')) continue;
    yield {
      at: { document, start, end },
      severity: isCertain ? 'error' : 'warning',
      message: formatMessage(`line ${getPositionAt(document, start).line}`, kind, isCertain),
      help: `${MOVE_HELP}; ${REVOKE_HELP}`,
    };
  }
}

function checkFile(file: ConfigFile, { workspace, report }: Context): void {
  const { document } = file;
  const hasUnparsedText = (!document.root || document.syntaxErrors.length > 0) && !document.isPartial;
  const problems = findSecretsInValues(file);
  if (hasUnparsedText) for (const problem of findSecretsInUnparsedText(document)) problems.push(problem);
  if (problems.length === 0 || !isCommitted(workspace, file)) return;
  for (const problem of problems) report({ ...problem, isSecret: true });
}

export default defineRule({
  id: 'literal-secret',
  category: 'security',
  severity: 'error',
  summary: 'A file that is or would be committed contains a credential',
  file: checkFile,
  secretsOnlyFile: checkFile,
});
