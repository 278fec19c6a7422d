// The adapters' tests import the library only by its name, since test/packaging runs them on the packed package too.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { constant, decibels, deviation, noise, power, RATE } from '../support/measure.js';

const manifest = createRequire(import.meta.url).resolve('volumetric-audio/package.json');
export const EXAMPLES = new URL('examples/', pathToFileURL(manifest));
export const readExample = (name) => new Uint8Array(readFileSync(new URL(name, EXAMPLES)));

export const near = (...values) => values.map((value) => expect.closeTo(value, 3));
/** A decay within a fifth of `seconds`. */
export const about = (seconds) => expect.toSatisfy((decay) => Math.abs(decay / seconds - 1) < 0.2);
export const HALF = { transmission: [0.5, 0.5, 0.5] };
export const BEAM = { coneInnerAngle: 20, coneOuterAngle: 40 };

export async function createAudio(options = {}) {
  const renderer = await createOfflineRenderer({ maxEmitters: 64, reflections: 0, ...options });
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

/** `play(url, stream)` starts a file beside the listener, in a new renderer which it returns. */
export async function expectStreamed(play) {
  const samples = Int16Array.from(noise(10 * RATE), (sample) => 8000 * sample);
  // Mono at 16 bits.
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....');
  const fields = { 4: 36 + samples.byteLength, 24: RATE, 28: 2 * RATE, 40: samples.byteLength };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  const url = URL.createObjectURL(new Blob([header, samples]));
  onTestFinished(() => URL.revokeObjectURL(url));
  const measure = async (stream) => {
    const renderer = await play(url, stream);
    const { memory } = await renderer.inspect();
    return { bytes: memory.clips, right: renderer.render(2)[1] };
  };
  const [whole, streamed] = [await measure(false), await measure(true)];
  expect(decibels(power(streamed.right.subarray(RATE)))).toBeGreaterThan(-30);
  expect(deviation(streamed.right, whole.right)).toBeLessThan(1e-6);
  expect(streamed.bytes).toBeLessThan(0.7 * whole.bytes);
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

/** What is written to `console.warn` from now on. */
export function collectWarnings() {
  const warnings = [];
  const spy = vi
    .spyOn(console, 'warn')
    .mockImplementation((text) => text.startsWith('volumetric') && warnings.push(text));
  onTestFinished(() => spy.mockRestore());
  return warnings;
}

const COMPONENT_TYPES = { Uint8Array: 5121, Int16Array: 5122, Float32Array: 5126 };

/**
 * A .glb of these nodes. A node's `draws` lists its primitives as `[mode, positions, { joint, shift, material }?]`, where
 * an `Int16Array` is normalized and `shift` is a morph target. Its `instances` are translations, and a skin's
 * `inverses` its matrices. `files` become the first views.
 */
export function glb(nodes, { files = [], sceneExtensions, skins, ...root } = {}) {
  const views = [...files];
  const [accessors, meshes] = [[], []];
  const toAccessor = (values, type, size) => {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const normalized = array instanceof Int16Array || undefined;
    const ends = (pick) => [0, 1, 2].map((axis) => pick(...array.filter((_, i) => i % 3 === axis)));
    return (
      accessors.push({
        bufferView: views.push(new Uint8Array(array.buffer)) - 1,
        componentType: COMPONENT_TYPES[array.constructor.name],
        count: array.length / size,
        ...(size === 3 && { min: ends(Math.min), max: ends(Math.max) }),
        type,
        normalized,
      }) - 1
    );
  };
  const toPrimitive = ([mode, positions, { joint, shift, material } = {}]) => {
    const forAll = (value) => Array.from({ length: positions.length / 3 }, () => value).flat();
    const attributes = { POSITION: toAccessor(positions, 'VEC3', 3) };
    if (joint !== undefined) {
      attributes.JOINTS_0 = toAccessor(Uint8Array.from(forAll([joint, 0, 0, 0])), 'VEC4', 4);
      attributes.WEIGHTS_0 = toAccessor(forAll([1, 0, 0, 0]), 'VEC4', 4);
    }
    return { mode, attributes, material, targets: shift && [{ POSITION: toAccessor(forAll(shift), 'VEC3', 3) }] };
  };
  const meshOf = new Map();
  const listed = nodes.map(({ draws, instances, weights, ...node }) => {
    if (draws && !meshOf.has(draws))
      meshOf.set(draws, meshes.push({ primitives: draws.map(toPrimitive), weights }) - 1);
    const attributes = instances && { TRANSLATION: toAccessor(instances.flat(), 'VEC3', 3) };
    return {
      ...node,
      mesh: meshOf.get(draws),
      ...(attributes && { extensions: { EXT_mesh_gpu_instancing: { attributes } } }),
    };
  });
  root.skins = skins?.map(({ inverses, ...skin }) => ({
    ...skin,
    inverseBindMatrices: inverses && toAccessor(inverses.flat(), 'MAT4', 16),
  }));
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
