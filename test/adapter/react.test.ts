// React Three Fiber's own reconciler and frame loop. Only drawing is left out: test/packaging has that in a browser.
import { createRoot, extend, type RootStore } from '@react-three/fiber';
import {
  Activity,
  act,
  Component,
  createRef,
  Fragment,
  createElement as h,
  StrictMode,
  Suspense,
  use,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AudioProvider, Emitter, Listener, Obstacle, Room, useClip, useGltfAudio } from 'volumetric-audio/react';
import { EmitterObject } from 'volumetric-audio/three';
import { deviation } from '../support/measure.js';
import { about, BEAM, createAudio, EXAMPLES, expectStreamed, glb, HALF, near } from './rig.js';

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
extend({ ...THREE, EmitterObject });
const RIVER = new URL('river.wav', EXAMPLES).href;

class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    if (this.state.error) this.props.errors.add(this.state.error.message);
    return this.state.error ? null : this.props.children;
  }
}

function Slow({ promise }) {
  use(promise);
  return null;
}

function Imperative({ clip }) {
  const ref = useRef();
  useEffect(() => void ref.current.emitter.play(clip, { loop: true }), [clip]);
  return h(Emitter, { ref, position: [-2, 0, 0] });
}

const Hooked = () => h(Emitter, { clip: useClip(RIVER), position: [-1, 0, 0] });

function Level({ gltf, clips, onAudio }) {
  onAudio(useGltfAudio(gltf, { clips }));
  return h('primitive', { object: gltf.scene });
}

async function createCanvas(Mode = StrictMode) {
  const audio = await createAudio();
  const root = createRoot({});
  const gl = {
    render: (scene, camera) => [scene, camera].map((object) => object.updateMatrixWorld()),
    setSize() {},
    setPixelRatio() {},
  };
  const camera = new THREE.PerspectiveCamera();
  await root.configure({ gl, camera, frameloop: 'never', dpr: 1, size: { width: 9, height: 9, top: 0, left: 0 } });
  const errors = new Set();
  let store: RootStore;
  /** Renders these under an error boundary and Suspense. */
  async function show(...children) {
    const inner = h(Boundary, { errors }, h(Suspense, null, ...children));
    const app = h(Mode, null, h(AudioProvider, { renderer: audio.renderer }, h(Listener), inner));
    await act(async () => {
      store = root.render(app);
    });
  }
  const advance = () => store.getState().advance(0);
  function hear(frames = 1) {
    for (let frame = 0; frame < frames; frame++) advance();
    audio.ears();
    return audio.ears();
  }
  onTestFinished(() => act(async () => root.render(null)));
  const until = (check) => vi.waitFor(() => Promise.resolve(act(async () => {})).then(check), { timeout: 20_000 });
  return {
    ...audio,
    camera,
    show,
    advance,
    hear,
    until,
    errors,
    setCamera: (camera) => act(async () => store.setState({ camera })),
  };
}

function expectErrors() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
}

const wall = (props, width = 500) =>
  h(
    'mesh',
    { 'position-x': 2 },
    h(Obstacle, { material: HALF, ...props }),
    h('boxGeometry', { args: [0.2, width, width] }),
  );

test('20 mounts beside a sibling that suspends leak nothing, and each one sounds', async () => {
  const { show, hear, dc, renderer, errors } = await createCanvas();
  for (let count = 0; count < 20; count++) {
    let resolve: () => void;
    const promise = new Promise((done) => {
      resolve = done;
    });
    await show(
      h(Emitter, { clip: dc, loop: true, position: [4, 0, 0] }),
      h(Imperative, { clip: dc }),
      wall(),
      h(Slow, { promise }),
    );
    expect(renderer.stats.emitters).toBe(0);
    await act(async () => resolve());
    expect([hear(), renderer.stats.emitters]).toEqual([near(0.5, 0.125), 2]);
    await show();
    expect([hear(), renderer.stats.emitters]).toEqual([[0, 0], 0]);
  }
  await show(h(Emitter, { clip: dc, loop: true, position: [4, 0, 0] }));
  expect([hear(), errors.size]).toEqual([near(0, 0.25), 0]);
});

function Memoised({ renderer, clip }) {
  const object = useMemo(() => Object.assign(new EmitterObject(renderer), { shape: { type: 'point' } }), [renderer]);
  useEffect(() => {
    const playback = object.emitter.play(clip, { loop: true });
    return () => playback.stop();
  }, [object, clip]);
  return h('primitive', { object, position: [2, 0, 0] });
}

