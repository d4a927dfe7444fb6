// All that only a remote server needs: the SDK, TLS, proxies and WebSocket. The build loads it on first use.
export { createHttpTransport, createSseTransport } from './http.ts';
export { joinHeaders } from './join-headers.ts';
export { discoverSignIn } from './oauth.ts';
export { createAgent } from './proxy.ts';
export { createWebSocketTransport } from './websocket.ts';
