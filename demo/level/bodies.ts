/** The bodies of a scene, and edits of them. A scene is never changed: an edit makes another, which shares the rest. */

import type { Shape } from 'volumetric-audio';
import type { Scene, SceneBody } from 'volumetric-audio/scene';

export const SECTIONS = ['emitters', 'obstacles', 'rooms'] as const;

export type Section = (typeof SECTIONS)[number];

export interface Address {
  section: Section;
  name: string;
}

/** What bodies of every section have in common. */
export type Described = SceneBody & { shape?: Shape; group?: string; changes?: readonly { at?: number }[] };

/** The renderer's defaults for the settings of an emitter that the editor shows. */
export const DEFAULTS = {
  gain: 1,
  spread: 1,
  distanceModel: 'inverse',
  refDistance: 1,
  maxDistance: 10_000,
  rolloffFactor: 1,
  doppler: 0,
  airAbsorption: 0,
  occlusion: 0,
  shadow: 1,
  reverb: 1,
} as const;

export function addressesIn(scene: Scene): Address[] {
  return SECTIONS.flatMap((section) => Object.keys(scene[section] ?? {}).map((name) => ({ section, name })));
}

export function keyOf({ section, name }: Address): string {
  return `${section}/${name}`;
}

export function describe(scene: Scene, { section, name }: Address): Described | undefined {
  const bodies = scene[section] ?? {};
  return Object.hasOwn(bodies, name) ? bodies[name] : undefined;
}

/** With these fields of a body replaced. The body is added if the scene lacks it. */
export function withFields(scene: Scene, address: Address, fields: object): Scene {
  return withBody(scene, address, { ...describe(scene, address), ...fields });
}

export function withBody(scene: Scene, { section, name }: Address, body: Described): Scene {
  return { ...scene, [section]: { ...scene[section], [name]: body } };
}

export function without(scene: Scene, { section, name }: Address): Scene {
  const { [name]: _, ...others } = scene[section] ?? {};
  return { ...scene, [section]: others };
}

/** `wanted`, or else that with a number. */
export function freeName(wanted: string, taken: object = {}): string {
  let name = wanted;
  for (let copy = 2; name in taken; copy++) name = `${wanted} ${copy}`;
  return name;
}

export function hasMotion({ animations = [], transforms = [] }: SceneBody): boolean {
  return animations.length + transforms.length > 0;
}

/** The fields in which two versions differ. As edits share what they leave alone, identity tells. */
export function changedFields(before: object, after: object): string[] {
  const [old, now] = [before, after] as Record<string, unknown>[];
  return Object.keys({ ...old, ...now }).filter((field) => old[field] !== now[field]);
}
