// Arbitraries for server entries. Names and endpoints come from small pools, so that definitions collide across scopes.
// Every server is the command `true` or a closed loopback port.
import fc from 'fast-check';
import { generateOptional, jsonText, mergeParts, sparseRecord, weightedBoolean, withVariant } from './arbitraries.ts';

export const SERVER_NAMES = ['a', 'b', 'c.d'];
export const LITERALS = ['x', 'y', 'z'];
export const CLOSED_PORT = '127.0.0.1:9';

const INVALID_ENTRIES = [
  { url: `http://${CLOSED_PORT}/x` },
  { type: 'streamableHttp', url: `http://${CLOSED_PORT}/x` },
  { type: 'http' },
  { type: 'sdk', name: 'x' },
  { type: 'http', url: `http://${CLOSED_PORT}/y`, tools: ['*'] },
  { command: 'true', args: [1] },
  { command: 'true', args: ['x'], timeout: '5' },
  { command: 'true', env: { N: 1 } },
  { command: '' },
  null,
];

/** A literal or a variable reference. */
export const stringValue = withVariant(
  fc.constantFrom(...LITERALS),
  0.3,
  fc.constantFrom('${V}', '${V:-x}', '${W}', '${W:-y}'),
);
export const httpUrl = stringValue.map((path) => `http://${CLOSED_PORT}/${path}`);

const disabled = generateOptional(0.05, fc.constant(true));
const stdioEntry = fc.record({
  type: generateOptional(0.2, fc.constant('stdio')),
  command: fc.constant('true'),
  args: fc.tuple(stringValue),
  env: generateOptional(0.15, fc.record({ N: stringValue })),
  disabled,
});
const urlWithSuffix = fc.tuple(httpUrl, fc.constantFrom('', '', '', '', '/', '?q=1')).map((parts) => parts.join(''));
const remoteEntry = fc.record({
  type: fc.constantFrom('http', 'http', 'streamable-http', 'sse'),
  url: withVariant(urlWithSuffix, 0.12, fc.constant('')),
  headers: generateOptional(0.15, fc.record({ 'X-N': stringValue })),
  disabled,
});
const entry = withVariant(withVariant(stdioEntry, 0.45, remoteEntry), 0.1, fc.constantFrom(...INVALID_ENTRIES));

export const servers = mergeParts(sparseRecord(0.5, SERVER_NAMES, entry), sparseRecord(0.03, ['workspace'], entry));

const httpsEntry = stringValue.map((path) => ({ type: 'http', url: `https://${CLOSED_PORT}/${path}` }));
/** The value of `managedMcpServers`, which accepts only https URLs. */
export const managedServers = sparseRecord(0.4, SERVER_NAMES, withVariant(httpsEntry, 0.15, entry));

export const serverFile = jsonText(
  fc.tuple(servers, weightedBoolean(0.05)).map(([mcpServers, omitsKey]) => (omitsKey ? mcpServers : { mcpServers })),
);
