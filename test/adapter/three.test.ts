import { once } from 'node:events';
import { createServer } from 'node:http';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, onTestFinished, test } from 'vitest';
import { nearestPoint } from 'volumetric-audio';
import {
  EmitterObject,
  ListenerObject,
  loadGltfAudio,
  ObstacleObject,
  RoomObject,
  shapeFromObject,
} from 'volumetric-audio/three';
import { peak } from '../support/measure.js';
import { about, BEAM, boxFaces, createAudio, expectStreamed, glb, HALF, near, readExample } from './rig.js';

async function createWorld() {
  const audio = await createAudio();
  const scene = new THREE.Scene();
  const sound = new EmitterObject(audio.renderer).translateX(4);
  scene.add(sound);
  sound.emitter.play(audio.dc, { loop: true });
  const hear = () => {
    scene.updateMatrixWorld();
    audio.ears();
    return audio.ears();
  };
  return { ...audio, scene, sound, hear };
}

const createWall = () => new THREE.Mesh(new THREE.BoxGeometry(0.2, 500, 500)).translateX(2);

test.each([
  [1, 1, 1],
  [-1, 1, 1],
  [1, -1, 1],
  [1, 1, -1],
])(
  'under scale %d, %d, %d, the ear is on the side where the camera shows a sound that is aimed at it',
  async (...scale) => {
    const { renderer, dc, ears } = await createAudio();
    const camera = new THREE.PerspectiveCamera().add(new ListenerObject(renderer));
    const sound = new EmitterObject(renderer, BEAM);
    const root = new THREE.Group().add(camera, sound);
    root.scale.set(...scale);
    root.rotation.y = 1;
    sound.position.set(4, 0, -0.001);
    sound.rotation.y = -Math.PI / 2;
    sound.emitter.play(dc, { loop: true });
    root.updateMatrixWorld();
    const isRight = sound.getWorldPosition(new THREE.Vector3()).project(camera).x > 0;
    expect(ears()).toEqual(isRight ? near(0, 0.25) : near(0.25, 0));
    sound.rotation.y = Math.PI / 2;
    root.updateMatrixWorld();
    expect(ears()).toEqual([0, 0]);
  },
);

test('a new ListenerObject does nothing until its camera is drawn, and the old one takes over again', async () => {
  const { renderer, scene, hear, ears } = await createWorld();
  const [first, second] = [24, -36].map((x) => new THREE.PerspectiveCamera().translateX(x));
  scene.add(first.add(new ListenerObject(renderer)));
  expect(hear()).toEqual(near(0.05, 0));

  new ListenerObject(renderer).lookAt(1, 0, 0);
  second.add(new ListenerObject(renderer));
  await null;
  expect(renderer.render(0.2).map(peak)).toEqual(near(0.05, 0));

  second.updateMatrixWorld();
  // The origin, 4 m from the sound, is never on the way.
  expect(renderer.render(0.2).map((ear) => peak(ear) < 0.051)).toEqual([true, true]);
  expect(ears()).toEqual(near(0, 0.025));
  expect(hear()).toEqual(near(0.05, 0));
});

test('a ListenerObject at the origin fetches the listener from wherever it was', async () => {
  const { renderer, scene, hear } = await createWorld();
  renderer.listener.setTransform({ position: [24, 0, 0] });
  expect(hear()).toEqual(near(0.05, 0));
  scene.add(new ListenerObject(renderer));
  expect(hear()).toEqual(near(0, 0.25));
});

test('EmitterObjects that are made and thrown away hold no place', async () => {
  const { renderer } = await createWorld();
  for (let count = 0; count < 20; count++) new EmitterObject(renderer, { gain: 0.5 });
  await null;
  expect(renderer.stats.emitters).toBe(1);
});

test('assigning a shape sets it', async () => {
  const { sound, hear } = await createWorld();
  sound.shape = { type: 'line', length: 4 };
  expect(hear()).toEqual(near(0, 0.5));
});

test('an obstacle blocks while it is in the scene, and keeps its material', async () => {
  const { renderer, scene, hear } = await createWorld();
  const obstacle = new ObstacleObject(renderer, { material: 'opaque' });
  const wall = createWall().add(obstacle);
  await null;
  expect(hear()).toEqual(near(0, 0.25));
  obstacle.set({ material: HALF });
  for (let count = 0; count < 2; count++) {
    scene.add(wall);
    expect(hear()).toEqual(near(0, 0.125));
    scene.remove(wall);
    expect(hear()).toEqual(near(0, 0.25));
  }
  scene.add(wall, wall.clone().translateX(1));
  expect(hear()).toEqual(near(0, 0.0625));
  wall.position.x = -2;
  expect(hear()).toEqual(near(0, 0.125));
  wall.position.x = 2;
  obstacle.dispose();
  scene.add(wall);
  expect(hear()).toEqual(near(0, 0.125));
});

