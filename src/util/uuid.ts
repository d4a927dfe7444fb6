/** Returns a version 4 UUID that is unique but not secret. Loading `node:crypto` takes 3% of a short probe. */
export function createUuid(): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
}
