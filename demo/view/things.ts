import { Group, type LineSegments, type Mesh, type Object3D, type Raycaster } from 'three';
import { CSS2DObject } from 'three/addons/renderers/CSS2DRenderer.js';
import type { Scene, SceneEmitter } from 'volumetric-audio/scene';
import { applyPose, type Pose, poseOf } from '../level/pose.js';
import { bell, boiler, conveyor, lift, train } from './machines.js';
import { fire, fountain, lake, rain, river, tree } from './nature.js';
import type { Prop } from './parts.js';

interface Look {
  color: string;
  caption: string;
  /** Metres from the emitter's origin up to its label. */
  top: number;
  build(): Prop;
}

// biome-ignore format: a row for each thing
const LOOKS = new Map<string, Look>(Object.entries({
  river: { build: river, top: 1.5, color: '#62d6ff', caption: 'One voice follows every bend, and stays beside you.' },
  lake: { build: lake, top: 5.5, color: '#7ff0e0', caption: 'On the island, the water is all around you.' },
  rain: { build: rain, top: 1.5, color: '#b3bfff', caption: 'Step under the roof, and the rain opens out overhead.' },
  lift: { build: lift, top: 3, color: '#ffc857', caption: 'Equal loudness makes a rounded box around the box.' },
  conveyor: { build: conveyor, top: 2, color: '#8ef0a8', caption: 'As loud at its ends as at its middle.' },
  boiler: { build: boiler, top: 3.6, color: '#ffa47a', caption: 'Wide from close by, and a point from afar.' },
  train: { build: train, top: 2.6, color: '#ff7d8c', caption: 'Four carriages on one voice. The pitch drops as they pass.' },
  bell: { build: bell, top: 2.4, color: '#ffe08a', caption: 'The walls muffle it. Through the door, the hall rings.' },
  fountain: { build: fountain, top: 3, color: '#9ce4ff', caption: 'A column of spray that widens as you come near.' },
  tree: { build: tree, top: 4, color: '#ffaccb', caption: 'Leaves and birds, from the whole crown.' },
  fire: { build: fire, top: 3, color: '#ffab4d', caption: 'A bed of embers, heard from edge to edge.' },
}));

/** For an emitter that an opened scene brings with it. It is drawn as a wireframe. */
const STRANGER: Look = { color: '#ffffff', caption: '', top: 1, build: () => ({ body: new Group() }) };

/** An emitter as it is seen: its model and its label. */
export class Thing {
  readonly look: Look;
  readonly prop: Prop;
  readonly label = new CSS2DObject(document.createElement('div'));

  constructor(
    readonly name: string,
    { shape }: SceneEmitter,
  ) {
    this.look = LOOKS.get(name) ?? STRANGER;
    this.prop = this.look.build();
    const kind = document.createElement('small');
    kind.textContent = shape?.type ?? 'point';
    this.label.element.className = 'label';
    this.label.element.dataset.name = name;
    this.label.element.style.setProperty('--color', this.look.color);
    this.label.element.append(name, ' ', kind);
  }

  get hasModel(): boolean {
    return this.look !== STRANGER;
  }

  update(time: number, pose: Pose, described: SceneEmitter): void {
    applyPose(this.prop.body, pose);
    if (this.prop.base) applyPose(this.prop.base, poseOf(described));
    this.prop.update?.(time);
    this.label.position.fromArray(pose.position).y += this.look.top * Math.abs(pose.scale[1]);
  }
}

/** The things of one scene. */
export class Things extends Group {
  readonly all: Thing[];

  constructor(scene: Scene) {
    super();
    this.all = Object.entries(scene.emitters ?? {}).map(([name, described]) => new Thing(name, described));
    for (const { prop, label } of this.all) this.add(prop.body, label, prop.base ?? new Group());
  }

  named(name: string | undefined): Thing | undefined {
    return this.all.find((thing) => thing.name === name);
  }

  pick(raycaster: Raycaster): Thing | undefined {
    const hits = this.all.flatMap((thing) =>
      raycaster.intersectObject(thing.prop.body).map(({ distance }) => ({ thing, distance })),
    );
    return hits.sort((a, b) => a.distance - b.distance)[0]?.thing;
  }
}

/** Takes an object out of the scene, and frees what the GPU holds for it. */
export function discard(object: Object3D): void {
  object.traverse((child) => {
    const { geometry, material } = child as Partial<Mesh | LineSegments>;
    geometry?.dispose();
    for (const each of [material ?? []].flat()) each.dispose();
  });
  object.removeFromParent().clear();
}
