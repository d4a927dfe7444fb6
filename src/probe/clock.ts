/** A monotonic clock. `performance.now` would load `node:perf_hooks`. */
export const getUptimeMs = (): number => process.uptime() * 1000;
