import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { ImportMeshAsync, LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateLines } from '@babylonjs/core/Meshes/Builders/linesBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js';
import { describe, expect, test } from 'vitest';
import { nearestPoint } from 'volumetric-audio';
import {
  attachEmitter,
  attachListener,
  attachObstacle,
  attachRoom,
  loadGltfAudio,
  shapeFromMesh,
} from 'volumetric-audio/babylon';
import { about, BEAM, boxFaces, createAudio, glb, HALF, near } from './rig.js';

Logger.LogLevels = Logger.ErrorLogLevel;
const GLB = { pluginExtension: '.glb' };

async function createWorld(handedness = 'left') {
  const audio = await createAudio({ handedness });
  const engine = new NullEngine();
  engine.getCaps().instancedArrays = true;
  const scene = new Scene(engine);
  scene.useRightHandedSystem = handedness === 'right';
  const camera = new FreeCamera('camera', Vector3.Zero(), scene);
  attachListener(audio.renderer, scene);
  return {
    ...audio,
    scene,
    camera,
    sound(x, options) {
      const node = new TransformNode('sound', scene);
      node.position.x = x;
      const emitter = attachEmitter(audio.renderer, node, options);
      emitter.play(audio.dc, { loop: true });
      return { node, emitter };
    },
    hear() {
      scene.render();
      audio.ears();
      return audio.ears();
    },
  };
}

/** The ears for a point that is 4 m away, by where the active camera draws it. */
function earsByPicture(scene, point) {
  const view = scene.activeCamera.getViewMatrix(true);
  const { x } = Vector3.TransformCoordinates(point, view);
  const drawn = Vector3.TransformCoordinates(point, view.multiply(scene.activeCamera.getProjectionMatrix()));
  expect(Math.abs(drawn.z)).toBeLessThan(1);
  expect(Math.sign(drawn.x)).toBe(Math.sign(x));
  const angle = (Math.asin(x / 4) + Math.PI / 2) / 2;
  return near(Math.cos(angle) / 4, Math.sin(angle) / 4);
}

