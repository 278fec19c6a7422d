// A level that has been through an optimiser sounds as it did, or a message says what it has lost.
import { pack } from 'gltfpack';
import { describe, expect, test } from 'vitest';
import { loadGltfAudio } from 'volumetric-audio/three';
import { HOSTS, inThree } from './hosts.js';
import { about, boxFaces, collectWarnings, glb } from './rig.js';

const [LINES, TRIANGLES] = [1, 4];
const SOUNDS = { audio: 'emitter', audio_clip: 'dc', audio_spread: 0, audio_reverb: 0, audio_autoplay: 0 };
const box = (size, middle = [0, 0, 0], sides = undefined) =>
  boxFaces(sides).map((value, i) => (value * size[i % 3]) / 2 + middle[i % 3]);
const metres = (distance) => expect.closeTo(distance, 1);
const MATERIALS = { materials: [0, 1].map((red) => ({ pbrMetallicRoughness: { baseColorFactor: [red, 0, 0, 1] } })) };

const POND = [
  [3, 4, 5],
  [0, 1, 2],
].map((sides, material) => [TRIANGLES, box([10, 0.2, 10], undefined, sides), { material }]);
const LEVEL = [
  { name: 'Pond', translation: [30, 0, 0], draws: POND, children: [6, 7], extras: SOUNDS },
  {
    name: 'River',
    translation: [0, 0, -60],
    draws: [[LINES, [-50, 0, 0, 50, 0, 0]]],
    extras: { ...SOUNDS, audio_radius: 1 },
  },
  {
    name: 'Mast',
    translation: [-20, 0, 0],
    draws: [[TRIANGLES, box([1, 20, 1], [0, 10, 0])]],
    extras: { ...SOUNDS, audio_shape: 'point' },
  },
  {
    name: 'Wall',
    translation: [0, 0, 10],
    draws: [[TRIANGLES, box([100, 100, 0.3])]],
    extras: { audio: 'obstacle', audio_material: [0.5, 0.5, 0.5] },
  },
  {
    name: 'Hall',
    translation: [0, 0, 40],
    draws: [[TRIANGLES, box([20, 8, 24])]],
    children: [5],
    extras: { audio: 'room', audio_decay: 1 },
  },
  { name: 'Radio', extras: SOUNDS },
  { name: 'Duck', translation: [-20, 0, 0], draws: [[TRIANGLES, box([1, 1, 1])]] },
  { translation: [-25, 0, 0], draws: [[TRIANGLES, box([2, 2, 2])]] },
];

async function gltfpack(file, flags) {
  let packed: Uint8Array;
  const write = (_, bytes) => {
    packed = bytes.slice();
  };
  await pack(['-i', 'in.glb', '-o', 'out.glb', ...flags.split(' ').filter(Boolean)], { read: () => file, write });
  return packed;
}

/** As glTF-Transform's `quantize`: a mesh fills the cube of ±1, which its node undoes, or a new last child if it has others. */
function quantize(nodes) {
  const added = [];
  const kept = nodes.map(({ draws, ...node }) => {
    if (!draws) return node;
    const all = draws.flatMap(([, positions]) => positions);
    const ends = (pick) => [0, 1, 2].map((axis) => pick(...all.filter((_, i) => i % 3 === axis)));
    const [least, most] = [ends(Math.min), ends(Math.max)];
    const middle = least.map((value, axis) => (value + most[axis]) / 2);
    const size = Math.max(...most.map((value, axis) => value - middle[axis]));
    const toWords = (positions) =>
      Int16Array.from(positions, (value, i) => Math.round(((value - middle[i % 3]) / size) * 32767));
    const mesh = { draws: draws.map(([mode, positions]) => [mode, toWords(positions)]), scale: [size, size, size] };
    if (!node.children)
      return { ...node, ...mesh, translation: middle.map((value, axis) => value + node.translation[axis]) };
    return { ...node, children: [...node.children, nodes.length + added.push({ ...mesh, translation: middle }) - 1] };
  });
  const extensions = ['KHR_mesh_quantization'];
  const asset = { version: '2.0', generator: 'glTF-Transform v4' };
  return glb([...kept, ...added], { asset, extensionsUsed: extensions, extensionsRequired: extensions });
}

/** How far off each emitter sounds, by its level. */
function survey({ ears }, audio) {
  const distanceOf = (name) => {
    audio.play(name);
    const gain = Math.hypot(...ears());
    audio.stop(name);
    return [name, 1 / gain];
  };
  return Object.fromEntries(Object.keys(audio.emitters).map(distanceOf));
}

/** The radio is 40 m off, behind a wall that halves it. */
const DISTANCES = { Pond: metres(25), River: metres(59), Mast: metres(20), Radio: expect.closeTo(80, -0.3) };

