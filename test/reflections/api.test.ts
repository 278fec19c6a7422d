// Reflections beside everything else that a renderer does.

import { describe, expect, it } from 'vitest';
import type { EmitterOptions, OfflineRendererOptions } from '../../src/main/types.js';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { loadScene } from '../../src/scene/index.js';
import { energy, levelOf, stretch } from '../rooms/listen.js';
import { stage } from '../support/hear.js';
import { decibels, deviation, impulse, join, noise, peak, RATE, random } from '../support/measure.js';
import { enter, levelOfResponse, reflectedIn, responseOf, type Script } from './listen.js';
import { BOX, CORNER, obstaclesOf, room } from './spaces.js';

const IN_BOX = { obstacles: obstaclesOf(BOX, 'wall'), listener: [7, 1.5, 4.5], seconds: 0.8 };
const position = [2, 1.5, 2];
const NOISE = noise(RATE);

const levelWith = async (source: EmitterOptions, renderer?: OfflineRendererOptions) =>
  levelOfResponse(await responseOf({ ...IN_BOX, renderer }, { position, ...source }, 0.2));
const steadily = async (script: Script, renderer?: OfflineRendererOptions) =>
  levelOf(stretch(await reflectedIn({ ...IN_BOX, renderer }, script), 0.5));
const hiss: Script = async (scene) => scene.loop({ position }, await scene.clip(NOISE));

describe('gains', () => {
  it('scale by `reflections`, which is 0.3 by default, by `reverb`, and by the distance model', async () => {
    const physical = await levelWith({});
    expect((await levelWith({}, { reflections: undefined })) - physical).toBeCloseTo(decibels(0.09), 1);
    expect((await levelWith({ reverb: 0.5 })) - physical).toBeCloseTo(decibels(0.25), 1);
    expect((await levelWith({ refDistance: 2 })) - physical).toBeCloseTo(decibels(4), 1);
    expect(await levelWith({ distanceModel: 'linear', maxDistance: 4 })).toBeLessThan(-200);
    expect(await levelWith({ reverb: 0 })).toBeLessThan(-200);
  });

  it('are read as they are heard, with no change to the sound', async () => {
    const run = async (reads: boolean) => {
      const scene = await enter(IN_BOX);
      const { emitter } = scene.loop({ position, gain: 0.5 }, await scene.clip(NOISE));
      const idle = scene.renderer.createEmitter({ position, gain: 0.5 });
      scene.renderer.render(0.4);
      const readings = reads ? [emitter.read(), idle.read()] : [];
      if (reads) await scene.renderer.inspect();
      return { readings, sound: scene.renderer.render(0.2)[0] };
    };
    const [{ readings, sound }, level] = [await run(true), await levelWith({ gain: 0.5 })];
    for (const reading of readings)
      expect(Math.abs(decibels((reading?.reflectedGain ?? 0) ** 2) - level)).toBeLessThan(1.5);
    expect(deviation(sound, (await run(false)).sound)).toBe(0);
  });

  it('go off and on again by `set`, from the frame that it names', async () => {
    const run = async (reflections: number, script: Script = async () => {}) => {
      const scene = await enter({ ...IN_BOX, renderer: { reflections } });
      await hiss(scene);
      await script(scene);
      return scene.renderer.render(1.6);
    };
    const [dry, wet] = [await run(0), await run(1)];
    const switched = await run(0, async ({ renderer }) => {
      renderer.set({ reflections: 1 }, { at: 0.1 });
      renderer.set({ reflections: 0 }, { at: 0.5, fade: 0.1 });
      renderer.set({ reflections: 1 }, { at: 1 });
    });
    for (const [start, end] of [
      [0, 0.1],
      [0.7, 1],
    ])
      expect(deviation(stretch(switched, start, end)[0], stretch(dry, start, end)[0])).toBeLessThan(1e-4);
    expect(Math.abs(levelOf(stretch(switched, 1.4)) - levelOf(stretch(wet, 1.4)))).toBeLessThan(1);
  });

  it.each(['`set`', 'the first obstacle'])(
    'reach a click on the frame that %s begins them, inside a quantum',
    async (by) => {
      const { renderer, clip } = await enter({ ...IN_BOX, obstacles: by === '`set`' ? IN_BOX.obstacles : [] });
      const click = await clip(impulse());
      renderer.render(0.05);
      renderer.set({ reflections: +(by !== '`set`') }, { fade: 0 });
      renderer.render(0.2011);
      if (by === '`set`') renderer.set({ reflections: 1 }, { fade: 0 });
      else renderer.createObstacle(IN_BOX.obstacles[0]);
      renderer.playOneShot(click, { position });
      const heard = levelOfResponse(stretch(renderer.render(0.8), 0.002));
      expect(Math.abs(heard - (await levelWith({})))).toBeLessThan(1.5);
    },
  );

  it('take no memory without obstacles, or at 0', async () => {
    const used = async (obstacles: typeof IN_BOX.obstacles, reflections: number) =>
      (await (await enter({ ...IN_BOX, obstacles, renderer: { reflections } })).renderer.inspect()).memory.used;
    expect(await used([], 1)).toBe(await used([], 0));
    expect((await used(IN_BOX.obstacles, 1)) - (await used(IN_BOX.obstacles, 0))).toBeGreaterThan(5e6);
  });

  it('refuse what is no gain or no share, and change nothing', async () => {
    await expect(createOfflineRenderer({ reflections: -1 })).rejects.toThrow(/reflections/);
    const { renderer } = await stage();
    expect(() => renderer.set({ output: 'headphones', reflections: NaN })).toThrow(/reflections/);
    expect(renderer.latency).toBe((await stage()).renderer.latency);
    const { shape } = IN_BOX.obstacles[0];
    const transmission = [0, 0, 0] as const;
    expect(() => renderer.createObstacle({ shape, material: { transmission, absorption: 2 } })).toThrow(
      /material.absorption/,
    );
    expect(() => renderer.createObstacle({ shape, material: { transmission, scattering: [0, 0] as never } })).toThrow(
      /material.scattering/,
    );
  });
});

