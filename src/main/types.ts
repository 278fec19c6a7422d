// All of the main entry's public types.

export type * from './body-types.js';
export type * from './inspection-types.js';
export type * from './mixer-types.js';
export type * from './obstacle-types.js';
export type * from './renderer-types.js';
export type * from './room-types.js';
