// A streamable HTTP server on a free loopback port. It delays `initialize` by 1 s, and no other method.
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { formatResponse } = require('./server-response.cjs');

const server = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  response.setHeader('content-type', 'application/json');
  setTimeout(() => response.end(formatResponse(id, method)), method === 'initialize' ? 1000 : 0);
});
server.listen(0, '127.0.0.1', () => process.stdout.write(`${server.address().port}\n`));
