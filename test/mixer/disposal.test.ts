// No fade outlives its owner.

import { describe, expect, test } from 'vitest';
import { RIGHT } from '../support/hear.js';
import { largestStep, noise, peak, RATE, random } from '../support/measure.js';
import { desk, span } from './desk.js';

const LONG = { fade: 2 };
const FADES = {
  "a group's pause and resume": ({ group }) => [() => group.pause(LONG), () => group.resume(LONG)],
  'a pause and a resume': ({ playback }) => [() => playback.pause(LONG), () => playback.resume(LONG)],
  'a pause and a stop': ({ playback }) => [() => playback.pause(LONG), () => playback.stop(LONG)],
  "a group's pause and a stop": ({ group, playback }) => [() => group.pause(LONG), () => playback.stop(LONG)],
  'two seeks': ({ playback }) => [0, 0.001].map((time) => () => playback.seek(time, LONG)),
  'two switches of output': ({ renderer }) => ['mono', 'stereo'].map((output) => () => renderer.set({ output }, LONG)),
  'a teleport and a set': ({ renderer, playback }) => [
    () => renderer.listener.setTransform({ position: [-1, 0, 0] }, { teleport: true, ...LONG }),
    () => playback.set({ gain: 0 }, LONG),
  ],
};

describe.each(['an emitter', 'its group', "a one-shot's group"])('disposing of %s', (owner) => {
  test.each(Object.keys(FADES))('ends %s in 5 ms', async (name) => {
    const { renderer, dc, render } = await desk();
    const group = renderer.createGroup();
    const emitter = renderer.createEmitter({ ...RIGHT, group });
    const playback = owner.includes('one-shot')
      ? renderer.playOneShot(dc, { ...RIGHT, group, loop: true })
      : emitter.play(dc, { loop: true });
    for (const call of FADES[name]({ renderer, group, playback })) {
      render(0.05);
      call();
    }
    render(0.05);
    (owner === 'an emitter' ? emitter : group).dispose();
    const { right } = render(0.05);
    expect(right[0]).toBeGreaterThan(0.5);
    expect(largestStep(right)).toBeLessThan(0.006);
    expect(peak(span(right, 0.005))).toBe(0);
  });
});

test("a playback's stop ends the fades that it has left behind", async () => {
  const { onRight, render } = await desk();
  const playback = onRight();
  for (const call of ['pause', 'resume', 'pause', 'resume']) {
    render(0.05);
    playback[call](LONG);
  }
  playback.stop();
  expect(peak(span(render(0.05).right, 0.005))).toBe(0);
});

describe('a long fade of a pause or a seek', () => {
  const FADERS = {
    pause: ({ playback }) => playback.pause(LONG),
    seek: ({ playback }) => playback.seek(0, LONG),
    'group pause': ({ group }) => group.pause(LONG),
  };
  const ENDERS = {
    "the playback's gain": ({ playback }) => playback.set({ gain: 0 }),
    "the emitter's gain": ({ emitter }) => emitter.set({ gain: 0 }),
    "the group's pause": ({ group }) => group.pause({ fade: 0.02 }),
    "the parent's pause": ({ parent }) => parent.pause({ fade: 0.02 }),
  };
  const start = async () => {
    const { renderer, loop, render } = await desk();
    const parent = renderer.createGroup();
    const group = renderer.createGroup({ parent });
    const scene = { renderer, parent, group, render, ...loop({ ...RIGHT, group }) };
    render(0.05);
    return scene;
  };
  // A paused group postpones the calls below it.
  const pairs = Object.keys(FADERS)
    .flatMap((fader) => Object.keys(ENDERS).map((ender) => [fader, ender]))
    .filter(([fader, ender]) => !(fader === 'group pause' && ender.endsWith('gain')));

  test.each(pairs)('of a %s ends with %s, whichever is called first', async (fader, ender) => {
    for (const calls of [
      [FADERS[fader], ENDERS[ender]],
      [ENDERS[ender], FADERS[fader]],
    ]) {
      const scene = await start();
      calls[0](scene);
      scene.render(0.005);
      calls[1](scene);
      const { right } = scene.render(0.05);
      expect(right[0]).toBeGreaterThan(0.5);
      expect(largestStep(right)).toBeLessThan(0.003);
      expect(peak(span(right, 0.02))).toBe(0);
    }
  });

  test.each(['pause', 'resume'])("is not cut short by another group's %s on the same frame", async (call) => {
    const { renderer, group, render } = await start();
    group.pause(LONG);
    renderer.createGroup()[call]();
    expect(render(1).right.at(-1)).toBeCloseTo(0.5, 3);
  });
});

