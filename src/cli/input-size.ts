import type { Host } from '../host/host.ts';

/** Below this, a run ends before V8 optimizes much of it. */
const LARGE_INPUT_BYTES = 200_000;
/** The amount of JSON whose check takes as long as one read or listing. */
const BYTES_PER_CALL = 300;

/** Returns a host that calls `onLargeInput` once, when it has read enough for a long run. */
export function watchInputSize(host: Host, onLargeInput: () => void): Host {
  let totalBytes = 0;
  const addCall = (byteCount: number): void => {
    const wasSmall = totalBytes < LARGE_INPUT_BYTES;
    totalBytes += BYTES_PER_CALL + byteCount;
    if (wasSmall && totalBytes >= LARGE_INPUT_BYTES) onLargeInput();
  };
  return {
    ...host,
    read(path, maxBytes, scratch) {
      const bytes = host.read(path, maxBytes, scratch);
      addCall(typeof bytes === 'string' ? 0 : bytes.length);
      return bytes;
    },
    list(directory, onError) {
      addCall(0);
      return host.list(directory, onError);
    },
  };
}
