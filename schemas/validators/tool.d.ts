import type { Validator } from '../../src/client/shape.ts';

export const tool: Validator;
