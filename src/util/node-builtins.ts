// This is a separate module so that the build can defer it: `node:module` is slow to load.
export { isBuiltin } from 'node:module';
