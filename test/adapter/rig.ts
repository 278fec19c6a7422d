// The adapters' tests import the library only by its name, since test/packaging runs them on the packed package too.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { constant, decibels, noise, power, RATE } from '../support/measure.js';

const manifest = createRequire(import.meta.url).resolve('volumetric-audio/package.json');
export const EXAMPLES = new URL('examples/', pathToFileURL(manifest));
export const readExample = (name) => new Uint8Array(readFileSync(new URL(name, EXAMPLES)));

export const near = (...values) => values.map((value) => expect.closeTo(value, 3));
/** A decay within a fifth of `seconds`. */
export const about = (seconds) => expect.toSatisfy((decay) => Math.abs(decay / seconds - 1) < 0.2);
export const HALF = { transmission: [0.5, 0.5, 0.5] };
export const BEAM = { coneInnerAngle: 20, coneOuterAngle: 40 };

export async function createAudio(options = {}) {
  const renderer = await createOfflineRenderer({ maxEmitters: 64, ...options });
  onTestFinished(() => renderer.dispose());
  const burst = await renderer.createClip({ sampleRate: RATE, channels: [noise(2400)] });
  const level = (seconds) => decibels(renderer.render(seconds).reduce((sum, ear) => sum + power(ear), 0));
  return {
    renderer,
    dc: await renderer.createClip({ sampleRate: RATE, channels: [constant()] }),
    /** The gains to the left and right ear of a constant, once they have settled. */
    ears: () => renderer.render(0.4).map((ear) => ear.at(-1)),
    /** Of both ears together, in decibels. */
    level,
    /** The level just after a burst beside the listener, and the seconds in which that would fall 60 dB. */
    ring() {
      renderer.render(3);
      renderer.playOneShot(burst, { position: renderer.listener.read().position });
      renderer.render(0.25);
      const [early, late] = [level(0.25), level(0.25)];
      return { level: early, decay: early > -120 ? (60 * 0.25) / (early - late) : 0 };
    },
  };
}

/** A box of 2 m, as an exporter writes it: with four vertices of its own for each face. */
export function boxFaces(sides = [0, 1, 2, 3, 4, 5]) {
  return sides.flatMap((side) => {
    const [axis, sign] = [side >> 1, side % 2 ? 1 : -1];
    // biome-ignore format: a table
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
    return corners.flatMap(([u, v]) => [0, 1, 2].map((i) => [sign, u * sign, v][(i + 3 - axis) % 3]));
  });
}

/** A .glb of these nodes. A node's `draws` lists its primitives as `[mode, positions]`; `files` become the first views. */
export function glb(nodes, { files = [], sceneExtensions, ...root } = {}) {
  const views = [...files];
  const [accessors, meshes] = [[], []];
  const toPrimitive = ([mode, positions]) => {
    const ends = (pick) => [0, 1, 2].map((axis) => pick(...positions.filter((_, i) => i % 3 === axis)));
    const bufferView = views.push(new Uint8Array(Float32Array.from(positions).buffer)) - 1;
    const [min, max] = [ends(Math.min), ends(Math.max)];
    accessors.push({ bufferView, componentType: 5126, type: 'VEC3', count: positions.length / 3, min, max });
    return { mode, attributes: { POSITION: accessors.length - 1 } };
  };
  const meshOf = new Map();
  const listed = nodes.map(({ draws, ...node }) => {
    if (draws && !meshOf.has(draws)) meshOf.set(draws, meshes.push({ primitives: draws.map(toPrimitive) }) - 1);
    return { ...node, mesh: meshOf.get(draws) };
  });
  const pad = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
  let binary = Buffer.alloc(4);
  const bufferViews = views.map((view) => {
    const byteOffset = binary.length;
    binary = pad(Buffer.concat([binary, view]), 0);
    return { buffer: 0, byteOffset, byteLength: view.length };
  });
  const children = nodes.flatMap((node) => node.children ?? []);
  const scenes = [{ nodes: [...nodes.keys()].filter((i) => !children.includes(i)), extensions: sceneExtensions }];
  const buffers = [{ byteLength: binary.length }];
  const json = { asset: { version: '2.0' }, scene: 0, scenes, nodes: listed, meshes, accessors, bufferViews, buffers };
  const text = pad(Buffer.from(JSON.stringify({ ...json, ...root })), 32);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const header = words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a);
  return new Uint8Array(Buffer.concat([header, text, words(binary.length, 0x004e4942), binary]));
}
