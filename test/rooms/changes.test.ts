// Rooms that move, change, pause, end and compete. A hum rings them, against which a click shows as a kink.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_RINGING } from '../../src/protocol/constants.js';
import { stage } from '../support/hear.js';
import { decibels, deviation, figure, impulse, join, largestKink, noise, peak, RATE } from '../support/measure.js';
import { decayIn, octave } from './acoustics.js';
import { box, energy, HALL, HISS, HUM, less, levelOf, STUDY, stretch } from './listen.js';

/** Turned away behind a narrow cone, so that only its tail is heard. */
const UNSEEN = { position: [0, 0, -1], coneInnerAngle: 120, coneOuterAngle: 120 };

async function humming(room = {}) {
  const scene = await stage();
  const group = scene.renderer.createGroup();
  const hall = scene.renderer.createRoom({ shape: STUDY, decay: 0.6, gain: 1, group, ...room });
  const { emitter } = scene.loop(UNSEEN, await scene.clip(HUM), { fade: 0.1 });
  return { ...scene, group, hall, emitter };
}
type Humming = Awaited<ReturnType<typeof humming>>;

describe('nothing clicks', () => {
  // biome-ignore format: a change a line
  it.each<[string, ...((scene: Humming) => unknown)[]]>([
    ['moves away and back', ({ hall }) => hall.setTransform({ position: [30, 0, 0] }, { at: 1.3 }), ({ hall }) => hall.setTransform({ position: [0, 0, 0] }, { at: 1.7 })],
    ['jumps', ({ hall }) => hall.setTransform({ position: [300, 0, 0] }, { teleport: true }), ({ hall }) => hall.setTransform({ position: [0, 0, 0] }, { teleport: true })],
    ['grows', ({ hall }) => hall.setTransform({ scale: 6 }, { at: 1.4 })],
    ['changes its gain', ({ hall }) => hall.set({ gain: 0 }), ({ hall }) => hall.set({ gain: 1 })],
    ['changes its decay', ({ hall }) => hall.set({ decay: 5 }), ({ hall }) => hall.set({ decay: [0.1, 0.1, 3] }, { fade: 0 })],
    ['is overlapped by a smaller one', ({ renderer }) => renderer.createRoom({ shape: box(3, 3, 3), gain: 1 })],
    ['is paused and resumed', ({ group }) => group.pause(), ({ group }) => group.resume()],
    ['is disposed of', ({ hall }) => hall.dispose()],
    ['is disposed of as it pauses', ({ group, hall }) => [group.pause(), hall.dispose()]],
    ['is disposed of as the output switches', ({ renderer, hall }) => [renderer.set({ output: 'mono' }), hall.dispose()]],
    ['gives way to another', ({ renderer, hall }) => [hall.dispose(), renderer.createRoom({ shape: HALL, gain: 1 })]],
    ['is measured from a probe', ({ renderer }) => renderer.createProbe({ position: [0, 0, 30] })],
    ['goes with its group', ({ group }) => group.dispose()],
    ['stops being fed', ({ emitter }) => emitter.set({ reverb: 0 }), ({ emitter }) => emitter.set({ reverb: 1 })],
    ['is left by its listener', ({ listener }) => listener.setTransform({ position: [0, 0, 30] }, { teleport: true })],
    ['is heard by another output', ({ renderer }) => renderer.set({ output: 'headphones' }), ({ renderer }) => renderer.set({ output: 'mono' })],
  ])('when a room %s', async (name, ...changes) => {
    const scene = await humming();
    const pieces = [scene.renderer.render(1.0013)];
    for (const change of changes) {
      change(scene);
      pieces.push(scene.renderer.render(0.5007));
    }
    const ears = [0, 1].map((ear) => join(pieces.map((piece) => piece[ear])));
    const height = Math.max(...ears.map(peak));
    expect(height).toBeGreaterThan(0.05);
    // A fade of 5 ms has a kink of 0.004 of its height.
    expect(figure(`kink when a room ${name}`, Math.max(...ears.map(largestKink)) / height)).toBeLessThan(0.01);
  });

  it('when more rooms ring than there are reverberators, and the one that the listener is in does ring', async () => {
    const { renderer, clip, loop, listener } = await stage();
    const [hum, count] = [await clip(HUM), 3 * MAX_RINGING];
    for (let room = 0; room < count; room++) {
      renderer.createRoom({ shape: box(5, 3, 5), position: [6 * room, 0, 0], decay: 1 + room / 10, gain: 1 });
      loop({ ...UNSEEN, position: [6 * room, 0, -1] }, hum, { fade: 0.1 });
    }
    listener.setTransform({ position: [6 * (count - 1), 0, 0] }, { at: 12 });
    const ears = renderer.render(13);
    expect(figure('kink among many rooms', Math.max(...ears.map(largestKink)) / peak(ears[0]))).toBeLessThan(0.01);
    const levels = Array.from({ length: 12 }, (_, second) => levelOf(stretch(ears, second + 1, second + 2)));
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(15);
  });
});

