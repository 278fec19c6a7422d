// Calls that are made while their clock stands: in a paused group, or a suspended context.

import { describe, expect, test } from 'vitest';
import { createRig } from '../protocol/rig.js';
import { RIGHT } from '../support/hear.js';
import { deviation, peak, RATE, random } from '../support/measure.js';
import { desk, frameAt, onsets } from './desk.js';

/** `tick` ends a run of the game's code and lets time pass, and `resume` gives the right channel from then on. */
const STANDSTILLS = {
  async 'a paused group'() {
    const { renderer, render } = await desk({ maxEmitters: 200 });
    const parent = renderer.createGroup();
    parent.pause();
    const resume = (seconds) => {
      parent.resume({ fade: 0 });
      return render(seconds).right;
    };
    return { renderer, group: renderer.createGroup({ parent }), tick: render, resume };
  },
  async 'a suspended context'() {
    const { renderer, commit, block } = await createRig({ maxEmitters: 200 });
    let suspended = true;
    Object.defineProperty(renderer, 'suspended', { get: () => suspended });
    const resume = (seconds) => {
      suspended = false;
      commit();
      return block(0, frameAt(seconds));
    };
    return { renderer, group: undefined, tick: commit, resume };
  },
};

const level = (renderer, seconds, value = 1) =>
  renderer.createClip({ sampleRate: RATE, channels: [new Float32Array(frameAt(seconds)).fill(value)] });

