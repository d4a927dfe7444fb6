// Recomputes the hashes of lock file version 1, so that its items can be compared with a live list.

import { findKnownValueRanges } from '../../secrets/encoded-secrets.ts';
import { findCandidateRanges, mergeRanges, redactRanges } from '../../secrets/redact.ts';
import type { SensitiveValue } from '../../secrets/sensitive-value.ts';
import type { Json } from '../../syntax/document.ts';
import { applyEdits, replaceRange } from '../../syntax/edits.ts';
import { getProperties } from '../../syntax/json.ts';
import { compareStrings } from '../../util/format.ts';
import { memoize } from '../../util/memoize.ts';
import { computeSha256 } from '../../util/sha256.ts';
import type { LockedServer } from './snapshot.ts';

/** Version 1 hashed only eight bits of redacted text below this length. */
const MIN_FULLY_HASHED_LENGTH = 20;

function toHashedText(text: string, values: readonly string[]): string {
  const redacted = redactRanges(text, findKnownValueRanges(text, values));
  const shortRanges = mergeRanges(findCandidateRanges(redacted)).filter(
    ({ start, end }) => end - start < MIN_FULLY_HASHED_LENGTH,
  );
  return applyEdits(
    redacted,
    shortRanges.map((range) => replaceRange(range, computeSha256(redacted.slice(range.start, range.end)).slice(0, 2))),
  );
}

function createHasher(values: readonly string[]): (node: Json) => string {
  const getHashedText = memoize((text: string) => toHashedText(text, values));
  const toHashedForm = (node: Json): unknown => {
    if (node.type === 'array') return node.value.map(toHashedForm);
    if (node.type !== 'object')
      return getHashedText(String(node.value)) === String(node.value) ? node.value : getHashedText(String(node.value));
    const sortedProperties = getProperties(node).sort((a, b) => compareStrings(a.key.value, b.key.value));
    return { pairs: sortedProperties.map((property) => [getHashedText(property.key.value), toHashedForm(property)]) };
  };
  return (node) => computeSha256(JSON.stringify(toHashedForm(node)));
}

/** One hash function for each set of `values` that the machine which wrote `locked` may have redacted. */
export function createVersion1Hashers(
  locked: LockedServer,
  values: readonly SensitiveValue[],
): ((node: Json) => string)[] {
  const lockedText = JSON.stringify([locked.instructions, locked.tools]);
  const allValues = values.map(({ value }) => value);
  const absentValues = allValues.filter((value) => !lockedText.includes(value));
  return [absentValues, allValues, []].map(createHasher);
}
