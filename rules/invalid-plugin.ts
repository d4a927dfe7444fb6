import { readEntry } from '../src/claude-code/config/entry.ts';
import { SERVERS_KEY } from '../src/claude-code/config/server-map.ts';
import { createSafeFix, createUnsafeFix, defineRule, type Fix, type Problem } from '../src/engine/rule.ts';
import type { Plugin, PluginError } from '../src/model/config.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { getSourceText, type Json, type JsonString, type Property } from '../src/syntax/document.ts';
import { replaceValue } from '../src/syntax/edits.ts';
import { getHeadSpan, getProperties, getProperty, toNodeArray } from '../src/syntax/json.ts';
import { renameKey } from './support/fixes.ts';
import { formatFileErrorEffect, formatViolation, formatViolationHelp } from './support/messages.ts';

function createRelativePathFix(node: JsonString): Fix | undefined {
  const path = node.value.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}\/|^\.\\/, '').replaceAll('\\', '/');
  return /^\.?[\w@][^:$]*$/.test(path)
    ? createSafeFix(`write ${quoteText(`./${path}`)}`, replaceValue(node, `./${path}`))
    : undefined;
}

/** Whether `node` is a valid value of `mcpServers`. An invalid value makes the whole plugin fail to load. */
function isValidDeclaration(node: Json): boolean {
  const isValidEntry = (entry: Json): boolean => readEntry(entry).errors.length === 0;
  return toNodeArray(node).every((item) =>
    item.type === 'string'
      ? /^\.\/.*\.json$/.test(item.value)
      : item.type === 'object' && getProperties(item).every(isValidEntry),
  );
}

function describeMisspelledKey({ servers }: Plugin, node: Property): Omit<Problem, 'at'> {
  const message = `Claude Code does not recognize ${quoteText(node.key.value)}, so it loads no server from it`;
  const severity = servers.length > 0 ? 'warning' : 'error';
  if (isValidDeclaration(node)) {
    const fix = renameKey(node.key, SERVERS_KEY, createUnsafeFix);
    return { severity, message, help: `rename it to "${SERVERS_KEY}"`, fix };
  }
  // If the servers load from another file, a value without a command, URL or config path is only metadata.
  const isMetadata = servers.length > 0 && !/"(?:command|url)"|\.json"/.test(getSourceText(node));
  return {
    severity: isMetadata ? 'info' : severity,
    message,
    help: `define servers in .mcp.json or under "${SERVERS_KEY}"; do not only rename the key, because its value is not valid there`,
  };
}

/** Finds an empty `mcpServers` in the manifest of a plugin whose `.mcp.json` defines servers. */
function findIneffectiveOptOut({ manifest, servers: [server] }: Plugin): Problem | undefined {
  const declaration = getProperty(manifest?.document.root, SERVERS_KEY);
  if (!declaration || !server || !/^[[{]\s*[\]}]$/.test(getSourceText(declaration))) return undefined;
  return {
    at: declaration.key,
    severity: 'warning',
    message: 'an empty "mcpServers" does not disable .mcp.json, so its servers load for every user of the plugin',
    help: 'to exclude them, move the plugin and .mcp.json to different directories; otherwise delete this key',
    related: [{ at: server.key, label: 'still loads' }],
  };
}

const BUNDLE_PROBLEMS = {
  'not-zip': 'is not a zip archive',
  'no-manifest': 'has no manifest.json at its root',
  'invalid-manifest': 'has a manifest.json that is not valid JSON',
} as const;

function describeError(plugin: Plugin, error: PluginError): Omit<Problem, 'at'> {
  const installEffect = `so the plugin ${quoteText(plugin.name)} cannot be installed`;
  switch (error.reason) {
    case 'path-form': {
      const fix = /\.(?:json|mcpb|dxt)$/.test(error.node.value) ? createRelativePathFix(error.node) : undefined;
      const message =
        'a path in "mcpServers" must start with ./ and end in .json, so Claude Code fails to load the whole plugin';
      return { message, help: fix?.title ?? 'reference a file inside the plugin, such as "./servers.json"', fix };
    }
    case 'path-outside':
      return {
        message: 'this path is outside the plugin directory, so Claude Code loads no server from it',
        help: 'move the file into the plugin directory',
      };
    case 'path-missing':
      return {
        severity: 'warning',
        message: `${quoteText(error.node.value)} does not exist, so Claude Code loads no server from it`,
        help: 'create the file, or correct the path; it is relative to the plugin root, not to .claude-plugin',
      };
    case 'source-form': {
      const fix = createRelativePathFix(error.node);
      return {
        message: `a local "source" must start with ./, ${installEffect}`,
        help: fix?.title ?? 'for a remote source, write an object, such as {"source": "github", "repo": "owner/name"}',
        fix,
      };
    }
    case 'source-outside':
      return {
        message: `this "source" is outside the marketplace directory, ${installEffect}`,
        help: 'write a path relative to the marketplace root, starting with ./ and without ..',
      };
    case 'source-missing':
      return {
        message: `the directory ${quoteText(error.node.value)} does not exist, ${installEffect}`,
        help: 'correct the path; it is relative to the marketplace root, not to .claude-plugin',
      };
    case 'invalid-bundle': {
      const description = error.missingKey
        ? `has no "${error.missingKey}" in its manifest.json`
        : BUNDLE_PROBLEMS[error.problem];
      return {
        message: `${quoteText(error.node.value)} ${description}, so Claude Code loads no server from it`,
        help:
          error.problem === 'not-zip'
            ? 'rebuild it with mcpb pack; if it is a Git LFS pointer, commit the archive itself'
            : 'correct the manifest.json at the root of the server, and rebuild the bundle with mcpb pack',
      };
    }
    case 'listing-shape':
      return { message: `${formatViolation(error)}, ${installEffect}`, help: formatViolationHelp(error) };
    case 'listing-ignored':
      return {
        message: `${quoteText(plugin.name)} has a plugin.json, so Claude Code ignores "mcpServers" in its marketplace entry`,
        help: 'move it to plugin.json',
      };
    case 'misspelt-key':
      return describeMisspelledKey(plugin, error.node);
  }
}

export default defineRule({
  id: 'invalid-plugin',
  category: 'load',
  severity: 'error',
  summary: "A manifest or marketplace error prevents a plugin's servers from loading",
  hasFix: true,
  plugin(plugin, { report }) {
    for (const error of plugin.errors) {
      const isAboutKey = error.reason === 'misspelt-key' || error.reason === 'listing-ignored';
      const at = isAboutKey ? error.node.key : getHeadSpan(error.node);
      // Each missing directory is a separate error, but the entries of a marketplace tend to share a wrong format.
      const cause = error.reason === 'source-form' || error.reason === 'source-outside' ? error.reason : undefined;
      report({ at, cause, ...describeError(plugin, error) });
    }
    const optOut = findIneffectiveOptOut(plugin);
    if (optOut) report(optOut);
  },
  invalidFile(file, { report }) {
    // The manifest of a plugin without MCP servers is out of scope.
    if (
      file.kind !== 'marketplace' &&
      !(file.kind === 'plugin-manifest' && (file.plugin?.servers.length || file.document.text.includes(SERVERS_KEY)))
    )
      return;
    for (const error of file.errors) {
      if (error.reason === 'wrong-shape')
        report({
          at: getHeadSpan(error.node),
          message: `${formatViolation(error)}, ${formatFileErrorEffect(file, 'wrong-shape')}`,
          help: formatViolationHelp(error),
        });
    }
  },
});
