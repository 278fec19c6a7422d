import { describe, expect, test } from 'vitest';
import { loadScene } from '../../src/scene/index.js';
import { clockSignal, desk, frameAt, onBoth, onsets, span } from '../mixer/desk.js';
import { RIGHT, through } from '../support/hear.js';
import { deviation, impulse, largestKink, largestStep, peak, RATE, response, tone } from '../support/measure.js';

/** Of a second-order Butterworth low-pass by the bilinear transform. */
const lowpassGain = (hertz, corner) =>
  1 / Math.hypot(1, (Math.tan((Math.PI * hertz) / RATE) / Math.tan((Math.PI * corner) / RATE)) ** 2);
const highpassGain = (hertz, corner) => lowpassGain(corner, hertz);

describe('filters', () => {
  onBoth("an emitter's two and a group's high-pass have Butterworth's response", async ({ renderer, clip, render }) => {
    const click = await clip(Float32Array.from({ length: 8000 }, (_, frame) => impulse()[frame] ?? 0));
    renderer.playOneShot(click, { ...RIGHT, lowpass: 3000, highpass: 300 });
    renderer.play(click, { pan: -1, group: renderer.createGroup({ highpass: 1000 }) });
    const { left, right } = render(0.15);
    for (const hertz of [50, 300, 1000, 3000, 12_000]) {
      expect(response(right, hertz).gain).toBeCloseTo(lowpassGain(hertz, 3000) * highpassGain(hertz, 300), 3);
      expect(response(left, hertz).gain).toBeCloseTo(highpassGain(hertz, 1000), 3);
    }
  });

  test.each(['emitter', 'group'])(
    'those of an %s come and go with no click, and leave the samples as they were',
    async (kind) => {
      const { renderer, clip, loop, render } = await desk();
      const group = renderer.createGroup();
      const { emitter } = loop({ ...RIGHT, group }, await clip(tone(200)));
      const target = kind === 'group' ? group : emitter;
      target.set({ highpass: 2000 }, { at: 0.1003 });
      target.set({ highpass: 0, lowpass: 40 }, { at: 0.3, fade: 0.1 });
      target.set({ lowpass: Infinity }, { at: 0.6007 });
      const { right } = render(1);
      expect(peak(span(right, 0.2, 0.3))).toBeCloseTo(highpassGain(200, 2000), 3);
      expect(peak(span(right, 0.55, 0.6))).toBeCloseTo(lowpassGain(200, 40), 3);
      expect(largestKink(right)).toBeLessThan(0.01);
      expect(deviation(span(right, 0.7), span(tone(200), 0.7))).toBeLessThan(1e-6);
    },
  );
});

describe("a group's rate", () => {
  onBoth(
    'multiplies down the tree, for heard and virtual playbacks alike, and moves no scheduled time',
    async ({ renderer, clip, onLeft, onRight, render }) => {
      const world = renderer.createGroup();
      const inner = renderer.createGroup({ parent: world, rate: 2 });
      const clock = await clip(clockSignal(3));
      const heard = onRight(inner, {}, clock);
      const silent = onLeft(inner, { gain: 0 }, clock);
      world.set({ rate: 0.25 }, { at: 0.2001, fade: 0.4 });
      silent.set({ gain: 1 }, { at: 0.8, fade: 0 });
      heard.stop({ at: 0.9, fade: 0 });
      const { left, right } = render(1);
      const rate = through([0.2001, 2], [0.6001, 0.5]);
      const positions = [0];
      for (let frame = 0; frame < RATE; frame++) positions.push(positions[frame] + rate(frame) / RATE);
      expect(deviation(span(right, 0.01, 0.9), (frame) => positions[frame + 480])).toBeLessThan(2e-4);
      expect(deviation(span(left, 0.8, 0.9), span(right, 0.8, 0.9))).toBeLessThan(2e-6);
      expect(silent.read().position).toBeCloseTo(positions[RATE], 6);
      expect(peak(span(right, 0.9))).toBe(0);
    },
  );

  onBoth('lets a clip that nobody hears end on time', async ({ renderer, clip, render }) => {
    const group = renderer.createGroup();
    const playback = renderer.play(await clip(clockSignal(1)), { group, gain: 0 });
    group.set({ rate: 4 }, { at: 0.2, fade: 0 });
    render(0.399);
    expect(playback.read().state).toBe('playing');
    render(0.002);
    expect(playback.read().state).toBe('ended');
  });
});