describe.each(HOSTS)('in %s', (_, open) => {
  async function expectLevel(file, distances = DISTANCES) {
    const host = await open(file);
    expect(survey(host, await host.load())).toEqual(distances);
    host.standAt([0, 0, 40]);
    expect(host.ring().decay).toEqual(about(1));
  }

  const compressed = open === inThree ? ['-ke -kn -cc'] : [];
  test.each(['-ke -kn', '-ke -kn -mi', '-ke -kn -vpn', '-ke -kn -vpf', '-ke -kn -noq', ...compressed])(
    'gltfpack %s changes nothing',
    async (flags) => {
      const warnings = collectWarnings();
      await expectLevel(await gltfpack(glb(LEVEL.with(7, { ...LEVEL[7], name: 'Reed' }), MATERIALS), flags));
      expect(warnings).toEqual([]);
    },
  );

  test("quantizing changes only a point's place, and says so", async () => {
    const warnings = collectWarnings();
    await expectLevel(quantize(LEVEL), { ...DISTANCES, Mast: metres(Math.hypot(20, 10)) });
    expect(warnings).toEqual([expect.stringMatching(/quantizing.*origin and scale of .*"Mast"/)]);
  });

  const PILLAR = [[TRIANGLES, box([1, 1, 1])]];
  const pillars = [3, 6].map((x) => ({ name: `Pillar ${x}`, translation: [x, 0, 0], draws: PILLAR, extras: SOUNDS }));
  const INSTANCED = { extensionsUsed: ['EXT_mesh_gpu_instancing'] };
  test.each([
    ['an export without properties', () => glb([{ name: 'Pond', draws: PILLAR }]), /no sound.*Custom Properties/],
    ['gltfpack with no flags', () => gltfpack(glb(LEVEL, MATERIALS), ''), /no sound.*gltfpack with -ke -kn/],
    ['gltfpack -kn', () => gltfpack(glb(LEVEL, MATERIALS), '-kn'), /no sound.*gltfpack with -ke -kn/],
    ['gltfpack -ke', () => gltfpack(glb([LEVEL[1], ...pillars]), '-ke'), /lost nodes.*gltfpack with -ke -kn/],
    ['gltfpack -ke -mi', () => gltfpack(glb(pillars), '-ke -mi'), /no sound.*gltfpack with -ke -kn/],
    ['pruning', () => quantize(pillars), /lost nodes.*no empties.*prune/],
    [
      'instancing',
      () =>
        glb(
          [
            LEVEL[1],
            {
              draws: PILLAR,
              instances: [
                [3, 0, 0],
                [6, 0, 0],
              ],
            },
          ],
          INSTANCED,
        ),
      /lost nodes.*instances/,
    ],
  ])('%s gets one message that names the cause', async (_, write, message) => {
    const warnings = collectWarnings();
    const { load } = await open(await write());
    await load();
    await load();
    expect(warnings).toEqual([expect.stringMatching(message)]);
  });

  test('a room whose mesh was merged away is refused with the cause', async () => {
    const { load } = await open(await gltfpack(glb([{ ...LEVEL[4], children: [1, 2] }, ...pillars]), '-ke'));
    await expect(load()).rejects.toThrow(/"Hall": .*merged.*-ke -kn/);
  });

  const WRITERS = [
    ['as exported', (file) => file],
    ['after gltfpack', (file) => gltfpack(file, '-ke -kn')],
  ];
  describe.each(WRITERS)('%s', (_, write) => {
    // Blender writes a skin's vertices in world space, and matrices that undo where the bones stand.
    test.each([
      ['under an armature at x = 20', 1, true],
      ['under an armature of scale 0.01', 0.01, true],
      ['beside its armature', 1, false],
    ])('a skinned mesh %s sounds where it is drawn, and goes with its bones', async (_, scale, isChild) => {
      const inverse = [1 / scale, 0, 0, 0, 0, 1 / scale, 0, 0, 0, 0, 1 / scale, 0, -20 / scale, 0, 0, 1];
      const nodes = [
        { name: 'Armature', translation: [20, 0, 0], scale: [scale, scale, scale], children: isChild ? [1, 2] : [1] },
        { name: 'Hips' },
        { name: 'Body', skin: 0, draws: [[TRIANGLES, box([2, 2, 2], [20, 0, 0]), { joint: 0 }]], extras: SOUNDS },
      ];
      const host = await open(await write(glb(nodes, { skins: [{ joints: [1], inverses: [inverse] }] })));
      const audio = await host.load();
      expect(survey(host, audio)).toEqual({ Body: metres(19) });
      host.move('Armature', 10);
      expect(survey(host, audio)).toEqual({ Body: metres(9) });
      host.move('Hips', -4 / scale);
      expect(survey(host, audio)).toEqual({ Body: metres(5) });
    });

    test('a mesh sounds where its morph targets put it', async () => {
      const draws = [[TRIANGLES, box([2, 2, 2]), { shift: [-8, 0, 0] }]];
      const host = await open(
        await write(glb([{ name: 'Sail', translation: [20, 0, 0], draws, weights: [0.5], extras: SOUNDS }])),
      );
      expect(survey(host, await host.load())).toEqual({ Sail: metres(15) });
    });
  });
});

test.each([
  ['a level', () => glb(LEVEL, MATERIALS), 20],
  ['a quantized level', () => quantize(LEVEL), Math.hypot(20, 10)],
])('in three.js, a clone of %s that already has sound sounds as the original', async (_, write, mast) => {
  collectWarnings();
  const host = await inThree(write());
  const original = await host.load();
  const scene = host.gltf.scene.clone();
  original.dispose();
  const audio = await loadGltfAudio(host.renderer, { ...host.gltf, scene }, { clips: { dc: host.dc } });
  expect(survey(host, audio)).toEqual({ ...DISTANCES, Mast: metres(mast) });
  expect(scene.getObjectsByProperty('type', 'ObstacleObject')).toEqual([audio.obstacles.Wall]);
});