function Extended({ renderer, clip }) {
  const ref = useRef();
  useEffect(() => {
    const playback = ref.current.emitter.play(clip, { loop: true });
    return () => playback.stop();
  }, [clip]);
  return h('emitterObject', { ref, args: [renderer], shape: { type: 'point' }, position: [2, 0, 0] });
}

test.each([Memoised, Extended])('the objects that React throws away keep no emitter (%o)', async (Sound) => {
  const { show, hear, dc, renderer, errors } = await createCanvas();
  let resolve: () => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  await show(h(Sound, { renderer, clip: dc }), h(Slow, { promise }));
  await act(async () => resolve());
  expect([hear(), renderer.stats.emitters, errors.size]).toEqual([near(0, 0.5), 1, 0]);
});

test('inline props, and a sibling that suspends later, do not touch what is playing', async () => {
  // StrictMode would run all effects again when the sibling is ready.
  const { show, hear, renderer } = await createCanvas(Fragment);
  const ramp = await renderer.createClip({
    sampleRate: 48000,
    channels: [Float32Array.from({ length: 480000 }, (_, i) => i / 480000)],
  });
  const river = () =>
    h(Emitter, { clip: ramp, spread: 0, shape: { type: 'path', points: [[1, 0, 0], new THREE.Vector3(9, 0, 0)] } });
  const ref = createRef();
  await show(river(), null);
  hear();
  const createEmitter = vi.spyOn(renderer, 'createEmitter');
  for (let count = 0; count < 5; count++) {
    await show(river(), count === 3 && h(Slow, { promise: new Promise(() => {}) }));
    const start = renderer.currentTime;
    expect(deviation(renderer.render(0.1)[1], (frame) => (start + frame / 48000) / 10)).toBeLessThan(1e-4);
  }
  expect(createEmitter).not.toHaveBeenCalled();
  await show(wall({ ref, material: { transmission: [1, 1, 1] } }));
  const { obstacle } = ref.current;
  await show(wall({ ref, material: { transmission: [1, 1, 1] } }));
  expect(ref.current.obstacle).toBe(obstacle);
});

test('props change what is heard, and a prop that goes restores the default', async () => {
  const { show, hear, dc, renderer } = await createCanvas();
  const steps = [
    [{}, 0.25],
    [{ gain: 0.5 }, 0.125],
    [{ gain: 0.5, shape: { type: 'line', length: 4 } }, 0.25],
    [
      {
        distanceModel: [
          [0, 1],
          [8, 0],
        ],
      },
      0.5,
    ],
    [{ paused: true }, 0],
    [{ position: [8, 0, 0] }, 0.125],
    [{ group: renderer.createGroup({ gain: 0.2 }) }, 0.05],
    [{ paused: true }, 0],
    [{}, 0.25],
    [{ clip: undefined }, 0],
  ];
  for (const [props, gain] of steps) {
    await show(h(Emitter, { clip: dc, loop: true, position: [4, 0, 0], ...props }));
    expect([hear(), renderer.stats.emitters]).toEqual([near(0, gain), 1]);
  }
});

test('rate changes a playback without starting it again', async () => {
  const { show, renderer } = await createCanvas();
  const clip = await renderer.createClip({ sampleRate: 48000, channels: [new Float32Array(48000).fill(1)] });
  await show(h(Emitter, { clip, position: [1, 0, 0] }));
  renderer.render(0.5);
  await show(h(Emitter, { clip, position: [1, 0, 0], rate: 2 }));
  expect(renderer.render(0.4)[1].findLastIndex((sample) => sample > 0.5) / 48000).toBeCloseTo(0.255, 2);
});

test('the ears and a cone are right under a mirror, and the listener follows the default camera', async () => {
  const { show, hear, dc, camera, setCamera } = await createCanvas();
  const horn = (turn) =>
    h(
      'group',
      { scale: [-1, 1, 1] },
      h(Emitter, { ...BEAM, clip: dc, loop: true, position: [4, 0, 0], 'rotation-y': turn }),
    );
  await show(horn(Math.PI / 2));
  expect(hear()).toEqual([0, 0]);
  await show(horn(-Math.PI / 2));
  expect(hear()).toEqual(near(0.25, 0));
  camera.rotation.set(0, Math.PI, 0);
  expect(hear()).toEqual(near(0, 0.25));
  await setCamera(new THREE.PerspectiveCamera().translateX(4));
  expect(hear()).toEqual(near(0.125, 0));
});