describe('cancel', () => {
  onBoth(
    'drops stops, seeks, pauses and changes from its time on, but not the start or later calls',
    async ({ clip, onRight, render }) => {
      const playback = onRight(undefined, { at: 0.1 }, await clip(clockSignal()));
      playback.cancel();
      playback.set({ gain: 0.5 }, { at: 0.2, fade: 0 });
      playback.seek(0.9, { at: 0.3 });
      playback.pause({ at: 0.4 });
      playback.stop({ at: 0.5 });
      playback.cancel({ at: 0.3 });
      playback.set({ gain: 1 }, { at: 0.6, fade: 0 });
      const expected = (frame) =>
        Math.max(0, frame / RATE - 0.1) * (frame >= frameAt(0.2) && frame < frameAt(0.6) ? 0.5 : 1);
      expect(deviation(render(0.8).right, expected)).toBeLessThan(1e-6);
    },
  );

  onBoth("holds a stop's fade, from which the gain can be brought back", ({ onRight, render }) => {
    const playback = onRight();
    playback.stop({ at: 0.1, fade: 0.4 });
    render(0.3);
    playback.cancel();
    playback.set({ gain: 1 }, { at: 0.6, fade: 0.1 });
    expect(deviation(render(0.5).right, through([0.3, 0.5], [0.4, 1]))).toBeLessThan(1e-5);
  });

  onBoth("holds an emitter's and a group's fades", ({ renderer, loop, onLeft, render }) => {
    const group = renderer.createGroup();
    onLeft(group);
    for (const target of [group, loop(RIGHT).emitter]) {
      target.set({ gain: 0 }, { at: 0.1, fade: 0.4 });
      target.set({ gain: 3 }, { at: 0.6 });
      if (target === group) group.pause({ at: 0.55 });
      target.cancel({ at: 0.2001 });
    }
    const { left, right } = render(0.8);
    for (const side of [left, right]) expect(deviation(side, through([0.1, 1], [0.2001, 0.74974]))).toBeLessThan(1e-4);
  });

  onBoth("drops and holds a playback's pan", ({ onLeft, render }) => {
    const playback = onLeft();
    playback.set({ pan: 1 }, { at: 0.1, fade: 0.4 });
    playback.set({ pan: 1 }, { at: 0.6 });
    playback.cancel({ at: 0.3 });
    const { left, right } = render(0.8);
    for (const side of [left, right]) expect(deviation(span(side, 0.31), Math.SQRT1_2)).toBeLessThan(1e-4);
  });

  describe.each([
    ['at once', {}],
    ['scheduled', { at: 0.1 }],
  ])('leaves the fade of a later call, %s, to run through its time', (_, timing) => {
    test.each(['stop', 'playback', 'emitter', 'group'])('%s', async (kind) => {
      const { renderer, loop, render } = await desk();
      const group = renderer.createGroup();
      const { emitter, playback } = loop({ ...RIGHT, group });
      const target = { emitter, group }[kind] ?? playback;
      target.cancel({ at: 0.3 });
      render(timing.at ? 0 : 0.1);
      if (kind === 'stop') target.stop({ ...timing, fade: 0.4 });
      else target.set({ gain: 0 }, { ...timing, fade: 0.4 });
      const { right } = render(timing.at ? 0.6 : 0.5);
      expect(deviation(right.subarray(-frameAt(0.5)), through([0, 1], [0.4, 0]))).toBeLessThan(1e-4);
      expect(playback.read().state).toBe(kind === 'stop' ? 'ended' : 'playing');
    });
  });

  onBoth('holds an earlier stop under a later change of gain', ({ onRight, render }) => {
    const playback = onRight();
    playback.stop({ fade: 0.4 });
    playback.cancel({ at: 0.2 });
    playback.set({ gain: 3 }, { fade: 0.4 });
    expect(deviation(span(render(0.6).right, 0.2), through([0, 1], [0.2, 3]))).toBeLessThan(1e-4);
  });

  onBoth('does not keep a playback from a later and slower stop', ({ onRight, render }) => {
    const playback = onRight();
    playback.stop({ fade: 0.3 });
    playback.cancel({ at: 0.2 });
    playback.stop({ fade: 0.4 });
    expect(peak(span(render(0.6).right, 0.4))).toBe(0);
  });

  onBoth('on the frame of a start leaves its fade-in', ({ onLeft, onRight, render }) => {
    onLeft(undefined, { fade: 0.2 }).cancel();
    onRight(undefined, { at: 0.1, fade: 0.2 }).cancel({ at: 0.1 });
    const { left, right } = render(0.4);
    for (const side of [left, span(right, 0.1)]) expect(deviation(side, through([0, 0], [0.2, 1]))).toBeLessThan(1e-4);
  });

  onBoth('does not keep what a disposal is fading out', ({ loop, render }) => {
    const { emitter, playback } = loop(RIGHT);
    playback.cancel({ at: 0.102 });
    render(0.1);
    emitter.dispose();
    expect(peak(span(render(0.1).right, 0.01))).toBe(0);
  });

  onBoth('of two stops that lie ahead, the later call counts', ({ onLeft, onRight, render }) => {
    const [first, second] = [onLeft(), onRight()];
    for (const at of [0.1, 0.2]) first.stop({ at, fade: 0 });
    for (const at of [0.2, 0.1]) second.stop({ at, fade: 0 });
    const { left, right } = render(0.3);
    expect([onsets(left).length, onsets(right).length]).toEqual([frameAt(0.2), frameAt(0.1)]);
  });
});

