import { describe, expect, test } from 'vitest';
import { LEFT, RIGHT, ruler, stage, through, yaw } from '../support/hear.js';
import { decibels, deviation, figure, largestStep, RATE, steps } from '../support/measure.js';
import { pointGains } from './oracle.js';

const to = (x: number) => ({ position: [x, 0, 0] });
const keyframes = (...points: number[][]) => points.map(([time, x]) => ({ time, ...to(x) }));

/** To a millimetre, at every frame. */
const follows = (track, ...points) => expect(deviation(track, through(...points))).toBeLessThan(1e-3);

describe('a scheduled fly-by at 30 m/s, 2 m away, is within −70 dBFS of a per-sample reference', () => {
  test.each(['emitter', 'listener'])('when the %s moves', async (mover) => {
    const { listener, loop, render } = await stage();
    const { emitter } = loop({ position: [-30, 0, -2] });
    if (mover === 'emitter') emitter.setTransform({ position: [30, 0, -2] }, { at: 2 });
    else listener.animate(keyframes([0, 0], [2, -60]));
    const { left, right } = render(2);
    const errors = [left, right].map((channel, ear) =>
      deviation(channel, (frame) => pointGains([30 * (frame / RATE - 1), 0, -2])[ear]),
    );
    expect(figure(`fly-by of the ${mover}, error in dBFS`, decibels(Math.max(...errors) ** 2))).toBeLessThan(-70);
  });
});

describe('a timed transform', () => {
  test('moves from now, and then from the previous scheduled pose, arriving on its frame', async () => {
    const { emitter, track } = await ruler(10);
    track(0.05);
    emitter.setTransform(to(30), { at: 0.151 });
    emitter.setTransform(to(5), { at: 0.2 });
    follows(track(0.2), [0, 10], [0.101, 30], [0.15, 5]);
  });

  test('moves from now when the previous pose is in the past', async () => {
    const { emitter, track } = await ruler(10);
    emitter.setTransform(to(20), { at: 0.04 });
    track(0.2);
    emitter.setTransform(to(40), { at: 0.3 });
    follows(track(0.15), [0, 20], [0.1, 40]);
  });

  test('keeps the fields that it leaves out', async () => {
    const { emitter, track } = await ruler(10);
    emitter.setTransform({ position: [20, 0, 0], scale: 2 }, { at: 0.04 });
    emitter.setTransform({ rotation: yaw(90) }, { at: 0.08 });
    follows(track(0.12), [0, 10], [0.04, 20]);
    expect(emitter.read()).toMatchObject({
      scale: [2, 2, 2],
      rotation: yaw(90).map((part) => expect.closeTo(part, 6)),
    });
  });

  test('in the past acts now, and counts as late', async () => {
    const { renderer, emitter, track } = await ruler(10);
    track(0.1);
    emitter.setTransform(to(20), { at: 0.05 });
    expect(deviation(track(0.02).subarray(240), 20)).toBeLessThan(1e-3);
    expect(renderer.stats.lateEvents).toBe(1);
  });

  test('grows a shape by its scale', async () => {
    const { emitter, track } = await ruler(50);
    emitter.set({ shape: { type: 'sphere', radius: 1 }, spread: 0 }, { fade: 0 });
    emitter.setTransform({ scale: 21 }, { at: 0.2 });
    follows(track(0.25), [0, 49], [0.2, 29]);
  });

  test('during a finite animation starts from its end', async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate(keyframes([0, 10], [0.08, 30]));
    emitter.setTransform(to(20), { at: 0.2 });
    follows(track(0.25), [0, 10], [0.08, 30], [0.2, 20]);
  });

  test.each([true, false])('takes over from an animation at its own time (loop: %s)', async (loop) => {
    const { emitter, track } = await ruler(10);
    emitter.animate(keyframes([0, 10], [0.4, 50]), { loop });
    emitter.setTransform(to(70), { at: 0.2 });
    expect(deviation(track(0.6).subarray(0.21 * RATE), 70)).toBeLessThan(1e-3);
  });
});

