// This is a separate module so that the build can defer it: `node:crypto` is slow to load.
import { createHash } from 'node:crypto';

export const computeSha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