onBoth(
  'a loop moves while it plays, and crosses over if its end has been passed',
  async ({ clip, onRight, render }) => {
    const playback = onRight(undefined, { loopEnd: 0.2 }, await clip(clockSignal()));
    playback.set({ loopStart: 0.4, loopEnd: 0.6 }, { at: 0.1 });
    playback.set({ loopStart: 0.1, loopEnd: 0.3 }, { at: 0.75 });
    const { right } = render(1.2);
    const expected = { 0.5: 0.5, 0.7: 0.5, 0.8: 0.2, 0.95: 0.15, 1.15: 0.15 };
    for (const [time, position] of Object.entries(expected)) expect(right[frameAt(+time)]).toBeCloseTo(position, 5);
    expect(largestStep(span(right, 0.74, 0.76))).toBeLessThan(0.003);
  },
);

describe('delay', () => {
  const far = { position: [686, 0, 0], refDistance: 1000, delay: 1 };

  onBoth('starts a playback when its sound has come, wherever the emitter has gone', ({ renderer, click, render }) => {
    const emitter = renderer.createEmitter(far);
    const playback = emitter.play(click, { at: 0.1 });
    emitter.setTransform({ position: [900, 0, 0] }, { at: 1, teleport: true });
    renderer.playOneShot(click, { ...far, delay: 0.5, shape: { type: 'sphere', radius: 343 }, spread: 0 });
    emitter.play(click).stop({ at: 1 });
    expect(onsets(render(2).right)).toEqual([frameAt(0.5)]);
    expect(playback.read().state).toBe('scheduled');
    expect(onsets(render(0.5).right)).toEqual([frameAt(0.1)]);
  });

  test.each([
    [-343, 3],
    [343, 1],
    [680, 0.8],
  ])('a listener that teleports to %d m hears the shot once, at %d s', async (x, time) => {
    const { renderer, listener, click, render } = await desk();
    renderer.playOneShot(click, far);
    listener.setTransform({ position: [x, 0, 0] }, { at: 0.8, teleport: true });
    expect(onsets(render(3.1).right)).toEqual([frameAt(time)]);
  });

  onBoth('waits while its group is paused', ({ renderer, click, render }) => {
    const group = renderer.createGroup();
    renderer.playOneShot(click, { ...far, group });
    group.pause({ at: 1 });
    group.resume({ at: 1.5 });
    expect(onsets(render(3).right)).toEqual([frameAt(2.5)]);
  });

  onBoth('counts a setting and a move that were called for just before the play', ({ renderer, click, render }) => {
    const pooled = renderer.createEmitter({ ...RIGHT, refDistance: 1000 });
    render(0.1);
    pooled.set({ delay: 1 });
    pooled.setTransform({ position: [171.5, 0, 0] });
    pooled.play(click);
    expect(onsets(render(0.6).right)).toEqual([frameAt(0.5)]);
  });

  test.each([false, true])('follows the path round a wall (just moved there: %s)', async (moved) => {
    const { renderer, dc, render } = await desk();
    renderer.createObstacle({
      shape: { type: 'cuboid', width: 0.1, height: 60, depth: 60 },
      position: [10, 0, 0],
      material: 'opaque',
    });
    await renderer.flush();
    const pooled = renderer.createEmitter({ ...RIGHT, refDistance: 100, delay: 1 });
    render(0.5);
    pooled.setTransform({ position: [20, 0, 0] });
    if (moved) pooled.play(dc);
    else renderer.playOneShot(dc, { position: [20, 0, 0], refDistance: 100, delay: 1 });
    const { left, right } = render(0.3);
    expect(Math.min(...onsets(left), ...onsets(right)) / RATE).toBeCloseTo((2 * Math.hypot(10, 30)) / 343, 2);
  });
});

