// Compiles the JSON Schemas into standalone validators, so that no schema is compiled at startup.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { InitializeResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { _, Ajv, type SchemaObject } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import addFormats from 'ajv-formats';
import { buildSync, type Metafile } from 'esbuild';

/** For each module under `#validators/`: its schema file, and the definition that each export validates (empty: the root). */
const MODULES: Readonly<Record<string, readonly [file: string, exports: Readonly<Record<string, string>>]>> = {
  entry: ['mcp', { stdio: 'stdio', http: 'http', ws: 'ws' }],
  settings: ['settings', { settings: '', usedParts: 'usedParts', policyEntry: 'policyEntry' }],
  plugin: ['plugin', { manifest: '', marketplace: 'marketplace', marketplaceEntry: 'listing' }],
  baseline: ['baseline', { baseline: '' }],
  config: ['config', { config: '' }],
  tool: ['tool', { tool: '' }],
  lock: ['lock', { lock: '' }],
};

const ANNOTATION_KEYWORDS = ['title', 'description', 'enumDescriptions', '$schema'];

/** Returns `definition` of `root` with `$ref` inlined and without annotations, which only editors use. */
function extractDefinition(root: SchemaObject, definition: string): SchemaObject {
  return JSON.parse(
    JSON.stringify(definition ? root.definitions[definition] : root, (key, value) => {
      if (
        key === 'definitions' ||
        (ANNOTATION_KEYWORDS.includes(key) && (typeof value === 'string' || Array.isArray(value)))
      )
        return undefined;
      return value?.$ref ? root.definitions[value.$ref.split('/').at(-1)] : value;
    }),
  );
}

function compileSchemaFile(file: string, exports: Readonly<Record<string, string>>): string {
  const root = JSON.parse(readFileSync(`schemas/${file}.schema.json`, 'utf8'));
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    messages: false,
    strictTypes: false,
    strictNumbers: false,
    ownProperties: false,
    keywords: ['patternErrorMessage', 'allowComments'],
    code: { source: true, esm: true, formats: _`require("ajv-formats/dist/formats").fullFormats` },
  });
  addFormats(ajv);
  const schemas = Object.entries(exports).map(
    ([name, definition]) => [name, extractDefinition(root, definition)] as const,
  );
  for (const [name, schema] of schemas) ajv.addSchema(schema, name);
  const code = standaloneCode(ajv, Object.fromEntries(schemas.map(([name]) => [name, name])));
  return [code, ...schemas.map(([name, schema]) => `${name}.schema = ${JSON.stringify(schema)};`)].join('\n');
}

/** Without format checks, as in Claude Code. */
function compileMetaSchema(): string {
  const ajv = new Ajv2020({ validateFormats: false, code: { source: true, esm: true } });
  return standaloneCode(ajv, { metaSchema: 'https://json-schema.org/draft/2020-12/schema' });
}

/** Accepts no result that the SDK's schema rejects. Each custom predicate in that schema accepts every object. */
function compileInitializeResult(): string {
  const schema = InitializeResultSchema.toJSONSchema({
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === 'custom') jsonSchema.type = 'object';
    },
  });
  const ajv = new Ajv({ messages: false, code: { source: true, esm: true } });
  return standaloneCode(ajv.addSchema(schema, 'result'), { initializeResult: 'result' });
}

export function buildValidators(): Metafile[] {
  mkdirSync('build/validators', { recursive: true });
  const modules = Object.entries(MODULES).map(
    ([name, [file, exports]]) => [name, compileSchemaFile(file, exports)] as const,
  );
  const generated = { 'meta-schema': compileMetaSchema(), 'initialize-result': compileInitializeResult() };
  return [...modules, ...Object.entries(generated)].map(([name, contents]) => {
    // Ajv's output calls `require` for its helpers; bundling turns that into plain ESM.
    const { outputFiles, metafile } = buildSync({
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      format: 'esm',
      metafile: true,
      write: false,
    });
    writeFileSync(`build/validators/${name}.js`, outputFiles[0]?.text ?? '');
    return metafile;
  });
}
