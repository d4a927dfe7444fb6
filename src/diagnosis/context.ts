// The evidence in the form that signatures read.
import { isLabelledError, selectDecisiveLines } from './decisive-lines.ts';
import { type Launch, parseLaunch } from './launch.ts';
import { normalizeOutput, selectErrorLines } from './output.ts';
import { findMatch } from './patterns.ts';
import type { Evidence } from './types.ts';

export interface Context extends Evidence {
  readonly launch: Launch;
  /** All normalized lines of stderr, stdout and the error response. */
  readonly output: string;
  /** The lines of `output` that can report an error. */
  readonly errorOutput: string;
  readonly decisiveLines: readonly string[];
}

/** pipx omits the connection errors of pip from its output, and writes them only to this log file. */
function readPipxConnectionErrors({ stderr, facts }: Evidence): string[] {
  const file = findMatch(stderr, /Full pip output in file:\s+(?<path>\S.*[/\\]cmd_[\w.-]+_pip_errors\.log)/)?.path;
  const log = file && facts.path.isAbsolute(file) ? facts.readTextFile(file) : undefined;
  // The log is not redacted, so only fixed phrases are taken from it.
  const reason = findMatch(
    log ?? '',
    /connection broken by .*?(?<detail>CERTIFICATE_VERIFY_FAILED|ProxyError|Connection refused|Name or service not known|failure in name resolution|nodename nor servname|timed out)/,
  )?.detail;
  return reason ? [`connection broken by ${reason}`] : [];
}

export function createContext(evidence: Evidence): Context {
  const lines = [
    ...normalizeOutput(evidence.errorResponse?.message ?? ''),
    ...normalizeOutput(evidence.stderr),
    ...readPipxConnectionErrors(evidence),
    ...normalizeOutput(evidence.stdout).filter((line) => !(line.startsWith('{') && line.includes('"jsonrpc"'))),
  ];
  const output = lines.join('\n');
  const candidateLines = selectErrorLines(lines);
  // A process that is still running has printed mostly status lines.
  const errorLines = evidence.timedOut ? candidateLines.filter(isLabelledError) : candidateLines;
  return {
    ...evidence,
    launch: parseLaunch(evidence.entry, evidence.facts.path),
    output,
    errorOutput: errorLines.join('\n'),
    decisiveLines: selectDecisiveLines(
      errorLines.length > 0 ? errorLines : candidateLines,
      output.includes('Traceback (most recent call last)'),
    ),
  };
}