test('bad values get a clear error and change nothing', async () => {
  const { renderer, dc, loop, render } = await desk();
  const group = renderer.createGroup();
  const { emitter, playback } = loop({ ...RIGHT, group }, dc, { tempo: { bpm: 90 } });
  const calls = {
    lowpass: () => emitter.set({ gain: 0, lowpass: 0 }),
    highpass: () => group.set({ gain: 0, highpass: Infinity }),
    delay: () => emitter.set({ gain: 0, delay: -1 }),
    rate: () => group.set({ gain: 0, rate: 0 }),
    loopStart: () => playback.set({ gain: 0, loopStart: 5 }),
    fade: () => playback.cancel({ fade: 1 }),
    'tempo.bpm': () => emitter.play(dc, { tempo: { bpm: 0 } }),
    beats: () => playback.next(0),
    unit: () => playback.next('phrase'),
    'no tempo': () => renderer.play(dc, { gain: 0 }).next('bar'),
  };
  for (const [word, call] of Object.entries(calls)) expect(call).toThrow(word);
  expect(deviation(render(0.1).right, 1)).toBeLessThan(1e-6);
});

test('a scene file says what the calls do', async () => {
  const [loaded, made] = [await desk(), await desk()];
  const audio = { sampleRate: RATE, channels: [tone(440)] };
  const settings = { position: [30, 0, 0], delay: 1, lowpass: 900, highpass: 200 };
  const options = { loop: true, tempo: { bpm: 100 } };
  const playbacks = [{ clip: 'a', ...options, changes: [{ at: 0.2, loopEnd: 0.0503 }] }];
  const scene = {
    version: 1,
    clips: { a: 'a' },
    groups: { slow: { rate: 0.5, highpass: 100 } },
    emitters: { radio: { ...settings, group: 'slow', playbacks, changes: [{ at: 0.3, lowpass: 'Infinity' }] } },
  };
  await loadScene(loaded.renderer, JSON.stringify(scene), { resolveClip: () => audio });
  const group = made.renderer.createGroup(scene.groups.slow);
  const { emitter, playback } = made.loop({ ...settings, group }, await made.renderer.createClip(audio), options);
  playback.set({ loopEnd: 0.0503 }, { at: 0.2 });
  emitter.set({ lowpass: Infinity }, { at: 0.3 });
  const { right } = made.render(0.5);
  expect(peak(right)).toBeGreaterThan(0.02);
  expect(deviation(loaded.render(0.5).right, right)).toBe(0);
});
