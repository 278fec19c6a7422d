import { describe, expect, test } from 'vitest';
import { hasResolved, LEFT, RIGHT, stage, TRANSPORTS, through } from '../support/hear.js';
import { constant, deviation, noise, peak } from '../support/measure.js';

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a disposed emitter fades out over 0.005 s, and frees its place at once', async () => {
    const { renderer, loop, render } = await stage({ transport, maxEmitters: 1 });
    const { emitter, playback } = loop(RIGHT);
    expect(() => renderer.createEmitter()).toThrow(RangeError);
    expect(() => renderer.createEmitter()).toThrow(/maxEmitters/);
    render(0.0101);
    emitter.dispose();
    emitter.dispose();
    loop(LEFT);
    expect(() => renderer.createEmitter()).toThrow(RangeError);
    const { left, right } = render(0.02);
    expect(deviation(right, through([0, 1], [0.005, 0]))).toBeLessThan(1e-4);
    expect(deviation(left, 1)).toBe(0);
    expect(await hasResolved(playback.ended)).toBe(true);
    expect(renderer.stats).toMatchObject({ emitters: 1, mixedVoices: 1 });
  });

  test("a stale handle, or what it had scheduled, cannot touch its place's next owner", async () => {
    const { dc, loop, render } = await stage({ transport, maxEmitters: 1 });
    const { emitter, playback } = loop({ ...LEFT, shape: { type: 'sphere', radius: 9 }, spread: 0, occlusion: 1 });
    emitter.set({ gain: 0 }, { at: 0.05 });
    emitter.play(dc, { at: 0.05, loop: true });
    emitter.setTransform({ position: [-9, 0, 0] }, { at: 0.06 });
    playback.stop({ at: 0.07 });
    render(0.01);
    emitter.setTransform({ position: [0, 50, 0] });
    emitter.dispose();
    const next = loop(RIGHT);
    expect(next.emitter.read()).toBeNull();
    render(0.01);
    emitter.setTransform(LEFT);
    emitter.setTransform(LEFT, { teleport: true });
    emitter.animate([{ time: 0, ...LEFT }]);
    emitter.cancelMotion();
    emitter.set({ gain: 0 });
    emitter.dispose();
    playback.set({ gain: 0 });
    playback.stop();
    const { left, right } = render(0.1);
    expect(deviation(right, 1) + peak(left)).toBe(0);
    expect(await hasResolved(next.playback.ended)).toBe(false);
  });

  test('one place serves 5,000 emitters between two renders', async () => {
    const { loop, render } = await stage({ transport, maxEmitters: 1 });
    const endings = Array.from({ length: 5000 }, () => {
      const { emitter, playback } = loop(LEFT);
      emitter.dispose();
      return playback.ended;
    });
    loop(RIGHT);
    const { left, right } = render(0.02);
    expect(deviation(right, 1) + peak(left.subarray(241))).toBe(0);
    expect(await hasResolved(Promise.all(endings))).toBe(true);
  });

  test('a playback ends when its clip does, and is then deaf to calls', async () => {
    const { renderer, clip, dc, renderFrames } = await stage({ transport });
    const emitter = renderer.createEmitter(RIGHT);
    const playback = emitter.play(await clip(constant(1000)));
    renderFrames(999);
    expect(await hasResolved(playback.ended)).toBe(false);
    renderFrames(1);
    expect(await hasResolved(playback.ended)).toBe(true);
    emitter.play(dc, { loop: true });
    playback.set({ gain: 0 });
    playback.stop();
    expect(deviation(renderFrames(2000).right, 1)).toBe(0);
  });

  test('a stopped playback ends after its fade, and the earlier of two stops wins', async () => {
    const { loop, render } = await stage({ transport });
    const { playback } = loop(RIGHT);
    playback.stop({ at: 5 });
    playback.stop({ at: 0.01, fade: 0.05 });
    render(0.059);
    expect(await hasResolved(playback.ended)).toBe(false);
    render(0.002);
    expect(await hasResolved(playback.ended)).toBe(true);
  });

  test('a disposed clip lets running and scheduled playbacks finish, whatever is loaded next', async () => {
    const { clip, loop, renderFrames } = await stage({ transport });
    const samples = noise(4800);
    const sound = await clip(samples);
    loop(RIGHT, sound, { loop: false });
    loop(LEFT, sound, { loop: false, at: 0.15 });
    renderFrames(100);
    sound.dispose();
    sound.dispose();
    await clip(constant(4800));
    expect(deviation(renderFrames(7100).right, (frame) => samples[frame + 100] ?? 0)).toBe(0);
    await clip(constant(4800));
    expect(deviation(renderFrames(4800).left, samples)).toBe(0);
  });

  test('a disposed renderer ends its playbacks, refuses to start anything, and ignores the rest', async () => {
    const { renderer, listener, dc, clip, loop, render } = await stage({ transport });
    const group = renderer.createGroup();
    const { emitter, playback } = loop({ group });
    const waiting = emitter.play(dc, { at: 9 });
    render(0.01);
    renderer.dispose();
    renderer.dispose();
    expect(await hasResolved(Promise.all([playback.ended, waiting.ended]))).toBe(true);
    for (const start of [
      () => renderer.createEmitter(),
      () => renderer.createGroup(),
      () => renderer.playOneShot(dc),
      () => emitter.play(dc),
    ]) {
      expect(start).toThrow(/disposed/);
    }
    await expect(async () => clip(constant())).rejects.toThrow(/disposed/);
    expect(() => {
      listener.setTransform(LEFT);
      listener.animate([{ time: 0, ...LEFT }]);
      emitter.set({ gain: 0 });
      playback.stop();
      group.pause();
      for (const handle of [emitter, group, dc]) handle.dispose();
    }).not.toThrow();
    expect(await hasResolved(renderer.flush())).toBe(true);
  });

  test('flush() resolves without rendering, and changes nothing', async () => {
    const { renderer, loop, render } = await stage({ transport });
    loop(RIGHT);
    await renderer.flush();
    expect(renderer.currentTime).toBe(0);
    expect(deviation(render(0.01).right, 1)).toBe(0);
  });
});

