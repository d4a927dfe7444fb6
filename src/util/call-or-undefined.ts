/** Returns the result of `action`, or undefined if it throws. */
export function callOrUndefined<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
