// Shapes that are shared, large, and changed.

import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, SphereGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { surfaceOf } from '../../src/adapter/surface.js';
import { preparedSurfaces } from '../../src/geometry/read/source.js';
import type { Shape } from '../../src/geometry/types.js';
import { prepareShape } from '../../src/main/prepare-shape.js';
import { loadScene } from '../../src/scene/index.js';
import { ObstacleObject } from '../../src/three/obstacle.js';
import { piecesOf } from '../../src/three/pieces.js';
import { stage } from '../support/hear.js';
import { decibels, deviation, figure, noise, RATE, random, tone } from '../support/measure.js';
import { BUILDS, CORRIDOR, cuboid, HOUSE, HOUSE_WITH_DOORWAY, opaque, placing, refine, triangles } from './levels.js';
import { level, losses, track } from './listen.js';

const meshOf = (boxes): Shape => ({ type: 'mesh', positions: triangles(boxes) });
const lossOf = (emitter): number => -decibels(emitter.read().shadowGain ** 2);

describe('a prepared shape', () => {
  test('sounds bit for bit as the plain one does', async () => {
    const hear = async (shape: Shape) => {
      const { clip, loop, render } = await level([{ shape }], [14, 1.5, 0.6]);
      loop({ position: [1, 1.5, 1] }, await clip(noise(RATE)));
      return render(0.2).left;
    };
    expect(deviation(await hear(await prepareShape(meshOf(CORRIDOR))), await hear(meshOf(CORRIDOR)))).toBe(0);
  });

  test.each(['obstacles', 'parts of a union'])('blocks and bends in each of its copies, as %s', async (how) => {
    const shape = await prepareShape(meshOf(HOUSE_WITH_DOORWAY));
    const [source, listener] = [
      [-2, 1.5, -1],
      [-4, 1.5, 8],
    ];
    const alone = await losses(opaque([{ shape }]), { position: source }, listener);
    const places = [0, 1, 2].map((i) => placing([0.2 * i, i, 0, 1], [60 * i, 0, -50 * i]));
    const parts = places.map((place) => place.obstacle({ shape }));
    const copies = opaque(how === 'obstacles' ? parts : [{ shape: { type: 'union', parts } }]);
    for (const { point } of places) {
      const heard = await losses(copies, { position: point(source) }, point(listener));
      for (const band of [0, 1, 2]) expect(heard[band]).toBeCloseTo(alone[band], 0);
    }
  });

  test('counts once towards the limit, and outlives any of its obstacles', async () => {
    const shape = await prepareShape({ type: 'mesh', positions: refine(refine(refine(triangles(HOUSE)))) });
    const { renderer, loop, render } = await level([], [0, 1, 8]);
    // Each has 4,608 triangles.
    const copies = Array.from({ length: 2000 }, (_, i) =>
      renderer.createObstacle({ shape, position: [9 * (i % 45), 0, -9 * Math.floor(i / 45)] }),
    );
    const { emitter } = loop({ position: [0, 1, 0] });
    for (const copy of copies.splice(1)) copy.dispose();
    render(0.1);
    expect(lossOf(emitter)).toBeGreaterThan(40);
    copies[0].dispose();
    render(0.1);
    expect(lossOf(emitter)).toBeCloseTo(0);
    renderer.createObstacle({ shape });
    render(0.1);
    expect(lossOf(emitter)).toBeGreaterThan(40);
  });

  test('may be too large for an emitter, and tells how far it has come', { tags: 'long' }, async () => {
    const positions = new Float32Array(9 * 200_001);
    // Paving, far below the house. Triangles with no area would take no work.
    for (let tile = 0; tile < 200_001; tile++) {
      const [x, z] = [tile % 500, Math.floor(tile / 500)];
      positions.set([x, -50, z, x + 1, -50, z, x, -50, z + 1], 9 * tile);
    }
    positions.set(triangles(HOUSE));
    const told: number[] = [];
    const shape = await prepareShape({ type: 'mesh', positions }, { onProgress: (done) => told.push(done) });
    positions.fill(0);
    expect(told.length).toBeGreaterThan(10);
    expect(told).toEqual([...new Set(told)].sort((a, b) => a - b));
    expect(told.at(-1)).toBe(1);
    expect(Math.max(...told.map((done, at) => done - (told[at - 1] ?? 0)))).toBeLessThan(0.3);
    expect((await losses([{ shape }], { position: [0, 1, 0] }, [0, 1, 8]))[1]).toBeGreaterThan(40);
    const { renderer } = await stage();
    expect(() => renderer.createEmitter({ shape })).toThrow(/200000 triangles/);
    await expect(prepareShape(shape, { onProgress: 1 as never })).rejects.toThrow('onProgress must be a function');
  });
});

test('crates sound the same in whatever order they were made', async () => {
  const next = random(1);
  const crates = Array.from({ length: 256 }, (_, i) => [3 * (i % 16), 3 * (i >> 4)]).map(([x, z]) =>
    cuboid([
      [x, -20, z],
      [x + 1.5, 20, z + 1.5],
    ]),
  );
  const shuffled = crates.map((crate) => [next(), crate] as const).sort(([a], [b]) => a - b);
  const hear = (obstacles) => losses(opaque(obstacles), { position: [20.3, 1, 14.2] }, [26, 1, 23.4]);
  const [inRows, atRandom] = [await hear(crates), await hear(shuffled.map(([, crate]) => crate))];
  expect(inRows[1]).toBeGreaterThan(5);
  expect(atRandom[1]).toBeCloseTo(inRows[1], 0);
});

