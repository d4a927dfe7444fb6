// Each fast parser must give the same document as the general one, or decline.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDocument, MAX_DEPTH } from '../../src/syntax/document.ts';
import { parseFrontMatter } from '../../src/syntax/front-matter.ts';
import { createTreeBuilder } from '../../src/syntax/json.ts';
import { parseWithRecovery } from '../../src/syntax/parse-invalid-json.ts';
import { parseJson } from '../../src/syntax/parse-json.ts';
import { parseValidJson } from '../../src/syntax/parse-valid-json.ts';
import { parseSimpleFrontMatter } from '../../src/syntax/simple-front-matter.ts';

const RUN_COUNT = 2000;

function serializeNode({ type, value, start, end, key }) {
  const children = type === 'object' ? [...value.values()] : type === 'array' ? value : undefined;
  return [type, start, end, key && serializeNode(key), children?.map(serializeNode) ?? value];
}

function serializeDocument({ root, tokens, replaced, syntaxErrors, tooDeep, isPartial }) {
  return {
    root: root && serializeNode(root),
    tokens: tokens.map(serializeNode),
    replaced: replaced.map(serializeNode),
    errorCount: syntaxErrors.length,
    tooDeepOffset: tooDeep?.start,
    isPartial,
  };
}

function isValidJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const JSON_FRAGMENTS = [...'{}[]",:\\/ \t\r\n-+.0eE\0\f\xa0', '', '\\u00e9', '\\u0', '01', 'true', '"a":1,', '//'];
const mutatedJson = fc
  .tuple(fc.jsonValue(), fc.constantFrom('', '  ', '\t'), fc.nat(), fc.nat(1), fc.constantFrom(...JSON_FRAGMENTS))
  .map(([value, indent, position, deletedCount, fragment]) => {
    const text = JSON.stringify({ a: value, b: [1.5, 'x\n'], c: { d: 'é', e: -10, f: {} } }, null, indent);
    const offset = position % (text.length + 1);
    return text.slice(0, offset) + fragment + text.slice(offset + deletedCount);
  });

test('parseValidJson accepts exactly what JSON.parse accepts', () => {
  fc.assert(
    fc.property(mutatedJson, fc.boolean(), (text, isSelected) => {
      const tree = createTreeBuilder(createDocument('a.json', text, 'json'));
      expect(parseValidJson(text, tree, MAX_DEPTH, () => isSelected)).toBe(isValidJson(text));
    }),
    { numRuns: RUN_COUNT },
  );
});

test.each([
  ['all values', undefined],
  ['selected values', (path) => path[0] !== 'b' || path[1] !== 0],
  ['top-level values', (path) => path.length < 2],
])('both JSON parsers build the same tree of %s', (_title, selector) => {
  fc.assert(
    fc.property(mutatedJson.filter(isValidJson), (text) => {
      expect(serializeDocument(parseJson('a.json', text, selector))).toEqual(
        serializeDocument(parseWithRecovery('a.json', text, text, selector)),
      );
    }),
    { numRuns: RUN_COUNT / 4 },
  );
});

test.each([MAX_DEPTH, MAX_DEPTH + 1, MAX_DEPTH + 2])('both JSON parsers agree at depth %i', (depth) => {
  const text = '['.repeat(depth) + ']'.repeat(depth);
  expect(parseJson('a.json', text).tooDeep?.start).toBe(parseWithRecovery('a.json', text, text).tooDeep?.start);
});

test('parses a string with millions of escapes', () => {
  expect(parseJson('a.json', `"${'\\n'.repeat(5_000_000)}"`).root?.value).toHaveLength(5_000_000);
});