describe.each(Object.keys(STANDSTILLS))('in %s', (name) => {
  const open = STANDSTILLS[name];

  test.each([
    ['one-shots', ({ renderer, clip, group, at }) => renderer.playOneShot(clip, { ...RIGHT, group, at })],
    ['sounds', ({ renderer, sound, group, at }) => renderer.playOneShot(sound, { ...RIGHT, group, at })],
    [
      'new sounds of one clip',
      ({ renderer, clip, group, at }) =>
        renderer.playOneShot(renderer.createSound({ clips: [clip] }), { ...RIGHT, group, at }),
    ],
    ['unplaced plays', ({ renderer, clip, group, at }) => renderer.play(clip, { pan: 1, group, at })],
    ["an emitter's plays", ({ emitter, clip, at }) => emitter.play(clip, { at })],
    ['stopped loops', ({ emitter, clip, at }) => emitter.play(clip, { loop: true, at }).stop({ at: at && at + 0.1 })],
  ])('300 %s leave only the latest, with or without `at`', async (_, play) => {
    for (const timed of [false, true]) {
      const { renderer, group, tick, resume } = await open();
      const clip = await level(renderer, 0.5);
      const sound = renderer.createSound({ clips: [clip] });
      const emitter = renderer.createEmitter({ ...RIGHT, group });
      const next = random(1);
      for (let shot = 0; shot < 300; shot++) {
        tick(0.01);
        const at = timed ? renderer.currentTime + 0.04 + 0.02 * next() : undefined;
        play({ renderer, group, clip, sound, emitter, at });
      }
      const heard = peak(resume(0.3));
      expect(heard).toBeLessThan(1.001);
      if (timed) expect(heard).toBeGreaterThan(0.999);
    }
  });

  test('a level that is set up over many runs of code plays whole', async () => {
    const { renderer, group, tick, resume } = await open();
    const [hum, click] = [await level(renderer, 0.01), await level(renderer, 1 / RATE, 1000)];
    for (let step = 0; step < 20; step++) {
      tick(0.2);
      renderer.createEmitter({ ...RIGHT, group }).play(hum, { loop: true });
      renderer.playOneShot(await level(renderer, 0.5, 2), { ...RIGHT, group });
    }
    for (let note = 1; note <= 40; note++)
      renderer.play(click, { pan: 1, group, at: renderer.currentTime + note / 100 });
    tick(5);
    const expected = (frame) => 60 + (frame > 0 && frame <= 19200 && frame % 480 === 0 ? 1000 : 0);
    expect(deviation(resume(0.45), expected)).toBeLessThan(1e-3);
  });

  test.each([false, true])('scatters that are given an end leave the latest (in a later run: %s)', async (later) => {
    const { renderer, group, tick, resume } = await open();
    const [clip, emitter] = [await level(renderer, 0.1), renderer.createEmitter({ ...RIGHT, group })];
    for (let turn = 0; turn < 150; turn++) {
      const scatter = emitter.scatter(clip, { interval: 1 });
      if (later) tick(0.01);
      scatter.stop({ at: renderer.currentTime + 0.1 });
      tick(0.01);
    }
    expect(peak(resume(0.2))).toBeCloseTo(1, 3);
  });

  test.each([1, 2, 3, 4, 5])('one-shots with random delays leave the latest (seed %d)', async (seed) => {
    const { renderer, group, tick, resume } = await open();
    const [clip, next] = [await level(renderer, 0.5), random(seed)];
    for (let shot = 0; shot < 100; shot++) {
      tick(0.016);
      renderer.playOneShot(clip, { ...RIGHT, group, at: renderer.currentTime + 0.3 * next() });
    }
    expect(peak(resume(0.5))).toBeCloseTo(1, 3);
  });

  test('a sequence stays whole among one-shots of its clip with random delays', async () => {
    const { renderer, group, tick, resume } = await open();
    const [clip, next] = [await level(renderer, 1), random(7)];
    const play = (delay, gain) => renderer.play(clip, { pan: 1, group, gain, at: renderer.currentTime + delay });
    for (let shot = 0; shot < 100; shot++) {
      tick(0.016);
      if (shot === 10) for (let note = 1; note <= 5; note++) play(note / 20, 100);
      else play(0.3 * next(), 1);
    }
    expect(resume(0.5).at(-1)).toBeCloseTo(501, 2);
  });

  test('bursts of three leave only the latest', async () => {
    const { renderer, group, tick, resume } = await open();
    const clip = await level(renderer, 1);
    for (let burst = 0; burst < 100; burst++) {
      tick(0.1);
      const start = renderer.currentTime + 0.1;
      for (let shot = 0; shot < 3; shot++) renderer.play(clip, { pan: 1, group, at: start + shot / 10 });
    }
    expect(resume(0.6).at(-1)).toBeCloseTo(3, 3);
  });

  test('a sequence with a run of code for each note plays whole', async () => {
    const { renderer, group, tick, resume } = await open();
    const clip = await level(renderer, 2);
    for (let note = 1; note <= 10; note++) {
      renderer.play(clip, { pan: 1, group, at: renderer.currentTime + note / 10 });
      tick(0.1);
    }
    expect(resume(1.1).at(-1)).toBeCloseTo(10, 3);
  });

  test('one-shots of one run all play from different positions, but not from one', async () => {
    for (const [spacing, expected] of [
      [0.01, 20],
      [0, 4],
    ]) {
      const { renderer, group, resume } = await open();
      const clip = await level(renderer, 0.5);
      for (let shot = 0; shot < 20; shot++)
        renderer.playOneShot(clip, { position: [1 + spacing * shot, 0, 0], refDistance: 2, group });
      expect(resume(0.1).at(-1)).toBeCloseTo(expected, 2);
    }
  });

  test.each([
    [2, 2],
    [100, 1],
  ])('of %d plays with one `at` and different rates, in a run each, %d sound', async (count, expected) => {
    const { renderer, group, tick, resume } = await open();
    const [clip, at] = [await level(renderer, 2), renderer.currentTime + 0.2];
    for (let part = 0; part < count; part++) {
      renderer.play(clip, { pan: 1, group, at, rate: 1 + part / 100 });
      tick(0.0002);
    }
    expect(resume(0.4).at(-1)).toBeCloseTo(expected, 1);
  });

  test('two sounds that pitch one clip differently both play', async () => {
    const { renderer, group, tick, resume } = await open();
    const clips = [await level(renderer, 2)];
    for (const rate of [1, 2]) {
      renderer.play(renderer.createSound({ clips, rate }), { pan: 1, group });
      tick(0.1);
    }
    expect(resume(0.1).at(-1)).toBeCloseTo(2, 1);
  });

  test('a chord of twelve notes from one clip plays whole', async () => {
    const { renderer, group, tick, resume } = await open();
    const clip = await level(renderer, 0.5);
    const at = renderer.currentTime + 0.1;
    for (let note = 0; note < 12; note++) renderer.play(clip, { pan: 1, group, at, rate: 2 ** (note / 12) });
    tick(1);
    expect(resume(0.2).at(-1)).toBeCloseTo(12, 1);
  });

  test('a roll and a second part play whole, when each bar is scheduled by a run of its own', async () => {
    const { renderer, group, tick, resume } = await open();
    const clip = await level(renderer, 4);
    const start = renderer.currentTime + 0.2;
    for (const rate of [1, 2]) {
      for (let bar = 0; bar < 2; bar++) {
        for (let hit = 0; hit < 8; hit++)
          renderer.play(clip, { pan: 1, group, rate, at: start + 0.04 * (8 * bar + hit) });
        tick(0.003);
      }
    }
    expect(resume(1).at(-1)).toBeCloseTo(32, 1);
  });

  test('sprites are repeats if they mostly overlap, and not if they lie side by side', async () => {
    const { renderer, group, tick, resume } = await open();
    const clip = await level(renderer, 1);
    const next = random(3);
    for (let shot = 0; shot < 300; shot++) {
      tick(0.01);
      renderer.playOneShot(clip, { ...RIGHT, group, offset: 0.3 * (shot % 3) + 0.1 * next(), duration: 0.3 });
    }
    expect(resume(0.1).at(-1)).toBeCloseTo(3, 3);
  });

  test('what is faded out before it could start is never heard', async () => {
    const { renderer, group, tick, resume } = await open();
    for (const loop of [true, false, true]) {
      const track = renderer.play(await level(renderer, 2), { pan: 1, group, loop });
      tick(0.1);
      track.stop({ fade: 1 });
    }
    expect(peak(resume(0.1))).toBe(0);
  });

  test('a stream of timed moves and settings leaves the latest of each', async () => {
    const { renderer, group, tick, resume } = await open();
    const emitter = renderer.createEmitter({ ...RIGHT, group });
    emitter.play(await level(renderer, 0.01), { loop: true });
    const next = random(2);
    for (let step = 1; step <= 2000; step++) {
      tick(0.002);
      const at = renderer.currentTime + 0.08 + 0.04 * next();
      emitter.setTransform({ position: [step / 500, 0, 0] }, { at });
      emitter.set({ gain: step / 1000 }, { at });
      if (step === 1) emitter.set({ refDistance: 2 }, { at });
    }
    tick(0);
    await renderer.session.report(0);
    expect(renderer.session.waitingEvents).toBe(3);
    expect(resume(0.2).at(-1)).toBeCloseTo((2 * 2) / 4, 5);
  });

  test('changes that are scheduled ahead all happen, however they are spread over runs of code', async () => {
    const { renderer, group, tick, resume } = await open();
    const emitter = renderer.createEmitter({ ...RIGHT, group, gain: 0 });
    emitter.play(await level(renderer, 0.01), { loop: true });
    for (const time of [0.1, 0.2, 0.3]) {
      const at = renderer.currentTime + time;
      emitter.set({ gain: 1 }, { at, fade: 0 });
      emitter.set({ gain: 0 }, { at: at + 1 / RATE, fade: 0 });
      tick(1);
    }
    expect(onsets(resume(0.4))).toEqual([0.1, 0.2, 0.3].map(frameAt));
  });
});

