// Every modeled difference between Claude Code versions. docs/versions.md is generated from this table.

/** The oldest version that mcpvet models. */
export const OLDEST_VERSION = '2.1.196';
/** The newest version that mcpvet models, which is the default. */
export const NEWEST_VERSION = '2.1.361';

/** The first version that has the behavior, and what that version changed. */
type Change = readonly [firstVersion: string, description: string];

export const BEHAVIOR_CHANGES = {
  resolvesRelativeWorktreeLinks: [
    '2.1.198',
    'A worktree with relative `gitdir` links shares the state of its main checkout',
  ],
  trustsHomeLocalSettings: ['2.1.200', 'Local settings in the home directory approve servers without trust'],
  acceptsManualPermissionMode: ['2.1.200', 'The permission mode `manual` no longer invalidates a settings file'],
  reservesBrowserName: ['2.1.205', 'The server name `Claude Browser` is reserved'],
  requiresTrustForLocalApproval: ['2.1.207', 'Approvals in untracked local settings require trust'],
  ignoresProjectPluginOptions: ['2.1.207', '`pluginConfigs` in project settings is ignored'],
  rejectsOptionsInHelper: ['2.1.207', "A plugin's `headersHelper` can no longer use `user_config` options"],
  readsLocalSettingsAtGitRoot: ['2.1.211', '`settings.local.json` is also read at the repository root'],
  loadsPluginsInWorktrees: ['2.1.211', 'A plugin that is installed for the main checkout loads in its worktrees'],
  restrictsPolicyVariables: [
    '2.1.219',
    'User and project settings no longer override a variable in an allowlist or denylist',
  ],
  stopsTrustAtGitRoot: ['2.1.232', 'Trust in a directory above the repository no longer applies to local settings'],
  filtersHelperEnvironment: ['2.1.238', 'A project or plugin `headersHelper` runs without credential variables'],
  runsUserHelperInConfigDirectory: [
    '2.1.238',
    'A user `headersHelper` runs in `~/.claude`, not in the working directory',
  ],
  requiresTrustForAgentServers: ['2.1.238', 'The servers of a project agent require trust'],
  supportsMarketplacePluginRoot: ['2.1.239', "A marketplace's `metadata.pluginRoot` applies"],
  reservesRemoteDevicesName: ['2.1.242', 'The server name `remote-devices` is reserved'],
  acceptsManifestBom: ['2.1.246', '`plugin.json` and `marketplace.json` can start with a byte order mark'],
  reservesNamePrefixes: ['2.1.251', 'A reserved name followed by `__` is also reserved'],
  scrubsCredentialNames: [
    '2.1.251',
    '`CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` removes variables with names such as `MY_TOKEN`',
  ],
  filtersHelperEnvironmentByValue: [
    '2.1.251',
    'The `headersHelper` filter covers more names, and values that look like credentials',
  ],
  withholdsCredentials: [
    '2.1.257',
    '**Credential variables such as `ANTHROPIC_API_KEY` are no longer sent to servers**',
  ],
  scrubsVariableReferences: [
    '2.1.257',
    'With `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB`, a reference to a credential in a stdio entry is empty',
  ],
  acceptsConstructorName: ['2.1.257', 'A server called `constructor` no longer invalidates `.mcp.json`'],
  requiresLowerCaseMetadataScheme: ['2.1.257', '`oauth.authServerMetadataUrl` must start with lowercase `https://`'],
  toleratesInvalidHooks: [
    '2.1.257',
    'An invalid hook invalidates a settings file only if its event can block a tool call',
  ],
  rejectsMisplacedHooks: ['2.1.257', 'A blocking hook outside `hooks` invalidates a settings file'],
  supportsManagedServers: ['2.1.259', '`managedMcpServers` is supported'],
  exemptsManagedFileFromAllowlist: [
    '2.1.259',
    'Servers in `managed-mcp.json` that use no variable bypass the allowlist',
  ],
  exitsOnInvalidManagedSettings: ['2.1.259', 'Invalid managed settings prevent startup instead of being ignored'],
  fallsBackToSse: ['2.1.265', '`"type": "http"` falls back to SSE'],
  enforcesInvalidManagedFile: [
    '2.1.271',
    'An invalid `managed-mcp.json` blocks other servers instead of being ignored',
  ],
  discoversOverHttp: ['2.1.274', 'HTTP servers can use protocol revision 2026-07-28'],
  acceptsNonObjectPropertySchemas: ['2.1.274', 'A property schema such as `true` no longer invalidates the tool list'],
  skipsSdkEntries: ['2.1.274', 'An `sdk` entry, which never starts, no longer shadows other servers with its name'],
  hidesAppOnlyTools: ['2.1.280', 'A tool whose `_meta.ui.visibility` lacks `model` is not sent to the model'],
  supportsDescriptionLimitVariable: ['2.1.280', '`CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH` is supported'],
  normalizesDuplicateUrls: ['2.1.281', 'URLs are normalized before a plugin server is dropped as a duplicate'],
  acceptsNullApproveAll: ['2.1.282', '`"enableAllProjectMcpServers": null` no longer invalidates a settings file'],
  discoversOverStdio: ['2.1.292', 'Stdio servers can use protocol revision 2026-07-28'],
  dropsLongToolNames: ['2.1.292', 'A tool whose full name exceeds 128 characters is dropped'],
  raisesDeferredTextLimit: [
    '2.1.295',
    'The description limit of a deferred tool rises from 2,048 to 16,384 characters',
  ],
  raisesTextLimit: ['2.1.296', 'The description limit of a preloaded tool rises from 2,048 to 4,096 characters'],
  acceptsEmptyProjectFile: ['2.1.299', 'An empty `.mcp.json` is no longer reported as invalid'],
  acceptsStringApprovalList: ['2.1.299', '`enabledMcpjsonServers` and `disabledMcpjsonServers` can be a string'],
  withholdsProjectEnvFromManagedFile: [
    '2.1.310',
    'Servers in `managed-mcp.json` no longer expand `env` of project and local settings',
  ],
  rejectsPluginPathOutsideRoot: ['2.1.317', "A plugin's `mcpServers` path must be inside the plugin"],
  appliesPolicyToUnexpandedAgents: [
    '2.1.318',
    "An agent's server must also match an allowlist before its variables are expanded",
  ],
  acceptsEmptyGlobalConfig: ['2.1.318', 'An empty `~/.claude.json` no longer prevents startup'],
  approvesByExactName: ['2.1.323', 'An approval matches the exact name: `a_b` no longer approves `a.b`'],
  acceptsStringAuthor: ['2.1.326', '`author` in `plugin.json` can be a string'],
  expandsProjectEnvInHeadlessPlugins: [
    '2.1.326',
    "In `claude -p`, a plugin's servers expand `env` of project settings",
  ],
  exemptsManagedServersFromProjectPolicy: ['2.1.328', 'Project and local settings can no longer block managed servers'],
  flattensRootCombinators: [
    '2.1.328',
    'A tool with a root `anyOf`, `oneOf` or `allOf` is flattened instead of dropped',
  ],
  validatesToolSchemas: ['2.1.328', 'A tool with an invalid schema or property name is dropped instead of sent'],
  deniesUrlVariants: ['2.1.330', 'A denylist URL also matches with a query or a trailing slash'],
  loadsPluginsWithoutInstallRecord: ['2.1.334', 'A cached plugin loads without an entry in `installed_plugins.json`'],
  ranksProjectAgentsBelowManagedServers: [
    '2.1.335',
    "The server of a project's agent no longer overrides `managedMcpServers`",
  ],
  rejectsNumberHeaderParameter: ['2.1.348', 'A tool with `x-mcp-header` on a `number` is dropped'],
  dropsInvalidToolsIndividually: ['2.1.349', 'A malformed tool no longer invalidates the whole tool list'],
  removesNullToolFields: ['2.1.349', 'A null field in a tool no longer invalidates the tool list'],
  acceptsNullCursor: ['2.1.349', '`"nextCursor": null` no longer invalidates the tool list'],
  supportsToolParameterRules: [
    '2.1.352',
    'A deny or ask rule can name a parameter of an MCP tool: `mcp__db__query(table:users)`',
  ],
  appliesDenyRulesOfInvalidSettings: ['2.1.359', '`permissions.deny` still applies if its settings file is invalid'],
} as const satisfies Record<string, Change>;

export type Behavior = keyof typeof BEHAVIOR_CHANGES;

/** Returns the first version that has `behavior`, for messages. To test for a behavior, read the profile. */
export function getFirstVersion(behavior: Behavior): string {
  return BEHAVIOR_CHANGES[behavior][0];
}