it('rings a room for a shot at once, though every reverberator is busy further away', async () => {
  const render = async (others: number, gain: number) => {
    const { renderer, clip, loop } = await stage();
    renderer.createRoom({ shape: STUDY, decay: 0.5 });
    for (let room = 0; room < others; room++) {
      renderer.createRoom({ shape: STUDY, position: [100 * (room + 1), 0, 0] });
      loop({ position: [100 * (room + 1), 0, 0] }, await clip(HISS));
    }
    renderer.playOneShot(await clip(impulse()), { ...UNSEEN, at: 0.5003, gain });
    return stretch(renderer.render(1.2), 0.5);
  };
  const [alone, crowded, background] = [await render(0, 100), await render(12, 100), await render(12, 0)];
  const tail = less(crowded, background);
  expect(Math.abs(levelOf(tail) - levelOf(alone))).toBeLessThan(0.5);
});

it("rings the listener's own room, though its neighbours are fed at a higher gain", async () => {
  const { renderer, clip, loop } = await stage();
  const [faint, shot] = [await clip(HUM.map((sample) => sample * 1e-6)), await clip(impulse())];
  for (let room = 0; room < 9; room++) {
    const position = [5 * ((room % 3) - 1), 0, 5 * (Math.floor(room / 3) - 1)];
    renderer.createRoom({ shape: box(4.9, 3, 4.9), position, decay: room === 4 ? 2 : 0.2 });
    if (room !== 4) loop({ position: position.map((value) => 1.4 * value), gain: 10 }, faint);
  }
  renderer.playOneShot(shot, { ...UNSEEN, at: 0.5, gain: 0.1 });
  expect(decayIn(stretch(renderer.render(3), 0.8), 1000) / 2).toBeCloseTo(1, 0.6);
});

it('dies away in two rooms that take turns to be the larger', async () => {
  const { renderer, clip } = await stage();
  const [, second] = [0, 1].map((x) => renderer.createRoom({ shape: STUDY, position: [x, 0, 0], gain: 4, decay: 5 }));
  second.animate(
    [0.9, 1.1, 0.9].map((scale, key) => ({ time: key / 4, scale })),
    { loop: true },
  );
  renderer.playOneShot(await clip(impulse()), UNSEEN);
  const ears = renderer.render(12);
  expect(levelOf(stretch(ears, 11))).toBeLessThan(levelOf(stretch(ears, 1, 2)) - 60);
});

it('takes a new decay at its time, while it rings', async () => {
  const { renderer, clip } = await stage();
  const room = renderer.createRoom({ shape: STUDY, decay: 0.4 });
  room.set({ decay: 3 }, { at: 0.6 });
  const shot = await clip(impulse());
  for (const at of [0, 0.55, 0.7]) renderer.playOneShot(shot, { ...UNSEEN, at });
  const ears = renderer.render(4);
  expect(decayIn(stretch(ears, 0, 0.55), 1000) / 0.4).toBeCloseTo(1, 0.6);
  expect(decayIn(stretch(ears, 0.8), 1000) / 3).toBeCloseTo(1, 0.6);
});

