export { render } from './render.js';
export { timeWrites } from './writes.js';
