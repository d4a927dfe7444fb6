import type { ReadError } from '../../host/host.ts';
import { type Host, iterateAncestors, toBuffer } from '../../host/host.ts';
import type { ClientProfile } from '../../model/client-profile.ts';
import type { ConfigFile, Draft, FileError, FileKind, Plugin } from '../../model/config.ts';
import type { WorkspaceDraft } from '../../model/workspace.ts';
import { BYTE_ORDER_MARK, createDocument, type Document, hasUtf16ByteOrderMark } from '../../syntax/document.ts';
import { parseFrontMatter } from '../../syntax/front-matter.ts';
import { parseMalformedFrontMatter } from '../../syntax/malformed-front-matter.ts';
import { parseJson } from '../../syntax/parse-json.ts';
import type { Selector } from '../../syntax/parse-valid-json.ts';
import { parseSimpleFrontMatter } from '../../syntax/simple-front-matter.ts';
import { FILE_KINDS } from './file-kinds.ts';

export interface ReadOptions {
  readonly directory: string;
  readonly plugin?: Plugin | undefined;
  readonly alsoProject?: boolean;
  /** The file is skipped unless its text, or the front matter of a Markdown file, matches. */
  readonly onlyIf?: RegExp;
  readonly select?: Selector;
}

/** Most Markdown files are read and discarded, so they share one buffer. */
const scratch = Buffer.allocUnsafeSlow(2 ** 16);

const OPENING_MARKER = /^\uFEFF?---/;
const CLOSING_MARKER = Buffer.from('\n---');
const NO_MATCH: readonly string[] = [];
const FRONT_MATTER = /^(\uFEFF?---[ \t]*\r?\n)(.*?)^---/ms;
const DECLARES_SERVERS = /^mcpServers:/m;

function parseDocument(
  kind: FileKind,
  path: string,
  text: string,
  { onlyIf, select }: ReadOptions,
): Document | undefined {
  if (onlyIf?.test(text) === false) return undefined;
  if (kind === 'documentation') return createDocument(path, text, 'markdown');
  // These formats have no parser with positions, so they are searched as text.
  if (kind === 'secrets-only' && /\.(?:toml|ya?ml)\b[^/\\]*$/.test(path)) return createDocument(path, text, 'json');
  return parseJson(path, text, select);
}

/** Decodes the whole file only if its front matter is needed, which is rare among skills. */
function parseMarkdownFile(
  kind: FileKind,
  path: string,
  bytes: Buffer,
  onlyIf: RegExp | undefined,
): Document | undefined {
  const markerOffset = bytes.indexOf(CLOSING_MARKER);
  const head = markerOffset < 0 ? bytes.toString() : bytes.toString('utf8', 0, markerOffset + CLOSING_MARKER.length);
  const { 1: opening, 2: yaml = '' } = (OPENING_MARKER.test(head) && FRONT_MATTER.exec(head)) || NO_MATCH;
  if (!opening) return kind === 'agent' ? parseMalformedFrontMatter(path, bytes, DECLARES_SERVERS) : undefined;
  if (onlyIf?.test(yaml) === false) return undefined;
  const text = bytes.toString();
  const end = opening.length + yaml.length;
  return parseSimpleFrontMatter(path, text, opening.length, end) ?? parseFrontMatter(path, text, opening.length, end);
}

function findErrors(profile: ClientProfile, kind: FileKind, document: Document): FileError[] {
  const { acceptsBom, acceptsEmpty } = FILE_KINDS[kind];
  const errors: FileError[] = [];
  if (kind === 'unread' || kind === 'foreign' || kind === 'secrets-only') return errors;
  const rejectsEmpty = (): boolean =>
    !acceptsEmpty ||
    (kind === 'global' && !profile.acceptsEmptyGlobalConfig) ||
    (kind === 'project' && !profile.acceptsEmptyProjectFile);
  const rejectsBom = (): boolean =>
    !acceptsBom || ((kind === 'plugin-manifest' || kind === 'marketplace') && !profile.acceptsManifestBom);
  if (document.text.startsWith(BYTE_ORDER_MARK) && rejectsBom()) errors.push({ reason: 'byte-order-mark' });
  if (document.syntaxErrors.length > 0 || (!document.root && rejectsEmpty())) errors.push({ reason: 'invalid-json' });
  return errors;
}

function addFile(
  workspace: WorkspaceDraft,
  kind: FileKind,
  document: Document,
  encoding: ConfigFile['encoding'],
  errors: FileError[],
  { directory, plugin, alsoProject = false }: ReadOptions,
): Draft<ConfigFile> {
  const file = {
    kind,
    document,
    profile: workspace.profile,
    encoding,
    directory,
    plugin,
    alsoProject,
    errors,
    ignored: [],
    servers: [],
    serverMaps: [],
  };
  workspace.files.push(file);
  return file;
}

export function addUnreadableFile(
  workspace: WorkspaceDraft,
  kind: FileKind,
  path: string,
  problem: ReadError,
  options: ReadOptions,
): Draft<ConfigFile> {
  return addFile(
    workspace,
    kind,
    createDocument(path, '', 'json'),
    'utf-8',
    [{ reason: 'unreadable', problem }],
    options,
  );
}

/** Parses the file at `path` as Claude Code does and adds it to `workspace`. Returns undefined if it is missing. */
export function readConfig(
  workspace: WorkspaceDraft,
  kind: FileKind,
  path: string,
  options: ReadOptions,
): Draft<ConfigFile> | undefined {
  const { maxBytes, acceptsUtf16 } = FILE_KINDS[kind];
  const hasFrontMatter = kind === 'agent' || kind === 'skill';
  const bytes = workspace.host.read(path, maxBytes, hasFrontMatter || kind === 'documentation' ? scratch : undefined);
  // A directory or pipe has no text that could match `onlyIf`. Any other unreadable file may.
  if (bytes === 'missing' || (bytes === 'not-a-file' && options.onlyIf)) return undefined;
  if (typeof bytes === 'string') return addUnreadableFile(workspace, kind, path, bytes, options);
  const encoding = acceptsUtf16 && hasUtf16ByteOrderMark(bytes) ? 'utf-16le' : 'utf-8';
  const document = hasFrontMatter
    ? parseMarkdownFile(kind, path, toBuffer(bytes), options.onlyIf)
    : parseDocument(kind, path, toBuffer(bytes).toString(encoding), options);
  return (
    document && addFile(workspace, kind, document, encoding, findErrors(workspace.profile, kind, document), options)
  );
}

/** A host that records in `errors` each directory that it fails to list, so that no caller can skip one silently. */
export function withListErrors(host: Host, errors: Map<string, ReadError>): Host {
  return { ...host, list: (directory) => host.list(directory, (error) => errors.set(directory, error)) };
}

/** Adds each directory in `errors` to `workspace.files`, unless one of its ancestors is there too. */
export function addUnreadableDirectories(workspace: WorkspaceDraft, errors: ReadonlyMap<string, ReadError>): void {
  for (const [path, problem] of errors) {
    if ([...iterateAncestors(workspace.host, path)].slice(1).some((parent) => errors.has(parent))) continue;
    addUnreadableFile(workspace, 'directory', path, problem, { directory: path });
  }
}
