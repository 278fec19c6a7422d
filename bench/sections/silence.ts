import type { RendererOptions } from 'volumetric-audio';
import { expectCount, interleave, median, ratio } from '../measure.js';
import { createHost, FRAMES_PER_SECOND, renderFrame } from '../node/host.js';
import { printTable, target } from '../report.js';
import { EVERY_STAGE, playVoices, SAMPLE_RATE, type Voices } from '../scene.js';
import type { Section } from '../session.js';

const SECONDS = 2;

/** In Node, unlike on a browser's audio thread, nothing flushes denormals to zero: this is the harder case. */
export const silence: Section = async ({ effort, rounds }) => {
  const voices = 64;
  const scenes: Record<string, [RendererOptions, Voices]> = {
    'Default settings': [{}, { voices }],
    'Every stage, headphones': [{ output: 'headphones' }, { voices, settings: EVERY_STAGE }],
  };
  const rows: [string, number, number, number][] = [];
  for (const [name, [options, scene]] of Object.entries(scenes)) {
    // One renderer plays both signals in turn, so that the same compiled code is timed.
    const host = await createHost(options);
    const { noise, decay } = await interleave(
      { decay: 'decay', noise: 'noise' } as const,
      Math.ceil(4 * effort) * rounds + 1,
      async (signal) => {
        const emitters = await playVoices(host.renderer, { ...scene, signal });
        await host.renderer.flush();
        let milliseconds = 0;
        for (let frame = 0; frame < SECONDS * FRAMES_PER_SECOND; frame++) milliseconds += await renderFrame(host);
        expectCount('mixed voices', host.renderer.stats.mixedVoices, voices);
        for (const emitter of emitters) emitter.dispose();
        return (1e6 * milliseconds) / (SECONDS * SAMPLE_RATE * voices);
      },
    );
    host.close();
    const [loud, quiet] = [noise, decay].map((costs) => costs.slice(1));
    rows.push([name, median(loud), median(quiet), ratio(quiet, loud)]);
  }
  printTable(
    `${voices} voices decaying into silence, per voice and sample (Node)`,
    ['Scene', 'Noise, ns', 'Decay, ns', 'Ratio'],
    rows,
  );
  return rows.map(([name, , , cost]) => target(`${name}: cost of a decay over that of noise`, cost, 'at most', 1));
};
