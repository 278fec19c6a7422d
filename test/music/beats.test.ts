// `next` is checked by sound: a click that is played at that time must fall where the music is on a bar.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformWithOxc } from 'vite';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/paths.js';
import { loadClip } from '../../src/scene/index.js';
import { clockSignal, desk, frameAt, onBoth, onsets, span } from '../mixer/desk.js';
import { createRig } from '../protocol/rig.js';
import { peak, RATE, response, signal } from '../support/measure.js';
import { wavOf } from './files.js';

/** Bars start at 0.1 s, 1.1 s, and so on. */
const tempo = { bpm: 180, beatsPerBar: 3, offset: 0.1 };

test.each([
  ['as it is', () => {}, 1.1],
  ['before it has started', ({ restart }) => restart({ at: 1, offset: 0.5 }), 1.1],
  [
    'in the middle of a fade of its rate',
    ({ music, render }) => [music.set({ rate: 0.5 }, { fade: 1 }), render(0.2)],
    1.1,
  ],
  ['with a change of rate ahead', ({ music }) => music.set({ rate: 3 }, { at: 0.6, fade: 0 }), 1.1],
  ['after a seek', ({ music }) => music.seek(2.5), 3.1],
  ['with a seek ahead', ({ music }) => music.seek(1.7, { at: 0.9 }), 2.1],
  ['with a seek called off', ({ music }) => [music.seek(1.7, { at: 0.9 }), music.cancel()], 1.1],
  [
    'with fades of rates that were called for after a cancel',
    ({ group, music }) => {
      for (const each of [group, music]) {
        each.cancel({ at: 0.5 });
        each.set({ rate: 0.7 }, { fade: 0.6 });
      }
    },
    1.1,
  ],
  ['with a pause ahead', ({ music }) => [music.pause({ at: 0.5 }), music.resume({ at: 0.8 })], 1.1],
  ['after a pause', ({ music, render }) => [music.pause(), render(0.4), music.resume()], 1.1],
  ['round a loop', ({ music, render }) => [music.set({ loopStart: 0.7, loopEnd: 1.9 }), render(1)], 1.1],
  [
    'in a group that slows',
    ({ group, music }) => [group.set({ rate: 0.4 }, { fade: 0.7 }), music.set({ rate: 2 }, { fade: 0.5 })],
    1.1,
  ],
  ['in a paused group', ({ group, render }) => [group.pause(), group.resume({ at: 1 }), render(0.2)], 1.1],
  [
    'in a group that goes on slowing while it is paused',
    ({ group, render }) => [group.set({ rate: 0.4 }, { fade: 1 }), group.pause(), group.resume({ at: 1 }), render(0.2)],
    1.1,
  ],
  [
    'in a group whose rate changes among pauses that overlap',
    ({ group, parent }) => {
      group.set({ rate: 0.5 }, { at: 0.4, fade: 0.6 });
      parent.set({ rate: 1.5 }, { at: 1.3, fade: 0 });
      for (const [each, at] of [
        [group, 0.5],
        [parent, 0.6],
        [group, 1.2],
      ]) {
        each.pause({ at });
        each.resume({ at: at + 0.2 });
      }
    },
    1.1,
  ],
  [
    'of a sound with a rate, before it has started',
    ({ renderer, clock, restart }) =>
      restart({ at: 1, offset: 0.5 }, renderer.createSound({ clips: [clock], rate: 2 })),
    1.1,
  ],
  [
    'in a group that has been paused',
    ({ group, music, render }) => [group.pause(), group.resume({ at: 0.5 }), render(0.3), music.seek(1.5, { at: 0.7 })],
    2.1,
  ],
])('the next bar %s', async (_, act, position) => {
  const { renderer, clip, click, onRight, render } = await desk();
  const parent = renderer.createGroup();
  const [group, clock] = [renderer.createGroup({ parent }), await clip(clockSignal(4))];
  let music = onRight(group, { tempo }, clock);
  const restart = (options, source = clock) => {
    music.stop();
    music = onRight(group, { tempo, ...options }, source);
  };
  render(0.3);
  act({ renderer, clock, music, parent, group, render, restart });
  renderer.play(click, { at: music.next('bar'), group, pan: -1 });
  const { left, right } = render(3);
  expect(Math.abs(right[onsets(left)[0]] - position)).toBeLessThan(2e-4);
});

onBoth('beats, multiples and readings count from the offset, to the frame', async ({ renderer, clip, render }) => {
  const music = renderer.play(await clip(clockSignal(4)), { tempo, at: 0.5 });
  expect(music.next('bar')).toBe(0.6);
  render(1.1);
  expect(music.read().beat).toBeCloseTo(1.5, 9);
  expect(['beat', 'bar', 0.25, 6, 100].map((unit) => frameAt(music.next(unit)))).toEqual(
    [0.6 + 2 / 3, 1.6, 1.1, 2.6, 4.5].map(frameAt),
  );
  render(4);
  expect(music.next('bar')).toBe(renderer.currentTime);
});

test('live, it follows calls that the last reading does not show, and leaves time to meet the beat', async () => {
  const { renderer, session, block, commit, holdMessages } = await createRig({ transport: 'messages' });
  const music = renderer.play(await renderer.createClip({ sampleRate: RATE, channels: [clockSignal(4)] }), { tempo });
  commit();
  block(0, frameAt(1));
  await session.report(8);
  renderer.currentTime = 1.08;
  expect(music.next('bar')).toBe(2.1);
  holdMessages(true);
  music.seek(0.6);
  commit();
  expect(music.next('bar')).toBe(1.58);
});

test("the manual's layered music changes on the bar, and can be called off", async () => {
  const [, sample] = readFileSync(join(ROOT, 'docs/music.md'), 'utf8').match(/^```ts\r?\n(.*?)^```/ms);
  const { code } = await transformWithOxc(sample, 'sample.ts');
  const createMusic = new Function(
    'loadClip',
    `${code.replace(/^import .*/gm, '').replace('export ', '')}; return createMusic;`,
  );
  const { renderer, render } = await desk();
  const pitches = { 'calm.ogg': 200, 'drums.ogg': 1000, 'battle.ogg': 3000 };
  const fileOf = (hertz) => wavOf([signal(5 * RATE, (frame) => Math.sin((2 * Math.PI * hertz * frame) / RATE) / 4)]);
  const music = await createMusic((_, name, options) => loadClip(renderer, fileOf(pitches[name]), options))(renderer);
  const heardAt = (left, time) =>
    Object.values(pitches).map((hertz) => response(span(left, time, time + 0.02), hertz).gain > 10);

  render(1);
  music.setTension(1);
  music.startBattle()();
  const first = render(3).left;
  expect(heardAt(first, 2.9)).toEqual([true, true, false]);
  music.startBattle();
  // Bars of 2.5 s, from 0.2 s on.
  const { left } = render(2);
  expect(heardAt(left, 1.18)).toEqual([true, true, false]);
  expect(heardAt(left, 1.2)[2]).toBe(true);
  expect(heardAt(left, 1.31)).toEqual([false, false, true]);
  expect(peak(left)).toBeLessThan(1);
});