describe('they work', () => {
  it('in every output, and across a switch', { tags: 'long' }, async () => {
    const stereo = await steadily(hiss, { output: 'stereo' });
    for (const output of ['mono', 'headphones', 'quad', '5.1', '7.1'] as const)
      expect(Math.abs((await steadily(hiss, { output })) - stereo), output).toBeLessThan(2);
    const switching: Script = async (scene) => scene.renderer.set({ output: 'stereo' }, { at: 0.2 }) ?? hiss(scene);
    expect(await steadily(switching, { output: 'headphones' })).toBeCloseTo(stereo, 0);
  });

  it.each(['ambisonic2', 'ambisonic3'] as const)('in %s, whose every order has the energy of W', async (output) => {
    const heard = async (renderer?: OfflineRendererOptions) =>
      stretch(await reflectedIn({ ...IN_BOX, renderer }, hiss), 0.5);
    const [[first], channels] = [await heard(), await heard({ output })];
    expect(Math.abs(levelOf([channels[0]]) - levelOf([first]))).toBeLessThan(0.5);
    // In SN3D that holds for any sum of unrelated plane waves.
    for (let order = 1; order ** 2 < channels.length; order++) {
      const ratio = energy(channels.slice(order ** 2, (order + 1) ** 2)) / energy([channels[0]]);
      expect(Math.abs(decibels(ratio)), `order ${order}`).toBeLessThan(1.5);
    }
  });

  it("with a group's gain once, and ring out when it is paused", async () => {
    const inGroup =
      (paused: boolean): Script =>
      async (scene) => {
        const group = scene.renderer.createGroup({ gain: 0.5 });
        scene.loop({ position, group }, await scene.clip(NOISE));
        if (paused) group.pause({ at: 0.1 });
      };
    const whole = await steadily(hiss);
    expect((await steadily(inGroup(false))) - whole).toBeCloseTo(decibels(0.25), 1);
    expect((await steadily(inGroup(true))) - whole).toBeLessThan(-35);
  });

  it('from the probe, wherever the listener is', async () => {
    const probed: Script = async (scene) => {
      scene.renderer.createProbe({ position: IN_BOX.listener });
      scene.listener.setTransform({ position: [50, 20, 0] });
      await hiss(scene);
    };
    expect(Math.abs((await steadily(probed)) - (await steadily(hiss)))).toBeLessThan(0.5);
  });

  it('for a shape, by all of it: a pipe rings the room that it runs into', async () => {
    expect(
      Math.abs((await levelWith({ shape: { type: 'cuboid', width: 3, height: 2, depth: 3 } })) - (await levelWith({}))),
    ).toBeLessThan(1.5);
    const pipe = {
      type: 'path',
      points: [
        [-30, 0, 0],
        [6, 0, 0],
      ],
    } as const;
    expect((await levelWith({ shape: pipe })) - (await levelWith({}))).toBeGreaterThan(-3);
  });

  it('beside a room, whose sounds keep their early reflections and get no second tail', async () => {
    const heard = await reflectedIn(IN_BOX, async (scene) => {
      scene.renderer.createRoom({ shape: { type: 'cuboid', width: 10, height: 4, depth: 7 }, position: [5, 2, 3.5] });
      scene.renderer.playOneShot(await scene.clip(noise(64)), { position, at: 0.2 });
    });
    expect(peak(stretch(heard, 0.2, 0.25)[0])).toBeGreaterThan(0.02);
    expect(peak(stretch(heard, 0.3)[0])).toBeLessThan(1e-6);
  });

  it('in a scene file', async () => {
    const { renderer, listener } = await stage({ limiter: false, reflections: 0, output: 'ambisonic1' });
    listener.setTransform({ position: IN_BOX.listener });
    const material = { transmission: [0, 0, 0], absorption: [0.2, 0.2, 0.2], scattering: 0.3 };
    const scene = {
      version: 1,
      clips: { hiss: 'hiss.wav' },
      changes: [{ reflections: 1, fade: 0 }],
      obstacles: { walls: { shape: IN_BOX.obstacles[0].shape, material } },
      emitters: { hiss: { position, playbacks: [{ clip: 'hiss', loop: true }] } },
    };
    const { emitters } = await loadScene(renderer, scene as never, {
      resolveClip: () => ({ sampleRate: RATE, channels: [NOISE] }),
    });
    renderer.render(0.5);
    expect(Math.abs(decibels((emitters.hiss.read()?.reflectedGain ?? 0) ** 2) - (await levelWith({})))).toBeLessThan(
      1.5,
    );
  });

  it.each([25, 30, 38])(
    'with the same bits if the output is switched while an echo glides at %d m/s',
    async (speed) => {
      const run = async (frames: number) => {
        const { renderer, clip, loop } = await stage({ output: '5.1', reflections: 1 });
        renderer.createObstacle({ shape: { type: 'cuboid', width: 0.3, height: 20, depth: 40 }, position: [12, 0, 0] });
        loop({}, await clip(noise(20000))).emitter.animate([
          { time: 0, position: [1, 0, -1] },
          { time: 10 / speed, position: [11, 0, -1] },
        ]);
        renderer.set({ output: 'mono' }, { at: 5633 / RATE, fade: 0 });
        return join(Array.from({ length: 9600 / frames }, () => renderer.render(frames / RATE)[0]));
      };
      expect(deviation(await run(5), await run(9600))).toBe(0);
    },
  );

  it('with the same bits however the blocks fall', async () => {
    const run = async (blocks: number[]) => {
      const scene = await enter({ ...IN_BOX, renderer: { output: 'headphones' } });
      await hiss(scene);
      scene.listener.setTransform({ position: [5, 1.5, 3] }, { at: 0.5 });
      scene.renderer.playOneShot(await scene.clip(noise(999)), { position: [8, 1, 1], at: 0.2001 });
      return join(blocks.map((frames) => scene.renderer.render(frames / RATE)[0]));
    };
    const next = random(3);
    const blocks = Array.from({ length: 150 }, () => 1 + Math.floor(300 * next()));
    expect(deviation(await run(blocks), await run([blocks.reduce((sum, frames) => sum + frames)]))).toBe(0);
  });

  it('for a crowd that starts at once, each of which is answered', { tags: 'long' }, async () => {
    const scene = await enter({ ...IN_BOX, renderer: { maxEmitters: 300 } });
    const [sound, next] = [await scene.clip(NOISE), random(1)];
    for (let voice = 0; voice < 300; voice++)
      scene.loop({ position: [1 + 8 * next(), 1 + 2 * next(), 1 + 5 * next()] }, sound);
    scene.renderer.render(1.5);
    const levels = (await scene.renderer.inspect()).voices.map(({ reflectedLevel }) => decibels(reflectedLevel ** 2));
    const single = await levelWith({});
    expect(Math.min(...levels)).toBeGreaterThan(single - 4);
  });
});

