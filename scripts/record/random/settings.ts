// Arbitraries for approvals, disabled servers, policy and variables.
import fc, { type Arbitrary } from 'fast-check';
import {
  generateOptional,
  generateSubset,
  mergeParts,
  sparseRecord,
  weightedBoolean,
  withVariant,
} from './arbitraries.ts';
import { PLUGIN_IDS, PLUGIN_SERVER_NAMES } from './plugins.ts';
import { CLOSED_PORT, httpUrl, LITERALS, managedServers, SERVER_NAMES, servers, stringValue } from './servers.ts';

const serverNames = fc
  .tuple(generateSubset(0.4, SERVER_NAMES), generateSubset(0.15, ['c_d', ...PLUGIN_SERVER_NAMES]))
  .map((names) => names.flat());

export const variables = sparseRecord<string>(0.6, ['V', 'W'], fc.constantFrom(...LITERALS, ''));

const approvals = fc.record({
  enableAllProjectMcpServers: generateOptional(0.3, weightedBoolean(0.7)),
  enabledMcpjsonServers: generateOptional(0.25, serverNames),
  disabledMcpjsonServers: generateOptional(0.15, serverNames),
});

const urlPattern = withVariant(fc.constantFrom('*', `*://${CLOSED_PORT}/x*`, 'http://127.0.0.1:*'), 0.25, httpUrl);
const policyEntry = withVariant(
  fc.oneof(
    fc.record({ serverName: fc.constantFrom(...SERVER_NAMES) }),
    fc.record({ serverName: fc.constantFrom(...SERVER_NAMES, ...PLUGIN_SERVER_NAMES) }),
    fc.record({ serverCommand: fc.tuple(fc.constant('true'), stringValue) }),
    fc.record({ serverUrl: urlPattern }),
  ),
  0.07,
  fc.constantFrom('a', { serverName: 'a', serverUrl: '*' }, { serverCommand: 'true' }),
);

function generatePolicyList(maxLength: number): Arbitrary<unknown> {
  const entries = fc.tuple(...Array.from({ length: maxLength }, () => generateOptional(0.7, policyEntry)));
  return withVariant(
    entries.map((values) => values.filter(Boolean)),
    0.05,
    fc.constantFrom(null, 'a', {}),
  );
}

export function generateSettings({ setsVariables = true, policyProbability = 0.2 } = {}): Arbitrary<object> {
  return mergeParts<object>(
    approvals,
    fc.record({
      allowedMcpServers: generateOptional(policyProbability * 0.7, generatePolicyList(5)),
      deniedMcpServers: generateOptional(policyProbability * 1.3, generatePolicyList(2)),
      enabledPlugins: generateOptional(0.2, sparseRecord(0.4, PLUGIN_IDS, weightedBoolean(0.6))),
      env: generateOptional(setsVariables ? 0.6 : 0, variables),
      mcpServers: generateOptional(0.03, servers),
      model: generateOptional(0.04, fc.constant(5)),
    }),
  );
}

export const managedSettings = mergeParts<object>(
  generateSettings({ policyProbability: 0.3 }),
  fc.record({
    allowManagedMcpServersOnly: generateOptional(0.15, fc.constantFrom(true, true, false, 'yes')),
    strictPluginOnlyCustomization: generateOptional(0.1, fc.constantFrom(true, false, ['mcp'], ['hooks'])),
    managedMcpServers: generateOptional(0.35, managedServers),
  }),
);

/** One value of `projects` in `~/.claude.json`. */
export const projectState = mergeParts<object>(
  fc.record({
    hasTrustDialogAccepted: weightedBoolean(0.65),
    mcpServers: generateOptional(0.45, servers),
    disabledMcpServers: generateOptional(0.25, serverNames),
  }),
  generateOptional(0.4, approvals),
);