describe('a teleport', () => {
  test.each([
    [undefined, 0.005],
    [0.03, 0.03],
  ])('with fade %s stays put, and then crosses over without passing between', async (fade, seconds) => {
    const { loop, render } = await stage();
    loop(RIGHT).emitter.setTransform({ position: [-2, 0, 0] }, { at: 0.011, teleport: true, fade });
    const { left, right } = render(0.05);
    expect(deviation(right, through([0.011, 1], [0.011 + seconds, 0]))).toBeLessThan(1e-4);
    expect(deviation(left, through([0.011, 0], [0.011 + seconds, 0.5]))).toBeLessThan(1e-4);
  });

  test.each([0, 0.001])('puts a playback that starts %d s later wholly at the new pose', async (later) => {
    const { dc, loop, render } = await stage();
    const { emitter } = loop(RIGHT);
    emitter.play(dc, { at: 0.011 + later, loop: true });
    emitter.setTransform(LEFT, { at: 0.011, teleport: true });
    const { left, right } = render(0.03);
    const crossed = through([0.011, 0], [0.016, 1]);
    const started = through([0.011 + later, 0], [0.011 + later, 1]);
    expect(deviation(right, (frame) => 1 - crossed(frame))).toBeLessThan(1e-4);
    expect(deviation(left, (frame) => crossed(frame) + started(frame))).toBeLessThan(1e-4);
  });

  test('with no time jumps on the next frame', async () => {
    const { emitter, track } = await ruler(10);
    track(0.0101);
    emitter.setTransform(to(60), { teleport: true, fade: 0 });
    follows(track(0.02), [0, 60]);
  });

  test('during the crossover of another starts from what is sounding', async () => {
    const { loop, render } = await stage();
    const { emitter } = loop(RIGHT);
    emitter.setTransform(LEFT, { at: 0.01, teleport: true, fade: 0.02 });
    emitter.setTransform(RIGHT, { at: 0.02, teleport: true, fade: 0.02 });
    expect(deviation(render(0.05).right, through([0.01, 1], [0.02, 0.5], [0.04, 1]))).toBeLessThan(1e-4);
  });

  test('is where the next timed transform starts', async () => {
    const { emitter, track } = await ruler(10);
    emitter.setTransform(to(50), { at: 0.03, teleport: true, fade: 0 });
    emitter.setTransform(to(60), { at: 0.1 });
    follows(track(0.15), [0.03, 10], [0.03, 50], [0.1, 60]);
  });
});