describe('a sound that arrives only by reflections', () => {
  it('keeps its voice when it is turned away', async () => {
    const away = { coneInnerAngle: 60, coneOuterAngle: 60, coneOuterGain: 0 };
    // A cone of 60° lets out 6.7 % of the power.
    expect((await levelWith(away)) - (await levelWith({}))).toBeCloseTo(decibels(0.067), 0);
  });

  it('wins the only voice from round a corner, and one that is sealed in does not', async () => {
    const obstacles = obstaclesOf([...CORNER, ...room([1, 0, -3], [3, 3, -1], 0.1)]);
    const scene = await enter({ obstacles, listener: [2, 1.5, 1.25], renderer: { maxVoices: 1 } });
    const sound = await scene.clip(NOISE);
    scene.loop({ name: 'faint', position: [4, 1.5, 1.25], gain: 0.02 }, sound);
    scene.loop({ name: 'sealed', position: [2, 1.5, -2] }, sound);
    scene.loop({ name: 'round', position: [18.75, 1.5, 15] }, sound);
    scene.renderer.render(1);
    const { voices } = await scene.renderer.inspect();
    expect(voices.filter(({ virtual }) => !virtual).map(({ name, silencedBy }) => [name, silencedBy])).toEqual([
      ['round', null],
    ]);
  });
});

it('inspect() gives the decay of the place, and where each early reflection meets a wall', async () => {
  const scene = await enter({ ...IN_BOX, obstacles: obstaclesOf(BOX) });
  await hiss(scene);
  scene.renderer.render(0.5);
  const { decay, voices } = await scene.renderer.inspect();
  // Eyring's formula gives 1.5 s.
  expect(Math.abs((decay?.[1] ?? 0) / 1.5 - 1)).toBeLessThan(0.15);
  const floor = voices[0].reflections.find(({ point }) => point[1] < 0.1);
  expect(voices[0].reflections).toHaveLength(6);
  expect(floor?.point).toEqual([4.5, 0, 3.25].map((value) => expect.closeTo(value, 1)));
  expect(floor?.gain).toBeCloseTo(Math.sqrt(0.9 * 0.7) / Math.hypot(5, 3, 2.5), 2);
});
