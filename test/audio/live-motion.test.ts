import { describe, expect, test } from 'vitest';
import { gameFrames, ruler, stage, TRANSPORTS, through, yaw } from '../support/hear.js';
import { deviation, figure, join, largestStep, RATE, random, steps } from '../support/measure.js';
import { pointGains } from './oracle.js';

const to = (x: number) => ({ position: [x, 0, 0] });

describe.each(TRANSPORTS)('a live transform over %s', (transport) => {
  test("snaps until the body's own first frame", async () => {
    const { renderer, listener, loop, render } = await stage({ transport });
    listener.setTransform(to(100));
    render(0.0101);
    const { emitter } = loop(to(-500));
    emitter.setTransform(to(7));
    emitter.setTransform(to(104));
    expect(deviation(render(0.05).right, 0.25)).toBeLessThan(1e-6);
    expect(renderer.transport).toBe(transport);
  });

  test.each([0, 1, 64, 127])('written %d frames into a quantum is heard within the next', async (offset) => {
    const { emitter, track } = await ruler(10, { transport });
    track((1280 + offset) / RATE);
    emitter.setTransform(to(20));
    const metres = track(0.15);
    expect(metres[0]).toBeCloseTo(10, 1);
    expect(metres[130]).toBeGreaterThan(10.001);
    expect(largestStep(metres)).toBeLessThan(0.05);
    expect(metres[0.11 * RATE]).toBeCloseTo(20, 3);
  });

  test('wins over older ones, field by field', async () => {
    const { emitter, track } = await ruler(10, { transport });
    track(0.01);
    emitter.setTransform({ position: [90, 0, 0], scale: 3 });
    emitter.setTransform(to(20));
    emitter.setTransform({ rotation: yaw(180) });
    expect(Math.max(...track(0.15))).toBeCloseTo(20, 3);
    expect(emitter.read()).toMatchObject({ position: [20, 0, 0], scale: [3, 3, 3] });
  });

  test('leaves alone the bodies that it does not name', async () => {
    const { renderer, emitter, track } = await ruler(10, { transport });
    const other = renderer.createEmitter();
    for (const x of [20, 30, 40]) {
      emitter.setTransform(to(x));
      track(0.12);
      for (let write = 0; write < 4; write++) {
        other.setTransform(to(write));
        expect(deviation(track(0.01), x)).toBeLessThan(1e-3);
      }
    }
  });

  test('drops all scheduled motion', async () => {
    const { emitter, track } = await ruler(10, { transport });
    emitter.animate(
      [
        { time: 0, ...to(10) },
        { time: 0.1, ...to(30) },
      ],
      { loop: true },
    );
    emitter.setTransform(to(90), { at: 0.3, teleport: true });
    track(0.05);
    emitter.setTransform(to(50));
    const metres = track(0.4);
    expect(metres[0]).toBeCloseTo(20, 1);
    expect(deviation(metres.subarray(0.11 * RATE), 50)).toBeLessThan(1e-3);
  });

  test('keeps the position that scheduled motion reached, when it leaves position out', async () => {
    const { emitter, track } = await ruler(10, { transport });
    emitter.setTransform(to(15));
    emitter.animate([
      { time: 0, ...to(15) },
      { time: 0.04, ...to(30) },
    ]);
    track(0.1);
    emitter.setTransform({ rotation: yaw(10) });
    expect(deviation(track(0.15), 30)).toBeLessThan(1e-3);
  });

  test('and a scheduled one apply in call order', async () => {
    const { emitter, track } = await ruler(10, { transport });
    track(0.04);
    emitter.setTransform(to(80), { at: 0.08, teleport: true });
    emitter.setTransform(to(20));
    emitter.setTransform(to(40), { at: 0.24, teleport: true, fade: 0 });
    track(0.16);
    expect(deviation(track(0.1), through([0.04, 20], [0.04, 40]))).toBeLessThan(1e-3);
    emitter.setTransform(to(70));
    emitter.setTransform(to(5), { teleport: true, fade: 0 });
    expect(deviation(track(0.15), 5)).toBeLessThan(1e-3);
  });

  test.each([20, 30, 60, 144])('at %d Hz becomes steady motion, less than two writes behind', async (hertz) => {
    const { renderer, emitter, track } = await ruler(10, { transport });
    const pieces = Array.from({ length: 2 * hertz }, () => {
      emitter.setTransform(to(10 + 20 * renderer.currentTime));
      return Float32Array.from(track(1 / hertz));
    });
    const metres = join(pieces).subarray(1.5 * RATE);
    const speeds = steps(metres.filter((_, frame) => frame % 128 === 0)).map((step) => (step * RATE) / 128);
    expect(figure(`writes at ${hertz} Hz, speed ripple as a share`, deviation(speeds, 20) / 20)).toBeLessThan(0.25);
    const behind = 1.5 - (metres[0] - 10) / 20;
    expect(figure(`writes at ${hertz} Hz, lag in ms`, 1000 * behind)).toBeLessThan(2000 / hertz);
  });

  test('keeps a listener who rides an emitter at constant gains', async () => {
    const { listener, loop, drive } = await stage({ transport });
    const { emitter } = loop({});
    const next = random(3);
    const { left, right } = drive(
      gameFrames(60).map((seconds) => seconds * (0.3 + 1.5 * next())),
      (time) => {
        const [x, y] = [40 * time, 5 * Math.sin(9 * time)];
        emitter.setTransform({ position: [x + 3, y, -4] });
        listener.setTransform({ position: [x, y, 0] });
      },
    );
    expect(deviation(left, pointGains([3, 0, -4])[0])).toBeLessThan(1e-6);
    expect(deviation(right, pointGains([3, 0, -4])[1])).toBeLessThan(1e-6);
  });
});