test("a group's filter stops ringing, though a duck of it has yet to let go", async () => {
  const { renderer, onRight, onLeft, render } = await desk();
  const [group, by] = [renderer.createGroup({ lowpass: 2 }), renderer.createGroup()];
  group.duck({ by, release: 10 });
  onRight(group);
  onLeft(by);
  render(1);
  group.dispose();
  const { right } = render(0.05);
  expect(largestStep(right)).toBeLessThan(0.002);
  expect(peak(span(right, 0.005))).toBe(0);
});

test('after any random program, disposing of everything gives silence within 0.1 s', async () => {
  let sounding = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const next = random(seed);
    const any = (items) => items[Math.floor(next() * items.length)];
    const { renderer, clip, render } = await desk({
      maxEmitters: 200,
      maxVoices: any([3, Infinity]),
      limiter: next() < 0.3,
    });
    const hiss = await clip(noise(RATE, seed));
    const sources = [hiss, renderer.createSound({ clips: [hiss], maxInstances: 2, cooldown: any([0, 0.02]) })];
    const top = renderer.createGroup();
    const groups = [top, renderer.createGroup({ parent: top }), renderer.createGroup({ parent: top })];
    const [emitters, playbacks, bodies] = [[], [], []];
    const timing = () => ({
      fade: any([0, 0.005, 0.5, 3]),
      at: any([undefined, undefined, renderer.currentTime + next() / 10]),
    });
    const position = () => [0, 1, 2].map(() => 8 * next() - 4);
    const box = () => ({ type: 'cuboid', width: 1 + 9 * next(), height: 6, depth: 1 + 9 * next() });
    const playing = () => ({ loop: next() < 0.5, ...timing() });
    const group = () => any([undefined, ...groups]);
    const create = () =>
      emitters.push(renderer.createEmitter({ position: position(), shape: any([undefined, box()]), group: group() }));
    const calls = [
      create,
      () => playbacks.push(any(emitters).play(any(sources), playing())),
      () =>
        playbacks.push(renderer.playOneShot(any(sources), { position: position(), group: any(groups), ...playing() })),
      () => playbacks.push(renderer.play(any(sources), { group: any(groups), ...playing() })),
      () => any(emitters).scatter(any(sources), { interval: 0.05 }),
      () => any(playbacks)?.[any(['pause', 'resume', 'stop'])](timing()),
      () => any(playbacks)?.seek(next(), timing()),
      () => any(groups)[any(['pause', 'resume', 'resume'])](timing()),
      () => any(groups).set({ gain: next(), lowpass: any([2, 300, Infinity]) }, timing()),
      () => groups[1].duck({ by: groups[2], release: 5 }),
      () => any(emitters).set({ gain: next(), shape: box() }, timing()),
      () =>
        any([renderer.listener, ...emitters]).setTransform({ position: position() }, { teleport: true, ...timing() }),
      () => renderer.set({ output: any(['stereo', 'headphones', 'mono']) }, timing()),
      () => bodies.push(renderer.createRoom({ shape: box(), position: position(), decay: 5, group: group() })),
      () => bodies.push(renderer.createObstacle({ shape: box(), position: position() })),
    ];
    create();
    for (let step = 0; step < 50; step++) {
      any(calls)();
      render(any([0, 0, 0.003, 0.03]));
    }
    if (peak(render(0.01).left) > 0.01) sounding++;
    const handles = [...emitters, ...groups, ...bodies].map((handle) => [next(), handle]).sort(([a], [b]) => a - b);
    for (const [, handle] of handles) handle.dispose();
    const { left, right } = render(0.15);
    expect(Math.max(peak(span(left, 0.1)), peak(span(right, 0.1))), `seed ${seed}`).toBe(0);
    expect(renderer.stats).toMatchObject({ emitters: 0, mixedVoices: 0, virtualVoices: 0 });
    renderer.dispose();
  }
  expect(sounding).toBeGreaterThan(40);
});
