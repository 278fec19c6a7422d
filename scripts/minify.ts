import type { MinifyOptions } from 'terser';

const LETTERS = 'etnrisoacludfpmhgvybxwkzjqETNRISOACLUDFPMHGVYBXWKZJQ';

function nthName(n: number): string {
  const rest = Math.floor(n / LETTERS.length);
  return LETTERS[n % LETTERS.length] + (rest > 0 ? nthName(rest - 1) : '');
}

/** Rolldown's pass before Terser's. Each finds savings that the other does not. Not for the worklet, where it makes closures. */
export const COMPRESS = { compress: { target: 'es2022' }, mangle: false };

/** Terser's options for the worklet and the main entry. */
export const minifyOptions = (): MinifyOptions => ({
  ecma: 2020,
  compress: {
    passes: 2,
    // Inlining turns functions that are called once into closures, which allocate on every call.
    inline: false,
    reduce_funcs: false,
  },
  // One alphabet for both, so that the code they share gets the same names and gzip sees the repeat.
  mangle: { nth_identifier: { get: nthName } },
});