const YAML_FRAGMENTS = [
  ...' :#,-*&!|>%@`[]{}"\'\\\t\r\0\x85\xa0\u2028\uFEFFé10.ex/<',
  ...['a', 'Read', 'true', 'Null', 'yes', '\n', '\n  ', '\\n', '- ', ': ', ' #', '---'],
];
const yamlText = fc.array(fc.constantFrom(...YAML_FRAGMENTS), { maxLength: 4 }).map((parts) => parts.join(''));
const plainScalar = fc.constantFrom(
  'a',
  'Read, Grep',
  'Bash(git:*)',
  '"a\\n\\"b"',
  "'a'",
  '1.0.0',
  '12',
  'true',
  'null',
);
const yamlScalar = fc.oneof(
  { arbitrary: plainScalar, weight: 40 },
  ...['%', 'a%', '1%', '"%"', "'%'"].map((form) => yamlText.map((text) => form.replace('%', () => text))),
);
const indentLines = (lines: string[], width: number) => lines.map((line) => line && ' '.repeat(width) + line);

/** A `value` is the text after its key or hyphen, and the following lines. */
const { map: yamlMap } = fc.letrec((tie) => {
  const createBlock = (entry) => fc.array(entry, { minLength: 1, maxLength: 3 }).map((entries) => entries.flat());
  const ignoredLines = fc.constantFrom([], [], [], [], [], [''], ['  '], ['# a'], ['    # a']);
  const createEntry = (prefix) =>
    fc
      .tuple(prefix, tie('value'), ignoredLines)
      .map(([text, [first, ...rest], after]) => [text + first, ...rest, ...after]);
  const blockScalarLine = fc.oneof(yamlScalar, fc.constantFrom('', ' ', ' a', 'a ', '# a'));
  return {
    map: createBlock(createEntry(fc.constantFrom('name: ', 'tools: ', 'allowed-tools:   ', 'a: ', 'TRUE: '))),
    sequence: createBlock(
      fc.oneof(
        createEntry(fc.constant('- ')),
        tie('map').map(([first, ...rest]) => [`- ${first}`, ...indentLines(rest, 2)]),
      ),
    ),
    value: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: yamlScalar.map((text) => [text]), weight: 4 },
      fc.array(yamlScalar, { maxLength: 3 }).map((items) => [`[${items.join(', ')}]`]),
      fc
        .tuple(fc.constantFrom('|', '|-', '>', '>-'), fc.array(blockScalarLine, { maxLength: 4 }))
        .map(([header, lines]) => [header, ...indentLines(lines, 2)]),
      fc.tuple(tie('map'), fc.constantFrom(1, 2, 4)).map(([lines, width]) => ['', ...indentLines(lines, width)]),
      fc.tuple(tie('sequence'), fc.constantFrom(0, 2)).map(([lines, width]) => ['', ...indentLines(lines, width)]),
    ),
  };
});

const mutatedYaml = fc
  .tuple(
    yamlMap,
    fc.constantFrom('\n', '\r\n'),
    fc.nat(),
    fc.nat(1),
    fc.option(fc.constantFrom(...YAML_FRAGMENTS), { freq: 2 }),
  )
  .map(([lines, lineEnding, position, deletedCount, fragment]) => {
    const text = lines.join(lineEnding);
    const offset = position % (text.length + 1);
    return (
      (fragment === null ? text : text.slice(0, offset) + fragment + text.slice(offset + deletedCount)) + lineEnding
    );
  });

test('both front matter parsers build the same tree', () => {
  let simpleCount = 0;
  fc.assert(
    fc.property(mutatedYaml, (yaml) => {
      const text = `---\n${yaml}---\nbody: text\n`;
      const range = [4, 4 + yaml.length] as const;
      const simple = parseSimpleFrontMatter('a.md', text, ...range);
      if (!simple) return;
      simpleCount++;
      expect(serializeDocument(simple)).toEqual(serializeDocument(parseFrontMatter('a.md', text, ...range)));
    }),
    { numRuns: 5 * RUN_COUNT },
  );
  expect(simpleCount).toBeGreaterThan(RUN_COUNT);
});
