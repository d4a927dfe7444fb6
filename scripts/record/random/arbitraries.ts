// Probability-weighted fast-check combinators. Each shrinks toward the smaller configuration.
import fc, { type Arbitrary } from 'fast-check';

/** File contents by path. */
export type Files = Record<string, string>;

const TOTAL_WEIGHT = 1000;

/** Generates `variant` with `probability`, and `base` otherwise. Shrinks toward `base`. */
export function withVariant<Base, Variant>(
  base: Arbitrary<Base>,
  probability: number,
  variant: Arbitrary<Variant>,
): Arbitrary<Base | Variant> {
  const weight = Math.round(probability * TOTAL_WEIGHT);
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: base, weight: TOTAL_WEIGHT - weight },
    { arbitrary: variant, weight },
  );
}

/** Generates `value` with `probability`, and otherwise `undefined`, which `JSON.stringify` omits. */
export function generateOptional<Value>(probability: number, value: Arbitrary<Value>): Arbitrary<Value | undefined> {
  return withVariant(fc.constant(undefined), probability, value);
}

/** Generates `true` with `probability`. */
export function weightedBoolean(probability: number): Arbitrary<boolean> {
  return withVariant(fc.constant(false), probability, fc.constant(true));
}

/** Includes each of `items` independently with `probability`. */
export function generateSubset<Item>(probability: number, items: readonly Item[]): Arbitrary<Item[]> {
  return fc
    .tuple(...items.map(() => weightedBoolean(probability)))
    .map((isIncluded) => items.filter((_, index) => isIncluded[index]));
}

/** Includes each of `keys` independently with `probability`, with its own `value`. */
export function sparseRecord<Value>(
  probability: number,
  keys: readonly string[],
  value: Arbitrary<Value>,
): Arbitrary<Record<string, Value>> {
  return fc
    .tuple(...keys.map(() => generateOptional(probability, value)))
    .map((values) =>
      Object.fromEntries(keys.flatMap((key, index) => (values[index] === undefined ? [] : [[key, values[index]]]))),
    );
}

/** Merges the generated objects. Later `parts` take precedence, and `undefined` parts are ignored. */
export function mergeParts<Part extends object>(...parts: Arbitrary<Part | undefined>[]): Arbitrary<Part> {
  return fc.tuple(...parts).map((values) => Object.assign({}, ...values));
}

/** Generates a file at `path` with `probability`. */
export function optionalFile(probability: number, path: string, text: Arbitrary<string>): Arbitrary<Files> {
  return sparseRecord(probability, [path], text);
}

const CORRUPTIONS: readonly ((text: string) => string)[] = [
  (text) => `// note\n${text}`,
  (text) => text.replace(/}$/, ',}'),
  (text) => text.slice(0, -1),
  (text) => `{{BOM}}${text}`,
  () => '',
  () => '{}',
  () => '[]',
];

/** Serializes `value`, and corrupts the text with `corruptionProbability`. */
export function jsonText(value: Arbitrary<object>, corruptionProbability = 0.08): Arbitrary<string> {
  return fc
    .tuple(value, generateOptional(corruptionProbability, fc.constantFrom(...CORRUPTIONS)))
    .map(([content, corrupt = String]) => corrupt(JSON.stringify(content)));
}