test('in a paused group, one clip from one emitter after another leaves the latest, until that would have ended', async () => {
  for (const [wait, expected] of [
    [0, 1],
    [1, 0],
  ]) {
    const { renderer, group, tick, resume } = await STANDSTILLS['a paused group']();
    const clip = await level(renderer, 0.5);
    for (let shot = 0; shot < 30; shot++) {
      tick(0.1);
      renderer.createEmitter({ ...RIGHT, group }).play(clip);
    }
    tick(wait);
    expect(peak(resume(0.1))).toBeCloseTo(expected, 5);
  }
});

test.each([
  [8, 1, 0.1],
  [20, 0.06, 2],
])('a level of %d emitters, set up %d s apart with one clip of %d s, plays whole', async (count, gap, seconds) => {
  const { renderer, group, tick, resume } = await STANDSTILLS['a paused group']();
  const clip = await level(renderer, seconds);
  for (let step = 0; step < count; step++) {
    renderer.createEmitter({ ...RIGHT, group }).play(clip);
    tick(gap);
  }
  tick(3);
  expect(peak(resume(0.05))).toBeCloseTo(count, 3);
});

test.each(['dispose', 'stop'])('a new emitter for each shot leaves the latest, with a later %s()', async (end) => {
  const { renderer, group, tick, resume } = await STANDSTILLS['a paused group']();
  const [clip, shots] = [await level(renderer, 0.5), []];
  for (let shot = 0; shot < 8; shot++) {
    tick(0.1);
    shots[shot - 5]?.[end]();
    const emitter = renderer.createEmitter({ ...RIGHT, group });
    const playback = emitter.play(clip);
    shots.push(end === 'stop' ? playback : emitter);
  }
  expect(peak(resume(0.1))).toBeCloseTo(1, 3);
});