describe.each(['left', 'right'])('in a %s-handed scene', (handedness) => {
  describe.each([
    [1, 1, 1],
    [1, 1, -1],
    [-1, 1, 1],
    [1, -1, 1],
  ])('under a parent of scale %d, %d, %d', (...scale) => {
    function createParent(scene) {
      const parent = new TransformNode('root', scene);
      parent.scaling.set(...scale);
      parent.rotation.y = 2;
      parent.position.set(5, 0, 7);
      return parent;
    }

    test.each(['free', 'arc'])('the ears agree with the picture of a %s camera', async (kind) => {
      const { scene, camera: free, sound, hear, renderer } = await createWorld(handedness);
      const camera = kind === 'free' ? free : new ArcRotateCamera('arc', 1, Math.PI / 2, 3, Vector3.Zero(), scene);
      scene.activeCamera = camera;
      camera.parent = createParent(scene);
      const { node } = sound(0);
      const ahead = camera.getDirection(Vector3.Forward(scene.useRightHandedSystem));
      for (const turn of [1, -1]) {
        const way = Vector3.TransformNormal(ahead, Matrix.RotationY(turn));
        node.position = camera.globalPosition.add(way.scale(4));
        expect(hear()).toEqual(earsByPicture(scene, node.position));
      }
      // Stereo cannot tell front from back.
      const [x, y, z, w] = renderer.listener.read().rotation;
      const zAxis = new Vector3(2 * (x * z + w * y), 0, 1 - 2 * (x * x + y * y));
      expect(Vector3.Dot(zAxis, ahead)).toBeCloseTo(handedness === 'left' ? 1 : -1, 4);
    });

    test('lookAt aims the cone, and a lopsided shape lies where it is drawn', async () => {
      const { scene, sound, hear } = await createWorld(handedness);
      const parent = createParent(scene);
      const toLocal = parent.computeWorldMatrix(true).clone().invert();
      const local = (x) => Vector3.TransformCoordinates(new Vector3(x, 0, 0), toLocal);
      const shape = {
        type: 'path',
        points: [
          [0, 0, 0],
          [0, 0, 2],
        ],
      };
      const { node } = sound(0, { ...BEAM, shape });
      node.parent = parent;
      node.position = local(4);
      node.lookAt(local(0));
      expect(Math.hypot(...hear())).toBeCloseTo(0.5, 3);
      node.lookAt(local(8));
      expect(hear()).toEqual([0, 0]);
    });

    test('a listener on a character has the ears of a camera that looks the same way', async () => {
      const { scene, camera, sound, hear, renderer } = await createWorld(handedness);
      const head = new TransformNode('head', scene);
      head.parent = createParent(scene);
      head.scaling.y = scale[1];
      attachListener(renderer, head);
      const ahead = Vector3.TransformNormal(Vector3.Forward(), head.computeWorldMatrix(true));
      camera.position = head.absolutePosition.clone();
      camera.setTarget(camera.position.add(ahead));
      const { node } = sound(0);
      node.position = camera.position.add(Vector3.TransformNormal(ahead, Matrix.RotationY(1)).scale(4));
      const expected = earsByPicture(scene, node.position);
      camera.position.x += 50;
      expect(hear()).toEqual(expected);
    });
  });

  test("a glTF's own camera hears on its right what the file has on its right", async () => {
    const { scene, renderer, dc, hear } = await createWorld(handedness);
    const nodes = [{ camera: 0 }, { translation: [4, 0, 0], extras: { audio: 'emitter', audio_clip: 'dc' } }];
    const cameras = [{ name: 'eye', type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
    await loadGltfAudio(renderer, await ImportMeshAsync(glb(nodes, { cameras }), scene, GLB), { clips: { dc } });
    scene.setActiveCameraByName('eye');
    expect(hear()).toEqual(near(0, 0.25));
  });

  test('an emitter on a camera points where that looks', async () => {
    const { scene, renderer, dc, hear } = await createWorld(handedness);
    const other = new FreeCamera('other', new Vector3(4, 0, 0), scene);
    other.setTarget(Vector3.Zero());
    attachEmitter(renderer, other, BEAM).play(dc, { loop: true });
    expect(Math.hypot(...hear())).toBeCloseTo(0.25, 3);
  });

  test('a renderer of the other hand is refused', async () => {
    const { scene, camera } = await createWorld(handedness);
    const { renderer } = await createAudio({ handedness: handedness === 'left' ? 'right' : 'left' });
    expect(() => attachListener(renderer, scene)).toThrow(`{ handedness: '${handedness}' }`);
    expect(() => attachEmitter(renderer, camera)).toThrow(`{ handedness: '${handedness}' }`);
  });
});

test('a sound starts in its place before the first picture, glides after it, and a cut is a jump', async () => {
  const { scene, sound, renderer } = await createWorld();
  const { node, emitter } = sound(100);
  node.position.x = 4;
  await null;
  expect(renderer.render(0.001).map((ear) => ear[0])).toEqual(near(0, 0.25));
  for (let frame = 0; frame < 10; frame++) {
    node.position.x += 1;
    scene.render();
    renderer.render(0.016);
  }
  expect(emitter.read().position[0]).toBeGreaterThan(11);
  expect(emitter.read().position[0]).toBeLessThan(13.99);
  scene.activeCamera = new FreeCamera('other', new Vector3(50, 0, 0), scene);
  scene.render();
  renderer.render(0.008);
  expect(renderer.listener.read().position).toEqual(near(50, 0, 0));
});

test('an animation survives while its node stands still', async () => {
  const { sound, hear } = await createWorld();
  sound(2).emitter.animate([
    { time: 0, position: [2, 0, 0] },
    { time: 1, position: [10, 0, 0] },
  ]);
  await null;
  hear();
  expect(hear()).toEqual(near(0, 0.1));
});

test('an obstacle takes the faces of its mesh, follows it, and ends with it', async () => {
  const { scene, renderer, sound, hear } = await createWorld();
  sound(4);
  const wall = CreateBox('wall', { width: 0.2, height: 500, depth: 500 }, scene);
  wall.position.x = -2;
  wall.isVisible = false;
  attachObstacle(renderer, wall, { material: HALF });
  expect(hear()).toEqual(near(0, 0.25));
  wall.position.x = 2;
  expect(hear()).toEqual(near(0, 0.125));
  wall.dispose();
  expect(hear()).toEqual(near(0, 0.25));
  expect(() => attachObstacle(renderer, wall)).toThrow('"wall" has been disposed');
});

test.each([
  ['left', 1],
  ['left', -1],
  ['right', 1],
  ['right', -1],
])('a footstep 5 mm into a platform is heard in a %s-handed scene, at a scale of %d', async (handedness, scale) => {
  const { scene, renderer, sound, hear } = await createWorld(handedness);
  const { node, emitter } = sound(2);
  node.position.y = -1.005;
  const level = new TransformNode('level', scene);
  const platform = CreateBox('platform', { size: 10 }, scene);
  platform.parent = level;
  platform.position.y = -6;
  platform.scaling.x = scale;
  attachObstacle(renderer, level);
  hear();
  expect(emitter.read().shadowGain).toBeGreaterThan(0.9);
});

test('a room takes the inside of its mesh, follows it, and ends with it', async () => {
  const { scene, renderer, ring } = await createWorld();
  const hall = CreateBox('hall', { size: 12 }, scene);
  hall.position.x = 100;
  attachRoom(renderer, hall, { decay: 1 });
  expect(ring().decay).toBe(0);
  hall.position.x = 0;
  scene.render();
  expect(ring().decay).toEqual(about(1));
  hall.dispose();
  expect(ring().decay).toBe(0);
});

test('nothing is left when an emitter, its node or its scene is disposed of', async () => {
  const { scene, renderer, sound, hear, ears } = await createWorld();
  const { observers } = scene.onAfterRenderObservable;
  const before = observers.length;
  for (let count = 0; count < 20; count++) sound(2)[count % 2 ? 'node' : 'emitter'].dispose();
  sound(4);
  await new Promise((resolve) => setTimeout(resolve, 10));
  expect([hear(), renderer.stats.emitters, observers.length]).toEqual([near(0, 0.25), 1, before + 1]);
  scene.dispose();
  expect([ears(), renderer.stats.emitters]).toEqual([[0, 0], 0]);
});

test("each copy of a container's models has a sound of its own", async () => {
  const { scene, renderer, dc, hear } = await createWorld();
  const draws = [
    [0, 1, 2],
    [3, 4, 5],
  ].map((sides) => [4, boxFaces(sides)]);
  const file = glb([{ name: 'Fan', draws, extras: { audio: 'emitter', audio_clip: 'dc', audio_spread: 0 } }]);
  const container = await LoadAssetContainerAsync(file, scene, GLB);
  for (const x of [-3, 5]) {
    const copy = container.instantiateModelsToScene(undefined, false, { doNotInstantiate: x < 0 });
    copy.rootNodes[0].position.x = x;
    await loadGltfAudio(renderer, copy, { clips: { dc } });
  }
  expect(hear()).toEqual(near(0.5, 0.25));
});

test.each([
  ['by default', undefined, ['Fan', 'Hum']],
  ['with a number', (name) => `${name} 2`, ['Fan 2', 'Hum 2']],
])(
  'a copy that is named %s keeps its geometry, and goes by the names that its maker knows',
  async (_, rename, names) => {
    const { scene, renderer, dc, hear } = await createWorld();
    const extras = { audio: 'emitter', audio_clip: 'dc', audio_spread: 0, audio_autoplay: 0 };
    const draws = [0, 1].map((side) => [4, boxFaces([side])]);
    const file = glb([
      { name: 'Fan', draws, extras },
      { name: 'Hum', draws: [[4, boxFaces()]], extras },
    ]);
    const container = await LoadAssetContainerAsync(file, scene, GLB);
    for (const doNotInstantiate of [true, false]) {
      const copy = container.instantiateModelsToScene(rename, false, { doNotInstantiate });
      copy.rootNodes[0].position.x = 5;
      const audio = await loadGltfAudio(renderer, copy, { clips: { dc } });
      expect(Object.keys(audio.emitters).sort()).toEqual(names);
      audio.play(names[0]);
      expect(hear()).toEqual(near(0, 0.25));
      audio.dispose();
    }
  },
);

test('a copy has the sound of nodes that share a mesh, and in the file each has only its own', async () => {
  const { scene, renderer } = await createWorld();
  const [draws, extras] = [[[4, boxFaces()]], { audio: 'obstacle' }];
  const wallsOf = async (gltf) => Object.keys((await loadGltfAudio(renderer, gltf)).obstacles).sort();
  const first = { name: 'A', draws, extras };
  const container = await LoadAssetContainerAsync(glb([first, { name: 'B', draws, extras }]), scene, GLB);
  expect(await wallsOf(container.instantiateModelsToScene())).toEqual(['A', 'B']);
  expect(await wallsOf(await ImportMeshAsync(glb([first, { name: 'B', draws }]), scene, GLB))).toEqual(['A']);
});

test.each([
  [undefined, true],
  [undefined, false],
  [() => 'copy', true],
])('nodes that share a mesh keep their own properties in a copy (%s, %s)', async (rename, doNotInstantiate) => {
  const { scene, renderer, dc, hear } = await createWorld();
  const draws = [[4, boxFaces()]];
  const sound = (audio_gain) => ({ audio: 'emitter', audio_clip: 'dc', audio_shape: 'point', audio_gain });
  const file = glb([
    { name: 'A', draws, translation: [1, 0, 0], extras: sound(0.1) },
    { name: 'B', draws, translation: [-1, 0, 0], extras: sound(0.2) },
    { name: 'B', draws, translation: [-2, 0, 0], extras: sound(0.8) },
    { name: 'C', draws, translation: [4, 0, 0] },
  ]);
  const container = await LoadAssetContainerAsync(file, scene, GLB);
  await loadGltfAudio(renderer, container.instantiateModelsToScene(rename, false, { doNotInstantiate }), {
    clips: { dc },
  });
  expect([hear(), renderer.stats.emitters]).toEqual([near(0.1, 0.6), 3]);
});

test.each([true, false])('a shape is posed by its bones, with computeBonesUsingShaders %s', async (usesShaders) => {
  const { scene } = await createWorld();
  const nodes = [
    { name: 'Hips', translation: [5, 0, 0] },
    { name: 'Body', skin: 0, draws: [[4, boxFaces(), { joint: 0 }]] },
  ];
  await ImportMeshAsync(glb(nodes, { skins: [{ joints: [0] }] }), scene, GLB);
  const body = scene.getMeshByName('Body');
  body.computeBonesUsingShaders = usesShaders;
  for (let count = 0; count < 2; count++) {
    expect(nearestPoint(shapeFromMesh(body), {}, [0, 0, 0])).toEqual(near(4, 0, 0));
    scene.render();
  }
});

test('faces that are drawn on both sides close nothing that one side leaves open', async () => {
  const { scene } = await createWorld();
  const isSolid = (cap) =>
    shapeFromMesh(CreateCylinder('pipe', { cap, sideOrientation: Mesh.DOUBLESIDE }, scene)).solid;
  expect([Mesh.NO_CAP, Mesh.CAP_ALL].map(isSolid)).toEqual([false, true]);
});

test('a renderer that was not awaited is refused with the remedy', async () => {
  const { scene, renderer, camera } = await createWorld();
  for (const attach of [attachListener, attachEmitter, attachObstacle, attachRoom]) {
    expect(() => attach(Promise.resolve(renderer), camera)).toThrow('await it first');
  }
  await expect(loadGltfAudio(Promise.resolve(renderer), scene)).rejects.toThrow('await it first');
});

const SHAPES = {
  'a ball, from within': [(scene) => CreateSphere('ball', { diameter: 4 }, scene), [0.5, 0, 0], [0.5, 0, 0]],
  lines: [
    (scene) =>
      CreateLines('bend', { points: [new Vector3(-2, 0, 0), new Vector3(0, 0, 2), new Vector3(2, 0, 0)] }, scene),
    [0.2, 0, 0],
    [1.1, 0, 0.9],
  ],
  'thin instances': [
    (scene) => {
      const box = CreateBox('box', {}, scene);
      box.thinInstanceAdd([Matrix.Translation(9, 0, 0), Matrix.Translation(-3, 0, 0)]);
      return box;
    },
    [0, 0, 0],
    [-2.5, 0, 0],
  ],
  'thin instances whose buffer has been written to': [
    (scene) => {
      const [box, buffer] = [CreateBox('box', {}, scene), Float32Array.from(Matrix.Translation(9, 0, 0).m)];
      box.thinInstanceSetBuffer('matrix', buffer, 16, false);
      box.thinInstanceGetWorldMatrices();
      buffer[12] = -3;
      box.thinInstanceBufferUpdated('matrix');
      return box;
    },
    [0, 0, 0],
    [-2.5, 0, 0],
  ],
  'the finest level of detail': [
    (scene) => {
      const [fine, coarse] = [1, 4].map((size) => CreateBox('box', { size }, scene));
      coarse.parent = fine;
      return fine.addLODLevel(50, coarse);
    },
    [9, 0, 0],
    [0.5, 0, 0],
  ],
  descendants: [
    (scene) => {
      const [root, box] = [new TransformNode('root', scene), CreateBox('box', {}, scene)];
      box.parent = root;
      box.position.x = 3;
      root.scaling.set(2, 2, -2);
      return root;
    },
    [0, 0, 0],
    [2.5, 0, 0],
  ],
};

test.each(Object.keys(SHAPES))('shapeFromMesh takes %s', async (name) => {
  const [create, from, nearest] = SHAPES[name];
  const { scene } = await createWorld();
  expect(nearestPoint(shapeFromMesh(create(scene)), {}, from)).toEqual(near(...nearest));
});
