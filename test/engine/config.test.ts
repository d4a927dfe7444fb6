import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createProjectCase } from '../../testkit/case.ts';
import { createMemoryEnvironment, getReport, runCommand } from '../../testkit/test-environment.ts';
import { createTestEnvironment } from '../support/disk.ts';

const url = 'https://example.com/mcp';
const servers = { one: { url }, two: { url } };
const withConfig = (config) =>
  createProjectCase(servers, {
    'project/mcpvet.json': typeof config === 'string' ? config : JSON.stringify(config, null, 2),
    'project/examples/.mcp.json': JSON.stringify({ mcpServers: { one: { url } } }),
  });
const listFindings = async (environment, ...argv) =>
  (await getReport(environment, 'check', ...argv)).findings.map(
    ({ file, server, rule, severity }) => `${file} ${server ?? rule} ${severity}`,
  );

describe('mcpvet.json', () => {
  const rule = 'url-without-type';

  test.each([
    [{ rules: { [rule]: 'off' } }, []],
    [{ rules: { [rule]: 'warning' }, ignore: ['examples/'] }, ['.mcp.json one warning', '.mcp.json two warning']],
    [{ suppress: [{ rule, server: 'one', reason: 'known' }] }, ['.mcp.json two error']],
    [{ suppress: [{ rule, file: './.mcp.json', reason: 'known' }] }, ['examples/.mcp.json one error']],
    [
      { suppress: [{ rule, file: 'examples', server: 'one', reason: 'known' }] },
      ['.mcp.json one error', '.mcp.json two error'],
    ],
    [{ ignore: ['*'], suppress: [{ rule: 'unset-variable', reason: 'for doctor' }] }, []],
    [{ ignore: ['*'], suppress: [{ rule, reason: 'known' }] }, ['mcpvet.json unused-suppression warning']],
  ])('%j', async (config, expected) => {
    expect(await listFindings(createMemoryEnvironment(withConfig(config)))).toEqual(expected);
  });

  test.each([
    ['inside', 'project', ''],
    ['outside', 'elsewhere', '../elsewhere/'],
  ])('of one repository %s the working directory does not apply to another', async (_title, parent, prefix) => {
    const config = JSON.stringify({ mcpServers: { one: { url } } });
    const environment = createMemoryEnvironment({
      files: {
        'project/README.txt': '',
        [`${parent}/a/.git/HEAD`]: '',
        [`${parent}/a/.mcp.json`]: config,
        [`${parent}/a/mcpvet.json`]: JSON.stringify({ rules: { 'url-without-type': 'off' } }),
        [`${parent}/b/.git/HEAD`]: '',
        [`${parent}/b/.mcp.json`]: config,
      },
    });
    const countFindings = async (...names) =>
      (await getReport(environment, 'check', ...names.map((name) => prefix + name))).findings.length;
    expect([await countFindings('a'), await countFindings('a', 'b'), await countFindings('b', 'a')]).toEqual([0, 2, 2]);
  });

  test('applies from a subdirectory, and to a named file', async () => {
    const spec = {
      ...withConfig({ ignore: ['examples/'], suppress: [{ rule, server: 'two', reason: 'known' }] }),
      git: true,
    };
    expect(await listFindings(createMemoryEnvironment({ ...spec, cwd: 'project/examples' }))).toEqual([
      '/srv/project/.mcp.json one error',
    ]);
    expect(await listFindings(createMemoryEnvironment(spec), 'examples/.mcp.json')).toEqual([]);
  });

  test('may start with a byte-order mark', async () => {
    expect(await listFindings(createMemoryEnvironment(withConfig('{{BOM}}{"ignore": ["*"]}\r\n')))).toEqual([]);
  });

  test.each([
    [{ rule: {} }, '2:3: unknown key "rule"; did you mean "rules"?'],
    [{ rules: { 'url-without-typ': 'off' } }, '3:5: unknown rule "url-without-typ"; did you mean "url-without-type"?'],
    [
      { rules: { [rule]: 'fatal' } },
      '3:25: "rules.url-without-type" must be "error", "warning", "warn", "info" or "off"',
    ],
    [{ suppress: [{ rule }] }, '3:5: "suppress[0]" is missing the required key "reason"'],
    [{ suppress: [{ rule, reasn: 'x' }] }, '5:7: unknown key "suppress[0].reasn"; did you mean "reason"?'],
    [{ ignore: 'examples' }, '2:13: "ignore" must be an array of strings'],
    [{ $schema: 'two words' }, '2:14: "$schema" must be a URL, or a path with forward slashes'],
    ['{"ignore": [],}', '1:14: not valid JSON (trailing comma)'],
    ['{"ignore": [], "ignore": []}', '1:2: "ignore" is a duplicate key'],
  ])('rejects %j', async (config, message) => {
    expect(await runCommand(createMemoryEnvironment(withConfig(config)), [])).toEqual({
      code: 2,
      stdout: '',
      stderr: `mcpvet: mcpvet.json:${message}\n`,
    });
  });
});

