// The manual's recipes as pages: each one's own text, between what it takes for granted and a frame loop.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const THREE = `
  import * as THREE from 'three';
  export const [scene, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera()];
  export function stand(x, ahead) {
    camera.position.set(x, 1, -ahead);
    camera.lookAt(x + 1, 1, -ahead);
  }
`;
const DRAW = `
  import { WebGLRenderer } from 'three';
  const picture = new WebGLRenderer();
  picture.setAnimationLoop(() => picture.render(scene, camera));
`;

/** `stand` puts the camera so far to the right and ahead, and turns it to the right: the river is then on its left. */
export const RECIPES = {
  'three.js': { names: 'scene, camera', given: THREE, after: DRAW },
  Blender: { names: 'scene, camera', given: THREE, after: DRAW },
  'Babylon.js': {
    names: 'babylonScene',
    given: `
      import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
      import { Engine } from '@babylonjs/core/Engines/engine.js';
      import '@babylonjs/core/Materials/standardMaterial.js';
      import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
      import { Scene } from '@babylonjs/core/scene.js';
      const engine = new Engine(document.createElement('canvas'));
      export const babylonScene = new Scene(engine);
      const camera = new FreeCamera('camera', Vector3.Zero(), babylonScene);
      engine.runRenderLoop(() => babylonScene.render());
      export function stand(x, ahead) {
        camera.position.set(x, 1, ahead);
        camera.setTarget(new Vector3(x + 1, 1, ahead));
      }
    `,
    after: '',
  },
  'React Three Fiber': {
    names: 'camera',
    given: THREE,
    after: `
      import { StrictMode } from 'react';
      import { createRoot } from 'react-dom/client';
      const page = document.body.appendChild(document.createElement('div'));
      createRoot(page).render(<StrictMode><Game /></StrictMode>);
    `,
  },
};

/** The context's destination is a meter for each ear. */
const MEASURE = `
  const context = new AudioContext();
  // As a page is until the first click.
  await context.suspend();
  const splitter = context.createChannelSplitter(2);
  const ears = [0, 1].map((channel) => splitter.connect(new AnalyserNode(context, { fftSize: 16384 }), channel));
  ears[0].connect(context.destination);
  Object.defineProperty(context, 'destination', { value: splitter });

  window.listen = async (x, ahead) => {
    stand(x, ahead);
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    await audio.flush();
    return measureAfter(1.2);
  };

  // The meters hold under 0.4 s, so only a tail of the bang is left in them.
  window.bang = async () => {
    const samples = Float32Array.from({ length: 2400 }, (_, i) => Math.sin(i * i));
    const clip = await audio.createClip({ sampleRate: context.sampleRate, channels: [samples] });
    await audio.playOneShot(clip, { position: audio.listener.read().position, gain: 1000 }).ended;
    return measureAfter(0.6);
  };

  async function measureAfter(seconds) {
    const end = context.currentTime + seconds;
    while (context.currentTime < end) await new Promise((resolve) => setTimeout(resolve, 20));
    return ears.map((ear) => {
      const samples = new Float32Array(ear.fftSize);
      ear.getFloatTimeDomainData(samples);
      return samples;
    });
  }
`;

/** Bundles the first sample under a heading of the installed manual, with what is installed in `project`. */
export async function bundleRecipe(project: string, heading: keyof typeof RECIPES): Promise<string> {
  const manual = readFileSync(join(project, 'node_modules/volumetric-audio/docs/recipes.md'), 'utf8');
  const [, sample] = /```tsx?\r?\n(.*?)```/s.exec(manual.slice(manual.indexOf(`\n## ${heading}`)));
  const { names, given, after } = RECIPES[heading];
  const input = join(project, 'recipe.tsx');
  writeFileSync(join(project, 'given.js'), given);
  const ready = 'context.resume(); window.isReady = () => audio.stats.mixedVoices === 1 && audio.stats.emitters === 1;';
  writeFileSync(input, [`import { stand, ${names} } from './given.js';`, MEASURE, sample, after, ready].join('\n'));
  const { output } = await build({
    input,
    write: false,
    tsconfig: false,
    logLevel: 'silent',
    transform: { jsx: 'react-jsx', define: { 'process.env.NODE_ENV': '"development"' } },
    output: { codeSplitting: false },
  });
  return output[0].code;
}
