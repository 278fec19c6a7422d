/** The same kind of error, with the place in the scene ahead of its message. */
export function blame(place: string, cause: unknown): Error {
  const Kind = [TypeError, RangeError, SyntaxError].find((kind) => cause instanceof kind) ?? Error;
  return new Kind(`${place}: ${cause instanceof Error ? cause.message : cause}`, { cause });
}

export function within<Result>(place: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw blame(place, error);
  }
}