describe('the baseline', () => {
  const leaky = { ...servers, db: { command: 'db', args: ['--token', '{{SECRET:32}}'] } };
  const rewriteConfig = (environment, change) => {
    const config = JSON.parse(environment.read('.mcp.json'));
    writeFileSync(environment.path('.mcp.json'), JSON.stringify({ mcpServers: change(config.mcpServers) }));
  };
  const createBaselinedEnvironment = async (files = {}) => {
    const environment = createTestEnvironment(createProjectCase(leaky, files));
    expect((await runCommand(environment, ['--update-baseline'])).code).toBe(0);
    return environment;
  };

  test('contains no secret, and is the same when written again', async () => {
    const environment = await createBaselinedEnvironment();
    const text = environment.read('mcpvet-baseline.json');
    await runCommand(environment, ['--update-baseline']);
    expect(environment.read('mcpvet-baseline.json')).toBe(text);
    expect(JSON.parse(text).findings).toHaveLength(3);
    expect(text).not.toContain(environment.secrets[0].slice(0, 6));
  });

  test('survives reformatting, reordering and a new argument', async () => {
    const environment = await createBaselinedEnvironment();
    rewriteConfig(environment, ({ one, two, db }) => ({ db: { ...db, args: ['-v', ...db.args] }, two, one }));
    expect((await runCommand(environment, ['--strict'])).stdout).toBe(
      'Checked 1 file and 3 servers: no problems (3 in the baseline).\n',
    );
  });

  test('fails on a new finding, and reports a stale entry', async () => {
    const environment = await createBaselinedEnvironment();
    rewriteConfig(environment, ({ two, db }) => ({ two, db, three: { url } }));
    expect(await listFindings(environment)).toEqual([
      '.mcp.json three error',
      'mcpvet-baseline.json stale-baseline warning',
    ]);
    expect(await listFindings(environment, '--ignore-baseline')).toHaveLength(3);
  });

  test('keeps, and does not report as stale, the entries of files that were not checked', async () => {
    const environment = await createBaselinedEnvironment({
      'project/app/.mcp.json': JSON.stringify({ mcpServers: servers }),
    });
    rmSync(environment.path('.mcp.json'));
    await runCommand(environment, ['check', 'app', '--update-baseline']);
    expect(await listFindings(environment, 'app')).toEqual([]);
    expect(await listFindings(environment)).toEqual(Array(3).fill('mcpvet-baseline.json stale-baseline warning'));
  });

  test('of a later version is rejected, and not overwritten', async () => {
    const environment = createTestEnvironment(
      createProjectCase(servers, { 'project/mcpvet-baseline.json': '{"version": 2, "findings": []}' }),
    );
    const { code, stderr } = await runCommand(environment, ['--update-baseline']);
    expect([code, stderr]).toEqual([
      2,
      'mcpvet: mcpvet-baseline.json:1:13: "version" must be 1; a newer mcpvet may have written this file\n',
    ]);
    expect(environment.read('mcpvet-baseline.json')).toContain('"version": 2');
  });
});
