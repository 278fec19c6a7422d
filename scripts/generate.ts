import generate from './generated.js';

await generate();
