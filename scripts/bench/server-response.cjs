const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'bench', version: '1' },
  },
  'tools/list': { tools: [{ name: 'search', inputSchema: { type: 'object' } }] },
};

/** Returns the JSON-RPC response of a server with one tool to the request `id`. */
exports.formatResponse = (id, method) => {
  const reply = RESULTS[method] ? { result: RESULTS[method] } : { error: { code: -32601, message: 'No such method' } };
  return JSON.stringify({ jsonrpc: '2.0', id, ...reply });
};
