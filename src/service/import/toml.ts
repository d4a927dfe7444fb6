import { parse, TomlError } from 'smol-toml';
import { MAX_DEPTH } from '../../syntax/document.ts';

export type TomlResult =
  { readonly json: string } | { readonly line: number; readonly column: number; readonly reason: string };

/** JSON has no type for an integer beyond 2^53, so its digits become a string. */
const serializeBigInt = (_key: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);

/** Converts a TOML document to JSON text. `reason` omits the parser's code frame, which may show a secret. */
export function convertTomlToJson(text: string): TomlResult {
  try {
    return {
      json: JSON.stringify(parse(text, { integersAsBigInt: 'asNeeded', maxDepth: MAX_DEPTH }), serializeBigInt),
    };
  } catch (error) {
    if (error instanceof RangeError) return { line: 1, column: 1, reason: 'nested too deeply' };
    if (!(error instanceof TomlError)) throw error;
    const [summary = ''] = error.message.split('\n');
    return { line: error.line, column: error.column, reason: summary.replace('Invalid TOML document: ', '') };
  }
}
