import { toVariableName } from '../../../rules/support/fixes.ts';
import { EDITOR_VARIABLES } from '../../claude-code/config/editor-variables.ts';
import { isWithheldVariable } from '../../claude-code/versions/credential-variables.ts';
import type { ServerDefinition } from '../../model/config.ts';
import { createUniqueNameGenerator } from './unique-names.ts';

/** Every shell has these, so a new variable of such a name would silently get the wrong value. */
const ALWAYS_SET = /^(?:PATH|HOME|USER(?:NAME|PROFILE)?|LOGNAME|HOST(?:NAME)?|PWD|SHELL|LANG|TERM|TE?MP|APPDATA|OS)$/;

interface VariableRequest {
  readonly preferredName: string;
  readonly server: ServerDefinition;
  /** Requests with equal `preferredName` and `identity` share a variable. May contain a secret. */
  readonly identity: string;
  /** Describes the value that the user must assign. */
  readonly description: string;
  /** Whether the variable replaces a value that the source has in full. */
  readonly isSecret?: boolean;
}

/** The variables that an import introduces. */
export interface NewVariables {
  allocateName(request: VariableRequest): string;
  getDescription(name: string, server: ServerDefinition): string | undefined;
  /** Records that the secret default of the existing variable `name` was removed from `server`. */
  recordRemovedDefault(name: string, server: ServerDefinition, description: string): void;
  replacesSecret(name: string): boolean;
}

export function listReferencedNames({ entry }: ServerDefinition): string[] {
  return entry.fields.flatMap(({ references }) => references.map(({ name }) => name));
}

/** Returns the referenced variables that have no default and are not always set. */
export function listRequiredNames({ entry }: ServerDefinition): string[] {
  return entry.fields
    .flatMap(({ references }) => references)
    .filter(({ name, fallback }) => fallback === undefined && !ALWAYS_SET.test(name) && !EDITOR_VARIABLES.has(name))
    .map(({ name }) => name);
}

/** Two servers may each have an `API_KEY`. Under one name, one of them would be sent the other's secret. */
export function createNewVariables(
  referencedNames: Iterable<string>,
  existingServers: readonly ServerDefinition[],
): NewVariables {
  const usedNames = new Set(referencedNames);
  const existingNames = new Set(existingServers.flatMap(listReferencedNames));
  const existingNamesByServer = new Map(
    existingServers.map((existing) => [existing.name, listReferencedNames(existing)]),
  );
  const createUniqueName = createUniqueNameGenerator(usedNames, '_');
  const names = new Map<string, string>();
  const descriptions = new Map<string, string>();
  const removedDefaults = new Map<string, string>();
  const secretNames = new Set<string>();
  return {
    allocateName({ preferredName, server, identity, description, isSecret }) {
      const isWithheld = (name: string): boolean => isWithheldVariable(server.entry.transport, name);
      // A server may reuse the variables of the existing server of the same name, so that a repeated import is
      // idempotent.
      const isUsedByOtherServer = (name: string): boolean =>
        existingNames.has(name) && !existingNamesByServer.get(server.name)?.includes(name);
      const key = `${preferredName} ${identity}`;
      const allocatedName = names.get(key);
      if (allocatedName && !isWithheld(allocatedName) && !isUsedByOtherServer(allocatedName)) return allocatedName;
      const prefix = `${toVariableName(server.name)}_`;
      const isAvailable =
        !usedNames.has(preferredName) &&
        !isUsedByOtherServer(preferredName) &&
        !ALWAYS_SET.test(preferredName) &&
        !isWithheld(preferredName);
      const baseName = isAvailable || preferredName.startsWith(prefix) ? preferredName : prefix + preferredName;
      let name: string;
      do name = createUniqueName(isWithheld(baseName) ? `MY_${baseName}` : baseName);
      while (isUsedByOtherServer(name));
      names.set(key, name);
      descriptions.set(name, description);
      if (isSecret) secretNames.add(name);
      return name;
    },
    recordRemovedDefault(name, server, description) {
      removedDefaults.set(`${name} ${server.name}`, description);
      secretNames.add(name);
    },
    replacesSecret: (name) => secretNames.has(name),
    getDescription: (name, server) => removedDefaults.get(`${name} ${server.name}`) ?? descriptions.get(name),
  };
}