test("shapes follow their parent's geometry", async () => {
  const { show, hear, dc } = await createCanvas();
  const fan = (size) =>
    h(
      'mesh',
      { 'position-x': 6 },
      h(Emitter, { shape: 'parent', spread: 0, clip: dc, loop: true }),
      h('boxGeometry', { args: [size, 1, 1] }),
    );
  await show(fan(2), wall());
  expect(hear()).toEqual(near(0, 0.1));
  await show(fan(4), wall({ material: { transmission: [0.2, 0.2, 0.2] } }));
  expect(hear()).toEqual(near(0, 0.05));
  await show(fan(4), wall({ material: 'opaque' }, 0.1));
  expect(hear()[1]).toBeGreaterThan(0.1);
  await show(fan(4), wall({ material: undefined }));
  expect(hear()[1]).toBeLessThan(0.02);
});

test.each([
  ['useLayoutEffect', useLayoutEffect],
  ['useEffect', useEffect],
])('a shape has the instances and vertices that its parent sets in %s', async (_, useSetUp) => {
  function Fence() {
    const ref = useRef();
    useSetUp(() => void ref.current.setMatrixAt(0, new THREE.Matrix4().makeTranslation(2, 0, 0)), []);
    const geometry = h('boxGeometry', { args: [0.2, 500, 500] });
    return h('instancedMesh', { ref, args: [null, null, 1] }, geometry, h(Obstacle, { material: HALF }));
  }
  function Fan({ clip }) {
    const ref = useRef();
    useSetUp(() => void ref.current.translate(4.5, 0, 0), []);
    return h('mesh', null, h('boxGeometry', { ref }), h(Emitter, { shape: 'parent', spread: 0, clip, loop: true }));
  }
  const { show, hear, dc, camera, errors } = await createCanvas(Fragment);
  camera.position.x = 1;
  await show(h(Fence), h(Emitter, { clip: dc, loop: true, position: [5, 0, 0] }));
  expect(hear()).toEqual(near(0, 0.125));
  await show(h(Fan, { clip: dc }));
  expect([hear(), errors.size]).toEqual([near(0, 1 / 3), 0]);
});

test.each([
  { scale: 3 },
  { 'scale-x': 3 },
  { visible: false },
  { position: [1, 2, 3], 'position-y': 5 },
  { rotation: [1, 2, 3] },
  { quaternion: [0, 1, 0, 0] },
  { up: [1, 0, 0], name: 'Bell', layers: 3, frustumCulled: false, renderOrder: 2 },
  { userData: { loud: true } },
  { 'userData-loud': true },
  { matrixAutoUpdate: false, matrix: new THREE.Matrix4().makeTranslation(1, 2, 3) },
])('%j goes back to the default when it is taken away or undefined', async (props) => {
  const { show } = await createCanvas();
  const stateOf = (object) =>
    Object.keys(props).map((prop) => JSON.stringify([object[prop.split('-')[0]], object.quaternion]));
  const shape = { type: 'sphere', radius: 1 };
  for (const Kind of [Emitter, Obstacle, Room]) {
    for (const after of [{}, Object.fromEntries(Object.keys(props).map((prop) => [prop, undefined]))]) {
      const ref = createRef();
      await show(h(Kind, { ref, shape, ...props }));
      await show(h(Kind, { ref, shape, ...after }));
      expect(stateOf(ref.current)).toEqual(stateOf(new THREE.Object3D()));
    }
  }
});

test('a prop that stays outlasts one for the same property that goes', async () => {
  const { show, hear, dc } = await createCanvas();
  const river = (props) =>
    h(Emitter, { clip: dc, loop: true, spread: 0, shape: { type: 'line', length: 4 }, ...props });
  await show(river({ position: [4, 0, 0], 'position-x': 9, scale: 0.1 }));
  await show(river({ position: [4, 0, 0] }));
  expect(hear()).toEqual(near(0, 0.5));
});

test('an obstacle follows what its parent draws, though it does not render again itself', async () => {
  const { show, hear, dc, errors } = await createCanvas();
  let setPanel: (panel) => void;
  function Panel() {
    const [panel, set] = useState({ x: 2, size: 500 });
    setPanel = set;
    return panel && h('mesh', { 'position-x': panel.x }, h('boxGeometry', { args: [0.2, panel.size, panel.size] }));
  }
  await show(
    h('group', null, h(Panel), h(Obstacle, { material: HALF })),
    h(Emitter, { clip: dc, loop: true, position: [4, 0, 0] }),
  );
  const steps = [
    [{ x: -2, size: 500 }, 0.25],
    [{ x: 2, size: 600 }, 0.125],
    [null, 0.25],
    [{ x: 2, size: 500 }, 0.125],
  ];
  for (const [panel, gain] of steps) {
    await act(async () => setPanel(panel));
    expect([hear(12), errors.size]).toEqual([near(0, gain), 0]);
  }
});

