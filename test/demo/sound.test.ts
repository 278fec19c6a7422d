import { describe, expect, test } from 'vitest';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { measureGains } from '../../demo/audio/loudness.js';
import { renderWalk } from '../../demo/audio/render-walk.js';
import { Soundscape } from '../../demo/audio/soundscape.js';
import { HALL, occlusionBetween } from '../../demo/level/hall.js';
import { createLevel } from '../../demo/level/index.js';
import { poseOf, yaw } from '../../demo/level/pose.js';
import { soundNames, synthesize } from '../../demo/sounds/index.js';
import { filter, rms, SAMPLE_RATE } from '../../demo/sounds/loop.js';

const decibels = (gain: number) => 20 * Math.log10(gain);
const peak = (samples: Float32Array) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

function windows(samples: Float32Array, seconds: number) {
  const size = seconds * SAMPLE_RATE;
  return Array.from({ length: samples.length / size }, (_, index) =>
    samples.subarray(index * size, (index + 1) * size),
  );
}

describe('the loops', () => {
  const loops = soundNames.map((name) => ({ name, loop: synthesize(name) }));

  test.each(loops)('$name has no step or kink at its seam', ({ loop }) => {
    const around = Float32Array.of(...loop.subarray(-240), ...loop.subarray(0, 240));
    const bends = around.subarray(2).map((sample, i) => sample - 2 * around[i + 1] + around[i]);
    const elsewhere = Math.max(peak(bends.subarray(0, 238)), peak(bends.subarray(240)));
    expect(peak(bends.subarray(238, 240))).toBeLessThanOrEqual(elsewhere);
  });

  test('any two differ in their octave levels or in how much those move', () => {
    const prints = loops.map(({ loop }) =>
      [125, 250, 500, 1000, 2000, 4000, 8000].flatMap((hertz) => {
        const band = filter(loop, 'band', hertz, 2);
        const levels = windows(band, 0.05)
          .map(rms)
          .sort((a, b) => a - b);
        return [decibels(rms(band)), decibels(rms(band) / (levels[levels.length >> 2] + 1e-6))];
      }),
    );
    for (const [a, first] of prints.entries()) {
      for (const [b, second] of prints.slice(0, a).entries()) {
        const difference = Math.max(...first.map((value, index) => Math.abs(value - second[index])));
        expect(difference, `${soundNames[a]} and ${soundNames[b]}`).toBeGreaterThan(3);
      }
    }
  });
});

test.each([
  { mode: 'volume', floor: -36 },
  { mode: 'nearest', floor: -36 },
  { mode: 'centre', floor: -50 },
] as const)('the guided walk never clips or falls silent, heard as $mode', async ({ mode, floor }) => {
  const [left, right, send] = await renderWalk(createLevel(), mode);
  expect(left.length).toBe(84 * SAMPLE_RATE);
  expect(Math.max(peak(left), peak(right))).toBeLessThan(0.9);
  const rights = windows(right, 0.25);
  const levels = windows(left, 0.25).map((window, index) => decibels(Math.hypot(rms(window), rms(rights[index]))));
  expect(Math.min(...levels)).toBeGreaterThan(floor);
  expect(peak(send)).toBeGreaterThan(0.1);
});

test('the guided walk brings every thing to the fore', async () => {
  const renderer = await createOfflineRenderer();
  const soundscape = await Soundscape.load(renderer, createLevel());
  const loudest = new Set();
  for (let time = 0; time < 84; time += 0.5) {
    renderer.render(0.5);
    soundscape.updateOcclusion();
    const gains = Object.entries(soundscape.emitters).map(
      ([name, emitter]) => [name, emitter.read()?.gain ?? 0] as const,
    );
    loudest.add(gains.sort((a, b) => b[1] - a[1])[0][0]);
  }
  expect(loudest).toEqual(new Set(Object.keys(soundscape.emitters)));
});

test('the hall hides its bell, but not from inside', () => {
  const bell = [HALL.x, 3, HALL.z - 3];
  expect(occlusionBetween([HALL.x, 1.7, HALL.z - 9], bell)).toBe(0.8);
  expect(occlusionBetween([HALL.x, 1.7, HALL.z], bell)).toBe(0);
});

test('a moved lift takes its ride with it, and keeps its phase', async () => {
  const renderer = await createOfflineRenderer();
  const soundscape = await Soundscape.load(renderer, createLevel());
  renderer.render(4);
  const from = poseOf(soundscape.scene.emitters.lift);
  soundscape.move('lift', from, { position: [0, 3.2, 5], rotation: yaw(1), scale: [2, 1, 1] });
  renderer.render(0.5);
  const reading = soundscape.emitters.lift.read();
  // Halfway up, and a metre higher than before.
  expect(reading?.position).toEqual([0, 7.1, 5].map((metres) => expect.closeTo(metres, 1)));
  expect(reading?.rotation).toEqual(yaw(1).map((part) => expect.closeTo(part, 5)));
  expect(reading?.scale).toEqual([2, 1, 1]);
});

test('a scene keeps its probe when the next fails to load, and gives it up when one loads', async () => {
  const renderer = await createOfflineRenderer();
  const scene = { version: 1, probe: { position: [3, 0, 0] }, emitters: { bell: { position: [10, 0, 0] } } } as const;
  const first = await Soundscape.load(renderer, scene);
  await expect(first.loadNext({ ...scene, clips: { gone: 'gone.wav' } })).rejects.toThrow('clips.gone');
  renderer.render(0.1);
  expect(first.emitters.bell.read()?.distance).toBeCloseTo(7);
  const second = await first.loadNext({ ...scene, probe: { position: [6, 0, 0] } });
  first.dispose();
  renderer.render(0.1);
  expect(second.emitters.bell.read()?.distance).toBeCloseTo(4);
});

test('contours are measured on the rounded box around a box', async () => {
  const shape = { type: 'cuboid', width: 2, height: 2, depth: 2 } as const;
  const places = Float32Array.of(7, 0, 0, 5, 0, 5, 0, 11, 0, 1, 0, 0);
  const gains = await measureGains({ settings: { shape }, scale: [2, 1, 1], places });
  expect([...gains]).toEqual([0.2, 0.2, 0.1, 1].map((gain) => expect.closeTo(gain, 5)));
});
