// Determines how the errors in a plugin affect its servers.

import type { ConfigFile, Plugin, PluginError, ServerDefinition, Verdict } from '../../model/config.ts';
import { getStartSpan, type Span } from '../../syntax/document.ts';
import { getProperty } from '../../syntax/json.ts';
import { isMalformed } from '../config/entry.ts';
import { getOptionValue, OPTION_REFERENCE } from '../config/variables.ts';

function findManifestError({ errors: [error], document }: ConfigFile): Span | undefined {
  if (!error) return undefined;
  return 'node' in error ? error.node : (document.syntaxErrors[0] ?? getStartSpan(document));
}

function isFatal({ reason }: PluginError): boolean {
  return reason === 'path-form' || reason === 'listing-shape' || reason.startsWith('source-');
}

/**
 * Whether the server makes the whole plugin fail to load. An invalid entry in a separate file is only skipped.
 * An invalid inline entry is fatal, unless it is a complete entry of a host-only type.
 */
export function breaksPlugin({ file, errors, node }: ServerDefinition): boolean {
  return (file.kind === 'plugin-manifest' || file.kind === 'marketplace') && isMalformed(node, errors);
}

/** Returns the location of the first error that makes the whole plugin fail to load. */
export function findPluginLoadError({ manifest, errors, servers }: Plugin): Span | undefined {
  return (manifest && findManifestError(manifest)) ?? errors.find(isFatal)?.node ?? servers.find(breaksPlugin)?.key;
}

/**
 * Returns the first field that references an option without a value, for which Claude Code skips the server.
 * Saved values are known only for an installed plugin.
 */
function findMissingOption(plugin: Plugin, { entry, node, bundle }: ServerDefinition): Span | undefined {
  if (bundle?.unsetOptions.length) return node;
  if (!entry.text.includes('${user_config.')) return undefined;
  const isMissing = ([, name = '']: RegExpMatchArray): boolean =>
    getProperty(plugin.options, name)
      ? plugin.installation !== undefined && getOptionValue(plugin, name) === undefined
      : plugin.options !== undefined;
  return entry.fields.find(
    ({ node }) => node.value.includes('${user_config.') && [...node.value.matchAll(OPTION_REFERENCE)].some(isMissing),
  )?.node;
}

/** A well-formed entry replaces an earlier entry with the same name, even if its type never starts. */
export function claimsName({ file, errors, node }: ServerDefinition): boolean {
  return file.errors.length === 0 && !isMalformed(node, errors);
}

/** Returns the verdicts that `plugin` itself gives to its servers: a load error, a repeated name or a missing option. */
export function findPluginVerdicts(plugin: Plugin): [ServerDefinition, Verdict][] {
  const loadError = findPluginLoadError(plugin);
  const effectiveByName = new Map(plugin.servers.filter(claimsName).map((server) => [server.name, server]));
  const evaluateServer = (server: ServerDefinition): Verdict | undefined => {
    if (loadError) return { state: 'skipped', reason: 'broken-plugin', cause: loadError };
    const effective = effectiveByName.get(server.name) ?? server;
    if (effective !== server)
      return {
        state: plugin.installation ? 'shadowed' : 'skipped',
        reason: 'same-name',
        cause: effective.key,
        effective,
      };
    const option = findMissingOption(plugin, server);
    return option && { state: 'skipped', reason: 'missing-option', cause: option };
  };
  return plugin.servers.flatMap((server) => {
    const verdict = evaluateServer(server);
    return verdict ? [[server, verdict]] : [];
  });
}
