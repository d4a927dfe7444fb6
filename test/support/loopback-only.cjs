// Preloaded into a server that would listen on every interface: it gets a free loopback port, and prints it.
const { Server } = require('node:http');

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => process.stdout.write(`port ${this.address().port}\n`));
};
