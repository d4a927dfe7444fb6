import type { Behavior } from '../../model/client-behaviors.ts';
import type { ClientProfile } from '../../model/client-profile.ts';

/** Returns a server or tool name as it appears in a full tool name. */
export function normalizeName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** Returns the prefix of the full tool names of `serverName`. */
export function getToolPrefix(serverName: string): string {
  return `mcp__${normalizeName(serverName)}__`;
}

export function getFullToolName(serverName: string, toolName: string): string {
  return getToolPrefix(serverName) + normalizeName(toolName);
}

/** The server names that Claude Code skips. One with a `behavior` is reserved only in the versions that have it. */
const RESERVED_NAMES: readonly { name: string; prefix: string; behavior?: Behavior }[] = [
  { name: 'workspace', prefix: 'workspace__' },
  { name: 'claude-in-chrome', prefix: 'claude-in-chrome__' },
  { name: 'computer-use', prefix: 'computer-use__' },
  { name: 'Claude Preview', prefix: 'Claude_Preview__' },
  { name: 'Claude Browser', prefix: 'Claude_Browser__', behavior: 'reservesBrowserName' },
  { name: 'remote-devices', prefix: 'remote-devices__', behavior: 'reservesRemoteDevicesName' },
];

const RESERVED_INITIALS = new Set(RESERVED_NAMES.map(({ prefix }) => prefix[0]));

/** Returns the reserved name whose tools could be confused with those of a server called `name`. */
export function findReservedName(profile: ClientProfile, name: string): string | undefined {
  if (name === '__proto__') return name;
  if (!RESERVED_INITIALS.has(name[0])) return undefined;
  const ownPrefix = `${normalizeName(name)}__`;
  const reserved = RESERVED_NAMES.find(({ prefix }) => ownPrefix.startsWith(prefix));
  if (!reserved || (reserved.behavior && !profile[reserved.behavior])) return undefined;
  // `remote-devices` has been reserved as a prefix since it was added.
  const isMatch = ownPrefix === reserved.prefix || reserved.name === 'remote-devices' || profile.reservesNamePrefixes;
  return isMatch ? reserved.name : undefined;
}

/** Whether `name`, as configured or as it appears in a tool name, is a server that no file defines. */
export function isBuiltInServer(name: string): boolean {
  return /^(?:ide|claude-in-chrome|computer-use|claude_ai_.*|Claude_(?:Preview|Browser))$/.test(normalizeName(name));
}
