import { measureGains, type Survey } from './loudness.js';

addEventListener('message', async ({ data }: MessageEvent<Survey>) => postMessage(await measureGains(data)));