test('a room rings while it is in the scene, and follows its mesh', async () => {
  const { renderer, ring } = await createAudio();
  const room = new RoomObject(renderer, { decay: 2 });
  const hall = new THREE.Mesh(new THREE.BoxGeometry(12, 8, 16)).add(room);
  const scene = new THREE.Scene().add(hall);
  expect(ring().decay).toEqual(about(2));
  room.set({ decay: 1 });
  expect(() => room.set({ decay: 99 })).toThrow(/decay/);
  expect(ring().decay).toEqual(about(1));
  scene.remove(hall);
  expect(ring().decay).toBe(0);
  scene.add(hall.translateX(100));
  expect(ring().decay).toBe(0);
  hall.position.x = 0;
  scene.updateMatrixWorld();
  expect(ring().decay).toEqual(about(1));
});

test('a model in centimetres that is scaled after it joins the scene sounds as one in metres', async () => {
  const gains = [];
  for (const unit of [1, 100]) {
    const { renderer, scene, sound, hear } = await createWorld();
    const screen = new THREE.Mesh(new THREE.BoxGeometry(0.2 * unit, 3 * unit, 9 * unit)).translateX(2);
    scene.add(screen.add(new ObstacleObject(renderer, { material: 'opaque' })));
    screen.scale.setScalar(1 / unit);
    hear();
    gains.push(sound.emitter.read().shadowGain);
  }
  expect(gains[0]).toBeGreaterThan(0.05);
  expect(gains[0]).toBeLessThan(0.2);
  expect(gains[1]).toBeCloseTo(gains[0], 4);
});

test('a bad obstacle throws, and the rest of its level stands', async () => {
  const { renderer, scene, hear } = await createWorld();
  expect(() => new ObstacleObject(renderer, { material: 'cheese' })).toThrow(/material/);
  expect(() => new ObstacleObject(renderer).set({ material: 'cheese' })).toThrow(/material/);
  expect(() => new ObstacleObject(renderer, { position: [1, 0, 0] })).toThrow(/place the object/);
  const empty = new THREE.Group().add(new ObstacleObject(renderer));
  const level = new THREE.Group().add(empty, createWall().add(new ObstacleObject(renderer, { material: HALF })));
  expect(() => scene.add(level)).toThrow(/no faces/);
  expect(hear()).toEqual(near(0, 0.125));
});

test("a clone of a glTF's scene has a sound of its own", async () => {
  const { renderer, dc, ears } = await createAudio();
  const draws = [
    [0, 1, 2],
    [3, 4, 5],
  ].map((sides) => [4, boxFaces(sides)]);
  const file = glb([{ name: 'Fan', draws, extras: { audio: 'emitter', audio_clip: 'dc', audio_spread: 0 } }]);
  const gltf = await new GLTFLoader().parseAsync(file.buffer, '');
  for (const x of [-3, 5])
    await loadGltfAudio(renderer, { ...gltf, scene: gltf.scene.clone().translateX(x) }, { clips: { dc } });
  expect(ears()).toEqual(near(0.5, 0.25));
  await expect(loadGltfAudio(renderer, gltf.scene)).rejects.toThrow(/whole result of GLTFLoader/);
});

const BEND = [-2, 0, 0, 0, 0, 2, 2, 0, 0];
const bend = () => new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(BEND, 3));
function instances() {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2);
  for (const [i, x] of [9, -3].entries()) mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(x, 0, 0));
  return mesh;
}

test.each([
  ['a line', () => new THREE.Line(bend()), [0.2, 0, 0], [1.1, 0, 0.9]],
  ['a wide line', () => new Line2(new LineGeometry().setPositions(BEND)), [0.2, 0, 0], [1.1, 0, 0.9]],
  ['instances', instances, [0, 0, 0], [-2.5, 0, 0]],
  ['a torus, from within', () => new THREE.Mesh(new THREE.TorusGeometry(3, 1)), [3.1, 0.1, 0], [3.1, 0.1, 0]],
  ['a ball, exactly', () => new THREE.Mesh(new THREE.SphereGeometry(5, 8, 4)), [0, 6, 8], [0, 3, 4]],
  [
    'descendants',
    () =>
      new THREE.Group().add(new THREE.AxesHelper(), new THREE.Group().translateX(3).add(createWall())).translateY(7),
    [0, 0, 0],
    [4.9, 0, 0],
  ],
])('shapeFromObject takes %s', (_, create, from, nearest) => {
  expect(nearestPoint(shapeFromObject(create()), {}, from)).toEqual(near(...nearest));
});

test('a forest of instances is refused before it is spelt out', () => {
  const forest = new THREE.InstancedMesh(new THREE.SphereGeometry(), undefined, 50_000);
  expect(() => shapeFromObject(forest)).toThrow('triangles must be at most 200000, but is 48000000');
});

test('a renderer that was not awaited is refused with the remedy', async () => {
  const { renderer, scene } = await createWorld();
  for (const Kind of [ListenerObject, EmitterObject, ObstacleObject, RoomObject]) {
    expect(() => new Kind(Promise.resolve(renderer))).toThrow('await it first');
  }
  await expect(loadGltfAudio(Promise.resolve(renderer), { scene })).rejects.toThrow('await it first');
});