test.each([
  ['a stop', ({ playback }) => playback.stop({ fade: 1 })],
  ["its emitter's disposal", ({ emitter }) => emitter.dispose()],
  ["its group's disposal", ({ group }) => group.dispose()],
])('a level that is restarted in a long pause, after %s, waits and plays once', async (name, end) => {
  for (const placed of name.includes('emitter') ? [true] : [true, false]) {
    const { renderer, group: parent, tick, resume } = await STANDSTILLS['a paused group']();
    const clip = await level(renderer, 0.5);
    for (let restart = 1; restart <= 4; restart++) {
      const group = renderer.createGroup({ parent });
      const emitter = renderer.createEmitter({ ...RIGHT, group });
      const playback = placed ? emitter.play(clip) : renderer.play(clip, { pan: 1, group });
      tick(1);
      if (restart < 4) end({ group, emitter, playback });
    }
    expect(peak(resume(0.1))).toBeCloseTo(1, 3);
  }
});

test.each([false, true])(
  'of scheduled crossfades in a pause, only the last track plays (cancelled: %s)',
  async (cancels) => {
    const { renderer, group, tick, resume } = await STANDSTILLS['a paused group']();
    const tracks = [];
    for (let track = 1; track <= 8; track++) {
      const [clip, at] = [await level(renderer, 0.5, track), renderer.currentTime + 0.1];
      tracks.at(-1)?.stop({ at, fade: 1 });
      tracks.push(renderer.play(clip, { pan: 1, group, at, loop: true }));
      tick(0.3);
    }
    if (cancels) tracks[0].cancel();
    expect(peak(resume(0.2))).toBeCloseTo(cancels ? 9 : 8, 3);
  },
);

test('a crowd that walks on through a pause leaves only its latest step', async () => {
  const { renderer, group, tick, resume } = await STANDSTILLS['a paused group']();
  const clip = await level(renderer, 0.5);
  const crowd = Array.from({ length: 6 }, () => renderer.createEmitter({ ...RIGHT, group }));
  for (let step = 0; step < 30; step++) {
    tick(0.07);
    crowd[step % 6].play(clip);
  }
  expect(peak(resume(0.1))).toBeCloseTo(1, 3);
});

test('repeats overlap as usual before a scheduled pause, and after a scheduled resume', async () => {
  const { renderer, render } = await desk();
  const [group, clip] = [renderer.createGroup(), await level(renderer, 2)];
  group.resume({ at: 0.65 });
  group.pause({ at: 0.25 });
  const heard = Array.from({ length: 10 }, () => {
    renderer.playOneShot(clip, { ...RIGHT, group });
    return Math.round(render(0.1).right.at(-1));
  });
  expect(heard).toEqual([1, 2, 0, 0, 0, 0, 4, 5, 6, 7]);
});
