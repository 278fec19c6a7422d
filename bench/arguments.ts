export function choose<Name extends string>(what: string, given: string[], allowed: readonly Name[]): Name[] {
  const unknown = given.find((name) => !allowed.includes(name as Name));
  if (unknown !== undefined) throw new RangeError(`"${unknown}" is no ${what}. Use ${allowed.join(', ')}.`);
  return given as Name[];
}

export function positive(flag: string, text: string): number {
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new RangeError(`${flag} is "${text}". Use a number above 0.`);
  return value;
}

/** Ends the process with the usage if `read` throws. */
export function refuse<Arguments>(usage: string, read: () => Arguments): Arguments {
  try {
    return read();
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    process.exit(2);
  }
}