describe('in the mixer', () => {
  async function shoot(arrange) {
    const { renderer, clip } = await stage();
    const [a, b] = [renderer.createGroup(), renderer.createGroup()];
    const { source, room } = arrange(a, b, renderer);
    renderer.createRoom({ shape: STUDY, decay: 0.5, group: room });
    renderer.playOneShot(await clip(impulse()), { ...UNSEEN, group: source, at: 0.1 });
    return renderer.render(1.5);
  }

  // biome-ignore format: a case a line
  it.each([
    ["the source's group", (a) => ({ source: a })],
    ["the room's group", (a) => ({ room: a })],
    ['a group that holds both', (a) => ({ source: a, room: a })],
    ['a group above both', (a, _, renderer) => ({ source: renderer.createGroup({ parent: a }), room: renderer.createGroup({ parent: a }) })],
    ["the source's group, beside the room's", (a, b) => ({ source: a, room: b })],
  ])('has the gain and the filter of %s count once', async (_, arrange) => {
    const plain = await shoot(() => ({}));
    const heard = await shoot((a, b, renderer) => {
      a.set({ gain: 0.5, lowpass: 1000 });
      return arrange(a, b, renderer);
    });
    const change = (hertz: number) => levelOf(heard.map((ear) => octave(ear, hertz))) - levelOf(plain.map((ear) => octave(ear, hertz)));
    expect(change(125)).toBeCloseTo(decibels(0.25), 1);
    expect(Math.abs(change(1000) - decibels(0.125))).toBeLessThan(1);
  });

  it('holds a tail while its group is paused, and goes on from there', async () => {
    const plain = await shoot(() => ({}));
    const paused = await shoot((a) => {
      a.pause({ at: 0.2 });
      a.resume({ at: 1.0011 });
      return { room: a };
    });
    expect(energy(stretch(paused, 0.21, 1))).toBe(0);
    expect(Math.abs(levelOf(stretch(paused, 1)) - levelOf(stretch(plain, 0.205)))).toBeLessThan(1);
  });

  it('counts no voice or emitter for a room, and leaves the send as it is', async () => {
    const render = async (withRoom: boolean) => {
      const scene = await stage({ maxVoices: 1, maxEmitters: 1, maxInputs: 0 });
      if (withRoom) scene.renderer.createRoom({ shape: STUDY });
      scene.loop({ position: [1, 0, 0], send: 0.5 }, await scene.clip(HISS));
      return { ...scene.render(0.3), stats: scene.renderer.stats };
    };
    const [dry, wet] = [await render(false), await render(true)];
    expect(wet.stats).toEqual(dry.stats);
    expect(deviation(wet.send, dry.send)).toBe(0);
    expect([peak(dry.left), peak(wet.left) > 0.1]).toEqual([0, true]);
  });

  it('is not rung by sound that is not placed', async () => {
    const { renderer, clip } = await stage();
    renderer.createRoom({ shape: STUDY });
    renderer.play(await clip(impulse()));
    expect(energy(stretch(renderer.render(0.3), 0.01))).toBe(0);
  });
});

it('dies away in any arrangement, whatever the settings', async () => {
  const decay = fc.constantFrom(0.1, 0.3, 1);
  const room = fc.record({
    size: fc.constantFrom(1e-3, 1, 4, 4, 30, 1e6),
    x: fc.integer({ min: -4, max: 4 }),
    gain: fc.constantFrom(0, 0.3, 10, 1e6),
    decay: fc.tuple(decay, decay, decay),
    later: fc.tuple(decay, decay, decay),
    scale: fc.constantFrom(0, 0.1, 1, -3, 1e9),
  });
  const rates = fc.constantFrom(3000, 8000, 48_000);
  const property = fc.asyncProperty(
    fc.array(room, { minLength: 1, maxLength: 10 }),
    rates,
    async (rooms, sampleRate) => {
      const { renderer, clip } = await stage({ sampleRate });
      for (const { size, x, gain, decay, later, scale } of rooms) {
        const made = renderer.createRoom({ shape: box(size, size, size), position: [x, 0, 0], gain, decay });
        made.set({ decay: later }, { at: 0.2 });
        made.setTransform({ scale }, { at: 0.4 });
      }
      renderer.playOneShot(await clip(noise(sampleRate / 4)), { position: [0.2, 0, 0], reverb: 100 });
      expect(Number.isFinite(energy(renderer.render(14)))).toBe(true);
      expect(energy(renderer.render(0.1))).toBe(0);
      renderer.dispose();
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 25 });
});

it.each([[[20, 0.1, 20]], [[0.1, 20, 0.1]], [[20, 20, 0.1]], [[0.1, 0.1, 20]]])(
  'never gains with a decay of %j, even on long lines',
  async ([low, mid, high]) => {
    const { renderer, clip } = await stage();
    const room = renderer.createRoom({ shape: HALL, decay: 20 });
    room.set({ decay: [low, mid, high] }, { at: 0.3 });
    renderer.playOneShot(await clip(noise(RATE / 10)), UNSEEN);
    const ears = renderer.render(9);
    expect(levelOf(stretch(ears, 8))).toBeLessThan(levelOf(stretch(ears, 2, 3)) - 9);
  },
);

it('gives the same bits whatever the sizes of the blocks', async () => {
  const render = async (blocks: number[]) => {
    const { renderer, group, hall } = await humming();
    renderer.createRoom({ shape: HALL, position: [0, 0, 22] });
    hall.set({ decay: [3, 2, 1] }, { at: 0.1003 });
    hall.setTransform({ position: [0, 0, 6] }, { at: 0.4 });
    group.pause({ at: 0.2001 });
    group.resume({ at: 0.2503 });
    return join(blocks.map((frames) => renderer.render(frames / RATE)[0]));
  };
  expect(deviation(await render(Array(240).fill([1, 62, 37]).flat()), await render([24_000]))).toBe(0);
});
