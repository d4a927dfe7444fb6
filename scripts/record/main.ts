// The part of `npm run record` that runs without a network: main.ts SCRATCH INSTALLED ARGUMENT...
import type { GuardRow, Unrecorded } from '../../testkit/conformance.ts';
import { type Client, openClient } from './client.ts';
import { createSingleCaseRecorder, type Recorder, recordSuite } from './fixtures.ts';
import { getErrorMessage, type Options, readOptions, type SuiteName } from './options.ts';
import { checkGeneratedCases } from './random/compare.ts';
import { observeHeadless } from './suites/headless.ts';
import { observeInteractive } from './suites/interactive.ts';
import { observeLoading } from './suites/loading.ts';
import { observeProbe } from './suites/probe.ts';
import { formatPatternCaseName, getPatternBatchKey, observeToolPatterns } from './suites/tool-patterns.ts';
import { observeTool } from './suites/tools.ts';

const TOOL_PATTERN_RECORDER: Recorder<Unrecorded<GuardRow>> = {
  getName: formatPatternCaseName,
  getBatchKey: getPatternBatchKey,
  observe: observeToolPatterns,
};

const RECORDERS: Readonly<Record<SuiteName, Recorder<object>>> = {
  loading: createSingleCaseRecorder(observeLoading),
  headless: createSingleCaseRecorder(observeHeadless),
  interactive: createSingleCaseRecorder(observeInteractive),
  'tool-patterns': TOOL_PATTERN_RECORDER,
  probe: createSingleCaseRecorder(observeProbe),
  tools: createSingleCaseRecorder(observeTool),
};

/** Returns the edits that src/model/client-behaviors.ts needs for `version`, given the cases that changed. */
function formatProfileChange(version: string, changedNames: readonly string[]): string {
  const entries = changedNames.map((name) => `  BEHAVIOR_NAME: ['${version}', 'DESCRIPTION'], // ${name}`);
  return [
    'Profile change for src/model/client-behaviors.ts:',
    `  NEWEST_VERSION = '${version}'`,
    ...(entries.length > 0 ? entries : ['  No recorded case changed, so no behavior is needed.']),
  ].join('\n');
}

/** Returns the exit code. */
async function runRecorder(client: Client, options: Options): Promise<number> {
  const { random, only, suites, shouldWrite, isNewVersion } = options;
  if (random && !isNewVersion) return (await checkGeneratedCases(client, random, only)) ? 0 : 1;
  const results = [];
  for (const suite of suites) results.push(...(await recordSuite(client, suite, RECORDERS[suite], options)));
  if (results.length === 0) throw new Error(`no case matches ${only}`);
  const changedNames = results.flatMap(({ name, outcome }) => (outcome === 'changed' ? name : []));
  const isConforming = !random || (await checkGeneratedCases(client, random, /^/));
  if (isNewVersion) console.log(formatProfileChange(client.version, changedNames));
  if (results.some(({ outcome }) => outcome === 'failed')) return 2;
  return !isConforming || (changedNames.length > 0 && !shouldWrite) ? 1 : 0;
}

const [scratchDirectory = '', installDirectory = '', ...argv] = process.argv.slice(2);
try {
  const options = readOptions(argv);
  process.exitCode = await runRecorder(await openClient(options.version, installDirectory, scratchDirectory), options);
} catch (error) {
  console.error(getErrorMessage(error));
  process.exitCode = 2;
}
