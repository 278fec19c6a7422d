/** Random API calls against a model of which handles are alive, on both transports and in random render() splits. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasResolved, stage } from '../support/hear.js';
import { deviation, join, noise, peak, RATE, random } from '../support/measure.js';
import { SHAPES } from './shapes.js';

const MAX_EMITTERS = 6;

const number = (min, max) =>
  fc.oneof(
    fc.constantFrom(min, max),
    fc.integer({ min: 0, max: 997 }).map((step) => min + ((max - min) * step) / 997),
  );
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const vector = (reach) => fc.tuple(number(-reach, reach), number(-reach, reach), number(-reach, reach));
const transform = some({
  position: fc.oneof(vector(0.3), vector(5), vector(300)),
  rotation: vector(2).map((axis) => [...axis, 1].map((part) => part / Math.hypot(...axis, 1))),
  scale: fc.oneof(vector(2), number(0, 3)),
});
const settings = some({
  shape: fc.constantFrom({ type: 'point' }, ...SHAPES),
  gain: number(0, 2),
  distanceModel: fc.constantFrom('inverse', 'linear', 'exponential', [
    [1, 1],
    [20, 0],
  ]),
  refDistance: number(0, 5),
  maxDistance: number(1, 100),
  rolloffFactor: number(0, 2),
  spread: number(0, 1),
  coneInnerAngle: number(0, 360),
  coneOuterAngle: number(0, 360),
  coneOuterGain: number(0, 1),
  doppler: number(0, 2),
  airAbsorption: number(0, 3),
  occlusion: number(0, 1),
  send: number(0, 1),
  priority: fc.integer({ min: -1, max: 1 }),
});

/** Times are offsets from the moment of the call, and may be late. */
const timing = some({ at: number(-0.005, 0.03), fade: number(0, 0.02) });
const level = some({ gain: number(0, 2), rate: number(0.1, 5) });
const playing = some({ loop: fc.boolean(), offset: number(0, 0.01) });
const keyframes = fc.array(fc.tuple(number(0.0001, 0.02), transform), { minLength: 1, maxLength: 4 }).map((frames) =>
  frames.map(([, pose], index) => ({
    time: frames.slice(0, index + 1).reduce((sum, [gap]) => sum + gap, 0),
    ...pose,
  })),
);

/** Every call carries arguments for any kind; `pick` chooses among the handles so far, dead ones included. */
const call = fc.record({
  kind: fc.constantFrom(
    ...'emitter emitter play play play oneShot set set move move move teleport schedule animate cancel'.split(' '),
    ...'stop adjust dispose group groupGain pause resume resume disposeGroup clip disposeClip'.split(' '),
    ...'render render render render render render'.split(' '),
  ),
  pick: fc.nat(999),
  flag: fc.boolean(),
  frames: fc.integer({ min: 1, max: 900 }),
  transform,
  settings,
  timing,
  level,
  playing,
  keyframes,
});