test('starting something with a disposed or foreign object throws, and the rest keeps playing', async () => {
  const { renderer, clip, dc, loop, render } = await stage();
  const foreign = await stage();
  const { emitter } = loop(RIGHT);
  const gone = { emitter: renderer.createEmitter(), clip: await clip(constant()), group: renderer.createGroup() };
  for (const handle of Object.values(gone)) handle.dispose();
  expect(() => gone.emitter.play(dc)).toThrow(/emitter.*disposed|disposed emitter/i);
  expect(() => emitter.play(gone.clip)).toThrow(/clip.*disposed|disposed clip/i);
  expect(() => renderer.playOneShot(gone.clip)).toThrow(/disposed/);
  expect(() => renderer.createEmitter({ group: gone.group })).toThrow(/group.*disposed|disposed group/i);
  expect(() => emitter.play(foreign.dc)).toThrow(/renderer/);
  expect(() => renderer.playOneShot(foreign.dc)).toThrow(/renderer/);
  expect(() => renderer.createEmitter({ group: foreign.renderer.createGroup() })).toThrow(/renderer/);
  expect(() => emitter.connectInput({ connect() {}, disconnect() {} })).toThrow(/offline/i);
  expect(deviation(render(0.01).right, 1)).toBe(0);
  expect(renderer.stats.emitters).toBe(1);
});

test('by default there are 1,024 places, and a one-shot needs one', async () => {
  const { renderer, dc } = await stage({ maxEmitters: undefined });
  for (let place = 0; place < 1024; place++) renderer.createEmitter();
  expect(() => renderer.createEmitter()).toThrow(RangeError);
  expect(() => renderer.playOneShot(dc)).toThrow(RangeError);
});

test('what a disposed emitter had scheduled no longer counts against the limit', async () => {
  const { renderer, render } = await stage();
  for (let round = 0; round < 3; round++) {
    const emitter = renderer.createEmitter();
    for (let event = 0; event < 100000; event++) emitter.set({ gain: 0.5 }, { at: 1000 + event });
    emitter.dispose();
    render(0.01);
  }
  expect(renderer.stats.emitters).toBe(0);
});