test('an LOD is one wall, of its finest level', async () => {
  const { renderer, scene, hear } = await createWorld();
  const lod = new THREE.LOD();
  for (const level of [2, 0, 1]) lod.addLevel(createWall().translateX(0.5 * level), 50 * level);
  scene.add(lod.add(new ObstacleObject(renderer, { material: HALF })));
  expect(hear()).toEqual(near(0, 0.125));
  expect(nearestPoint(shapeFromObject(lod), {}, [9, 0, 0])).toEqual(near(2.1, 0, 0));
});

test.each(['attached', 'detached'])(
  'a shape has the vertices that three.js draws for a morphed, %s skin',
  (bindMode) => {
    const geometry = new THREE.PlaneGeometry();
    const forAll = (...values) =>
      new THREE.Float32BufferAttribute(
        [1, 2, 3, 4].flatMap(() => values),
        values.length,
      );
    geometry.setAttribute('skinIndex', forAll(0, 1, 0, 0)).setAttribute('skinWeight', forAll(0.25, 0.75, 0, 0));
    geometry.morphAttributes.position = [forAll(1, 2, 3)];
    const [hips, arm, mesh] = [new THREE.Bone(), new THREE.Bone().translateY(1), new THREE.SkinnedMesh(geometry)];
    const scene = new THREE.Scene().add(hips.add(arm), mesh.translateZ(3).rotateY(1)).translateX(7);
    scene.updateMatrixWorld();
    mesh.bind(new THREE.Skeleton([hips, arm]));
    mesh.bindMode = bindMode;
    mesh.morphTargetInfluences[0] = 0.3;
    for (const object of [hips, arm, mesh]) object.translateX(2).rotateZ(0.5);
    const { positions, indices } = shapeFromObject(mesh);
    scene.updateMatrixWorld();
    const drawn = [...geometry.index.array].flatMap((vertex) =>
      mesh.getVertexPosition(vertex, new THREE.Vector3()).toArray(),
    );
    expect([...indices].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)])).toEqual(
      near(...drawn),
    );
  },
);

test('an emitter in a model that never joins a scene holds no place', async () => {
  const { renderer } = await createAudio();
  for (let count = 0; count < 100; count++) {
    createWall().add(new EmitterObject(renderer));
    await null;
  }
  expect(renderer.stats.emitters).toBe(0);
});

test("audio_hidden leaves a mesh's children in sight", async () => {
  const { renderer } = await createAudio();
  const draws = [[4, boxFaces()]];
  const file = glb([
    { name: 'Hall', draws, children: [1], extras: { audio: 'room', audio_hidden: 1 } },
    { name: 'Chair', draws },
  ]);
  const gltf = await new GLTFLoader().parseAsync(file.buffer, '');
  await loadGltfAudio(renderer, gltf);
  const drawn = [];
  gltf.scene.traverseVisible((object) => object.material?.visible && drawn.push(object.name));
  expect(drawn).toEqual(['Chair']);
});

test('audio_stream streams a clip, which sounds as the whole does in less memory', () =>
  expectStreamed(async (url, stream) => {
    const { renderer } = await createAudio();
    const extras = { audio: 'emitter', audio_clip: url, audio_stream: stream };
    const file = glb([{ name: 'Radio', translation: [1, 0, 0], extras }]);
    await loadGltfAudio(renderer, await new GLTFLoader().parseAsync(file.buffer, ''));
    return renderer;
  }));

const BROOK = glb([{ name: 'Brook', extras: { audio: 'emitter', audio_clip: 'brook.wav' } }]);

test.each(['assets/', 'blob:null/'])(
  "a LoadingManager finds a glTF's clips under %s as it does textures",
  async (path) => {
    const { renderer, level } = await createAudio();
    const river = URL.createObjectURL(new Blob([readExample('river.wav')]));
    const manager = new THREE.LoadingManager().setURLModifier((url) => (url === `${path}brook.wav` ? river : url));
    await loadGltfAudio(renderer, await new GLTFLoader(manager).parseAsync(BROOK.buffer, path));
    expect(level(0.1)).toBeGreaterThan(-20);
  },
);

test.each(['blob:null/', 'data:model/'])(
  'a clip that cannot be beside a glTF from %s names the cause',
  async (path) => {
    const { renderer } = await createAudio();
    const loading = loadGltfAudio(renderer, await new GLTFLoader().parseAsync(BROOK.buffer, path));
    await expect(loading).rejects.toThrow(/"Brook": the glTF came from a (blob|data): URL.*"brook.wav".*baseUrl/);
  },
);

test("a clip is asked for with the loader's headers", async () => {
  const { renderer, level } = await createAudio();
  const server = createServer(({ headers }, response) => {
    if (headers['x-ticket'] === 'level 1') response.end(readExample('river.wav'));
    else response.writeHead(403).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const load = async (ticket) => {
    const loader = new GLTFLoader().setRequestHeader({ 'x-ticket': ticket });
    return loadGltfAudio(renderer, await loader.parseAsync(BROOK.buffer, `http://127.0.0.1:${server.address().port}/`));
  };
  await expect(load('level 2')).rejects.toThrow(/brook.wav answered 403/);
  await load('level 1');
  expect(level(0.1)).toBeGreaterThan(-20);
});
