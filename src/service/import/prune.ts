import ignoredKey from '../../../rules/ignored-key.ts';
import { CLIENT_SECRET_HELP } from '../../../rules/support/messages.ts';
import { isEnabledFlag } from '../../claude-code/config/disabled-markers.ts';
import { findTypeAlias, getEntryKeys, OAUTH_KEYS, parseTransportName } from '../../claude-code/config/entry.ts';
import type { Server } from '../../model/config.ts';
import { findCredentials } from '../../secrets/credentials.ts';
import { findCandidateRanges, quoteText } from '../../secrets/redact.ts';
import { isHighEntropy } from '../../secrets/secret-patterns.ts';
import type { Json, Property } from '../../syntax/document.ts';
import { getJsonPath, getProperties, isString, toValue } from '../../syntax/json.ts';
import type { FixedDraft } from './draft.ts';
import type { Note } from './types.ts';

const NO_EQUIVALENT = 'which has no equivalent';
const MAY_BE_SECRET = 'which may contain a secret and does not support variables';

/** Help text for keys for which the `ignored-key` rule has none. */
const HELP_BY_PATH: ReadonlyMap<string, string> = new Map([
  ['sandboxEnabled', 'Claude Code runs the server without a sandbox'],
  ['oauth.clientSecret', CLIENT_SECRET_HELP],
]);

export function mayBeSecretName(name: string): boolean {
  return isHighEntropy(name, 20) || findCredentials(name).length > 0;
}

function isInvalid({ errors }: Server, property: Property): boolean {
  return errors.some((error) => 'node' in error && (error.node === property || error.node.parent === property));
}

/** Returns why `property`, of the entry or of a nested object, must be dropped. */
function getDropReason(server: Server, property: Property): string | undefined {
  const key = property.key.value;
  const text = isString(property) ? property.value : '';
  if (property.parent === server.node) {
    if (key === 'tools' || !getEntryKeys(server.entry.transport).includes(key)) return NO_EQUIVALENT;
    if (key === 'headersHelper' && findCandidateRanges(text).length > 0) return MAY_BE_SECRET;
    const isOptional = key === 'timeout' || key === 'alwaysLoad' || (key === 'oauth' && property.type !== 'object');
    return isOptional && isInvalid(server, property) ? 'whose value Claude Code does not accept' : undefined;
  }
  if (property.parent === server.entry.oauth) {
    if (!OAUTH_KEYS.includes(key)) return NO_EQUIVALENT;
    if (isInvalid(server, property)) return 'whose value Claude Code does not accept';
    if (text.includes('${')) return 'since Claude Code expands no variable there; use a literal value';
    return findCredentials(text).length > 0 ? MAY_BE_SECRET : undefined;
  }
  if (property.type === 'null') return 'since Claude Code cannot unset it';
  return mayBeSecretName(key) ? MAY_BE_SECRET : undefined;
}

/** Whether dropping `property` preserves the entry's meaning. Disabled entries are skipped before this step. */
function isRedundant({ node, entry }: Server, property: Property): boolean {
  if (property.parent === node && isEnabledFlag(property.key.value) && typeof property.value !== 'object') return true;
  return property === findTypeAlias(node) && parseTransportName(String(property.value)) === entry.transport;
}

/** Removes the properties that Claude Code does not read. Their meaning is unknown, so they may contain secrets. */
export function pruneEntry({ server, after }: FixedDraft): { json: string; notes: Note[] } {
  const notes: Note[] = [];
  const helpByOffset = new Map(
    after.findings
      .filter(({ rule, severity }) => rule === ignoredKey.id && severity !== 'info')
      .map(({ at, help }) => [at.start, help]),
  );
  const shouldKeep = (property: Property): boolean => {
    const dropReason = getDropReason(server, property);
    if (dropReason && !isRedundant(server, property)) {
      const path = getJsonPath(property, server.node);
      const help = HELP_BY_PATH.get(path) ?? helpByOffset.get(property.key.start);
      notes.push({
        severity: 'warning',
        text: `dropped ${quoteText(path)}, ${dropReason}${help ? `; ${help}` : ''}`,
      });
    }
    return !dropReason;
  };
  const copyNode = (node: Json): unknown => {
    if (node.type !== 'object') return toValue(node);
    const keptProperties = getProperties(node).filter(shouldKeep);
    if (node === server.entry.oauth && keptProperties.length === 0) return undefined;
    return Object.fromEntries(keptProperties.map((property) => [property.key.value, copyNode(property)]));
  };
  return { json: JSON.stringify(copyNode(server.node)), notes };
}
