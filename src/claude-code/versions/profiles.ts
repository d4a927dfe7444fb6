import { BEHAVIOR_CHANGES, type Behavior, NEWEST_VERSION, OLDEST_VERSION } from '../../model/client-behaviors.ts';
import type { ClientProfile, ClientVersion } from '../../model/client-profile.ts';
import { quoteText } from '../../secrets/redact.ts';
import { UsageError } from '../../util/usage-error.ts';
import { compareVersions, isVersion } from '../../util/version.ts';

/** Returns the modeled version that is nearest to `version`. */
export function clampVersion(version: string): string {
  if (compareVersions(version, OLDEST_VERSION) < 0) return OLDEST_VERSION;
  return compareVersions(version, NEWEST_VERSION) > 0 ? NEWEST_VERSION : version;
}

/** Returns the profile of the modeled version nearest to `requested`. Each read of a behavior calls `onRead`. */
export function createProfile(requested: ClientVersion, onRead?: (behavior: Behavior) => void): ClientProfile {
  const version = clampVersion(requested.version);
  const profile = {
    version,
    requested,
    hiddenNames: new Map([
      ['ide', 'tools'],
      ['anthropic-skills', 'prompts'],
    ]),
    minToolTimeoutMs: 1000,
    connection: {
      preloadWaitMs: 5000,
      headlessWaitMs: 2000,
      sseFallbackStatuses: [400, 404, 405, 406, 422],
    },
    tools: {
      maxFullName: 128,
      portableFullName: 64,
      get maxText(): number {
        return profile.raisesTextLimit ? 4096 : 2048;
      },
      get maxDeferredText(): number {
        return profile.raisesDeferredTextLimit ? 16_384 : 2048;
      },
      combinatorSentence: 70,
      maxResultSizeChars: 500_000,
      contextTokens: 200_000,
    },
  } satisfies Omit<ClientProfile, Behavior> as unknown as ClientProfile;
  for (const [behavior, [firstVersion]] of Object.entries(BEHAVIOR_CHANGES)) {
    const get = (): boolean => {
      onRead?.(behavior as Behavior);
      return version === NEWEST_VERSION || compareVersions(version, firstVersion) >= 0;
    };
    Object.defineProperty(profile, behavior, { get, enumerable: true });
  }
  return profile;
}

export const DEFAULT_PROFILE: ClientProfile = createProfile({ version: NEWEST_VERSION, source: 'default' });

/** Returns the profile for the value of `--client-version`. Throws a `UsageError` if it is not a version. */
export function createProfileFromOption(version: string): ClientProfile {
  if (!isVersion(version))
    throw new UsageError(`--client-version takes a version such as ${NEWEST_VERSION}, not ${quoteText(version)}`);
  return createProfile({ version, source: 'option' });
}

/** Returns `profile` with the credential protection of the newest version, so that the probe never reproduces a leak. */
export function withCredentialProtection(profile: ClientProfile): ClientProfile {
  return {
    ...profile,
    withholdsCredentials: true,
    scrubsCredentialNames: true,
    scrubsVariableReferences: true,
    filtersHelperEnvironment: true,
    filtersHelperEnvironmentByValue: true,
  };
}
