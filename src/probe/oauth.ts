// Reads a server's OAuth metadata (RFC 9728, RFC 8414). It sends only GET requests, without the entry's headers.
import {
  buildDiscoveryUrls,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
} from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthProtectedResourceMetadata } from '@modelcontextprotocol/sdk/shared/auth.js';
import { checkResourceAllowed } from '@modelcontextprotocol/sdk/shared/auth-utils.js';
import { type FetchLike, fetchWithinOrigin } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Server } from '../model/config.ts';
import type { Failure, SignIn } from '../model/connection.ts';
import { getString } from '../syntax/json.ts';
import { type PlainObject, parsePlainObject } from '../util/json-object.ts';
import { isLoopback, parseUrl } from '../util/url.ts';
import { isProbeError, ProbeError, withTimeout } from './failure.ts';
import type { Remote } from './remote.ts';
import { sendRequest, toResponse } from './request.ts';

const DISCOVERY_TIMEOUT_MS = 10_000;

interface Metadata {
  /** Not validated: Claude Code offers a sign-in even if required fields are missing. */
  readonly authorizationServerMetadata?: PlainObject | undefined;
  readonly resourceMetadata?: OAuthProtectedResourceMetadata | undefined;
  readonly pinnedFailure?: Failure | undefined;
  /** There is no metadata, but the default endpoints of revision 2025-03-26 exist. */
  readonly hasDefaultEndpoints?: boolean;
}

const ISSUER_KEYS = ['issuer', 'authorization_endpoint', 'token_endpoint'];

async function parseIssuerMetadata(response: Response): Promise<PlainObject | undefined> {
  const metadata = parsePlainObject(await response.text());
  return ISSUER_KEYS.some((key) => typeof metadata?.[key] === 'string') ? metadata : undefined;
}

/** The server chooses these URLs, so plain HTTP is restricted to keep the probe away from local network services. */
function createMetadataFetch(remote: Remote): FetchLike {
  return async (input, init = {}) => {
    const url = new URL(input);
    const isSameOriginOrLoopback =
      url.origin === remote.url.origin || (isLoopback(url.hostname) && isLoopback(remote.url.hostname));
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isSameOriginOrLoopback))
      throw new ProbeError('invalid-url');
    return toResponse(await sendRequest(remote, url, init, new Headers(init.headers)));
  };
}

async function fetchPinnedMetadata(remote: Remote, url: string): Promise<Metadata> {
  const response = await fetchWithinOrigin(createMetadataFetch(remote))(url);
  if (!response.ok) throw new ProbeError(`http-${response.status}`, { httpStatus: response.status });
  const authorizationServerMetadata = await parseIssuerMetadata(response);
  if (!authorizationServerMetadata) throw new ProbeError('not-mcp');
  return { authorizationServerMetadata };
}

/**
 * Claude Code tests `/register` by registering a client. The probe must not, so it infers from GET requests that an
 * endpoint exists: its status is one that a handler gives, and differs from `missingStatus`, that of an unknown path.
 */
async function detectDefaultEndpoints(fetch: FetchLike, issuerUrl: string, missingStatus: number): Promise<boolean> {
  for (const path of ['/register', '/authorize']) {
    const { status, ok, headers } = await fetch(new URL(path, issuerUrl));
    // An HTML page at `/register` is a sign-up form.
    const isHandled = ok ? headers.get('content-type')?.includes('json') : [400, 405, 422].includes(status);
    if (isHandled && status !== missingStatus) return true;
  }
  return false;
}

async function discoverMetadata(remote: Remote): Promise<Metadata> {
  const fetch = createMetadataFetch(remote);
  const headers = { 'www-authenticate': remote.observations.failure?.challenge ?? '' };
  const { resourceMetadataUrl } = extractWWWAuthenticateParams(new Response(null, { headers }));
  const resourceMetadata = await discoverOAuthProtectedResourceMetadata(
    remote.url,
    { resourceMetadataUrl },
    fetch,
  ).catch(() => undefined);
  const issuerUrl = resourceMetadata?.authorization_servers?.[0] ?? remote.url.origin;
  let missingStatus = 404;
  for (const { url } of buildDiscoveryUrls(issuerUrl)) {
    const response = await fetchWithinOrigin(fetch)(url, { headers: { accept: 'application/json' } });
    const authorizationServerMetadata = response.ok ? await parseIssuerMetadata(response) : undefined;
    if (authorizationServerMetadata) return { resourceMetadata, authorizationServerMetadata };
    missingStatus = response.status;
  }
  return { resourceMetadata, hasDefaultEndpoints: await detectDefaultEndpoints(fetch, issuerUrl, missingStatus) };
}

/** Claude Code falls back to discovery when `pinnedUrl` fails. Recording: `http/401-oauth-pinned-closed`. */
async function readMetadata(remote: Remote, pinnedUrl: string | undefined): Promise<Metadata> {
  let pinnedFailure: Failure | undefined;
  try {
    if (pinnedUrl) return await withTimeout(DISCOVERY_TIMEOUT_MS, fetchPinnedMetadata(remote, pinnedUrl));
  } catch (error) {
    pinnedFailure = isProbeError(error) ? error.failure : { cause: 'not-mcp' };
  }
  // Claude Code treats metadata that it cannot fetch or parse as absent.
  return { ...(await withTimeout(DISCOVERY_TIMEOUT_MS, discoverMetadata(remote)).catch(() => {})), pinnedFailure };
}

function matchesResource(url: URL, resource: string): boolean {
  return URL.canParse(resource) && checkResourceAllowed({ requestedResource: url, configuredResource: resource });
}

export async function discoverSignIn({ entry: { oauth } }: Server, remote: Remote): Promise<SignIn> {
  const pinnedUrl = getString(oauth, 'authServerMetadataUrl')?.value;
  const {
    authorizationServerMetadata: issuer,
    resourceMetadata,
    pinnedFailure,
    hasDefaultEndpoints = false,
  } = await readMetadata(remote, pinnedUrl);
  const tokenEndpoint = parseUrl(String(issuer?.token_endpoint));
  const supportedScopes = [resourceMetadata, issuer].flatMap((metadata) => metadata?.scopes_supported ?? []);
  const configuredScopes = getString(oauth, 'scopes')?.value.match(/\S+/g) ?? [];
  return {
    hasMetadata: issuer !== undefined,
    hasDefaultEndpoints,
    pinnedFailure,
    isForOtherResource: resourceMetadata !== undefined && !matchesResource(remote.url, resourceMetadata.resource),
    hasClient: Boolean(
      getString(oauth, 'clientId')?.value ||
        hasDefaultEndpoints ||
        issuer?.registration_endpoint ||
        issuer?.client_id_metadata_document_supported,
    ),
    hasCleartextTokenEndpoint:
      tokenEndpoint !== undefined && tokenEndpoint.protocol !== 'https:' && !isLoopback(tokenEndpoint.hostname),
    unsupportedScopes:
      supportedScopes.length > 0 ? configuredScopes.filter((scope) => !supportedScopes.includes(scope)) : [],
  };
}
