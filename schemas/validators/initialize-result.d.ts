export const initializeResult: (result: unknown) => boolean;
