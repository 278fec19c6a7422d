// In a live context, a long run of calls sends its groundwork ahead. Nobody must be able to tell.
import { describe, expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { deviation, join, peak, tone } from '../support/measure.js';
import { constant, createRig, RATE } from './rig.js';

const MANY = 400;
const OPTIONS = { maxEmitters: MANY + 2 };
const SOUND = { sampleRate: RATE, channels: [tone(437)] };
const PATH = { type: 'path', points: [0, 1, 2].map((x) => [x, x * x, 0]) };

/** A rig whose audio thread goes on between the calls of a run. */
async function open(options) {
  const rig = await createRig({ ...OPTIONS, ...options });
  let frame = 0;
  const render = (blocks) =>
    join(
      Array.from({ length: blocks }, () => {
        frame += 128;
        rig.clock.frame = frame;
        return rig.block(frame - 128);
      }),
    );
  return { ...rig, render };
}

function build(renderer, clip, between = () => {}) {
  const outer = renderer.createGroup({ gain: 0.5 });
  const paused = renderer.createGroup();
  paused.pause({ fade: 0 });
  let group = outer;
  for (let index = 0; index < MANY; index++) {
    if (index % 50 === 0) group = renderer.createGroup({ parent: index % 150 === 100 ? paused : outer, lowpass: 900 });
    const shape = index % 3 === 0 ? PATH : { type: 'sphere', radius: 1 };
    const position = [(index % 17) - 8, 2, index % 11];
    if (index % 9 === 0) renderer.playOneShot(clip, { position, group });
    else {
      const emitter = renderer.createEmitter({ shape, group, position: [0, 0, 50], gain: 0.1 });
      if (index % 2 === 0) emitter.setTransform({ position });
      else emitter.animate([position, [3, 0, 0]].map((position, time) => ({ time, position })));
      emitter.play(clip, { loop: true, offset: index / RATE });
      if (index % 7 === 0) emitter.dispose();
    }
    between();
  }
}

describe.each(['shared-memory', 'messages'])('by %s', (transport) => {
  test('the run is silent until it ends, and then sounds as it does offline', async () => {
    const { renderer, session, commit, render } = await open({ transport });
    const clip = await renderer.createClip(SOUND);
    commit();
    const sent = session.outbox.batches;
    let early = 0;
    build(renderer, clip, () => {
      early = Math.max(early, peak(render(1)));
    });
    expect(session.outbox.batches - sent).toBeGreaterThan(3);
    expect(early).toBe(0);
    commit();

    const offline = await createOfflineRenderer(OPTIONS);
    const same = await offline.createClip(SOUND);
    offline.render((128 * MANY) / RATE);
    build(offline, same);
    const expected = offline.render((128 * 40) / RATE)[1];
    expect(peak(expected)).toBeGreaterThan(0.01);
    expect(deviation(render(40), expected)).toBeLessThan(1e-6);
  });

  test('no reading shows an emitter as it was in the middle of the run', async () => {
    const { renderer, session, commit, render } = await open({ transport });
    const first = renderer.createEmitter();
    first.setTransform({ position: [5, 0, 0] });
    for (let index = 0; index < MANY; index++) renderer.createEmitter();
    render(4);
    session.report(MANY);
    expect(first.read()).toBeNull();
    commit();
    render(4);
    await session.report(MANY);
    expect(first.read().position).toEqual([5, 0, 0]);
  });

  test('nor a group', async () => {
    const { renderer, session, commit, render } = await open({ transport });
    const parent = renderer.createGroup();
    parent.pause();
    commit();
    parent.resume();
    const child = renderer.createGroup({ parent });
    for (let index = 0; index < MANY; index++) renderer.createEmitter();
    render(4);
    session.report(MANY);
    expect(child.read().paused).toBe(false);
  });
});

test("a command to a record's last owner does not reach the next", async () => {
  const { renderer, commit, render } = await open();
  const clip = await constant(renderer, 1);
  const group = renderer.createGroup();
  renderer.playOneShot(clip, { position: [1, 0, 0], group });
  commit();
  render(8);
  // The shot is over, which this thread learns only after it has told it to end.
  group.dispose();
  expect(renderer.stats.emitters).toBe(0);
  for (let index = 0; index < MANY; index++) {
    renderer.createEmitter({ position: [1, 0, 0], gain: 1 / MANY }).play(clip, { loop: true });
  }
  commit();
  expect(render(8).at(-1)).toBeCloseTo(1, 4);
  expect(renderer.stats.emitters).toBe(MANY);
});