test('geometry that is edited in every frame is taken at the first edit, and again at rest', async () => {
  const { show, hear, dc, renderer, advance } = await createCanvas();
  const ref = createRef();
  await show(wall({ ref }), h(Emitter, { clip: dc, loop: true, position: [4, 0, 0] }));
  const createObstacle = vi.spyOn(renderer, 'createObstacle');
  for (let frame = 0; frame < 40; frame++) {
    ref.current.parent.geometry.translate(-0.1, 0, 0);
    advance();
  }
  expect(hear(30)).toEqual(near(0, 0.25));
  expect(createObstacle).toHaveBeenCalledTimes(2);
});

test('a room rings by its props while it is mounted', async () => {
  const { show, ring } = await createCanvas();
  const hall = (decay) => h('mesh', null, h(Room, { decay }), h('boxGeometry', { args: [6, 6, 6] }));
  // With none it is Sabine's: 0.161 × volume / (area × 0.2).
  for (const decay of [2, 1.3, undefined]) {
    await show(hall(decay));
    expect(ring().decay).toEqual(about(decay ?? 0.805));
  }
  await show();
  expect(ring().decay).toBe(0);
});

test('a hidden Activity is silent and blocks nothing, until it is shown again', async () => {
  const { show, hear, dc } = await createCanvas();
  const sound = (x) => h(Emitter, { clip: dc, loop: true, position: [x, 0, 0] });
  for (const mode of ['visible', 'hidden', 'visible']) {
    await show(sound(4), h(Activity, { mode }, sound(-2), wall()));
    expect(hear()).toEqual(mode === 'hidden' ? near(0, 0.25) : near(0.5, 0.125));
  }
});

test.each([
  ['<Emitter stream>', ({ url, stream }) => h(Emitter, { clip: url, stream, position: [1, 0, 0] })],
  ['useClip', ({ url, stream }) => h(Emitter, { clip: useClip(url, { stream }), position: [1, 0, 0] })],
])('%s streams a clip, which sounds as the whole does in less memory', (_, Sound) =>
  expectStreamed(async (url, stream) => {
    const { show, advance, until, renderer } = await createCanvas();
    await show(h(Sound, { url, stream }));
    await until(() => expect(renderer.stats.emitters).toBe(1));
    advance();
    return renderer;
  }),
);

test('a URL suspends, and is loaded once for all', async () => {
  const { show, level, until, renderer } = await createCanvas();
  const createClip = vi.spyOn(renderer, 'createClip');
  await show(h(Emitter, { clip: RIVER, position: [1, 0, 0] }), h(Hooked));
  await until(() => expect(renderer.stats.emitters).toBe(2));
  expect(level(0.2)).toBeGreaterThan(-15);
  expect(createClip).toHaveBeenCalledOnce();

  await show();
  const clip = await createClip.mock.results[0].value;
  useClip.clear(renderer, RIVER);
  useClip.preload(renderer, RIVER);
  await until(() => expect(createClip).toHaveBeenCalledTimes(2));
  expect(() => renderer.play(clip)).toThrow(/disposed/);
});

test.each([
  [{ clip: `${RIVER}.missing` }, /no file/],
  [{ gain: -1 }, /gain must be/],
  [{ shape: 'parent' }, /no geometry/],
])('%j reaches an error boundary, and leaks nothing', async (props, message) => {
  expectErrors();
  const { show, until, errors, renderer } = await createCanvas();
  await show(h(Emitter), h(Emitter, props));
  await until(() => expect([...errors]).toEqual([expect.stringMatching(message)]));
  expect(renderer.stats.emitters).toBe(0);
});

test("a glTF's sound plays once while it is mounted, however soon that ends", async () => {
  const { show, hear, until, dc, renderer, errors } = await createCanvas();
  const nodes = [{ name: 'Bell', translation: [4, 0, 0], extras: { audio: 'emitter', audio_clip: 'dc' } }];
  const gltf = await new GLTFLoader().parseAsync(glb(nodes).buffer, '');
  let audio: unknown;
  const level = (clip) => h(Level, { gltf, clips: { [clip]: dc }, onAudio: (loaded) => (audio = loaded) });
  for (let count = 0; count < 20; count++) {
    await show(level('dc'));
    await show();
  }
  expect([hear(), renderer.stats.emitters]).toEqual([[0, 0], 0]);
  await show(level('dc'));
  await until(() => expect(audio).toBeDefined());
  const first = audio;
  await show(level('dc'));
  expect(audio).toBe(first);
  expect([hear(), renderer.stats.emitters, gltf.scene.children[0].children.length]).toEqual([near(0, 0.25), 1, 1]);

  expectErrors();
  await show(level('another'));
  await until(() => expect([...errors]).toEqual([expect.stringMatching(/glTF node "Bell"/)]));
});
