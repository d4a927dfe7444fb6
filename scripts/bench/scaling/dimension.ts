import { createRecord, type Files } from '../files.ts';

export interface ScalingInput {
  /** The paths start with `project/` or `home/`. */
  readonly files: Files;
  /** Text that the output contains only if the last item was analyzed. */
  readonly marker: string;
  /** The arguments after the command name. */
  readonly args?: readonly string[];
}

/** A count in the input. If two counts could multiply, both grow together. */
export interface Dimension {
  readonly name: string;
  /** The smaller of the two measured counts. */
  readonly count: number;
  /** The default is `check` and `doctor`. */
  readonly commands?: readonly string[];
  createInput(count: number, root: string): ScalingInput;
}

export const CONFIG = 'project/.mcp.json';
export const SETTINGS = 'project/.claude/settings.json';
export const TOOL_CONFIG = 'project/mcpvet.json';

export const createStdioEntry = (index: number): object => ({ command: 'true', args: [`tool-${index}`] });
export const createHttpEntry = (index: number): object => ({ type: 'http', url: `https://h${index}.corp.test/mcp` });
/** An entry with a `url-without-type` error. */
export const createInvalidEntry = (index: number): object => ({ url: `https://h${index}.corp.test/mcp` });

/** Returns a config with the servers `server-0` to `server-<count - 1>`. */
export function createConfig(count: number, createEntry = createStdioEntry): object {
  return { mcpServers: createRecord(count, (index) => [`server-${index}`, createEntry(index)]) };
}
