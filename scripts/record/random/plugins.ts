// Arbitraries for plugins from a marketplace and in skills directories.
import fc, { type Arbitrary } from 'fast-check';
import {
  type Files,
  generateOptional,
  generateSubset,
  jsonText,
  mergeParts,
  optionalFile,
  sparseRecord,
  weightedBoolean,
  withVariant,
} from './arbitraries.ts';
import type { Layout } from './layout.ts';
import { CLOSED_PORT, SERVER_NAMES, serverFile, servers } from './servers.ts';

const PLUGIN_NAMES = ['kit', 'box'];
export const PLUGIN_IDS = PLUGIN_NAMES.flatMap((name) => [`${name}@shop`, `${name}@skills-dir`]);
export const PLUGIN_SERVER_NAMES = PLUGIN_NAMES.flatMap((name) =>
  SERVER_NAMES.slice(0, 2).map((key) => `plugin:${name}:${key}`),
);

const toPluginId = (name: string): string => `${name}@shop`;
const extraFilePath = fc.constant('./more.json');
const manifestServers = fc.oneof(servers, extraFilePath, fc.tuple(extraFilePath, servers));

function generatePluginFiles(root: string, name: string): Arbitrary<Files> {
  const generateManifest = (mcpServers: Arbitrary<unknown>): Arbitrary<Files> => {
    const manifest = fc.record({
      name: fc.constant(name),
      version: generateOptional(0.6, fc.constant('1.0.0')),
      mcpServers,
    });
    return optionalFile(0.92, `${root}/.claude-plugin/plugin.json`, jsonText(manifest, 0.04));
  };
  return mergeParts(
    withVariant(
      generateManifest(fc.constant(undefined)),
      0.35,
      mergeParts(generateManifest(manifestServers), optionalFile(0.8, `${root}/more.json`, serverFile)),
    ),
    optionalFile(0.85, `${root}/.mcp.json`, serverFile),
  );
}

function generateMarketplace(pluginsDirectory: string, names: readonly string[], isLocal: boolean): Arbitrary<Files> {
  const directory = isLocal ? 'shop' : `${pluginsDirectory}/marketplaces/shop`;
  const installLocation = `{{ROOT}}/${directory}`;
  const source = isLocal
    ? { source: 'directory', path: installLocation }
    : { source: 'git', url: `http://${CLOSED_PORT}/shop.git` };
  const known = { shop: { source, installLocation, lastUpdated: '2026-01-01T00:00:00.000Z' } };
  const entries = names.map((name) =>
    generateOptional(0.1, servers).map((mcpServers) => ({ name, source: `./${name}`, mcpServers })),
  );
  const manifest = fc.tuple(...entries).map((plugins) => ({ name: 'shop', owner: { name: 'Example' }, plugins }));
  return mergeParts<Files>(
    fc.record({
      [`${pluginsDirectory}/known_marketplaces.json`]: withVariant(
        fc.constant(JSON.stringify(known)),
        0.05,
        fc.constant('{}'),
      ),
      [`${directory}/.claude-plugin/marketplace.json`]: jsonText(manifest, 0.03),
    }),
    ...names.map((name) => generatePluginFiles(`${directory}/${name}`, name)),
  );
}

/** Generates `installed_plugins.json` and the cached plugins. */
function generateInstallations(
  pluginsDirectory: string,
  names: readonly string[],
  { projectKey, cwd }: Layout,
): Arbitrary<Files> {
  const getCachePath = (name: string): string => `${pluginsDirectory}/cache/shop/${name}/1.0.0`;
  const scope = withVariant(
    fc.constant({ scope: 'user' }),
    0.25,
    fc.record({
      scope: fc.constantFrom('project', 'local'),
      projectPath: fc.constantFrom(projectKey, cwd, 'elsewhere').map((path) => `{{ROOT}}/${path}`),
    }),
  );
  const installations = names.map((name) =>
    sparseRecord(
      0.85,
      [toPluginId(name)],
      scope.map((fields) => [{ ...fields, installPath: `{{ROOT}}/${getCachePath(name)}`, version: '1.0.0' }]),
    ),
  );
  return mergeParts<Files>(
    mergeParts(...installations).map((plugins) => ({
      [`${pluginsDirectory}/installed_plugins.json`]: JSON.stringify({ version: 2, plugins }),
    })),
    ...names.map((name) => generateOptional(0.9, generatePluginFiles(getCachePath(name), name))),
  );
}

interface MarketplacePlugins {
  readonly files: Files;
  /** The user setting that `claude plugin install` writes. Absent if there is no marketplace. */
  readonly enabledPlugins?: Readonly<Record<string, boolean>>;
}

export function generateMarketplacePlugins(configDirectory: string, layout: Layout): Arbitrary<MarketplacePlugins> {
  const directory = `${configDirectory}/plugins`;
  return fc
    .tuple(generateSubset(0.25, PLUGIN_NAMES), weightedBoolean(0.4))
    .chain<MarketplacePlugins>(([names, isLocal]) =>
      names.length === 0
        ? fc.constant({ files: {} })
        : fc.record({
            files: mergeParts(
              generateMarketplace(directory, names, isLocal),
              generateInstallations(directory, names, layout),
            ),
            enabledPlugins: sparseRecord(0.9, names.map(toPluginId), fc.constant(true)),
          }),
    );
}

/** At most one plugin per directory: Claude Code loads several in file system order, which a case cannot specify. */
export function generateSkillsPlugins(claudeDirectories: readonly string[]): Arbitrary<Files> {
  return mergeParts(
    ...[...new Set(claudeDirectories)].map((directory) =>
      generateOptional(
        0.24,
        fc.oneof(...PLUGIN_NAMES.map((name) => generatePluginFiles(`${directory}/skills/${name}`, name))),
      ),
    ),
  );
}