async function run(calls, options, nextSplit) {
  const { renderer, clip, renderFrames } = await stage({
    maxEmitters: MAX_EMITTERS,
    maxClipBytes: 1000000,
    ...options,
  });
  const clips = [await clip(noise(700)), await clip(noise(3001, 2), noise(3001, 3))];
  const [emitters, groups, playbacks] = [[renderer.createEmitter()], [renderer.createGroup()], []];
  const [dead, groupOf, shots] = [new Set(), new Map(), new Set()];
  const alive = () => [...emitters, ...shots].filter((handle) => !dead.has(handle) && !dead.has(groupOf.get(handle)));
  const [pieces, readings] = [[], []];
  const dispose = (handle) => {
    handle.dispose();
    dead.add(handle);
  };

  async function render(frames) {
    for (let left = frames; left > 0; ) {
      const length = Math.min(left, nextSplit());
      pieces.push(renderFrames(length));
      left -= length;
    }
    await new Promise(setImmediate);
    expect(renderer.stats.emitters).toBe(alive().length);
    expect(renderer.stats.mixedVoices).toBeLessThanOrEqual(options.maxVoices ?? Infinity);
    readings.push([{ ...renderer.stats }, renderer.listener.read(), ...emitters.map((emitter) => emitter.read())]);
  }

  /** Makes something, unless the model says that the call must throw. */
  function start(refused, list, make) {
    if (refused) return void expect(make).toThrow(/disposed|maxEmitters/);
    list.push(make());
    return list.at(-1);
  }

  for (const { kind, pick, flag, frames, transform, settings, level, playing, keyframes, ...rest } of calls) {
    const [emitter, group, sound, playback] = [emitters, groups, clips, playbacks].map((list) =>
      list.at(-1 - (pick % Math.min(list.length, 4))),
    );
    const body = pick % 5 ? emitter : renderer.listener;
    const at = rest.timing.at === undefined ? undefined : Math.max(0, renderer.currentTime + rest.timing.at);
    const timing = { ...rest.timing, at };
    const placed = { ...transform, ...settings, group: flag ? group : undefined };
    const noPlace = alive().length === MAX_EMITTERS || dead.has(placed.group);
    await {
      emitter: () =>
        groupOf.set(
          start(noPlace, emitters, () => renderer.createEmitter(placed)),
          placed.group,
        ),
      play: () =>
        start(!alive().includes(emitter) || dead.has(sound), playbacks, () =>
          emitter.play(sound, { ...timing, ...level, ...playing }),
        ),
      oneShot: () => {
        const shot = start(noPlace || dead.has(sound), playbacks, () =>
          renderer.playOneShot(sound, { ...placed, ...timing, ...level, ...playing }),
        );
        if (!shot) return;
        shots.add(shot);
        groupOf.set(shot, placed.group);
        shot.ended.then(() => dead.add(shot));
      },
      set: () => emitter.set(settings, timing),
      move: () => body.setTransform(transform),
      teleport: () => body.setTransform(transform, { ...timing, teleport: true }),
      schedule: () => body.setTransform(transform, { at }),
      animate: () => body.animate(keyframes, { at, loop: flag, interpolation: frames % 2 ? 'smooth' : 'linear' }),
      cancel: () => body.cancelMotion({ at }),
      stop: () => playback?.stop(timing),
      adjust: () => playback?.set(level, timing),
      dispose: () => dispose(emitter),
      group: () => groups.push(renderer.createGroup()),
      groupGain: () => group.set({ gain: level.gain }, timing),
      pause: () => group.pause(),
      resume: () => group.resume(),
      disposeGroup: () => dispose(group),
      clip: async () =>
        clips.push(await renderer.createClip({ sampleRate: flag ? 44100 : RATE, channels: [noise(frames, pick)] })),
      disposeClip: () => dispose(sound),
      render: () => render(frames),
    }[kind]();
  }

  await render(2000);
  for (const playback of playbacks) playback.stop();
  for (const handle of [...emitters, ...groups, ...clips]) dispose(handle);
  await render(2000);
  expect(renderer.stats).toMatchObject({ emitters: 0, mixedVoices: 0, virtualVoices: 0 });
  expect(await hasResolved(Promise.all(playbacks.map(({ ended }) => ended)))).toBe(true);
  // This fits only if all the clips have given their memory back.
  await clip(new Float32Array(248000));
  renderer.dispose();
  return { channels: ['left', 'right', 'send'].map((name) => join(pieces.map((piece) => piece[name]))), readings };
}

test('random calls give finite output, the same bits on both transports in any split, and leak nothing', async () => {
  const options = some({
    output: fc.constant('headphones'),
    handedness: fc.constant('left'),
    maxVoices: fc.integer({ min: 1, max: 4 }),
  });
  const numRuns = Number(process.env.RUNS ?? 40);
  let audible = 0;
  const property = fc.asyncProperty(
    fc.array(fc.noShrink(call), { maxLength: 120, size: 'max' }),
    options,
    fc.nat(),
    async (calls, options, seed) => {
      const next = random(seed);
      const whole = await run(calls, { ...options, transport: 'shared-memory' }, () => Infinity);
      const split = await run(calls, { ...options, transport: 'messages' }, () => Math.ceil(400 * next() ** 3));
      for (const [index, channel] of whole.channels.entries()) {
        expect(peak(channel)).toBeLessThan(200);
        expect(deviation(split.channels[index], channel)).toBe(0);
      }
      expect(split.readings).toEqual(whole.readings);
      if (peak(whole.channels[0]) > 0.01) audible++;
    },
  );
  await fc.assert(property, { seed: 1, numRuns });
  expect(audible).toBeGreaterThan(numRuns / 2);
});
