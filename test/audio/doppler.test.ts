import { describe, expect, test } from 'vitest';
import { gameFrames, RIGHT, stage, yaw } from '../support/hear.js';
import { deviation, figure, largestKink, largestSpur, noise, peak, pitch, random, tone } from '../support/measure.js';
import { SPEED_OF_SOUND } from './oracle.js';

const to = (x: number) => ({ position: [x, 0, 0] });
const shifted = (hertz: number, receding: number) => (hertz * SPEED_OF_SOUND) / (SPEED_OF_SOUND + receding);

/** A tone whose level does not change with distance, so that only its pitch does. */
async function siren(options, hertz = 1000) {
  const scene = await stage();
  const settings = { doppler: 1, rolloffFactor: 0, spread: 0, ...options };
  const settled = () => scene.render(0.5).right.subarray(-16384);
  return { ...scene, ...scene.loop(settings, await scene.clip(tone(hertz))), settled };
}

describe('Doppler', () => {
  test('a 1 kHz tone approaching at 30 m/s reads 1,096 ± 2 Hz, with nothing spurious above −60 dB', async () => {
    const { emitter, settled } = await siren(to(100));
    emitter.setTransform(to(70), { at: 1 });
    const heard = settled();
    expect(Math.abs(figure('1 kHz approaching at 30 m/s, Hz', pitch(heard)) - 1096)).toBeLessThan(2);
    expect(figure('1 kHz approaching at 30 m/s, spur in dB', largestSpur(heard))).toBeLessThan(-60);
  });

  test.each([4000, 8000])('a %d Hz tone has nothing spurious above −60 dB', async (hertz) => {
    const { emitter, settled } = await siren(to(100), hertz);
    emitter.setTransform(to(70), { at: 1 });
    expect(figure(`${hertz} Hz approaching at 30 m/s, spur in dB`, largestSpur(settled()))).toBeLessThan(-60);
  });

  test.each([
    [30, 1],
    [-30, 0.5],
    [-30, 2],
    [-30, 0],
    [-100, 1],
    [-200, 1],
    [200, 1],
  ])('receding at %d m/s with doppler %d has the pitch of physics, whichever body moves', async (speed, doppler) => {
    for (const mover of ['emitter', 'listener']) {
      const scene = await siren({ ...to(400), doppler });
      scene[mover].setTransform(to(mover === 'emitter' ? 400 + speed : -speed), { at: 1 });
      const byListener = 1000 * (1 - (doppler * speed) / SPEED_OF_SOUND);
      expect(pitch(scene.settled())).toBeCloseTo(mover === 'emitter' ? shifted(1000, doppler * speed) : byListener, 0);
    }
  });

  test('follows the formula for any two velocities, however the bodies are turned', async () => {
    const next = random(22);
    const velocity = () => [0, 0, 0].map(() => 300 * next() - 150);
    for (let round = 0; round < 20; round++) {
      // So far apart that the line between them stays the X axis.
      const { emitter, listener, settled } = await siren({ ...to(1e7), rotation: yaw(360 * next()) });
      const [ear, source] = [velocity(), velocity()];
      listener.setTransform({ position: ear, rotation: yaw(90 * next()) }, { at: 1 });
      emitter.setTransform({ position: [1e7 + source[0], source[1], source[2]] }, { at: 1 });
      expect(pitch(settled())).toBeCloseTo((1000 * (SPEED_OF_SOUND + ear[0])) / (SPEED_OF_SOUND + source[0]), 0);
    }
  });

  test.each([200, 342, 343, 344, 686, 3000])('bodies that move together at %d m/s are not shifted', async (speed) => {
    for (const velocity of [speed, -speed]) {
      const timed = await siren(to(10));
      timed.listener.setTransform(to(velocity), { at: 1 });
      timed.emitter.setTransform(to(10 + velocity), { at: 1 });
      expect(pitch(timed.settled())).toBeCloseTo(1000, 1);

      const live = await siren(to(10));
      const { right } = live.drive(gameFrames(40), (time) => {
        live.listener.setTransform(to(velocity * time));
        live.emitter.setTransform(to(10 + velocity * time));
      });
      expect(pitch(right.subarray(-16384))).toBeCloseTo(1000, 1);
    }
  });

  test.each([300, 343, 1000])('a listener who flees at %d m/s hears two octaves down', async (speed) => {
    const { listener, settled } = await siren(to(10));
    listener.setTransform(to(-speed), { at: 1 });
    expect(pitch(settled())).toBeCloseTo(250, 0);
  });

  test('multiplies with rate', async () => {
    const { emitter, playback, settled } = await siren(to(100));
    playback.set({ rate: 0.5 });
    emitter.setTransform(to(70), { at: 1 });
    expect(pitch(settled())).toBeCloseTo(shifted(500, -30), 0);
  });

  test('is steady under live writes at 60 Hz', async () => {
    const { emitter, drive } = await siren(to(100));
    const { right } = drive(gameFrames(90), (time) => emitter.setTransform(to(100 - 30 * time)));
    const heard = right.subarray(-16384);
    expect(Math.abs(pitch(heard) - 1096)).toBeLessThan(2);
    expect(figure('1 kHz approaching by live writes at 60 Hz, spur in dB', largestSpur(heard))).toBeLessThan(-60);
  });

  test('walking along a wall leaves the pitch alone', async () => {
    const { listener, settled } = await siren({ ...to(5), shape: { type: 'cuboid', width: 1, height: 9, depth: 200 } });
    listener.setTransform({ position: [0, 0, 30] }, { at: 1 });
    expect(pitch(settled())).toBeCloseTo(1000, 2);
  });

  test.each([
    ['teleporting the emitter', ({ emitter }) => emitter.setTransform(to(5), { at: 0.1001, teleport: true })],
    ['teleporting the listener', ({ listener }) => listener.setTransform(to(95), { at: 0.1001, teleport: true })],
    ['teleporting now', ({ emitter }) => emitter.setTransform(to(5), { teleport: true, fade: 0 })],
    ['a new shape', ({ emitter }) => emitter.set({ shape: { type: 'sphere', radius: 90 } }, { at: 0.1001 })],
  ])('%s leaves every sample alone', async (_, change) => {
    const scene = await siren(to(100));
    scene.render(0.05);
    change(scene);
    expect(deviation(scene.render(0.3).right, tone(1000).subarray(2400))).toBeLessThan(1e-4);
  });

  test('fades out on entering a shape', async () => {
    const { emitter, render } = await siren({ ...to(65), shape: { type: 'sphere', radius: 50 } }, 300);
    emitter.setTransform(to(35), { at: 1 });
    const { right } = render(1);
    expect(pitch(right.subarray(9600, 19200))).toBeCloseTo(shifted(300, -30), 0);
    expect(pitch(right.subarray(-9600))).toBeCloseTo(300, 1);
    expect(largestKink(right)).toBeLessThan(0.01);
  });

  test.each([-342, -343, -344, -5000, 5000])('is limited at %d m/s', async (speed) => {
    const { emitter, settled } = await siren(to(6000), 200);
    emitter.setTransform(to(6000 + speed), { at: 1 });
    const heard = settled();
    const rate = figure(`receding at ${speed} m/s, rate`, pitch(heard) / 200);
    expect(Math.log2(rate) * -Math.sign(speed)).toBeGreaterThan(0.5);
    expect(Math.abs(Math.log2(rate))).toBeLessThan(4.01);
    expect(peak(heard)).toBeLessThan(1.01);
  });

  test("never delays a clip's start, and changes nothing while nothing moves", async () => {
    const { clip, loop, renderFrames } = await stage();
    loop({ ...to(343), rolloffFactor: 0, doppler: 1 }, await clip(noise(1000)));
    expect(deviation(renderFrames(1000).right, noise(1000))).toBeLessThan(1e-6);
  });

  test('a listener who rides the emitter hears none', async () => {
    const { listener, emitter, settled } = await siren(RIGHT);
    emitter.setTransform(to(101), { at: 1 });
    listener.setTransform(to(100), { at: 1 });
    expect(pitch(settled())).toBeCloseTo(1000, 2);
  });
});