describe('a new shape', () => {
  async function playing() {
    const scene = await level(opaque(BUILDS['a mesh'](CORRIDOR)), [14, 1.5, 0.6]);
    const { emitter } = scene.loop({ position: [1, 1.5, 1] }, await scene.clip(tone(1000)));
    scene.render(0.3);
    return { ...scene, emitter, before: track(scene.render(0.05), 1000)[0] };
  }

  test.each(['set', 'disposed of first', 'disposed of last'])(
    'that is like the old changes nothing, when that is %s',
    async (how) => {
      const { renderer, obstacles, render, before } = await playing();
      let [chunk, worst] = [obstacles[0], 0];
      for (let step = 0; step < 8; step++) {
        const old = chunk;
        if (how === 'set') chunk.set({ shape: meshOf(CORRIDOR) });
        if (how === 'disposed of first') old.dispose();
        if (how !== 'set') chunk = renderer.createObstacle({ shape: meshOf(CORRIDOR), material: 'opaque' });
        if (how !== 'set') old.dispose();
        worst = Math.max(worst, ...track(render(0.1), 1000).map((heard) => Math.abs(heard - before)));
      }
      expect(figure(`a chunk is ${how}, largest change in dB`, worst)).toBeLessThan(0.3);
    },
  );

  test('acts at its time, and the way through a new doorway is found within 0.1 s', async () => {
    const { obstacles, clip, loop, render } = await level(opaque(BUILDS['a mesh'](HOUSE)), [-4, 1.5, 8]);
    const { emitter } = loop({ position: [-2, 1.5, -1] }, await clip(tone(1000)));
    obstacles[0].set({ shape: meshOf(HOUSE_WITH_DOORWAY) }, { at: 0.3 });
    obstacles[0].set({ shape: meshOf(HOUSE) }, { at: 0.6 });
    expect(render(0.3).left.every((sample) => sample === 0)).toBe(true);
    render(0.1);
    const [, open] = await losses(
      opaque(BUILDS['a mesh'](HOUSE_WITH_DOORWAY)),
      { position: [-2, 1.5, -1] },
      [-4, 1.5, 8],
    );
    expect(Math.abs(lossOf(emitter) - open)).toBeLessThan(1);
    render(0.23);
    expect(lossOf(emitter)).toBe(Infinity);
  });

  test('that is refused leaves the old one, and its material', async () => {
    const { obstacles, render, before } = await playing();
    expect(() => obstacles[0].set({ shape: { type: 'point' }, material: 'cloth' })).toThrow(/must have a surface/);
    expect(() => obstacles[0].set({ shape: meshOf(HOUSE), material: 'cheese' as never })).toThrow(/material/);
    expect(track(render(0.1), 1000).at(-1)).toBeCloseTo(before, 3);
  });

  test('can be written in a scene file', async () => {
    const { renderer, render } = await stage();
    const changes = [{ at: 0.2, shape: { type: 'cuboid', width: 0.001, height: 0.001, depth: 0.001 } }];
    const scene = {
      version: 1,
      listener: { position: [0, 1, 8] },
      obstacles: { house: { shape: meshOf(HOUSE), changes } },
      emitters: { hum: { position: [0, 1, 0] } },
    };
    const { emitters } = await loadScene(renderer, JSON.stringify(scene));
    render(0.1);
    expect(lossOf(emitters.hum)).toBeGreaterThan(40);
    render(0.2);
    expect(lossOf(emitters.hum)).toBeCloseTo(0);
  });
});

describe('the adapters share', () => {
  const sourceOf = (object) => preparedSurfaces.get(surfaceOf(piecesOf(object)));

  test('clones, until their geometry is changed', () => {
    const rock = new Mesh(new SphereGeometry(1, 12, 8));
    const first = sourceOf(rock);
    expect(sourceOf(rock.clone())).toBe(first);
    rock.geometry.scale(2, 1, 1);
    expect(sourceOf(rock)).not.toBe(first);
  });

  test('instances, far past the triangles that could be stored', async () => {
    const rocks = new InstancedMesh(new SphereGeometry(2, 64, 32), undefined, 4000);
    for (let i = 0; i < 4000; i++) rocks.setMatrixAt(i, new Matrix4().makeTranslation(12 * (i % 64), 0, 12 * (i >> 6)));
    rocks.setMatrixAt(1, new Matrix4().makeScale(0, 0, 0));
    const { renderer, loop, render } = await level([], [120, 0, 126]);
    const obstacle = new ObstacleObject(renderer);
    new Group().add(rocks, new Mesh(new BoxGeometry()), obstacle);
    expect(obstacle.obstacle).toBeDefined();
    const [hidden, open] = [120, 131].map(
      (x) => loop({ position: [x, 0, x === 120 ? 114 : 126], rolloffFactor: 0 }).emitter,
    );
    render(0.2);
    expect(Math.abs(lossOf(hidden) - 19.1)).toBeLessThan(1);
    expect(lossOf(open)).toBeLessThan(0.1);
  });
});