describe('an animation', () => {
  const path = keyframes([0, 10], [0.08, 30], [0.2, 20]);

  test('counts from now, is linear, and holds its last pose', async () => {
    const { emitter, track } = await ruler(10);
    track(0.04);
    emitter.animate(path);
    follows(track(0.3), [0, 10], [0.08, 30], [0.2, 20]);
  });

  test('counts from its time', async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate(path, { at: 0.12 });
    follows(track(0.4), [0.12, 10], [0.2, 30], [0.32, 20]);
  });

  test("loops with its last keyframe's time as the period", async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate(keyframes([0, 10], [0.04, 30], [0.12, 10]), { loop: true });
    const once = through([0, 10], [0.04, 30], [0.12, 10]);
    expect(deviation(track(1), (frame) => once(frame % 5760))).toBeLessThan(1e-3);
  });

  test('that is late keeps its phase', async () => {
    const { renderer, emitter, track } = await ruler(20);
    track(0.2);
    emitter.animate(path, { at: 0.16 });
    follows(track(0.2), [0, 20], [0.04, 30], [0.16, 20]);
    expect(renderer.stats.lateEvents).toBe(1);
  });

  test('gives way to a later one at its time', async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate(keyframes([0, 10], [1, 60]), { loop: true });
    emitter.animate(keyframes([0, 20], [0.08, 5]), { at: 0.2 });
    follows(track(0.4), [0, 10], [0.2, 20], [0.28, 5]);
  });

  test('keeps the fields that a keyframe leaves out', async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate([
      { time: 0, scale: 2 },
      { time: 0.04, ...to(30) },
      { time: 0.08, scale: 3 },
    ]);
    follows(track(0.12), [0, 10], [0.04, 30]);
  });

  test('is not changed by later edits to its keyframes', async () => {
    const { emitter, track } = await ruler(10);
    const edited = keyframes([0, 10], [0.08, 30]);
    emitter.animate(edited);
    edited[1].position[0] = 90;
    follows(track(0.1), [0, 10], [0.08, 30]);
  });

  test('of 20,000 keyframes is followed to its end', async () => {
    const { emitter, track } = await ruler(10);
    emitter.animate(Array.from({ length: 20001 }, (_, step) => ({ time: step / 20000, ...to(10 + step / 400) })));
    follows(track(1.1), [0, 10], [1, 60]);
  });

  test.each([false, true])('when smooth meets its keyframes with no jump in speed (loop: %s)', async (loop) => {
    const { emitter, track } = await ruler(20);
    const points = [
      [0, 20],
      [0.4, 50],
      [1.2, 35],
      [1.6, 10],
      [2, 20],
    ];
    emitter.animate(keyframes(...points), { interpolation: 'smooth', loop });
    const metres = track(loop ? 4 : 2.001);
    for (const [time, x] of points) expect(metres[Math.round(time * RATE)]).toBeCloseTo(x, 3);
    const speeds = steps(metres.filter((_, frame) => frame % 128 === 0)).map((step) => (step * RATE) / 128);
    // Linear interpolation would jump by 94 m/s at the second keyframe.
    expect(largestStep(speeds)).toBeLessThan(5);
  });

  test.each([
    ['by 160°', -80, 80, 160],
    ['the short way past 180°', 150, -150, 60],
    ['the short way to a negated quaternion', -20, 400, 60],
  ])('turns %s at even speed', async (_, from, end, turn) => {
    const { listener, loop, render } = await stage();
    loop({ position: [0, 0, -1] });
    listener.animate([
      { time: 0, rotation: yaw(from) },
      { time: 1, rotation: yaw(end) },
    ]);
    const expected = (frame) => {
      const angle = ((from + (turn * frame) / RATE) * Math.PI) / 180;
      return pointGains([Math.sin(angle), 0, -Math.cos(angle)])[1];
    };
    expect(deviation(render(1).right, expected)).toBeLessThan(1e-4);
  });

  test('shows in read(), for pictures to follow', async () => {
    const { listener, emitter, track } = await ruler(10);
    emitter.animate(path);
    listener.animate([
      { time: 0, rotation: yaw(0) },
      { time: 0.08, rotation: yaw(90), position: [0, 2, 0] },
    ]);
    track(0.04);
    expect(emitter.read()?.position[0]).toBeCloseTo(20, 6);
    expect(listener.read()?.position[1]).toBeCloseTo(1, 6);
    expect(listener.read()?.rotation).toEqual(yaw(45).map((part) => expect.closeTo(part, 5)));
  });
});

describe('cancelMotion', () => {
  test.each([
    ['an animation', (emitter) => emitter.animate(keyframes([0, 10], [0.2, 30]), { loop: true })],
    ['a timed transform', (emitter) => emitter.setTransform(to(30), { at: 0.2 })],
  ])('holds the pose that %s has then, and drops everything after', async (_, move) => {
    const { emitter, track } = await ruler(10);
    move(emitter);
    emitter.setTransform(to(90), { at: 0.25, teleport: true });
    emitter.animate(keyframes([0, 70], [0.1, 80]), { at: 0.3 });
    emitter.cancelMotion({ at: 0.101 });
    follows(track(0.5), [0, 10], [0.101, 20.1]);
  });

  test('with no time holds the pose now, and new motion starts from there', async () => {
    const { emitter, track } = await ruler(10);
    emitter.setTransform(to(30), { at: 0.2 });
    track(0.05);
    emitter.cancelMotion();
    follows(track(0.05), [0, 15]);
    emitter.setTransform(to(5), { at: 0.2 });
    follows(track(0.15), [0, 15], [0.1, 5]);
  });
});

test('a listener riding an animated emitter hears constant gains', async () => {
  const { listener, loop, render } = await stage();
  const ride = (x, z) => [0, 1, 2, 3].map((step) => ({ time: step / 7, position: [x + 9 * step, step ** 2, z] }));
  loop({}).emitter.animate(ride(3, -4), { interpolation: 'smooth' });
  listener.animate(ride(0, 0), { interpolation: 'smooth' });
  expect(deviation(render(0.5).right, pointGains([3, 0, -4])[1])).toBeLessThan(1e-6);
});
