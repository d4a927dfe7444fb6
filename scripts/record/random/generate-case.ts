// The arbitrary for a whole case, in which several files affect the same servers.
import fc, { type Arbitrary } from 'fast-check';
import type { HeadlessCase, Unrecorded } from '../../../testkit/conformance.ts';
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
import { LAYOUTS, type Layout } from './layout.ts';
import { generateMarketplacePlugins, generateSkillsPlugins } from './plugins.ts';
import { serverFile, servers } from './servers.ts';
import { generateSettings, managedSettings, projectState, variables } from './settings.ts';

export type GeneratedCase = Unrecorded<HeadlessCase>;

/** Low, because Claude Code does not start if such a file is corrupt, and the rest of the case is then untested. */
const FATAL_CORRUPTION_PROBABILITY = 0.015;
const DEFAULT_CONFIG_DIRECTORY = 'home/.claude';

function generateGlobalConfig({ projectKey, directories }: Layout): Arbitrary<string> {
  const toAbsolutePath = (path: string): string => `{{ROOT}}/${path}`;
  const projects = mergeParts(
    sparseRecord(0.9, [toAbsolutePath(projectKey)], projectState),
    sparseRecord(0.2, directories.filter((path) => path !== '.').map(toAbsolutePath), projectState),
  );
  const config = fc.record({
    mcpServers: generateOptional(0.7, servers),
    env: generateOptional(0.4, variables),
    projects,
  });
  return jsonText(config, FATAL_CORRUPTION_PROBABILITY);
}

function generateProjectFiles({ cwd, directories }: Layout, isHeadless: boolean): Arbitrary<Files> {
  // `claude mcp list` ignores `env` in project settings, but `doctor` models an interactive session, which applies it.
  const settings = jsonText(generateSettings({ setsVariables: isHeadless }));
  return mergeParts(
    ...directories.flatMap((directory) => {
      const prefix = directory === '.' ? '' : `${directory}/`;
      return [
        optionalFile(directory === cwd ? 0.75 : 0.45, `${prefix}.mcp.json`, serverFile),
        optionalFile(directory === cwd ? 0.4 : 0.15, `${prefix}.claude/settings.json`, settings),
        optionalFile(0.3, `${prefix}.claude/settings.local.json`, settings),
      ];
    }),
  );
}

/** Generates the user settings together with the marketplace plugins that they enable. */
function generateUserFiles(configDirectory: string, layout: Layout): Arbitrary<Files> {
  const path = `${configDirectory}/settings.json`;
  return generateMarketplacePlugins(configDirectory, layout).chain(({ files, enabledPlugins }) => {
    const settings = generateSettings().map((values) => (enabledPlugins ? { ...values, enabledPlugins } : values));
    return mergeParts(fc.constant(files), optionalFile(enabledPlugins ? 1 : 0.5, path, jsonText(settings)));
  });
}

const managedSettingsFile = jsonText(managedSettings, FATAL_CORRUPTION_PROBABILITY);
const managedFiles = mergeParts(
  optionalFile(0.07, 'managed/managed-mcp.json', serverFile),
  optionalFile(0.3, 'managed/managed-settings.json', managedSettingsFile),
  optionalFile(0.1, 'managed/managed-settings.d/10-a.json', managedSettingsFile),
  optionalFile(0.1, 'managed/managed-settings.d/9-b.json', managedSettingsFile),
);

const agentFile = servers.map((entries) => {
  const mcpServers = Object.entries(entries).map(([name, entry]) => ({ [name]: entry }));
  return `---\nname: guide\ndescription: Guides.\nmcpServers: ${JSON.stringify(mcpServers)}\n---\nGo.\n`;
});

/** Arguments of `claude -p`, and the files that they refer to. */
interface Invocation {
  readonly files: Files;
  readonly args: readonly string[];
}

function generateInvocation(claudeDirectories: readonly string[]): Arbitrary<Invocation> {
  const settingSources = generateSubset(0.6, ['user', 'project', 'local']).map((sources) => [
    '--setting-sources',
    sources.join(','),
  ]);
  const withoutAgent = generateOptional(0.25, settingSources).map((args = []): Invocation => ({ files: {}, args }));
  const withAgent = fc.tuple(fc.constantFrom(...claudeDirectories), agentFile, weightedBoolean(0.85)).map(
    ([directory, text, isSelected]): Invocation => ({
      files: { [`${directory}/agents/guide.md`]: text },
      args: isSelected ? ['--agent', 'guide'] : [],
    }),
  );
  return fc
    .record({
      configs: sparseRecord(0.25, ['one.json', 'two.json'], serverFile),
      isStrict: weightedBoolean(0.08),
      settings: generateOptional(0.5, generateSettings()),
      agent: withVariant(withoutAgent, 0.5, withAgent),
    })
    .map(({ configs, isStrict, settings, agent }) => ({
      files: { ...configs, ...agent.files },
      args: [
        ...Object.keys(configs).flatMap((name) => ['--mcp-config', `{{ROOT}}/${name}`]),
        ...(isStrict ? ['--strict-mcp-config'] : []),
        ...(settings ? ['--settings', JSON.stringify(settings)] : []),
        ...agent.args,
      ],
    }));
}

/** `configOverride` is the value of `CLAUDE_CONFIG_DIR`, relative to the case root. */
function generateCase(
  layout: Layout,
  isHeadless: boolean,
  configOverride: string | undefined,
): Arbitrary<GeneratedCase> {
  const configDirectory = configOverride ?? DEFAULT_CONFIG_DIRECTORY;
  const claudeDirectories = [configDirectory, `${layout.cwd}/.claude`];
  const globalConfig = generateGlobalConfig(layout);
  return fc
    .record({
      files: mergeParts(
        generateProjectFiles(layout, isHeadless),
        globalConfig.map((text): Files => ({ 'home/.claude.json': text })),
        optionalFile(configOverride ? 0.9 : 0, `${configDirectory}/.claude.json`, globalConfig),
        optionalFile(0.03, `${configDirectory}/.config.json`, globalConfig),
        generateUserFiles(configDirectory, layout),
        generateSkillsPlugins(claudeDirectories),
        managedFiles,
      ),
      env: generateOptional(0.5, variables),
      invocation: generateOptional(isHeadless ? 1 : 0, generateInvocation(claudeDirectories)),
    })
    .map(({ files, env, invocation }) => ({
      files: { ...layout.files, ...files, ...invocation?.files },
      cwd: layout.cwd,
      git: layout.git,
      env: { ...env, ...(configOverride && { CLAUDE_CONFIG_DIR: `{{ROOT}}/${configOverride}` }) },
      ...(invocation && { headless: true, args: invocation.args }),
    }));
}

export const generatedCase = fc
  .tuple(
    fc.constantFrom(...LAYOUTS),
    weightedBoolean(0.6),
    generateOptional(0.12, fc.constantFrom('config', DEFAULT_CONFIG_DIRECTORY)),
  )
  .chain((parameters) => generateCase(...parameters));
