// The certificate authorities that Claude Code trusts: its bundled ones, the operating system's and an extra file.
import tls, { type SecureContext } from 'node:tls';
import { getVariable } from '../claude-code/config/variables.ts';
import { readText } from '../host/host.ts';
import type { Workspace } from '../model/workspace.ts';
import { memoizeWeakly } from '../util/memoize.ts';

/** The system bundles of Debian, Fedora, openSUSE, and Alpine and macOS. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

function readCertificateFile({ host }: Workspace, path: string | undefined): string[] {
  const text = path ? readText(host, host.path.resolve(host.cwd, path)) : '';
  return text ? [text] : [];
}

function readSystemCertificates(workspace: Workspace): string[] {
  const { host } = workspace;
  // On Windows these paths are below `C:\etc`, which any user can create.
  const bundles = host.platform === 'win32' ? [] : SYSTEM_BUNDLES;
  const file = getVariable(workspace, 'SSL_CERT_FILE')?.value || bundles.find((path) => host.stat(path));
  // Node.js 22.15 added this function, which also reads the macOS keychain and the Windows store.
  const { getCACertificates } = tls as { getCACertificates?: (type: 'system') => string[] };
  return [...readCertificateFile(workspace, file), ...(getCACertificates?.('system') ?? [])];
}

/** Returns the TLS context for the stores in `CLAUDE_CODE_CERT_STORE`, which defaults to `bundled,system`. */
export const getSecureContext: (workspace: Workspace) => SecureContext = memoizeWeakly((workspace: Workspace) => {
  const selection = getVariable(workspace, 'CLAUDE_CODE_CERT_STORE')?.value.toLowerCase() ?? '';
  const stores: readonly string[] = selection.match(/\b(?:bundled|system)\b/g) ?? ['bundled', 'system'];
  return tls.createSecureContext({
    ca: [
      ...(stores.includes('bundled') ? tls.rootCertificates : []),
      ...(stores.includes('system') ? readSystemCertificates(workspace) : []),
      ...readCertificateFile(workspace, getVariable(workspace, 'NODE_EXTRA_CA_CERTS')?.value),
    ],
  });
});
